"""The phrase network: it tags cues, and searches the tokens around each for its cause."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import ArrayLike
from torch import Tensor, nn

from benchmarks.buckets import padded_rows, starts_of
from benchmarks.reference.batch import Sequences, indices
from benchmarks.reference.layers import BiLSTM, Dense, Layer, Weights
from benchmarks.reference.network import Network, Outputs

START, END, INSIDE, NONE = range(4)  # the columns of the span logits
_NEVER = -1e4  # a logit whose weight is zero; infinity would make gradients NaN


@dataclass
class TokenBatch:
    """Texts end to end. A span is (first token, last token + 1), counting through the batch."""

    vectors: ArrayLike  # [tokens, D]
    lengths: np.ndarray  # [texts]: tokens in each
    cues: np.ndarray  # [cues, 2]
    categories: np.ndarray  # [cues]
    causes: np.ndarray  # [causes, 2]
    owners: np.ndarray  # [causes]: the cue of each
    radius: int
    slack: int = 150  # see `length_buckets`

    @cached_property
    def words(self) -> Sequences:
        return Sequences(self.lengths, self.slack)

    @cached_property
    def windows(self) -> "Windows":
        return Windows(self)

    @cached_property
    def tags(self) -> Tensor:
        tags = np.zeros(self.lengths.sum(), np.int64)
        for (start, end), category in zip(self.cues, self.categories, strict=True):
            tags[start:end] = 1 + category
        return indices(tags)


class Windows:
    """The tokens around each cue as ragged rows, and the gold causes' places among them."""

    def __init__(self, batch: TokenBatch) -> None:
        start, end = batch.cues.T
        first = np.maximum(batch.words.start.numpy()[start], start - batch.radius)
        lengths = np.minimum(batch.words.stop.numpy()[start], end + batch.radius) - first
        self.rows, offsets = Sequences(lengths, batch.slack), starts_of(lengths)
        cue = self.rows.owner.numpy()
        tokens = np.arange(len(cue)) + (first - offsets)[cue]
        self.tokens, self.ends = indices(tokens), indices(batch.cues - (0, 1))
        self.distances = indices(batch.radius + tokens - tokens.clip(start[cue], end[cue] - 1))
        self.anchors = indices(offsets + start - first)
        rows, real = padded_rows(offsets, lengths)
        self.padded, self.outside = indices(rows.T), torch.from_numpy(~real.T)  # [cues, places]

        gold = (batch.causes - first[batch.owners, None]).clip(0, lengths[batch.owners, None])
        kept = gold[:, 0] < gold[:, 1]  # what lies outside the window is cut off
        self.owners, self.gold = indices(batch.owners[kept]), indices(gold[kept] - (0, 1))
        self.owns = self.owners == torch.arange(len(start))[:, None]  # [cues, causes]


class Phrase(Network):
    """`outputs` are `tags` [tokens, 1 + categories] and `spans` [rows of the windows, 4]."""

    def __init__(
        self,
        weights: Weights,
        *,
        positive_weight: float = 2.0,
        cause_weight: float = 0.5,
        word_dropout: float = 0.0,
        state_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        layers = sum(name.startswith("encoder.") and "recurrent" in name for name in weights)
        self.encoders = nn.ModuleList(BiLSTM(weights, f"encoder.{at}") for at in range(layers))
        self.tagger = Dense(weights, "tags")
        self.cue = Dense(weights, "search.cue")
        self.search = Layer(weights, "search", ("distances",))
        self.searcher = BiLSTM(weights, "search.lstm")
        self.pointer = Dense(weights, "search.spans")
        self.positive_weight, self.cause_weight = positive_weight, cause_weight
        self.word_dropout, self.state_dropout = word_dropout, state_dropout

    def forward(self, batch: TokenBatch) -> Outputs:
        def dropped(states: Tensor) -> Tensor:
            return F.dropout(states, self.state_dropout, self.training)

        first, *deeper = self.encoders
        h = first(
            F.dropout(self.word_vectors(batch), self.word_dropout, self.training), batch.words
        )
        for layer in deeper:
            h = h + layer(dropped(h), batch.words)
        h, windows = dropped(h), batch.windows
        cue = self.cue(F.embedding(windows.ends, h).flatten(1))
        x = h.index_select(0, windows.tokens) + cue.index_select(0, windows.rows.owner)
        x = x + self.search.distances.index_select(0, windows.distances)
        spans = self.pointer(dropped(self.searcher(x, windows.rows)))
        return {"tags": self.tagger(h), "spans": spans}

    def loss(self, batch: TokenBatch, outputs: Outputs) -> Tensor:
        logits = outputs["tags"]
        weights = logits.new_tensor([1] + [self.positive_weight] * (logits.shape[1] - 1))
        tags = F.cross_entropy(logits, batch.tags, weights, reduction="sum")
        causes = span_cross_entropy(outputs["spans"], batch.windows)
        return (tags + self.cause_weight * causes) / len(batch.lengths)

    def probabilities(self, outputs: Outputs) -> Outputs:
        return outputs | {"tags": outputs["tags"].softmax(1)}


def span_cross_entropy(logits: Tensor, windows: Windows) -> Tensor:
    """A span scores its start, its end and each row inside it; "no span" scores at the anchor."""
    padded = F.embedding(windows.padded, logits)
    inside = padded[..., INSIDE].cumsum(1)
    starts = padded[..., START] - inside + padded[..., INSIDE]
    ends = (padded[..., END] + inside).masked_fill(windows.outside, _NEVER)
    none = logits[windows.anchors, NONE]
    every = torch.logaddexp((starts.logcumsumexp(1) + ends).logsumexp(1), none)
    gold = starts[windows.owners, windows.gold[:, 0]] + ends[windows.owners, windows.gold[:, 1]]
    right = [
        gold.where(windows.owns, _NEVER),
        none.masked_fill(windows.owns.any(1), _NEVER)[:, None],
    ]
    return (every - torch.cat(right, 1).logsumexp(1)).sum()
