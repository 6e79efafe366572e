"""In prediction, a word's first-layer output depends on the word alone, so it is kept."""

import threading
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from ecpe_fast.arrays import Floats, Ints, aligned_zeros
from ecpe_fast.layers import Dense, Rows, Run
from ecpe_fast.vectors import WordVectors

TABLE_BYTES = 128 << 20
_MOST_WORDS = 1 << 16
_PATIENCE = 16  # a full table is stale after missing this many times its size

# A word's tally, added up over a text to give its coverage in one sum.
LETTERED, SEEN = 1, 1 << 32


@dataclass(slots=True)
class WordsInTable:
    """A batch's words as ids into the table and, past its end, into rows of the batch's own."""

    table: Mapping[Dense, Floats]
    overflow: Mapping[Dense, Floats]
    ids: Ints

    def dropped(self, rate: float, run: Run) -> "WordsInTable":
        return self

    def take(self, positions: Ints) -> "WordsInTable":
        return WordsInTable(self.table, self.overflow, self.ids[positions])

    def through(self, layer: Dense, run: Run) -> Rows:
        return Rows(self.table[layer], self.overflow.get(layer), self.ids)


class WordTable:
    """Keeps the first words that it meets, which are mostly the common ones, up to TABLE_BYTES.

    Rows are only ever added, and a word is listed only once its rows are written, so readers need
    no lock. A row is computed in the same way whether it is kept or not.
    """

    def __init__(self, vectors: WordVectors, seen: Container[str], layers: Sequence[Dense]) -> None:
        self._vectors, self._seen = vectors, seen
        row_bytes = 4 * sum(layer.outputs for layer in layers)
        self._capacity = size = min(TABLE_BYTES // row_bytes, _MOST_WORDS)
        self._rows = {
            layer: aligned_zeros(size * layer.outputs).reshape(size, layer.outputs)
            for layer in layers
        }
        self._tallies = np.zeros(size + 1, np.int64)
        self._ids: dict[str, int] = {}
        self._used = self._overflowed = 0
        self._adding = threading.Lock()

    @property
    def is_stale(self) -> bool:
        """The text has moved on from the words that filled the table."""
        return self._overflowed > _PATIENCE * self._capacity

    def look_up(self, words: list[str], run: Run) -> tuple[WordsInTable, Ints]:
        """The words, and the tally of each."""
        ids = np.fromiter(map(self._ids.get, words, repeat(-1)), np.int64, len(words))
        tallies = self._tallies[ids]
        places = (ids < 0).nonzero()[0]
        if not len(places):
            return WordsInTable(self._rows, {}, ids), tallies

        new: dict[str, int] = {}
        numbers = np.array([new.setdefault(words[at], len(new)) for at in places.tolist()])
        vectors = self._vectors.lookup(list(new))
        new_tallies = np.array(list(map(self._tally, new)))
        tallies[places] = new_tallies[numbers]
        first, kept = self._add(list(new), vectors, new_tallies, run)
        if kept == len(new):
            ids[places] = numbers + first
            return WordsInTable(self._rows, {}, ids), tallies
        # Either none is kept, or the kept ones end the table: the rest follow on from there.
        ids[places] = numbers + (self._capacity - kept)
        self._overflowed += len(new) - kept
        overflow = {layer: layer(vectors[kept:], run) for layer in self._rows}
        return WordsInTable(self._rows, overflow, ids), tallies

    def _add(self, words: list[str], vectors: Floats, tallies: Ints, run: Run) -> tuple[int, int]:
        """Keep as many of the words as fit. Returns the first one's id, and their number."""
        # Never waiting means that a fork while another thread adds cannot hang the child.
        if self._used == self._capacity or not self._adding.acquire(blocking=False):
            return 0, 0
        try:
            first = self._used
            kept = min(len(words), self._capacity - first)
            self._used = end = first + kept
            for layer, rows in self._rows.items():
                layer(vectors[:kept], run, out=rows[first:end])
            self._tallies[first:end] = tallies[:kept]
            self._ids.update(zip(words, range(first, end), strict=False))
            return first, kept
        finally:
            self._adding.release()

    def _tally(self, word: str) -> int:
        if not (word.isalpha() or any(map(str.isalpha, word))):
            return 0
        return LETTERED + SEEN if word in self._seen else LETTERED
