"""Indep, Inter-CE and Inter-EC (Xia and Ding, ACL 2019), and their weighted -W forms."""

from typing import ClassVar

import numpy as np

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import GLOROT, ClauseEncoder, Dense, Parameters, Run, dropout, take
from ecpe_fast.networks.batches import Batch
from ecpe_fast.networks.two_step import (
    TWO_STEP_PAPER,
    WEIGHTED,
    Distances,
    StepOne,
    TwoStepNetwork,
    TwoStepSettings,
)


class Inter(TwoStepNetwork):
    SETTINGS = TwoStepSettings
    PRESETS: ClassVar = {
        wiring + suffix: {"paper": preset}
        for suffix, preset in [("", TWO_STEP_PAPER), ("-w", TWO_STEP_PAPER | WEIGHTED)]
        for wiring in ("indep", "inter-ce", "inter-ec")
    }

    def __init__(self, model: str, settings: TwoStepSettings, categories: int) -> None:
        self.settings = settings
        two, hidden = Parameters(GLOROT), settings["hidden"]
        self.encoder = ClauseEncoder(two, "pairs.encoder", settings["dimension"], hidden)
        self.distances = Distances(two, settings["reach"])
        self.label = Dense.head(two, "pairs.label", 4 * hidden + Distances.WIDTH, 2)
        one = StepOne(model.removesuffix("-w"), settings)
        self.join_steps(one, two, self.encoder.lstm.input, categories)

    def step_two(self, batch: Batch, emotions: Ints, causes: Ints, run: Run) -> Floats:
        """A softmax layer over [s_e ; s_c ; P(c - e)]. Each clause is encoded once."""
        clauses = np.union1d(emotions, causes)
        words, offsets = batch.words.take(batch.clauses, clauses)
        s = self.encoder(words.dropped(self.settings["pair_word_dropout"], run), offsets, run)
        s_e, s_c = ((s, clauses.searchsorted(at)) for at in (emotions, causes))
        x = take([s_e, s_c, self.distances(causes - emotions, run)], run)
        return self.label(dropout(x, self.settings["pair_dropout"], run), run)
