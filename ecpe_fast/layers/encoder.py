"""From a batch's words to one vector a clause."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.dense import Dense
from ecpe_fast.layers.lstm import BiLSTM
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.pooling import AttentionPooling
from ecpe_fast.layers.rows import Rows, dropout, gather
from ecpe_fast.layers.tape import Run


class Words(Protocol):
    """The words of a batch. Networks see them only through a dense layer, so that prediction
    can look that layer's output up in a table rather than compute it."""

    def dropped(self, rate: float, run: Run) -> "Words":
        """The words with one dropout mask on their vectors."""

    def take(self, offsets: Ints, clauses: Ints) -> tuple["Words", Ints]:
        """The words of some of the clauses, and their new offsets."""

    def through(self, layer: Dense, run: Run) -> Rows:
        """The layer's output for each word."""


@dataclass(slots=True)
class WordsAsVectors:
    """Words as rows of a frozen table, or as the whole of it."""

    table: Floats
    ids: Ints | None = None

    def dropped(self, rate: float, run: Run) -> "WordsAsVectors":
        return WordsAsVectors(dropout(self.table, rate, run, self.ids))

    def take(self, offsets: Ints, clauses: Ints) -> tuple["WordsAsVectors", Ints]:
        every = np.arange(len(self.table)) if self.ids is None else self.ids
        ids, offsets = _native.take_sequences(every, offsets, clauses)
        return WordsAsVectors(self.table, ids), offsets

    def through(self, layer: Dense, run: Run) -> Rows:
        return layer(self.vectors(run), run), None, None

    def vectors(self, run: Run) -> Floats:
        """[words, dimension]: a copy, unless there are no ids."""
        return gather((self.table, None, self.ids), run)


class ClauseEncoder:
    """A word-level BiLSTM, then attention pooling: [clauses, 2 * hidden]."""

    def __init__(self, parameters: Parameters, name: str, dimension: int, hidden: int) -> None:
        self.lstm = BiLSTM(parameters, f"{name}.lstm", dimension, hidden)
        self.pool = AttentionPooling(parameters, f"{name}.pool", 2 * hidden)

    def __call__(self, words: Words, offsets: Ints, run: Run) -> Floats:
        states = self.lstm.recur(words.through(self.lstm.input, run), offsets, run)
        return self.pool(states, offsets, run)
