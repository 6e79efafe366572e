"""The Symmetric Local Search Network (Cheng, Jiang, Yin, Yu and Gu, COLING 2020).

E-net finds emotion clauses and searches around each for its causes. C-net mirrors it.
"""

from typing import ClassVar

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import (
    PYTORCH,
    BiLSTM,
    Dense,
    Parameters,
    Run,
    cross_entropy,
    softmax,
    window_attention,
)
from ecpe_fast.networks.batches import Batch, Labels
from ecpe_fast.networks.clauses import SIDES, Classified, ClauseClassifier, Encoders
from ecpe_fast.networks.network import Evidence, Network, Stage
from ecpe_fast.networks.recipes import DEFAULT, PAPER
from ecpe_fast.settings import Settings

_BOTH = Settings(alpha=0.6, positive_weight=5)
_DEFAULT = Settings(radius=4, anchored=True, beta=0.5, candidate_threshold=0.2, decoding="mean")
_PAPER = Settings(
    radius=2,
    anchored=False,
    beta=0.8,
    epochs=25,
    clip_norm=10,
    word_dropout=0.5,
    clause_dropout=0.5,
    candidate_threshold=0.1,
    decoding="U",
)

# The subnetworks that each decoding asks: 0 is E-net, and 1 is C-net.
_SEARCHED = {"E": (0,), "C": (1,), "I": (0, 1), "U": (0, 1), "mean": (0, 1)}


class LocalSearcher:
    """Which clauses in the window around each anchor are its partners."""

    def __init__(self, parameters: Parameters, side: str, settings: Settings) -> None:
        hidden = settings["hidden"]
        self.lstm = BiLSTM(parameters, f"{side}.search", 2 * hidden, hidden)
        self.partner = Dense.head(parameters, f"{side}.partner", 2 * hidden, 2)
        self.radius, self.anchored = settings["radius"], settings["anchored"]

    def __call__(
        self, own: Floats, other: Floats, anchors: Ints, batch: Batch, run: Run
    ) -> tuple[Floats, Ints]:
        """Logits [anchors * window, 2], and the clause at each place [anchors, window] or -1."""
        q, places = window_attention(
            own, other, batch.documents, anchors, self.radius, run, self.anchored
        )
        windows = np.arange(0, len(q) + 1, places.shape[1])
        return self.partner(self.lstm(q, windows, run), run), places


class SLSN(Network):
    """Decodings: E or C (one subnetwork's pairs), I (both's), U (either's), and mean.

    For the first four, a subnetwork's score is the lesser of P(anchor) and P(partner), so that
    a threshold of 0.5 gives the paper's argmax labels. For `mean` it is their product, and an
    anchor under `candidate_threshold`, which would add next to nothing, is not searched.
    """

    PRESETS: ClassVar = {
        "slsn": {
            "paper": PAPER | _BOTH | _PAPER,
            "default": DEFAULT | _BOTH | _DEFAULT,
        }
    }
    DECODINGS = tuple(_SEARCHED)

    def __init__(self, model: str, settings: Settings) -> None:
        self.settings = settings
        parameters, hidden = Parameters(PYTORCH), settings["hidden"]
        self.encoders = Encoders(parameters, settings, one_mask=False)
        self.classifiers = [ClauseClassifier(parameters, s, 2 * hidden, hidden) for s in SIDES]
        self.searchers = [LocalSearcher(parameters, s, settings) for s in SIDES]
        self.word_layers = self.encoders.word_layers
        schedule = settings["epochs"], settings["batch_size"], settings["learning_rate"]
        self.stages = [Stage(parameters, self.loss, *schedule)]

    def classify(self, batch: Batch, run: Run) -> list[Classified]:
        return [
            classifier(clauses, batch.documents, run)
            for classifier, clauses in zip(self.classifiers, self.encoders(batch, run), strict=True)
        ]

    def loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        """α (β L_e + (1-β) L_lc) + (1-α) (β L_c + (1-β) L_le)"""
        alpha, beta = self.settings["alpha"], self.settings["beta"]
        eta = (1, self.settings["positive_weight"])
        sides = self.classify(batch, run)
        total = 0.0
        for side, (share, gold) in enumerate([(alpha, labels.emotion), (1 - alpha, labels.cause)]):
            own, other = sides[side], sides[1 - side]
            total += cross_entropy(own.logits, gold, run, scale=share * beta, class_weights=eta)
            anchors = own.above(0.5)
            logits, places = self.searchers[side](own.states, other.states, anchors, batch, run)
            ends = (anchors[:, None], places) if side == 0 else (places, anchors[:, None])
            partners = labels.are_pairs(*ends).ravel()
            total += cross_entropy(logits, partners, run, scale=share * (1 - beta))
        return total

    def predict(self, batch: Batch, run: Run, decoding: str, floor: float) -> Evidence:
        sides = emotion, cause = self.classify(batch, run)
        mean = decoding == "mean"
        bands = []
        for side in _SEARCHED[decoding]:
            own, other = sides[side], sides[1 - side]
            anchors = own.above(self.settings["candidate_threshold"] if mean else floor)
            if not len(anchors):
                bands.append(
                    np.zeros((len(own.states), 2 * self.settings["radius"] + 1), np.float32)
                )
                continue
            logits, places = self.searchers[side](own.states, other.states, anchors, batch, run)
            partners = softmax(logits, run)[:, 1]
            bands.append(_native.window_band(own.positive, partners, places, mean, side == 1))
        if mean:
            pairs = (bands[0] + bands[1]) / 2
        else:
            pairs = (np.minimum if decoding == "I" else np.maximum)(bands[0], bands[-1])
        return Evidence(emotion.positive, cause.positive, pairs)
