"""The Dual-Questioning Attention Network (Sun, Yin and Yu, IJCNN 2021).

Step one is Inter-EC: it labels emotion clauses, and with their help cause clauses. In step two,
each candidate's emotion and its cause question the document around them. Both losses are weighted.
"""

from typing import Annotated, ClassVar

import numpy as np

from ecpe_fast.arrays import Floats, Ints, expand
from ecpe_fast.layers import (
    GLOROT,
    AttentionPooling,
    Dense,
    HeadwiseDense,
    Parameters,
    Run,
    ScaleShift,
    add,
    concatenate,
    dropout,
    gather,
    question_attention,
    take,
)
from ecpe_fast.networks.batches import Batch
from ecpe_fast.networks.recipes import DEFAULT
from ecpe_fast.networks.speakers import SameSpeaker
from ecpe_fast.networks.two_step import (
    TWO_STEP_PAPER,
    WEIGHTED,
    Distances,
    StepOne,
    TwoStepNetwork,
    TwoStepSettings,
)
from ecpe_fast.settings import About, Values


class DQANSettings(TwoStepSettings, total=False):
    heads: Annotated[int, About("DQAN: attention heads", 1, 64, predicts=True)]


_PAPER = Values(heads=4, pair_epochs=5, pair_batch_size=128, pair_dropout=0.2)
_DEFAULT = Values(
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


class DQAN(TwoStepNetwork):
    SETTINGS = DQANSettings
    PRESETS: ClassVar = {
        "dqan": {"paper": TWO_STEP_PAPER | WEIGHTED | _PAPER, "default": DEFAULT | _DEFAULT}
    }

    def __init__(self, model: str, settings: DQANSettings, categories: int) -> None:
        self.settings = settings
        two, clause_width, heads = Parameters(GLOROT), 2 * settings["hidden"], settings["heads"]
        width = clause_width + 2 * Distances.WIDTH
        self.words = Dense(two, "pairs.words", settings["dimension"], clause_width)
        self.pool = AttentionPooling(two, "pairs.pool", clause_width)
        self.distances = Distances(two, settings["reach"])
        self.speaker = SameSpeaker(two, "pairs.speaker", width) if settings["speakers"] else None
        self.norm = ScaleShift(two, "pairs.norm", width)
        self.emotion_question = Question(two, "pairs.emotion", heads, width)
        self.cause_question = Question(two, "pairs.cause", heads, width)
        self.label = Dense.head(two, "pairs.label", 2 * width, 2)
        self.join_steps(StepOne("inter-ec", settings), two, self.words, categories)

    def step_two(self, batch: Batch, emotions: Ints, causes: Ints, run: Run) -> Floats:
        # A candidate's context is the clauses i of its document within reach of both its ends.
        (start, end), reach = batch.bounds(emotions), self.settings["reach"]
        start = np.maximum(start, np.maximum(emotions, causes) - reach)
        end = np.minimum(end, np.minimum(emotions, causes) + reach + 1)
        i, contexts = expand(start, end)
        run.note("contexts", (emotions, causes, i, contexts))

        # s_i = attention pooling over a linear map of the words, once for each clause.
        clauses = np.bincount(i).nonzero()[0]
        words, offsets = batch.words.take(batch.clauses, clauses)
        words = words.dropped(self.settings["pair_word_dropout"], run)
        s = self.pool(gather(words.through(self.words, run), run), offsets, run)

        # x_i = [s_i ; P(i - e) ; P(i - c)]
        p_e, p_c = (self.distances(i - at.repeat(end - start), run) for at in (emotions, causes))
        x = self.norm(take([(s, clauses.searchsorted(i)), p_e, p_c], run), run)
        if self.speaker:
            x = self.speaker(x, emotions.repeat(end - start), i, batch, run)

        # x_e and x_c each ask a question of all the x_i.
        answers = [
            question(take([(x, contexts[:-1] + at - start)], run), x, contexts, run)
            for question, at in [(self.emotion_question, emotions), (self.cause_question, causes)]
        ]
        both = dropout(concatenate(answers, run), self.settings["pair_dropout"], run)
        return self.label(both, run)
