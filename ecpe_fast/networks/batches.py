"""Documents as ragged arrays. Clause and token indices count through the whole batch."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import Words


@dataclass(slots=True)
class Batch:
    """What a network may see."""

    words: Words
    clauses: Ints  # [clauses + 1]: offsets into the words
    documents: Ints  # [documents + 1]: offsets into the clauses
    speakers: Ints | None = None  # [clauses]: a number for each speaker, and -1 where unknown

    def bounds(self, clauses: Ints) -> tuple[Ints, Ints]:
        """Where the document of each of these clauses starts and ends."""
        following = self.documents.searchsorted(clauses, "right")
        return self.documents[following - 1], self.documents[following]

    def same_speaker(self, one: Ints, other: Ints) -> Ints:
        """1 where two clauses have one speaker, 0 where not, and -1 if unknown or `other` is -1."""
        if self.speakers is None:
            return np.full(other.shape, -1)
        a, b = self.speakers[one], self.speakers[other]
        return np.where((a < 0) | (b < 0) | (other < 0), -1, a == b)

    def own_turns(self) -> tuple[Ints, Ints]:
        """For each clause, its speaker's previous clause and next one; -1 where there is none."""
        before, after = np.full((2, len(self.clauses) - 1), -1)
        if self.speakers is not None:
            order = self.speakers.argsort(kind="stable")
            same = self.same_speaker(order[:-1], order[1:]) == 1
            earlier, later = order[:-1][same], order[1:][same]
            before[later], after[earlier] = earlier, later
        return before, after


@dataclass(slots=True)
class Labels:
    """What only a loss may see."""

    emotion: Ints  # [clauses]: 0 or 1
    cause: Ints  # [clauses]: 0 or 1
    category: Ints  # [clauses]: -1 where there is none
    pairs: Ints  # [pairs, 2]: (emotion, cause)
    candidates: Ints  # [candidates, 2]: the pairs that a second step is to judge
    # [spans, 4], sorted: a pair, and its cause's first word and last word + 1 within that clause
    spans: Ints = field(default_factory=lambda: np.empty((0, 4), np.int64))

    def are_pairs(self, emotions: Ints, causes: Ints) -> Ints:
        """1 where (emotion, cause) is a pair, 0 where not, and -1 where either is -1."""
        count = len(self.emotion)
        gold = np.append(np.sort(self.pairs[:, 0] * count + self.pairs[:, 1]), count * count)
        asked = emotions * count + causes
        return np.where((emotions < 0) | (causes < 0), -1, gold[gold.searchsorted(asked)] == asked)


class States(NamedTuple):
    """A clause network's reading of a batch, in which categories and causes' spans are found."""

    words: Floats  # [words, 2 * hidden], from the encoder for causes
    emotion: Floats  # [clauses, 2 * hidden]
    cause: Floats  # [clauses, 2 * hidden]


@dataclass(slots=True)
class TokenBatch:
    """What the phrase network may see."""

    words: Words
    texts: Ints  # [texts + 1]: offsets into the words


@dataclass(slots=True)
class TokenLabels:
    """What only its loss may see. A span is (first token, last token + 1)."""

    cues: Ints  # [cues, 2], in order
    categories: Ints  # [cues]: -1 where it is not known
    is_exact: NDArray[np.bool_]  # [cues]: False where the cue is only somewhere in its span
    causes: Ints  # [causes, 2], cue by cue
    owners: Ints  # [causes]: the cue of each
