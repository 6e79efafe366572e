"""The words of a batch, as networks see them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.dense import Dense
from ecpe_fast.layers.rows import Lookup, dropout
from ecpe_fast.layers.tape import Run


class Words(Protocol):
    """The words of a batch. Networks see them only through a dense layer, so that prediction
    can look that layer's output up in a table rather than compute it."""

    def dropped(self, rate: float, run: Run) -> "Words":
        """The words with one dropout mask on their vectors."""

    def take(self, offsets: Ints, chosen: Ints) -> tuple["Words", Ints]:
        """The words of some of the sequences, and their new offsets."""

    def detached(self) -> "Words":
        """The same words, through which no gradient goes back."""

    def through(self, layer: Dense, run: Run) -> Lookup:
        """The layer's output for each word."""


@dataclass(slots=True)
class WordsAsVectors:
    """Words as rows of a frozen table, or as the whole of it."""

    table: Floats
    ids: Ints | None = None

    def dropped(self, rate: float, run: Run) -> "WordsAsVectors":
        if run.tape:
            run.tape.constant(self.table)  # unless it is watched
        return WordsAsVectors(dropout(self.table, rate, run, self.ids))

    def take(self, offsets: Ints, chosen: Ints) -> tuple["WordsAsVectors", Ints]:
        every = np.arange(len(self.table)) if self.ids is None else self.ids
        ids, offsets = _native.take_sequences(every, offsets, chosen)
        return WordsAsVectors(self.table, ids), offsets

    def detached(self) -> "WordsAsVectors":
        return WordsAsVectors(self.table.view(), self.ids)

    def through(self, layer: Dense, run: Run) -> Lookup:
        return layer(self.vectors(run), run), None, None

    def vectors(self, run: Run) -> Floats:
        """[words, dimension]: a copy, unless there are no ids."""
        return self.dropped(0, run).table
