"""Training's own settings, and how `train`'s keywords combine with a preset."""

from collections.abc import Mapping
from typing import Annotated, Any, TypedDict

from ecpe_fast.errors import InputError
from ecpe_fast.inference.predictor import DecodingSettings
from ecpe_fast.networks import MODELS, PRESETS, network_class
from ecpe_fast.networks.dqan import DQANSettings
from ecpe_fast.networks.phrase import PhraseSettings
from ecpe_fast.networks.slsn import SLSNSettings
from ecpe_fast.settings import About, Descriptions, Values, checked, described


class TrainingSettings(TypedDict, total=False):
    ensemble: Annotated[int, About("networks to train, whose scores are averaged", 1, 64)]
    epochs: Annotated[int, About("passes over the training documents", 1, 100_000)]
    batch_size: Annotated[int, About("documents in a batch", 1, 100_000)]
    learning_rate: Annotated[float, About("Adam's learning rate", 0, 1e30)]
    rate_decay: Annotated[float, About("share of the learning rate lost by the last update")]
    clip_norm: Annotated[float, About("largest gradient norm; 0 for no limit", 0, 1e30)]
    weight_decay: Annotated[float, About("decoupled weight decay, as in AdamW", 0, 100)]
    average: Annotated[float, About("share of the updates to average weights over; 0 for none")]
    adversarial: Annotated[
        float, About("size of adversarial noise, relative to a word vector; 0 for none", 0, 10)
    ]
    joined: Annotated[float, About("share of the documents joined to others in each epoch")]
    emotion_free: Annotated[float, About("share of them with their pairs cut out in each epoch")]
    init_share: Annotated[
        float, About("phrase, with init: share of the starting weights averaged into the new ones")
    ]
    held_out: Annotated[float, About("share held out when no validation data is given", 0, 0.5)]


class Settings(
    TrainingSettings, DecodingSettings, SLSNSettings, DQANSettings, PhraseSettings, total=False
):
    """The keywords by which `train` overrides its preset. A model takes the ones that it uses."""


def descriptions() -> Descriptions:
    """Of every setting of every model."""
    own = [network_class(model).SETTINGS for model in MODELS]
    return described(TrainingSettings, DecodingSettings, *own)


def settings_for(model: str, preset: str, overrides: Mapping[str, Any], documents: int) -> Values:
    """A model's preset for this many training documents, with the user's settings on top."""
    network, known = network_class(model), descriptions()
    if preset not in PRESETS:
        raise InputError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    settings, given = network.preset(model, preset, documents), checked(overrides, known)
    if unused := given.keys() - settings.keys() - {"dimension", "threshold"}:
        raise InputError(f"{model} has no setting {min(unused)!r}")
    settings |= given
    return checked(settings | {"decoding": network.decoding(settings["decoding"])}, known)
