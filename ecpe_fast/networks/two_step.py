"""What the two-step models share (Xia and Ding, ACL 2019).

Step one labels emotion and cause clauses. Each likely emotion with each likely cause is a
candidate, which step two judges. A model gives its step one's wiring, and its own step two.
"""

from abc import abstractmethod
from typing import Annotated

import numpy as np

from ecpe_fast.arrays import Floats, Ints, expand
from ecpe_fast.layers import (
    GLOROT,
    Dense,
    Embedding,
    Parameters,
    Pick,
    Run,
    concatenate,
    cross_entropy,
    softmax,
)
from ecpe_fast.networks.batches import Batch, Labels, States
from ecpe_fast.networks.clauses import (
    Classified,
    ClauseClassifier,
    ClauseNetwork,
    ClauseSettings,
    Encoders,
    Evidence,
)
from ecpe_fast.networks.network import Schedule, Stage
from ecpe_fast.networks.recipes import PAPER
from ecpe_fast.settings import About, Values


class TwoStepSettings(ClauseSettings, total=False):
    reach: Annotated[
        int, About("two-step: most clauses from an emotion to its cause", 0, 1000, predicts=True)
    ]
    l2: Annotated[float, About("two-step: L2 penalty on the softmax layers", 0, 100)]
    pair_epochs: Annotated[int, About("step two: passes over the candidates", 1, 100_000)]
    pair_batch_size: Annotated[int, About("step two: candidates in a batch", 1, 100_000)]
    pair_learning_rate: Annotated[float, About("step two: Adam's learning rate", 0, 1e30)]
    pair_word_dropout: Annotated[float, About("step two: dropout on the word vectors", 0, 0.99)]
    pair_dropout: Annotated[float, About("step two: dropout before the softmax layer", 0, 0.99)]
    pair_weight: Annotated[float, About("step two: loss weight of true pairs", 0, 1000)]
    non_pair_weight: Annotated[float, About("step two: loss weight of other candidates", 0, 1000)]


TWO_STEP_PAPER = PAPER | Values(
    epochs=15,
    clip_norm=0,
    word_dropout=0.2,
    clause_dropout=0,
    positive_weight=1,
    l2=1e-5,
    reach=75,
    candidate_threshold=0.5,
    pair_epochs=20,
    pair_batch_size=32,
    pair_learning_rate=0.005,
    pair_word_dropout=0.5,
    pair_dropout=0,
    pair_weight=1,
    non_pair_weight=1,
    decoding="pair",
)
WEIGHTED = Values(positive_weight=3, non_pair_weight=2.5)

_CANDIDATES_AT_ONCE, _CONTEXT_AT_ONCE = 256, 1 << 15  # they bound prediction's memory
# A document has about this many candidates at most, but an emotion keeps its nearest few.
_MANY_CANDIDATES, _NEAREST = 4096, 8


class Distances:
    """P: a fixed random row for each distance from -reach to reach."""

    WIDTH = 50

    def __init__(self, parameters: Parameters, reach: int) -> None:
        self.rows = Embedding(parameters, "pairs.distances", 2 * reach + 1, self.WIDTH, fixed=True)
        self.reach = reach

    def __call__(self, distances: Ints, run: Run) -> Pick:
        return self.rows(distances + self.reach, run)


