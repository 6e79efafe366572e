"""Documents as ragged arrays. Clause and token indices count through the whole batch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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
