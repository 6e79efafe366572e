"""The clause classifiers that SLSN and step one both start with."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.reference.batch import Batch
from benchmarks.reference.heads import Categoriser, SpanFinder
from benchmarks.reference.layers import BiLSTM, ClauseEncoder, Dense, SameSpeaker, Weights
from benchmarks.reference.network import SIDES, Network, Outputs


def each_side(layer: type[nn.Module], weights: Weights, name: str) -> nn.ModuleDict:
    return nn.ModuleDict({side: layer(weights, f"{side}.{name}") for side in SIDES})


class ClauseNetwork(Network):
    """Clause encoders (one a side, or one shared), clause BiLSTMs and labels."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.shared = ClauseEncoder(weights, "encoder") if "encoder.pool.bias" in weights else None
        self.encoder = None if self.shared else each_side(ClauseEncoder, weights, "encoder")
        self.context = each_side(BiLSTM, weights, "context")
        self.label = each_side(Dense, weights, "label")
        names = [name for name in ("speakers.1", "speakers.2") if name in weights]
        self.earlier_turns = nn.ModuleList(SameSpeaker(weights, name) for name in names)
        self.categoriser = Categoriser(weights) if "categories.label.bias" in weights else None
        self.span_finder = SpanFinder(weights) if "spans.pointer.bias" in weights else None

    def encode(self, batch: Batch, dropout: float, one_mask: bool) -> tuple[Outputs, Tensor]:
        """Each side's clause vectors, [clauses, 2H], and the cause encoder's word states."""
        vectors = self.word_vectors(batch)
        if self.shared or one_mask:
            vectors, dropout = F.dropout(vectors, dropout, self.training), 0.0
        if self.shared:
            encoded = dict.fromkeys(SIDES, self.shared(vectors, batch.words))
        else:
            encoded = {
                side: encoder(F.dropout(vectors, dropout, self.training), batch.words)
                for side, encoder in self.encoder.items()
            }
        clauses = {side: pooled for side, (pooled, _) in encoded.items()}
        for back, speaker in enumerate(self.earlier_turns, 1):
            i = torch.arange(batch.words.count)
            rows = speaker(batch.same_speaker(i, i - back))
            clauses = {side: x + rows for side, x in clauses.items()}
        return clauses, encoded["cause"][1]

    def head_losses(self, batch: Batch, words: Tensor, states: Outputs) -> Outputs:
        """In training, those of the heads that the weights have, each under a name in `loss.`."""
        losses = {}
        if self.training and self.categoriser:
            vectors = self.word_vectors(batch)
            losses["loss.category"] = self.categoriser.loss(batch, vectors, states["emotion"])
        if self.training and self.span_finder:
            losses["loss.spans"] = self.span_finder.loss(batch, words, *map(states.get, SIDES))
        return losses


def total_head_loss(outputs: Outputs) -> Tensor | int:
    return sum(value for name, value in outputs.items() if name.startswith("loss."))


def known_mean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean cross-entropy over the labels that are not -1, and zero if there are none."""
    total = F.cross_entropy(logits, labels, ignore_index=-1, reduction="sum")
    return total / (labels >= 0).sum().clamp(min=1)
