"""What training and saving need of any network."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple, TypedDict

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.errors import InputError
from ecpe_fast.layers import Dense, Parameters, Run
from ecpe_fast.networks.batches import Batch
from ecpe_fast.settings import About, Values

Loss = Callable[[Any, Any, Run], float]  # of a batch and its labels


class NetworkSettings(TypedDict, total=False):
    """Each network's own settings extend these."""

    dimension: Annotated[int, About("width of the word vectors", 2, 4096, predicts=True)]
    hidden: Annotated[int, About("LSTM units in each direction", 1, 2048, predicts=True)]
    candidate_threshold: Annotated[
        float, About("probability above which an emotion or cause is looked at", predicts=True)
    ]
    word_dropout: Annotated[float, About("dropout on the word vectors", 0, 0.99)]
    positive_weight: Annotated[float, About("loss weight of emotions and causes", 0, 1000)]


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float


@dataclass(frozen=True)
class Stage:
    """One run of the optimiser."""

    parameters: Parameters
    loss: Loss
    schedule: Schedule | None = None  # by default, that of the training settings
    # If given, the stage trains on the [candidates, 2] that this proposes, and batches count those.
    propose: Callable[[Batch, Run], Ints] | None = None


class Network(ABC):
    """Building one takes no memory for weights: they are initialised or bound afterwards."""

    SETTINGS: ClassVar[type] = NetworkSettings
    # Model name -> preset name -> its own, training's and decoding's settings.
    PRESETS: ClassVar[Mapping[str, Mapping[str, Values]]]
    DECODINGS: ClassVar[tuple[str, ...]]

    stages: list[Stage]
    word_layers: list[Dense]  # the layers that word vectors go through first

    @abstractmethod
    def __init__(self, model: str, settings: Any, categories: int) -> None:
        """`settings` has all of SETTINGS, and `categories` may be 0."""

    @classmethod
    def preset(cls, model: str, name: str, documents: int) -> Values:
        """For this many training documents. A model with one preset has it under both names."""
        presets = cls.PRESETS[model]
        return cls.duration(documents) | presets.get(name, next(iter(presets.values())))

    @staticmethod
    def duration(documents: int) -> Values:
        """How long to train, for presets that leave it open.

        35 epochs, but at least 1,000 updates for a small corpus, and fewer epochs for a large one.
        """
        batch_size = 16 if documents <= 10_000 else 32
        enough = math.ceil(1000 / math.ceil(documents / batch_size))
        epochs = max(enough, min(35, max(6, 400_000 // documents)))
        return {"epochs": epochs, "batch_size": batch_size}

    @classmethod
    def decoding(cls, given: str) -> str:
        """The decoding of this name, in any letter case."""
        for name in cls.DECODINGS:
            if name.lower() == str(given).lower():
                return name
        raise InputError(f"decoding must be one of {', '.join(cls.DECODINGS)}, not {given!r}")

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
