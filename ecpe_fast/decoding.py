"""From networks' evidence for a batch to each document's pairs and emotions."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import fields

import numpy as np

from ecpe_fast import _native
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
    documents: Ints,
    threshold: float,
    categorise: Callable[[Ints], list[str]] | None,
    found: Sequence[Prediction],
) -> None:
    """Fill in each of `found`, the documents of the batch, whose status is `ok`."""
    starts = documents.tolist()

    def above(values: Floats, cut: float) -> list[tuple[Prediction, int, int, int, float]]:
        """(document, clause in it, clause in the batch, column, value)"""
        cells = []
        for row, column, value in _native.cells_above(values, cut):
            number = bisect_right(starts, row) - 1
            if found[number].status == "ok":
                cells.append((found[number], row - starts[number], row, column, value))
        return cells

    pairs = above(evidence.pairs, threshold)
    emotions = {cell[2]: cell[:2] for cell in above(evidence.emotion, CLAUSE_THRESHOLD) + pairs}
    rows = sorted(emotions)
    category = {}
    if categorise and rows:
        category = dict(zip(rows, categorise(np.array(rows)), strict=True))
    for row in rows:
        document, at = emotions[row]
        score = evidence.emotion.item(row)
        document.emotions.append(Emotion(at, document.clause_texts[at], score, category.get(row)))
    for document, at, _, _, _ in above(evidence.cause, CLAUSE_THRESHOLD):
        document.causes.append(at)
    reach = evidence.pairs.shape[1] // 2
    for document, at, row, column, score in pairs:
        texts, cause = document.clause_texts, at + column - reach
        document.pairs.append(Pair(at, cause, texts[at], texts[cause], score, category.get(row)))
    if evidence.candidates is not None:
        for document in found:
            document.candidates = []
        for document, at, _, column, _ in above(evidence.candidates, 0):
            assert document.candidates is not None
            document.candidates.append((at, at + column - reach))
