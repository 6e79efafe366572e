"""What the training loop needs of the training documents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ecpe_fast.arrays import Ints
from ecpe_fast.layers import WordsAsVectors
from ecpe_fast.networks import Stage
from ecpe_fast.networks.batches import Batch, Labels, TokenBatch, TokenLabels
from ecpe_fast.vectors import WordVectors


class Minibatch(NamedTuple):
    """What one update works on."""

    batch: Batch | TokenBatch
    labels: Labels | TokenLabels
    sources: Ints  # [words]: the document that each came from, before any were joined


class Corpus(Protocol):
    def epochs(
        self, stage: Stage, batch_size: int, random: np.random.Generator, threads: int
    ) -> tuple[int, Iterator[Sequence[Any]]]:
        """About how many batches an epoch has, and without end the batches of each epoch."""

    def minibatch(self, examples: Any) -> Minibatch:
        """One of those batches as arrays."""


def as_vectors(words: Sequence[str], vectors: WordVectors) -> WordsAsVectors:
    """Each distinct word's vector is kept once."""
    ids = {word: at for at, word in enumerate(dict.fromkeys(words))}
    every = np.fromiter(map(ids.__getitem__, words), np.int64, len(words))
    return WordsAsVectors(vectors.lookup(list(ids)), every)
