"""The clause classifiers with which every network starts."""

from typing import NamedTuple

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import (
    BiLSTM,
    ClauseEncoder,
    Dense,
    Parameters,
    Run,
    dropout,
    softmax,
)
from ecpe_fast.networks.batches import Batch
from ecpe_fast.settings import Settings

SIDES = ("emotion", "cause")


class Encoders:
    """Clause vectors for the emotion side and the cause side, from an encoder each or one."""

    def __init__(self, parameters: Parameters, settings: Settings, one_mask: bool) -> None:
        names = ["encoder"] if settings["shared_encoder"] else [f"{side}.encoder" for side in SIDES]
        sizes = settings["dimension"], settings["hidden"]
        self.encoders = [ClauseEncoder(parameters, name, *sizes) for name in names]
        self.word_layers = [encoder.lstm.input for encoder in self.encoders]
        self.word_dropout, self.clause_dropout = (
            settings["word_dropout"],
            settings["clause_dropout"],
        )
        self.one_mask = one_mask

    def __call__(self, batch: Batch, run: Run) -> tuple[Floats, Floats]:
        vectors: list[Floats] = []
        for encoder in self.encoders:
            if not (vectors and self.one_mask):
                words = batch.words.dropped(self.word_dropout, run)
            vectors.append(encoder(words, batch.clauses, run))
        rate = self.clause_dropout
        return dropout(vectors[0], rate, run), dropout(vectors[-1], rate, run)


class Classified(NamedTuple):
    states: Floats  # [clauses, 2 * hidden]
    logits: Floats  # [clauses, 2]
    probabilities: Floats  # [clauses, 2]; class 1 is "is an emotion" or "is a cause"
    positive: Floats  # [clauses]: the probability of class 1

    def above(self, threshold: float) -> Ints:
        return _native.rows_above(self.positive, threshold)


class ClauseClassifier:
    """A clause-level BiLSTM and a softmax layer."""

    def __init__(self, parameters: Parameters, side: str, inputs: int, hidden: int) -> None:
        self.context = BiLSTM(parameters, f"{side}.context", inputs, hidden)
        self.label = Dense.head(parameters, f"{side}.label", 2 * hidden, 2)

    def __call__(self, clauses: Floats, documents: Ints, run: Run) -> Classified:
        states = self.context(clauses, documents, run)
        logits = self.label(states, run)
        probabilities = softmax(logits, run)
        return Classified(states, logits, probabilities, probabilities[:, 1])