class StepOne:
    """In `inter-ec` the emotion probabilities join the cause classifier's input. In `inter-ce`
    it is the other way round, and in `indep` neither."""

    def __init__(self, wiring: str, settings: TwoStepSettings) -> None:
        self.wiring, self.settings = wiring, settings
        self.parameters, hidden = Parameters(GLOROT), settings["hidden"]
        self.encoders = Encoders(self.parameters, settings, one_mask=True)
        self.emotion, self.cause = (
            ClauseClassifier(self.parameters, name, 2 * hidden + 2 * (wiring == fed_in), hidden)
            for name, fed_in in [("emotion", "inter-ce"), ("cause", "inter-ec")]
        )

    def __call__(self, batch: Batch, run: Run) -> tuple[Classified, Classified, States]:
        s_e, s_c, r = self.encoders(batch, run)
        emotion, cause = self._classify(s_e, s_c, batch.documents, run)
        return emotion, cause, States(r, emotion.states, cause.states)

    def _classify(
        self, s_e: Floats, s_c: Floats, documents: Ints, run: Run
    ) -> tuple[Classified, Classified]:
        if self.wiring == "inter-ce":
            cause = self.cause(s_c, documents, run)
            return self.emotion(concatenate([s_e, cause.probabilities], run), documents, run), cause
        emotion = self.emotion(s_e, documents, run)
        if self.wiring == "inter-ec":
            s_c = concatenate([s_c, emotion.probabilities], run)
        return emotion, self.cause(s_c, documents, run)

    def loss(self, emotion: Classified, cause: Classified, labels: Labels, run: Run) -> float:
        weights, total = (1, self.settings["positive_weight"]), 0.0
        for classifier, found, gold in zip(
            (self.emotion, self.cause),
            (emotion, cause),
            (labels.emotion, labels.cause),
            strict=True,
        ):
            total += cross_entropy(
                found.logits, gold, run, class_weights=weights, divisor=len(gold)
            )
            total += classifier.label.l2_loss(self.settings["l2"])
        return total

    def propose(self, batch: Batch, run: Run) -> Ints:
        emotion, cause, _ = self(batch, run)
        return np.stack(self.candidates(batch, emotion, cause), 1)

    def candidates(self, batch: Batch, emotion: Classified, cause: Classified) -> tuple[Ints, Ints]:
        """Each likely emotion with each likely cause of its document that is within reach."""
        gate, reach = self.settings["candidate_threshold"], self.settings["reach"]
        emotions, causes = emotion.above(gate), cause.above(gate)
        start, end = batch.bounds(emotions)
        first = causes.searchsorted(np.maximum(start, emotions - reach))
        last = causes.searchsorted(np.minimum(end, emotions + reach + 1))
        if (last - first).sum() > _MANY_CANDIDATES:
            _, document, count = np.unique(start, return_inverse=True, return_counts=True)
            is_crowded = np.bincount(document, last - first)[document] > _MANY_CANDIDATES
            share = np.maximum(_MANY_CANDIDATES // count[document], _NEAREST)
            share = np.where(is_crowded, np.minimum(share, last - first), last - first)
            first = (causes.searchsorted(emotions) - share // 2).clip(first, last - share)
            last = first + share
        return emotions.repeat(last - first), causes[expand(first, last)[0]]


class TwoStepNetwork(ClauseNetwork):
    """Decodings: `pair` scores with step two's probability, `joint` with both steps'."""

    DECODINGS = ("pair", "joint")

    label: Dense  # step two's softmax layer

    @abstractmethod
    def step_two(self, batch: Batch, emotions: Ints, causes: Ints, run: Run) -> Floats:
        """The candidates' logits: [candidates, 2]."""

    def join_steps(self, one: StepOne, two: Parameters, word_layer: Dense, categories: int) -> None:
        self.step_one, settings = one, one.settings
        self.reach = settings["reach"]
        self.word_layers = [*one.encoders.word_layers, word_layer]
        schedule = Schedule(
            settings["pair_epochs"], settings["pair_batch_size"], settings["pair_learning_rate"]
        )
        self.stages = [
            Stage(one.parameters, self.step_one_loss),
            Stage(two, self.step_two_loss, schedule, one.propose),
        ]
        self.add_categoriser(settings, categories)

    def step_one_loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        emotion, cause, h = self.step_one(batch, run)
        return self.step_one.loss(emotion, cause, labels, run) + self.category_loss(
            batch, h, labels, run
        )

    def step_two_loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        settings, (emotions, causes) = self.step_one.settings, labels.candidates.T
        return self.label.l2_loss(settings["l2"]) + cross_entropy(
            self.step_two(batch, emotions, causes, run),
            labels.are_pairs(emotions, causes),
            run,
            class_weights=(settings["non_pair_weight"], settings["pair_weight"]),
            divisor=2 * len(emotions),
        )

    def predict(
        self, batch: Batch, run: Run, decoding: str, floor: float
    ) -> tuple[Evidence, States]:
        emotion, cause, h = self.step_one(batch, run)
        is_emotion, is_cause = emotion.positive, cause.positive
        emotions, causes = self.step_one.candidates(batch, emotion, cause)
        reach = min(self.reach, int(np.diff(batch.documents).max()))
        pairs, proposed = np.zeros((2, len(is_emotion), 2 * reach + 1), np.float32)
        if len(emotions):
            at_once = min(_CANDIDATES_AT_ONCE, _CONTEXT_AT_ONCE // (2 * reach + 1))
            parts = (slice(start, start + at_once) for start in range(0, len(emotions), at_once))
            judged = [self.step_two(batch, emotions[part], causes[part], run) for part in parts]
            scores = softmax(np.concatenate(judged), run)[:, 1]
            if decoding == "joint":
                scores = scores * is_emotion[emotions] * is_cause[causes]
            pairs[emotions, causes - emotions + reach] = scores
            proposed[emotions, causes - emotions + reach] = 1
        return Evidence(is_emotion, is_cause, pairs, proposed), h
