"""The two-step family (Xia and Ding, ACL 2019): Indep, Inter-CE, Inter-EC and their -W forms.

Step one labels emotion and cause clauses. Step two judges each (emotion, cause) candidate.
"""

from collections.abc import Callable, Mapping
from typing import ClassVar, Protocol

import numpy as np

from ecpe_fast.arrays import Floats, Ints, expand
from ecpe_fast.layers import (
    GLOROT,
    ClauseEncoder,
    Dense,
    Parameters,
    Pick,
    Run,
    Words,
    concatenate,
    cross_entropy,
    dropout,
    normal,
    softmax,
    take,
)
from ecpe_fast.networks.batches import Batch, Labels
from ecpe_fast.networks.clauses import SIDES, Classified, ClauseClassifier, Encoders
from ecpe_fast.networks.network import Evidence, Network, Stage
from ecpe_fast.networks.recipes import PAPER
from ecpe_fast.settings import Settings

TWO_STEP_PAPER = PAPER | Settings(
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
WEIGHTED = Settings(positive_weight=3, non_pair_weight=2.5)

_CANDIDATES_AT_ONCE = 256  # bounds prediction's memory


class Distances:
    """P: a fixed random row for each distance from -reach to reach."""

    WIDTH = 50

    def __init__(self, parameters: Parameters, reach: int) -> None:
        shape = 2 * reach + 1, self.WIDTH
        self.table = parameters.add("pairs.distances", shape, normal(0.1), fixed=True)
        self.reach = reach

    def __call__(self, distances: Ints) -> Pick:
        return self.table.value, distances + self.reach


class PairFeatures(Protocol):
    """What step two's softmax layer sees of each candidate."""

    width: int
    word_layer: Dense

    def __init__(self, parameters: Parameters, settings: Settings) -> None: ...

    def encode(self, words: Words, offsets: Ints, run: Run) -> Floats:
        """A vector for each clause, which all candidates share."""

    def needs(self, batch: Batch, emotions: Ints, causes: Ints) -> Ints:
        """The clauses whose vectors these candidates use."""

    def __call__(
        self,
        vectors: Callable[[Ints], Pick],
        batch: Batch,
        emotions: Ints,
        causes: Ints,
        run: Run,
    ) -> Floats:
        """[candidates, width]. `vectors` gives the vectors of any needed clauses."""


class BothClauses:
    """[s_e ; s_c ; P(c - e)]"""

    def __init__(self, parameters: Parameters, settings: Settings) -> None:
        sizes = settings["dimension"], settings["hidden"]
        self.encoder = ClauseEncoder(parameters, "pairs.encoder", *sizes)
        self.distances = Distances(parameters, settings["reach"])
        self.width = 4 * settings["hidden"] + Distances.WIDTH
        self.word_layer = self.encoder.lstm.input

    def encode(self, words: Words, offsets: Ints, run: Run) -> Floats:
        return self.encoder(words, offsets, run)

    def needs(self, batch: Batch, emotions: Ints, causes: Ints) -> Ints:
        return np.union1d(emotions, causes)

    def __call__(
        self,
        vectors: Callable[[Ints], Pick],
        batch: Batch,
        emotions: Ints,
        causes: Ints,
        run: Run,
    ) -> Floats:
        return take([vectors(emotions), vectors(causes), self.distances(causes - emotions)], run)


class TwoStep(Network):
    """Decodings: `pair` scores with step two's probability, `joint` with both steps'."""

    PRESETS: ClassVar[Mapping[str, Mapping[str, Settings]]] = {
        wiring + suffix: {"paper": TWO_STEP_PAPER | weights}
        for suffix, weights in [("", Settings()), ("-w", WEIGHTED)]
        for wiring in ("indep", "inter-ce", "inter-ec")
    }
    DECODINGS = ("pair", "joint")
    FEATURES: ClassVar[type[PairFeatures]] = BothClauses

    def __init__(self, model: str, settings: Settings) -> None:
        self.settings = settings
        hidden = settings["hidden"]
        # The side whose probabilities join the other side's input: 0 for emotions, 1 for causes.
        self.leader = {"indep": None, "inter-ce": 1}.get(model.removesuffix("-w"), 0)

        one = Parameters(GLOROT)
        self.encoders = Encoders(one, settings, one_mask=True)
        self.classifiers = [
            ClauseClassifier(one, name, 2 * hidden + 2 * (self.leader == 1 - side), hidden)
            for side, name in enumerate(SIDES)
        ]

        two = Parameters(GLOROT)
        self.features = self.FEATURES(two, settings)
        self.judge = Dense.head(two, "pairs.label", self.features.width, 2)

        self.word_layers = [*self.encoders.word_layers, self.features.word_layer]
        first = settings["epochs"], settings["batch_size"], settings["learning_rate"]
        second = (
            settings["pair_epochs"],
            settings["pair_batch_size"],
            settings["pair_learning_rate"],
        )
        self.stages = [
            Stage(one, self.step_one_loss, *first),
            Stage(two, self.step_two_loss, *second, propose=self.propose),
        ]

    def step_one(self, batch: Batch, run: Run) -> tuple[Classified, Classified]:
        clauses = self.encoders(batch, run)
        first = self.leader or 0
        led = self.classifiers[first](clauses[first], batch.documents, run)
        inputs = clauses[1 - first]
        if self.leader is not None:
            inputs = concatenate([inputs, led.probabilities], run)
        followed = self.classifiers[1 - first](inputs, batch.documents, run)
        return (led, followed) if first == 0 else (followed, led)

    def step_one_loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        sides = self.step_one(batch, run)
        weights = (1, self.settings["positive_weight"])
        total = 0.0
        for side, gold in enumerate([labels.emotion, labels.cause]):
            logits = sides[side].logits
            total += cross_entropy(logits, gold, run, class_weights=weights, divisor=len(gold))
            total += self.classifiers[side].label.l2_loss(self.settings["l2"])
        return total

    def propose(self, batch: Batch, run: Run) -> Ints:
        return np.stack(self.candidates(batch, *self.step_one(batch, run)), 1)

    def candidates(self, batch: Batch, emotion: Classified, cause: Classified) -> tuple[Ints, Ints]:
        """Each likely emotion with each likely cause of its document that is within reach."""
        gate, reach = self.settings["candidate_threshold"], self.settings["reach"]
        emotions, causes = emotion.above(gate), cause.above(gate)
        start, end = batch.bounds(emotions)
        first = causes.searchsorted(np.maximum(start, emotions - reach))
        last = causes.searchsorted(np.minimum(end, emotions + reach + 1))
        return emotions.repeat(last - first), causes[expand(first, last)[0]]

    def step_two(
        self, batch: Batch, emotions: Ints, causes: Ints, run: Run
    ) -> Callable[[slice], Floats]:
        """Encodes the needed clauses once, and returns the logits of any slice of candidates."""
        needed = self.features.needs(batch, emotions, causes)
        words, offsets = batch.words.take(batch.clauses, needed)
        words = words.dropped(self.settings["pair_word_dropout"], run)
        encoded = self.features.encode(words, offsets, run)

        def vectors(clauses: Ints) -> Pick:
            return encoded, needed.searchsorted(clauses)

        def logits(part: slice) -> Floats:
            features = self.features(vectors, batch, emotions[part], causes[part], run)
            return self.judge(dropout(features, self.settings["pair_dropout"], run), run)

        return logits

    def step_two_loss(self, batch: Batch, labels: Labels, run: Run) -> float:
        emotions, causes = labels.candidates.T
        return self.judge.l2_loss(self.settings["l2"]) + cross_entropy(
            self.step_two(batch, emotions, causes, run)(slice(None)),
            labels.are_pairs(emotions, causes),
            run,
            class_weights=(self.settings["non_pair_weight"], self.settings["pair_weight"]),
            divisor=2 * len(emotions),
        )

    def predict(self, batch: Batch, run: Run, decoding: str, floor: float) -> Evidence:
        emotion, cause = self.step_one(batch, run)
        is_emotion, is_cause = emotion.positive, cause.positive
        emotions, causes = self.candidates(batch, emotion, cause)
        reach = min(self.settings["reach"], int(np.diff(batch.documents).max()))
        pairs, proposed = np.zeros((2, len(is_emotion), 2 * reach + 1), np.float32)
        if len(emotions):
            logits = self.step_two(batch, emotions, causes, run)
            starts = range(0, len(emotions), _CANDIDATES_AT_ONCE)
            judged = [logits(slice(start, start + _CANDIDATES_AT_ONCE)) for start in starts]
            scores = softmax(np.concatenate(judged), run)[:, 1]
            if decoding == "joint":
                scores = scores * is_emotion[emotions] * is_cause[causes]
            pairs[emotions, causes - emotions + reach] = scores
            proposed[emotions, causes - emotions + reach] = 1
        return Evidence(is_emotion, is_cause, pairs, proposed)
