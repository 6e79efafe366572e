"""The clause classifiers that SLSN and step one both start with."""

import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.reference.batch import Batch, Sequences, indices
from benchmarks.reference.layers import BiLSTM, ClauseEncoder, Dense, Pooling, Weights
from benchmarks.reference.network import SIDES, Network, Outputs


def each_side(layer: type[nn.Module], weights: Weights, name: str) -> nn.ModuleDict:
    return nn.ModuleDict({side: layer(weights, f"{side}.{name}") for side in SIDES})


class Categoriser(nn.Module):
    """Each clause's category from its words alone, without dropout."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.words = Dense(weights, "categories.words")
        self.pool = Pooling(weights, "categories.pool")
        self.label = Dense(weights, "categories.label")

    def forward(self, vectors: Tensor, words: Sequences) -> Tensor:
        return self.label(self.pool(self.words(vectors), words))


class ClauseNetwork(Network):
    """Clause encoders (one a side, or one shared), clause BiLSTMs, labels and categories."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.shared = ClauseEncoder(weights, "encoder") if "encoder.pool.bias" in weights else None
        self.encoder = None if self.shared else each_side(ClauseEncoder, weights, "encoder")
        self.context = each_side(BiLSTM, weights, "context")
        self.label = each_side(Dense, weights, "label")
        self.categoriser = Categoriser(weights) if "categories.label.bias" in weights else None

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

    def categorise(self, batch: Batch) -> Outputs:
        if not self.categoriser:
            return {}
        return {"category": self.categoriser(self.word_vectors(batch), batch.words)}

    def category_term(self, batch: Batch, outputs: Outputs) -> Tensor | float:
        if not self.categoriser:
            return 0.0
        return known_mean_loss(outputs["category"], indices(batch.categories))


def known_mean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean cross-entropy over the labels that are not -1, and zero if there are none."""
    total = F.cross_entropy(logits, labels, ignore_index=-1, reduction="sum")
    return total / (labels >= 0).sum().clamp(min=1)
