"""Labelled examples, and the forms of them that ordinary text takes.

Corpora give nearly every document exactly one pair. A model trained on that alone invents pairs in
text with no emotion and misses pairs in text with several, so documents are also joined and cut.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Generic, TypeVar

import numpy as np

from ecpe_fast.documents import Document
from ecpe_fast.text import TextSettings

Clause = TypeVar("Clause")

MAX_JOINED = 10


@dataclass(slots=True)
class Example(Generic[Clause]):
    """A document whose clauses are their text, or their numbers in a corpus."""

    clauses: list[Clause]
    pairs: list[tuple[int, int]]
    emotions: dict[int, str]
    candidates: list[tuple[int, int]] = field(default_factory=list)
    documents: int = 1  # how many were joined to make it
    is_long: bool = False  # then it is never joined, and fills a batch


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


def cut(example: Example[Clause]) -> Example[Clause]:
    """The example with its emotions and causes cut out. It may be left with no clauses."""
    gone = {at for pair in example.pairs for at in pair} | example.emotions.keys()
    rest = [one for at, one in enumerate(example.clauses) if at not in gone]
    return Example(rest, [], {}, is_long=example.is_long)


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
    long = [one for one in pool if one.is_long]
    pool = shuffled([one for one in pool if not one.is_long])
    groups, at, end = [], 0, round(joined * len(pool))
    while at < end:
        size = min(int(random.integers(2, MAX_JOINED + 1)), end - at)
        groups.append(join(pool[at : at + size]))
        at += size
    return shuffled(groups + pool[end:] + long)


def ordinary_forms(
    documents: Sequence[Document], text: TextSettings
) -> tuple[list[Document], list[Document], list[Document]]:
    """Labelled documents as they are, joined ten at a time, and with their pairs cut out."""

    def spoken(number: int, document: Document) -> Example[tuple[str, str]]:
        """Each clause with its speaker, who is in no other document."""
        clauses = map(" ".join, text.words(document.clauses, document.segmented))
        speakers = [name and f"{number} {name}" for name in document.speakers or ()]
        turns = list(zip_longest(clauses, speakers, fillvalue=""))
        return Example(turns, document.pairs or [], document.emotions)

    def written(examples: list[Example[tuple[str, str]]]) -> list[Document]:
        return [
            Document(
                [clause for clause, _ in e.clauses],
                e.pairs,
                e.emotions,
                segmented=True,
                speakers=[speaker for _, speaker in e.clauses],
            )
            for e in examples
            if e.clauses
        ]

    plain = [spoken(number, document) for number, document in enumerate(documents)]
    joined = [join(plain[at : at + MAX_JOINED]) for at in range(0, len(plain), MAX_JOINED)]
    return written(plain), written(joined), written([cut(one) for one in plain if one.pairs])
