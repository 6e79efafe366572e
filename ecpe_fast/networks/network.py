"""What training, prediction and saving need of any network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import Dense, Parameters, Run
from ecpe_fast.networks.batches import Batch, Labels
from ecpe_fast.networks.categories import Categoriser
from ecpe_fast.settings import Settings

Loss = Callable[[Batch, Labels, Run], float]


@dataclass(slots=True)
class Evidence:
    """A network's probabilities for a batch.

    `pairs` is a band, [clauses, 2 * reach + 1]: the score of clause i as the emotion and clause
    i + j - reach as its cause stands at [i, j]. It is zero where no pair was considered.
    """

    emotion: Floats  # [clauses]
    cause: Floats  # [clauses]
    pairs: Floats
    candidates: Floats | None = None  # a band: above zero where a first step proposed the pair


@dataclass(frozen=True)
class Stage:
    """One run of the optimiser."""

    parameters: Parameters
    loss: Loss
    epochs: int
    batch_size: int
    learning_rate: float
    # If given, the stage trains on the [candidates, 2] that this proposes, and batches count those.
    propose: Callable[[Batch, Run], Ints] | None = None


class Network(ABC):
    """Building one takes no memory for weights: they are initialised or bound afterwards."""

    # Model name -> preset name -> settings. One class may serve several models.
    PRESETS: ClassVar[Mapping[str, Mapping[str, Settings]]]
    DECODINGS: ClassVar[tuple[str, ...]]

    stages: list[Stage]
    word_layers: list[Dense]  # the layers that word vectors go through first
    categoriser: Categoriser | None = None

    @abstractmethod
    def __init__(self, model: str, settings: Settings) -> None: ...

    @abstractmethod
    def predict(self, batch: Batch, run: Run, decoding: str, floor: float) -> Evidence:
        """Pairs that score `floor` or less may be left at zero."""

    def add_categoriser(self, dimension: int, categories: int) -> None:
        """It trains along with the first stage, but shares no weights with it."""
        first = self.stages[0]
        categoriser = self.categoriser = Categoriser(first.parameters, dimension, categories)
        self.word_layers = [*self.word_layers, categoriser.word_layer]
        self.stages[0] = replace(first, loss=lambda *on: first.loss(*on) + categoriser.loss(*on))

    @property
    def weights(self) -> dict[str, Floats]:
        return {
            name: weight.value
            for stage in self.stages
            for name, weight in stage.parameters.weights.items()
        }

    def bind(self, weights: Mapping[str, Floats], precision: str) -> None:
        for stage in self.stages:
            stage.parameters.bind(weights, precision)
