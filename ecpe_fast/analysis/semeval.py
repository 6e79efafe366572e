"""The two scores of SemEval-2024 Task 3, for causes that are words of a conversation's turns.

Each is an F1 for each category, averaged with weights of the categories' gold pairs. A strict match
has both turns, the category and both ends right. The proportional score counts shared words.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.text import Span
from ecpe_fast.text.alignment import spans_between_spaces

# For each category: [strict, proportional] by [correct, predicted, gold], in pairs and in words.
Counts = dict[str, NDArray[np.float64]]


class WordPair(NamedTuple):
    """A pair as the task has it. Words are cut at spaces, and count from 0 in the cause's turn."""

    emotion: int
    category: str  # empty if there is none
    cause: int
    first: int
    end: int


def has_cause_spans(gold: Document) -> bool:
    return gold.unit == "utterance" and gold.spans is not None


def word_pairs(found: Prediction | Document) -> list[WordPair]:
    """Sorted and distinct. A cause that has no span stands at words 0 to 0, as in the task."""
    layout = found.source.layout if isinstance(found, Prediction) else found.layout

    @cache
    def words_of(turn: int) -> tuple[list[int], list[int]]:
        start, end = layout.clause_spans[turn]
        spans = spans_between_spaces(layout.text[start:end])
        return [start + first for first, _ in spans], [start + last for _, last in spans]

    def pair(emotion: int, label: str | None, cause: int, span: Span) -> WordPair:
        starts, ends = words_of(cause)
        first, end = bisect_right(ends, span[0]), bisect_left(starts, span[1])
        return WordPair(
            emotion, (*categories_in(label or ""), "")[0], cause, first, max(first, end)
        )

    if isinstance(found, Prediction):
        return sorted({pair(p.emotion, p.category, p.cause, p.cause_span) for p in found.pairs})
    pairs = {
        pair(layout.clause_of(cue), label, layout.clause_of(span), span)
        for cue, causes, label in found.span_labels
        for span in causes
        if span[0] < span[1]
    }
    unplaced = set(found.pairs or ()) - {(one.emotion, one.cause) for one in pairs}
    return sorted(pairs | {pair(e, found.emotions.get(e), c, (0, 0)) for e, c in unplaced})


def count(gold: Document, found: Prediction | Document) -> Counts:
    """Of one conversation."""
    counts: Counts = defaultdict(lambda: np.zeros((2, 3)))
    rivals, unmatched = defaultdict(list), set()
    for true in word_pairs(gold):
        unmatched.add(true)
        rivals[true[:3]].append(true)
        counts[true.category][0, 2] += 1
    for guess in word_pairs(found):
        strict, proportional = counts[guess.category]
        strict += guess in rivals[guess[:3]], 1, 0
        proportional[1] += guess.end - guess.first
        # A guess is matched with the gold span that it covers the largest share of.
        shared = {t: min(t.end, guess.end) - max(t.first, guess.first) for t in rivals[guess[:3]]}
        if touched := [true for true in shared if shared[true] > 0]:
            true = max(touched, key=lambda t: (shared[t] / (t.end - t.first), shared[t]))
            proportional += shared[true], 0, true.end - true.first
            unmatched.discard(true)
    for true in unmatched:
        counts[true.category][1, 2] += true.end - true.first
    return counts


def f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The last axis is (correct, predicted, gold)."""
    return np.asarray(2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1))


def weighted_f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """[..., categories, 2, 3] -> [..., 2]: the strict and the proportional score."""
    weights = counts[..., :1, 2]
    return np.asarray((weights * f1(counts)).sum(-2) / np.maximum(weights.sum(-2), 1))
