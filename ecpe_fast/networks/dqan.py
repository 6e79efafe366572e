"""The Dual-Questioning Attention Network (Sun, Yin and Yu, IJCNN 2021).

It is Inter-EC with weighted losses and another step two, in which a candidate's emotion and its
cause each question the document around them.
"""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from ecpe_fast.arrays import Floats, Ints, expand
from ecpe_fast.layers import (
    AttentionPooling,
    Dense,
    HeadwiseDense,
    Parameters,
    Pick,
    Run,
    ScaleShift,
    Words,
    add,
    concatenate,
    gather,
    question_attention,
    take,
)
from ecpe_fast.networks.batches import Batch
from ecpe_fast.networks.clauses import SIDES
from ecpe_fast.networks.recipes import DEFAULT
from ecpe_fast.networks.two_step import TWO_STEP_PAPER, WEIGHTED, Distances, TwoStep
from ecpe_fast.settings import Settings

_PAPER = Settings(heads=4, pair_epochs=5, pair_batch_size=128, pair_dropout=0.2)
_DEFAULT = Settings(
    positive_weight=3,
    l2=0,
    reach=10,
    candidate_threshold=0.1,
    heads=2,
    pair_epochs=8,
    pair_batch_size=32,
    pair_learning_rate=0.002,
    pair_word_dropout=0.5,
    pair_dropout=0.2,
    pair_weight=8,  # so low a candidate_threshold proposes many non-pairs for each pair
    non_pair_weight=1,
    decoding="joint",
)


class Question:
    """Multi-head attention with one query a head, so keys and values need never be formed:
    W_K is folded into the query, and W_V is applied after pooling."""

    def __init__(self, parameters: Parameters, name: str, heads: int, width: int) -> None:
        self.query = Dense(parameters, f"{name}.query", width, heads * width)
        self.key = HeadwiseDense(parameters, f"{name}.key", heads, width, bias=False)
        self.value = HeadwiseDense(parameters, f"{name}.value", heads, width, bias=True)
        self.output = Dense(parameters, f"{name}.output", heads * width, width)
        self.norm = ScaleShift(parameters, f"{name}.norm", width)

    def __call__(self, question: Floats, context: Floats, offsets: Ints, run: Run) -> Floats:
        queries = self.key(self.query(question, run), run)
        values = self.value(question_attention(queries, context, offsets, run), run)
        return self.norm(add(self.output(values, run), question, run), run)


class DualQuestioning:
    """The answers to x_e and to x_c, where x_i = [s_i ; P(i - e) ; P(i - c)]."""

    def __init__(self, parameters: Parameters, settings: Settings) -> None:
        clause_width, heads = 2 * settings["hidden"], settings["heads"]
        width = clause_width + 2 * Distances.WIDTH
        self.word_layer = Dense(parameters, "pairs.words", settings["dimension"], clause_width)
        self.pool = AttentionPooling(parameters, "pairs.pool", clause_width)
        self.distances = Distances(parameters, settings["reach"])
        self.norm = ScaleShift(parameters, "pairs.norm", width)
        self.questions = [Question(parameters, f"pairs.{side}", heads, width) for side in SIDES]
        self.width = 2 * width

    def encode(self, words: Words, offsets: Ints, run: Run) -> Floats:
        return self.pool(gather(words.through(self.word_layer, run), run), offsets, run)

    def needs(self, batch: Batch, emotions: Ints, causes: Ints) -> Ints:
        start, end = self.context(batch, emotions, causes)
        size = len(batch.clauses)
        covering = np.bincount(start, minlength=size) - np.bincount(end, minlength=size)
        return covering.cumsum().nonzero()[0]

    def context(self, batch: Batch, emotions: Ints, causes: Ints) -> tuple[Ints, Ints]:
        """Where the clauses within reach of both ends of each candidate start and end."""
        (start, end), reach = batch.bounds(emotions), self.distances.reach
        return (
            np.maximum(start, np.maximum(emotions, causes) - reach),
            np.minimum(end, np.minimum(emotions, causes) + reach + 1),
        )

    def __call__(
        self,
        vectors: Callable[[Ints], Pick],
        batch: Batch,
        emotions: Ints,
        causes: Ints,
        run: Run,
    ) -> Floats:
        start, end = self.context(batch, emotions, causes)
        i, offsets = expand(start, end)
        distances = [self.distances(i - at.repeat(end - start)) for at in (emotions, causes)]
        x = self.norm(take([vectors(i), *distances], run), run)
        answers = [
            question(take([(x, offsets[:-1] + at - start)], run), x, offsets, run)
            for question, at in zip(self.questions, (emotions, causes), strict=True)
        ]
        return concatenate(answers, run)


class DQAN(TwoStep):
    PRESETS: ClassVar = {
        "dqan": {"paper": TWO_STEP_PAPER | WEIGHTED | _PAPER, "default": DEFAULT | _DEFAULT}
    }
    FEATURES = DualQuestioning
