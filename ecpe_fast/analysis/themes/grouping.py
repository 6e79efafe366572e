"""From predictions to themes: each category's causes are embedded, clustered and named."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ecpe_fast.errors import InputError
from ecpe_fast.inference.predictions import Prediction, predictions_in
from ecpe_fast.text import Span
from ecpe_fast.vectors import WordVectors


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
        yield Cause(pair.cause_text, pair.category, place, pair.cause_span, pair.emotion_span)


def grouped(causes: Sequence[Cause], model: HasVectors | None = None) -> Themes:
    result = Themes()
    if not causes:
        return result
    by_category = defaultdict(list)
    for cause in causes:
        by_category[cause.category].append(cause)
    for category, own in by_category.items():
        equal = defaultdict(list)
        for cause in own:
            equal[cause.text].append(cause)
        found = [Theme(t, category, len(c), [t], c) for t, c in equal.items() if len(c) > 1]
        result += found
        result.ungrouped[category] = len(own) - sum(theme.count for theme in found)
    result.sort(key=lambda theme: (-theme.count, theme.category or "", theme.name))
    return result
