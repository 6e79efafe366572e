"""Every hyperparameter: its name, type, range and meaning. The presets live with the networks."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple, TypedDict, cast

from ecpe_fast.errors import InputError


class About(NamedTuple):
    """What a setting means, and the values that it may take."""

    meaning: str
    lowest: float = 0
    highest: float = 1


class Settings(TypedDict, total=False):
    """The keywords by which `train` overrides its preset. A model takes the ones that it uses."""

    # Size
    dimension: Annotated[int, About("width of the word vectors", 2, 4096)]
    hidden: Annotated[int, About("LSTM units a direction", 1, 2048)]
    shared_encoder: Annotated[bool, About("one clause encoder for emotions and causes")]
    ensemble: Annotated[int, About("models whose scores are averaged", 1, 64)]

    # Optimisation
    epochs: Annotated[int, About("passes over the training documents", 1, 100_000)]
    batch_size: Annotated[int, About("documents a step", 1, 100_000)]
    learning_rate: Annotated[float, About("Adam's step size", 0, 1e30)]
    clip_norm: Annotated[float, About("largest gradient norm; 0 for no limit", 0, 1e30)]
    weight_decay: Annotated[float, About("decoupled weight decay, as in AdamW", 0, 100)]
    average: Annotated[float, About("share of the steps to average weights over; 0 for none")]
    word_dropout: Annotated[float, About("share of word-vector elements dropped", 0, 0.99)]
    clause_dropout: Annotated[float, About("share of clause-vector elements dropped", 0, 0.99)]
    adversarial: Annotated[float, About("nudge to the words, in word lengths; 0 for none", 0, 10)]
    positive_weight: Annotated[float, About("loss weight of emotion and cause clauses", 0, 1000)]

    # Data
    joined: Annotated[float, About("share of training documents joined to others each epoch")]
    emotion_free: Annotated[float, About("share that lose their pairs' clauses each epoch")]
    held_out: Annotated[float, About("share held out when no validation data is given", 0, 0.5)]

    # Decoding
    decoding: Annotated[str, About("how a pair is scored: see the model")]
    candidate_threshold: Annotated[float, About("probability that makes a clause a candidate")]
    threshold: Annotated[float, About("score that a pair must pass; else the preset decides")]

    # SLSN
    radius: Annotated[int, About("clauses searched on each side of an anchor", 0, 100)]
    anchored: Annotated[bool, About("search unscaled windows that hold their anchor's state")]
    alpha: Annotated[float, About("the emotion subnetwork's share of the loss")]
    beta: Annotated[float, About("the clause labels' share of a subnetwork's loss")]

    # The two-step family
    l2: Annotated[float, About("L2 penalty on the softmax layers", 0, 100)]
    reach: Annotated[int, About("farthest that a cause, or attention, may be", 0, 1000)]
    pair_epochs: Annotated[int, About("step two's passes over the candidates", 1, 100_000)]
    pair_batch_size: Annotated[int, About("candidates a step", 1, 100_000)]
    pair_learning_rate: Annotated[float, About("step two's step size", 0, 1e30)]
    pair_word_dropout: Annotated[float, About("step two's dropout on word vectors", 0, 0.99)]
    pair_dropout: Annotated[float, About("dropout before step two's softmax layer", 0, 0.99)]
    pair_weight: Annotated[float, About("loss weight of candidates that are pairs", 0, 1000)]
    non_pair_weight: Annotated[float, About("loss weight of the other candidates", 0, 1000)]
    heads: Annotated[int, About("DQAN's attention heads", 1, 64)]


DESCRIPTIONS: dict[str, tuple[type, About]] = {
    name: (hint.__origin__, hint.__metadata__[0]) for name, hint in Settings.__annotations__.items()
}


def checked(settings: Mapping[str, Any]) -> Settings:
    """The settings as plain Python values, if each is known, of its type and in its range."""
    return cast(Settings, {name: _checked(name, value) for name, value in settings.items()})


def _checked(name: str, value: Any) -> Any:
    if name not in DESCRIPTIONS:
        from difflib import get_close_matches

        hints = [f": did you mean {close}?" for close in get_close_matches(name, DESCRIPTIONS, 1)]
        raise InputError(f"there is no setting {name!r}{''.join(hints)}")
    kind, about = DESCRIPTIONS[name]
    if kind in (bool, str):
        if not isinstance(value, kind):
            raise InputError(f"{name} must be a {kind.__name__}, not {value!r}")
        return value
    is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
    if not is_number or not about.lowest <= value <= about.highest:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(
            f"{name} must be {wanted} from {about.lowest:g} to {about.highest:g}, not {value!r}"
        )
    return kind(value)
