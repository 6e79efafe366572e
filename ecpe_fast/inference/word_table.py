"""In prediction, a word's first-layer output depends on the word alone, so it is kept."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints, aligned_zeros
from ecpe_fast.inference.predictions import Status
from ecpe_fast.layers import Dense, Lookup, Run
from ecpe_fast.networks.batches import Batch
from ecpe_fast.text import limits
from ecpe_fast.vectors import WordVectors

STATUSES: tuple[Status, ...] = ("ok", "empty", "unfamiliar")  # as in cpp/text/familiarity.h
Statuses = NDArray[np.uint8]  # [texts], into STATUSES
Coverages = NDArray[np.float64]  # [texts]: the share of its words that were met in training

TABLE_BYTES = 128 << 20
_MOST_WORDS = 1 << 16
# If the rows of the words outside the table would take more, each layer computes those it needs.
_OVERFLOW_BYTES = 32 << 20
_PATIENCE = 16  # a full table is stale after missing this many times its size


class Overflow:
    """A batch's words that found no room in the table. Their ids count on from `first_id`."""

    def __init__(
        self, words: list[str], vectors: WordVectors, first_id: int, row_bytes: int
    ) -> None:
        self._words, self._vectors, self._first_id = words, vectors, first_id
        self._is_kept = len(words) * row_bytes <= _OVERFLOW_BYTES
        self._looked_up: Floats | None = None
        self._rows: dict[Dense, Floats] = {}

    def through(self, layer: Dense, ids: Ints, run: Run) -> tuple[Floats | None, Ints]:
        """The layer's rows for them, and the ids to read those by."""
        if not self._words:
            return None, ids
        if not self._is_kept:
            return self._only_those_needed(layer, ids, run)
        if self._looked_up is None:
            self._looked_up = self._vectors.lookup(self._words, run.threads)
        if layer not in self._rows:
            self._rows[layer] = layer(self._looked_up, run)
        return self._rows[layer], ids

    def _only_those_needed(self, layer: Dense, ids: Ints, run: Run) -> tuple[Floats | None, Ints]:
        outside = ids >= self._first_id
        needed, places = np.unique(ids[outside] - self._first_id, return_inverse=True)
        if not len(needed):
            return None, ids
        ids = ids.copy()
        ids[outside] = self._first_id + places
        words = [self._words[at] for at in needed.tolist()]
        return layer(self._vectors.lookup(words, run.threads), run), ids


@dataclass(slots=True)
class WordsInTable:
    """A batch's words as ids into the table and, past its end, into rows of the batch's own."""

    table: Mapping[Dense, Floats]
    overflow: Overflow
    ids: Ints

    def dropped(self, rate: float, run: Run) -> "WordsInTable":
        return self

    def take(self, offsets: Ints, clauses: Ints) -> tuple["WordsInTable", Ints]:
        ids, offsets = _native.take_sequences(self.ids, offsets, clauses)
        return WordsInTable(self.table, self.overflow, ids), offsets

    def detached(self) -> "WordsInTable":
        return self

    def through(self, layer: Dense, run: Run) -> Lookup:
        return self.table[layer], *self.overflow.through(layer, self.ids, run)


class Tokens(NamedTuple):
    """The tokens of a batch of texts, end to end."""

    words: WordsInTable
    offsets: Ints  # [texts + 1]
    spans: Ints  # [tokens, 2], each in its own text
    coverages: Coverages
    statuses: Statuses


class WordTable:
    """Keeps the first words that it meets, which are mostly the common ones, up to TABLE_BYTES.

    Rows are only ever added, and a word is listed only once its rows are written, so readers need
    no lock. A row is computed in the same way whether it is kept or not.
    """

    def __init__(self, vectors: WordVectors, seen: Iterable[str], layers: Sequence[Dense]) -> None:
        self._vectors = vectors
        self._row_bytes = row_bytes = 4 * sum(layer.outputs for layer in layers)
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

    def batch(self, texts: list[str], run: Run) -> tuple[Batch, Coverages, Statuses]:
        """Spaced texts as a clause model's batch, with the coverage and status of each."""
        words, documents, clauses, coverages, statuses = self._look_up(
            partial(self._index.look_up_spaced, texts), run
        )
        return Batch(words, clauses, documents), coverages, statuses

    def tokens(self, texts: list[str], segmented: Iterable[bool], run: Run) -> Tokens:
        """Raw texts as the tokens that `WordVectors.tokenize` gives."""
        limits.check_characters(max(map(len, texts), default=0))
        look_up = partial(self._index.look_up_raw, texts, bytes(segmented), self._vectors.index)
        return self._look_up(look_up, run)

    def _look_up(self, look_up: Callable[[int], "_native._Lookup"], run: Run) -> Tokens:
        # Never waiting means that a fork while another thread adds cannot hang the child.
        may_add = self._used < self._capacity and self._adding.acquire(blocking=False)
        try:
            first = self._used
            room = self._capacity - first if may_add else 0
            ids, new, offsets, layout, coverages, statuses = look_up(room)
            if kept := new[:room]:
                self._used = end = first + len(kept)
                vectors = self._vectors.lookup(kept, run.threads)
                for layer, rows in self._rows.items():
                    layer(vectors, run, rows[first:end])
                self._index.add(kept, first)
        finally:
            if may_add:
                self._adding.release()
        self._overflowed += len(new) - len(kept)
        overflow = Overflow(new[room:], self._vectors, self._capacity, self._row_bytes)
        words = WordsInTable(self._rows, overflow, ids)
        return Tokens(words, offsets, layout, coverages, statuses)
