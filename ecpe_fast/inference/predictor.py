"""What prediction needs around the networks of any model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Generic, NamedTuple, TypedDict, TypeVar

from ecpe_fast.documents import Document
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.inference.word_table import WordTable
from ecpe_fast.layers import Run
from ecpe_fast.networks import Network
from ecpe_fast.settings import About
from ecpe_fast.text import TextSettings
from ecpe_fast.vectors import WordVectors

Kind = TypeVar("Kind", bound=Network)


class DecodingSettings(TypedDict, total=False):
    decoding: Annotated[str, About("how a pair is scored: see the model", predicts=True)]
    threshold: Annotated[float, About("score that a pair must pass", predicts=True)]


class Decoding(NamedTuple):
    """What one call decodes by."""

    name: str
    threshold: float
    explain: bool = False


@dataclass
class Predictor(ABC, Generic[Kind]):
    """`networks` are an ensemble's members. Any number of threads may call it at once."""

    BATCH_CHARACTERS: ClassVar[int]  # in bulk

    networks: Sequence[Kind]
    categories: list[str]
    text: TextSettings
    vectors: WordVectors
    vocabulary: Collection[str]
    _table: WordTable | None = None

    @abstractmethod
    def __call__(
        self, texts: list[str | Document], decoding: Decoding, run: Run
    ) -> list[Prediction]:
        """One batch."""

    @abstractmethod
    def check(self, text: str | Document) -> None:
        """Raise what a batch with this text would, if it is past a limit."""

    @property
    def table(self) -> WordTable:
        table = self._table
        if table is None or table.is_stale:
            layers = [layer for network in self.networks for layer in network.word_layers]
            table = self._table = WordTable(self.vectors, self.vocabulary, layers)
        return table
