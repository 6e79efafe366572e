"""The clause classifiers that SLSN and step one both start with."""

import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.reference.batch import Batch
from benchmarks.reference.layers import BiLSTM, ClauseEncoder, Dense, Weights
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

    def encode(self, batch: Batch, dropout: float, one_mask: bool) -> Outputs:
        """Each side's clause vectors: [clauses, 2H]."""
        vectors = self.word_vectors(batch)
        if self.shared or one_mask:
            vectors, dropout = F.dropout(vectors, dropout, self.training), 0.0
        if self.shared:
            return dict.fromkeys(SIDES, self.shared(vectors, batch.words))
        return {
            side: encoder(F.dropout(vectors, dropout, self.training), batch.words)
            for side, encoder in self.encoder.items()
        }


def known_mean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean cross-entropy over the labels that are not -1, and zero if there are none."""
    total = F.cross_entropy(logits, labels, ignore_index=-1, reduction="sum")
    return total / (labels >= 0).sum().clamp(min=1)
