"""The Symmetric Local Search Network (Cheng, Jiang, Yin, Yu and Gu, COLING 2020).

E-net finds emotion clauses and searches around each for its causes. C-net mirrors it.
"""

from collections.abc import Callable
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import (
    PYTORCH,
    BiLSTM,
    Dense,
    Parameters,
    Run,
    anchored_window,
    cross_entropy,
    softmax,
    window_attention,
)
from ecpe_fast.networks.batches import Batch, Labels, States
from ecpe_fast.networks.cause_spans import SpanFinder
from ecpe_fast.networks.clauses import (
    Classified,
    ClauseClassifier,
    ClauseNetwork,
    ClauseSettings,
    Encoders,
    Evidence,
)
from ecpe_fast.networks.network import Stage
from ecpe_fast.networks.recipes import DEFAULT, PAPER
from ecpe_fast.networks.speakers import SameSpeaker
from ecpe_fast.settings import About, Values


class SLSNSettings(ClauseSettings, total=False):
    radius: Annotated[int, About("SLSN: clauses searched on each side", 0, 100, predicts=True)]
    anchored: Annotated[
        bool, About("SLSN: search plain windows, with no attention over them", predicts=True)
    ]
    alpha: Annotated[float, About("SLSN: the emotion subnetwork's share of the loss")]
    beta: Annotated[float, About("SLSN: the clause labels' share of a subnetwork's loss")]
    teacher_forcing: Annotated[
        bool, About("SLSN: in training, search around the labelled clauses, not the predicted ones")
    ]
    cause_spans: Annotated[
        bool, About("SLSN, conversations: find the cause's words within its turn", predicts=True)
    ]


