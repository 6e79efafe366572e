"""Which words of a cause utterance are the cause: one softmax over its spans, for each pair."""

from typing import NamedTuple

import numpy as np

from ecpe_fast.arrays import Floats, Ints, expand
from ecpe_fast.layers import (
    SPAN_LOGITS,
    BiLSTM,
    Dense,
    Embedding,
    Parameters,
    Run,
    dropout,
    span_cross_entropy,
    take,
    take_sum,
)
from ecpe_fast.networks.batches import Batch, Labels, States

_WIDTH = 32
_FARTHEST = 2  # causes that are further from their emotion count as this far
_DROPOUT = 0.3
_LOSS_WEIGHT = 0.1


class Pointed(NamedTuple):
    """The words of each pair's cause clause, as ragged rows."""

    logits: Floats  # [rows, SPAN_LOGITS]
    offsets: Ints  # [pairs + 1]


class SpanFinder:
    def __init__(self, parameters: Parameters, width: int) -> None:
        self.pair = Dense(parameters, "spans.pair", 2 * width, width)
        self.distances = Embedding(parameters, "spans.distances", 2 * _FARTHEST + 1, width)
        self.lstm = BiLSTM(parameters, "spans.lstm", width, _WIDTH)
        self.pointer = Dense.head(parameters, "spans.pointer", 2 * _WIDTH, SPAN_LOGITS)

    def __call__(self, batch: Batch, h: States, pairs: Ints, run: Run) -> Pointed:
        """A BiLSTM over x_t = r_t + W [h_e ; h_c] + P(c - e). Each cause must have a word."""
        e, c = pairs.T.copy()
        t, offsets = expand(batch.clauses[c], batch.clauses[c + 1])
        owners = np.arange(len(pairs)).repeat(np.diff(offsets))
        pair = self.pair(take([(h.emotion, e), (h.cause, c)], run), run)
        distance = self.distances((c - e).clip(-_FARTHEST, _FARTHEST)[owners] + _FARTHEST, run)
        x = dropout(take_sum([(h.words, t), (pair, owners), distance], run), _DROPOUT, run)
        return Pointed(self.pointer(self.lstm(x, offsets, run), run), offsets)

    def loss(self, batch: Batch, h: States, labels: Labels, run: Run) -> float:
        """The mean over the gold pairs that have a span. Of several spans, any is right."""
        if not len(labels.spans):
            return 0
        pairs, owners = np.unique(labels.spans[:, :2], axis=0, return_inverse=True)
        logits, offsets = self(batch, h, pairs, run)
        gold = labels.spans[:, 2:] + offsets[owners.reshape(-1, 1)]
        scale = _LOSS_WEIGHT / len(pairs)
        return span_cross_entropy(logits, offsets, offsets[:-1], gold, run, scale=scale)
