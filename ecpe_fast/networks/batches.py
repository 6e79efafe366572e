"""Documents as ragged arrays. Clause indices count through the whole batch."""

from dataclasses import dataclass

import numpy as np

from ecpe_fast.arrays import Ints
from ecpe_fast.layers import Words


@dataclass(slots=True)
class Batch:
    """What a network may see."""

    words: Words
    clauses: Ints  # [clauses + 1]: offsets into the words
    documents: Ints  # [documents + 1]: offsets into the clauses

    def bounds(self, clauses: Ints) -> tuple[Ints, Ints]:
        """Where the document of each of these clauses starts and ends."""
        following = self.documents.searchsorted(clauses, "right")
        return self.documents[following - 1], self.documents[following]


@dataclass(slots=True)
class Labels:
    """What only a loss may see."""

    emotion: Ints  # [clauses]: 0 or 1
    cause: Ints  # [clauses]: 0 or 1
    category: Ints  # [clauses]: -1 where there is none
    pairs: Ints  # [pairs, 2]: (emotion, cause)
    candidates: Ints  # [candidates, 2]: the pairs that a second step is to judge

    def are_pairs(self, emotions: Ints, causes: Ints) -> Ints:
        """1 where (emotion, cause) is a pair, 0 where not, and -1 where either is -1."""
        count = len(self.emotion)
        gold = np.append(np.sort(self.pairs[:, 0] * count + self.pairs[:, 1]), count * count)
        asked = emotions * count + causes
        return np.where((emotions < 0) | (causes < 0), -1, gold[gold.searchsorted(asked)] == asked)
