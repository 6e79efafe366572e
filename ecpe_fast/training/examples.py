"""Labelled examples, and the forms of them that ordinary text takes.

Corpora give nearly every document exactly one pair. A model trained on that alone invents pairs in
text with no emotion and misses pairs in text with several, so documents are also joined and cut.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

Clause = TypeVar("Clause")

MOST_JOINED = 10


@dataclass(slots=True)
class Example(Generic[Clause]):
    """A document whose clauses are their text, or their numbers in a corpus."""

    clauses: list[Clause]
    pairs: list[tuple[int, int]]
    emotions: dict[int, str]
    candidates: list[tuple[int, int]] = field(default_factory=list)
    documents: int = 1  # how many were joined to make it


def join(examples: Sequence[Example[Clause]]) -> Example[Clause]:
    """The examples as one, end to end."""
    whole: Example[Clause] = Example([], [], {}, documents=len(examples))
    for example in examples:
        start = len(whole.clauses)
        whole.clauses += example.clauses
        whole.pairs += [(e + start, c + start) for e, c in example.pairs]
        whole.candidates += [(e + start, c + start) for e, c in example.candidates]
        for at, category in example.emotions.items():
            whole.emotions[at + start] = category
    return whole


def join_every(count: int, examples: Sequence[Example[Clause]]) -> list[Example[Clause]]:
    return [join(examples[at : at + count]) for at in range(0, len(examples), count)]


def cut(example: Example[Clause]) -> Example[Clause]:
    """The example with its emotions and causes cut out. It may be left with no clauses."""
    gone = {at for pair in example.pairs for at in pair} | example.emotions.keys()
    return Example([one for at, one in enumerate(example.clauses) if at not in gone], [], {})


def epoch_of(
    examples: Sequence[Example[Clause]],
    joined: float,
    emotion_free: float,
    random: np.random.Generator,
) -> list[Example[Clause]]:
    """Every example once, shuffled: a share `emotion_free` cut, and a share `joined` in groups."""

    def shuffled(some: Sequence[Example[Clause]]) -> list[Example[Clause]]:
        return [some[at] for at in random.permutation(len(some)).tolist()]

    pool = shuffled(examples)
    for at in range(round(emotion_free * len(pool))):
        if (rest := cut(pool[at])).clauses:
            pool[at] = rest
    pool = shuffled(pool)
    groups, at, end = [], 0, round(joined * len(pool))
    while at < end:
        size = min(int(random.integers(2, MOST_JOINED + 1)), end - at)
        groups.append(join(pool[at : at + size]))
        at += size
    return shuffled(groups + pool[end:])
