"""In prediction, a word's first-layer output depends on the word alone, so it is kept."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints, aligned_zeros
from ecpe_fast.layers import Dense, Rows, Run
from ecpe_fast.networks.batches import Batch
from ecpe_fast.vectors import WordVectors

TABLE_BYTES = 128 << 20
_MOST_WORDS = 1 << 16
_PATIENCE = 16  # a full table is stale after missing this many times its size


@dataclass(slots=True)
class WordsInTable:
    """A batch's words as ids into the table and, past its end, into rows of the batch's own."""

    table: Mapping[Dense, Floats]
    overflow: Mapping[Dense, Floats]
    ids: Ints

    def dropped(self, rate: float, run: Run) -> "WordsInTable":
        return self

    def take(self, offsets: Ints, clauses: Ints) -> tuple["WordsInTable", Ints]:
        ids, offsets = _native.take_sequences(self.ids, offsets, clauses)
        return WordsInTable(self.table, self.overflow, ids), offsets

    def through(self, layer: Dense, run: Run) -> Rows:
        return self.table[layer], self.overflow.get(layer), self.ids


class WordTable:
    """Keeps the first words that it meets, which are mostly the common ones, up to TABLE_BYTES.

    Rows are only ever added, and a word is listed only once its rows are written, so readers need
    no lock. A row is computed in the same way whether it is kept or not.
    """

    def __init__(self, vectors: WordVectors, seen: Iterable[str], layers: Sequence[Dense]) -> None:
        self._vectors = vectors
        row_bytes = 4 * sum(layer.outputs for layer in layers)
        self._capacity = size = min(TABLE_BYTES // row_bytes, _MOST_WORDS)
        self._rows = {
            layer: aligned_zeros(size * layer.outputs).reshape(size, layer.outputs)
            for layer in layers
        }
        self._index = _native.WordIndex(seen, size)
        self._used = self._overflowed = 0
        self._adding = threading.Lock()

    @property
    def is_stale(self) -> bool:
        """The text has moved on from the words that filled the table."""
        return self._overflowed > _PATIENCE * self._capacity

    def batch(self, texts: list[str], run: Run) -> tuple[Batch, list[float | None]]:
        """Spaced texts as a batch, and the coverage of each: None if it has no words."""
        # Never waiting means that a fork while another thread adds cannot hang the child.
        may_add = self._used < self._capacity and self._adding.acquire(blocking=False)
        try:
            first = self._used
            room = self._capacity - first if may_add else 0
            ids, clauses, documents, new, coverages = self._index.look_up(texts, room)
            overflow = {}
            if new:
                vectors = self._vectors.lookup(new, run.threads)
                if kept := min(len(new), room):
                    self._used = end = first + kept
                    fitting = vectors[:kept]
                    for layer, rows in self._rows.items():
                        layer(fitting, run, rows[first:end])
                    self._index.add(new[:kept], first)
                if kept < len(new):
                    self._overflowed += len(new) - kept
                    rest = vectors[kept:]
                    overflow = {layer: layer(rest, run) for layer in self._rows}
        finally:
            if may_add:
                self._adding.release()
        return Batch(WordsInTable(self._rows, overflow, ids), clauses, documents), coverages
