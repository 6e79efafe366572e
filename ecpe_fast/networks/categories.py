"""The emotion's category, which the papers do not predict.

It comes from a small network of its own over the emotion clause's words. The main network's states
say little about it unless they are trained to, and that would change the papers' models.
"""

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import AttentionPooling, Dense, Parameters, Run, cross_entropy, gather
from ecpe_fast.networks.batches import Batch, Labels

_WIDTH = 32
_DROPOUT = 0.3


class Categoriser:
    def __init__(self, parameters: Parameters, dimension: int, categories: int) -> None:
        self.word_layer = Dense(parameters, "categories.words", dimension, _WIDTH)
        self.pool = AttentionPooling(parameters, "categories.pool", _WIDTH)
        self.label = Dense(parameters, "categories.label", _WIDTH, categories)

    def __call__(self, batch: Batch, clauses: Ints, run: Run) -> Floats:
        """Logits: [clauses, categories]."""
        # Adversarial noise is aimed at the main network alone.
        words, offsets = batch.words.detached().take(batch.clauses, clauses)
        projected = gather(words.dropped(_DROPOUT, run).through(self.word_layer, run), run)
        return self.label(self.pool(projected, offsets, run), run)

    def loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        clauses = (labels.category >= 0).nonzero()[0]
        return cross_entropy(self(batch, clauses, run), labels.category[clauses], run)
