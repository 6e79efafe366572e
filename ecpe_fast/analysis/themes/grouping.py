"""From predictions to themes: each category's causes are embedded, clustered and named."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple, Protocol

from ecpe_fast.analysis.themes.clustering import Cluster, clusters
from ecpe_fast.analysis.themes.naming import examples_of, name_of
from ecpe_fast.analysis.themes.phrases import LONGEST_CAUSE, Phrases
from ecpe_fast.analysis.themes.word_lists import VAGUE_WORDS
from ecpe_fast.categories import NEGATIVE
from ecpe_fast.errors import InputError
from ecpe_fast.inference.predictions import Prediction, predictions_in
from ecpe_fast.text import Span
from ecpe_fast.vectors import WordVectors
from ecpe_fast.vectors.shipped import builtin, covers

_CAUSES_FOR_LANGUAGE = 2000


class HasVectors(Protocol):
    """A `Model`."""

    @property
    def vectors(self) -> WordVectors: ...


class Cause(NamedTuple):
    """The cause of one pair. `prediction` is its text's place among the predictions, from 0."""

    text: str
    category: str | None
    prediction: int
    span: Span
    emotion_span: Span
    score: float


@dataclass(frozen=True)
class Theme:
    """Like causes of one category of emotion.

    Attributes:
        name: A few words from the causes.
        count: Of its causes. One text may give several.
        examples: Up to five causes, typical of it and unlike each other.
        causes: All of them, in the order of the predictions.
    """

    name: str
    category: str | None
    count: int
    examples: list[str]
    causes: list[Cause] = field(repr=False)


class Themes(list[Theme]):
    """Themes, largest first. `ungrouped` counts, by category, the causes that fit none."""

    def __init__(self, themes: Iterable[Theme] = ()) -> None:
        super().__init__(themes)
        self.ungrouped: Counter[str | None] = Counter()


def themes(predictions: Iterable[Prediction], model: HasVectors | None = None) -> Themes:
    """Group like causes, within each category of emotion. The same input gives the same themes.

    Args:
        predictions: From `Model.predict_many`.
        model: Needed only for languages other than English and Chinese, for its word vectors.
    """
    if model is not None and not isinstance(getattr(model, "vectors", None), WordVectors):
        raise InputError(f"model must be a Model, not {type(model).__name__}")
    numbered = enumerate(predictions_in(predictions))
    return grouped([cause for at, found in numbered for cause in causes_of(found, at)], model)


def causes_of(found: Prediction, place: int) -> Iterator[Cause]:
    for pair in found.pairs:
        yield Cause(
            pair.cause_text, pair.category, place, pair.cause_span, pair.emotion_span, pair.score
        )


def grouped(causes: Sequence[Cause], model: HasVectors | None = None) -> Themes:
    result = Themes()
    if not causes:
        return result
    by_category = defaultdict(list)
    for cause in causes:
        by_category[cause.category].append(cause)
    phrases = Phrases((cause.text for cause in causes), _vectors_for(causes, model))
    for category, own in by_category.items():
        found = list(_themes_among(own, phrases))
        result += found
        result.ungrouped[category] = len(own) - sum(theme.count for theme in found)
    result.sort(key=lambda theme: (-theme.count, theme.category or "", theme.name))
    return result


def _themes_among(causes: list[Cause], phrases: Phrases) -> Iterator[Theme]:
    """They are of one category."""
    words = [phrases.words[cause.text] for cause in causes]
    # "I love this dress" gives no reason, whereas "I hate this delay" does.
    vague = VAGUE_WORDS | phrases.subjects if causes[0].category == "joy" else VAGUE_WORDS
    found = clusters(Counter(words), phrases, vague)
    number_of = {member: at for at, cluster in enumerate(found) for member in cluster.members}
    members = defaultdict(list)
    for cause, number in zip(causes, map(number_of.get, words), strict=True):
        members[number].append(cause)
    for number, cluster in enumerate(found):
        if len(own := members[number]) > 1:
            yield _theme(own, cluster, phrases)


def _theme(causes: list[Cause], cluster: Cluster, phrases: Phrases) -> Theme:
    category, counts = causes[0].category, Counter(cause.text for cause in causes)
    name = name_of(counts, cluster, phrases)
    # A cause is worth quoting if the model is sure of it, and more so if it is repeated.
    by_score = sorted(causes, key=attrgetter("score"))
    weights = {cause.text: cause.score * counts[cause.text] ** 0.15 for cause in by_score}
    examples = examples_of(weights, name, category in NEGATIVE, cluster, phrases)
    return Theme(name, category, len(causes), examples, causes)


def _vectors_for(causes: Sequence[Cause], model: HasVectors | None) -> WordVectors:
    """The built-in ones, which know more words than most, unless the language is another."""
    if model is None:
        return builtin()
    sample = sorted({cause.text[:LONGEST_CAUSE] for cause in causes})
    sample = sample[:: 1 + len(sample) // _CAUSES_FOR_LANGUAGE]
    words = Counter(word for text in sample for word in builtin().tokenize(text)[0])
    return builtin() if covers(builtin(), words) else model.vectors
