"""Which rows of a large pretrained table are worth keeping."""

from collections.abc import Collection
from typing import Generic, TypeVar

from ecpe_fast.vectors.pieces import spelling

FIRST_WORDS = 50_000

Row = TypeVar("Row")


class Selection(Generic[Row]):
    """The table's first words, which are its commonest, and every word of `vocabulary`.

    Of rows that differ only in case the lower-case one is kept, and otherwise the first.
    """

    def __init__(self, vocabulary: Collection[str]) -> None:
        self.rows: dict[str, Row] = {}
        self._vocabulary = vocabulary
        self._settled: set[str] = set()

    def wants(self, word: str) -> bool:
        """Whether the table's next word should be added."""
        key = spelling(word)
        if key in self.rows:
            return key == word and key not in self._settled
        return len(self.rows) < FIRST_WORDS or key in self._vocabulary

    def add(self, word: str, row: Row) -> None:
        """Keep the row of a word that is wanted."""
        key = spelling(word)
        self.rows[key] = row
        if key == word:
            self._settled.add(key)