_BOTH = Values(alpha=0.6, positive_weight=5, teacher_forcing=False, cause_spans=False)
_DEFAULT = Values(radius=4, anchored=True, beta=0.5, candidate_threshold=0.2, decoding="mean")
_PAPER = Values(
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


class Search(NamedTuple):
    anchors: Ints  # [anchors, 1]: the clauses that were searched around
    places: Ints  # [anchors, window]: the clause at each place, or -1 outside the document
    logits: Floats  # [anchors * window, 2]: is that clause the anchor's partner?


class LocalSearcher:
    """Which clauses in the window around each anchor are its partners."""

    def __init__(self, parameters: Parameters, name: str, settings: SLSNSettings) -> None:
        self.side, hidden, self.radius = name, settings["hidden"], settings["radius"]
        self.window = anchored_window if settings["anchored"] else window_attention
        self.lstm = BiLSTM(parameters, f"{name}.search", 2 * hidden, hidden)
        self.partner = Dense.head(parameters, f"{name}.partner", 2 * hidden, 2)
        self.speaker = None
        if settings["speakers"]:
            self.speaker = SameSpeaker(parameters, f"{name}.speaker", 2 * hidden)

    def __call__(
        self, own: Classified, other: Classified, anchors: Ints, batch: Batch, run: Run
    ) -> Search:
        size = 2 * self.radius + 1
        if not (len(anchors) or run.tape):  # most texts have no emotion
            return Search(anchors[:, None], anchors.reshape(0, size), own.logits[:0])
        q, places = self.window(
            own.states, other.states, batch.documents, anchors, self.radius, run
        )
        if self.speaker:
            q = self.speaker(q, anchors[:, None], places, batch, run)
        o = self.lstm(q, np.arange(0, len(q) + 1, size), run)
        logits = self.partner(o, run)
        run.note("search", (self.side, anchors, places, logits))
        return Search(anchors[:, None], places, logits)


class Outputs(NamedTuple):
    emotion: Classified
    cause: Classified
    local_causes: Search  # around each emotion
    local_emotions: Search  # around each cause
    states: States


class SLSN(ClauseNetwork):
    """Decodings: E or C (one subnetwork's pairs), I (both's), U (either's), and mean.

    For the first four, a subnetwork's score is the lesser of P(anchor) and P(partner), so that
    a threshold of 0.5 gives the paper's argmax labels. For `mean` it is their product, and an
    anchor under `candidate_threshold`, which would add next to nothing, is not searched.
    """

    SETTINGS = SLSNSettings
    PRESETS: ClassVar = {
        "slsn": {"paper": PAPER | _BOTH | _PAPER, "default": DEFAULT | _BOTH | _DEFAULT}
    }
    DECODINGS = ("E", "C", "I", "U", "mean")

    def __init__(self, model: str, settings: SLSNSettings, categories: int) -> None:
        self.settings, self.reach = settings, settings["radius"]
        parameters, hidden = Parameters(PYTORCH), settings["hidden"]
        self.encoders = Encoders(parameters, settings, one_mask=False)
        self.emotion_classifier = ClauseClassifier(parameters, "emotion", 2 * hidden, hidden)
        self.cause_classifier = ClauseClassifier(parameters, "cause", 2 * hidden, hidden)
        self.cause_searcher = LocalSearcher(parameters, "emotion", settings)  # E-net's
        self.emotion_searcher = LocalSearcher(parameters, "cause", settings)  # C-net's
        if settings["cause_spans"]:
            self.span_finder = SpanFinder(parameters, 2 * hidden)
        self.word_layers = self.encoders.word_layers
        self.stages = [Stage(parameters, self.loss)]
        self.add_categoriser(settings, categories)

    def forward(self, batch: Batch, run: Run, gate: float, gold: Labels | None = None) -> Outputs:
        """The anchors are the clauses whose probability passes `gate`, or those of `gold`."""
        s_e, s_c, r = self.encoders(batch, run)
        emotion = self.emotion_classifier(s_e, batch.documents, run)
        cause = self.cause_classifier(s_c, batch.documents, run)
        emotions = gold.emotion.nonzero()[0] if gold else emotion.above(gate)
        causes = gold.cause.nonzero()[0] if gold else cause.above(gate)
        local_causes = self.cause_searcher(emotion, cause, emotions, batch, run)
        local_emotions = self.emotion_searcher(cause, emotion, causes, batch, run)
        states = States(r, emotion.states, cause.states)
        return Outputs(emotion, cause, local_causes, local_emotions, states)

    def loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        """α (β L_e + (1-β) L_lc) + (1-α) (β L_c + (1-β) L_le), and our own two heads' losses."""
        a, b = self.settings["alpha"], self.settings["beta"]
        eta = (1, self.settings["positive_weight"])
        gold = labels if self.settings["teacher_forcing"] else None
        e, c, lc, le, h = self.forward(batch, run, 0.5, gold)
        are_causes = labels.are_pairs(lc.anchors, lc.places).ravel()
        are_emotions = labels.are_pairs(le.places, le.anchors).ravel()
        return (
            cross_entropy(e.logits, labels.emotion, run, scale=a * b, class_weights=eta)
            + cross_entropy(lc.logits, are_causes, run, scale=a * (1 - b))
            + cross_entropy(c.logits, labels.cause, run, scale=(1 - a) * b, class_weights=eta)
            + cross_entropy(le.logits, are_emotions, run, scale=(1 - a) * (1 - b))
            + self.category_loss(batch, h, labels, run)
            + (self.span_finder.loss(batch, h, labels, run) if self.span_finder else 0)
        )

    def predict(
        self, batch: Batch, run: Run, decoding: str, floor: float
    ) -> tuple[Evidence, States]:
        mean = decoding == "mean"
        gate = self.settings["candidate_threshold"] if mean else floor
        emotion, cause, local_causes, local_emotions, h = self.forward(batch, run, gate)

        def band(own: Classified, search: Search, mirrored: bool) -> Floats:
            partners = softmax(search.logits, run)[:, 1]
            return _native.window_band(own.positive, partners, search.places, mean, mirrored)

        e, c = band(emotion, local_causes, False), band(cause, local_emotions, True)
        return Evidence(emotion.positive, cause.positive, _COMBINED[decoding](e, c)), h


_COMBINED: dict[str, Callable[[Floats, Floats], Floats]] = {
    "E": lambda e, c: e,
    "C": lambda e, c: c,
    "I": np.minimum,
    "U": np.maximum,
    "mean": lambda e, c: (e + c) / 2,
}
