"""From networks' evidence for a batch to each document's pairs and emotions."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import fields

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.networks import Evidence
from ecpe_fast.predictions import Emotion, Pair, Prediction

# The clause classifiers' argmax.
CLAUSE_THRESHOLD = 0.5


def mean(members: Sequence[Evidence]) -> Evidence:
    """The evidence of an ensemble."""
    if len(members) == 1:
        return members[0]
    columns = ([getattr(member, part.name) for member in members] for part in fields(Evidence))
    return Evidence(*(None if one[0] is None else sum(one) / len(one) for one in columns))  # type: ignore[arg-type]


def decode(
    evidence: Evidence,
    threshold: float,
    categorise: Callable[[Ints], list[str]] | None,
    found: Sequence[Prediction],
) -> None:
    """Fill in `found`, the documents of the batch."""
    starts = [0]
    for prediction in found:
        starts.append(starts[-1] + len(prediction._texts))

    def locate(clause: int) -> tuple[Prediction, int]:
        document = bisect_right(starts, clause) - 1
        return found[document], clause - starts[document]

    pairs = _above(evidence.pairs, threshold)
    is_emotion = evidence.emotion > CLAUSE_THRESHOLD
    for clause, _, _ in pairs:
        is_emotion[clause] = True
    emotions = is_emotion.nonzero()[0]
    category: dict[int, str] = {}
    if categorise and len(emotions):
        category = dict(zip(emotions.tolist(), categorise(emotions), strict=True))

    for clause, score in zip(emotions.tolist(), evidence.emotion[emotions].tolist(), strict=True):
        document, at = locate(clause)
        document.emotions.append(Emotion(at, document._texts[at], score, category.get(clause)))
    for clause in (evidence.cause > CLAUSE_THRESHOLD).nonzero()[0].tolist():
        document, at = locate(clause)
        document.causes.append(at)
    for clause, distance, score in pairs:
        document, at = locate(clause)
        texts, cause = document._texts, at + distance
        document.pairs.append(Pair(at, cause, texts[at], texts[cause], score, category.get(clause)))
    if evidence.candidates is not None:
        for document in found:
            document.candidates = []
        for clause, distance, _ in _above(evidence.candidates, 0):
            document, at = locate(clause)
            assert document.candidates is not None
            document.candidates.append((at, at + distance))


def _above(band: Floats, threshold: float) -> list[tuple[int, int, float]]:
    """(emotion clause, cause - emotion, score) for each score above the threshold."""
    flat, width = band.ravel(), band.shape[1]
    cells = (flat > threshold).nonzero()[0]
    return [
        (cell // width, cell % width - width // 2, score)
        for cell, score in zip(cells.tolist(), flat[cells].tolist(), strict=True)
    ]
