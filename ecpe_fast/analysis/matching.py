"""Which found phrases are right.

An emotion is right if its cue touches a gold cue, and each gold cue is found once. Its cause is
right if it shares at least half its characters with one of that cue's gold causes. Only an
emotion's first, best cause counts.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.text import Span


class Match(NamedTuple):
    gold: SpanLabel | None  # the emotion that was found, if any
    cause_fits: bool


def phrases_of(found: Prediction | Document) -> list[SpanLabel]:
    """Any model's answer as span labels, each with its best cause first."""
    if isinstance(found, Document):
        return found.span_labels
    causes: dict[Span, list[Span]] = {}
    for pair in sorted(found.pairs, key=lambda pair: -pair.score):
        causes.setdefault(pair.emotion_span, []).append(pair.cause_span)
    return [SpanLabel(e.span, tuple(causes.get(e.span, ())), e.category) for e in found.emotions]


def match(gold: Sequence[SpanLabel], found: Sequence[SpanLabel]) -> list[Match]:
    """One for each of `found`."""
    order = sorted(range(len(gold)), key=lambda at: gold[at].cue)
    starts = [gold[at].cue[0] for at in order]
    reaches = list(accumulate((gold[at].cue[1] for at in order), max))
    left, matches = set(order), []
    for cue, causes, _ in found:
        near = sorted(order[bisect_right(reaches, cue[0]) : bisect_left(starts, cue[1])])
        touched = [at for at in near if at in left and _overlap(gold[at].cue, cue)]
        fitting = [
            at
            for at in touched
            if causes and any(_overlap(true, causes[0]) >= 0.5 for true in gold[at].causes)
        ]
        if chosen := fitting or touched:
            left.remove(chosen[0])
        matches.append(Match(gold[chosen[0]] if chosen else None, bool(fitting)))
    return matches


def _overlap(a: Span, b: Span) -> float:
    """Dice's coefficient."""
    shared = min(a[1], b[1]) - max(a[0], b[0])
    return 2 * shared / (a[1] - a[0] + b[1] - b[0]) if shared > 0 else 0
