"""A whole network in one file. Its own words tell if a clause is an emotion, or a cause."""

from typing import Annotated, ClassVar

import numpy as np

from ecpe_fast.layers import (
    PYTORCH,
    AttentionPooling,
    Dense,
    Parameters,
    cross_entropy,
    gather,
    softmax,
    tanh,
)
from ecpe_fast.networks.batches import States
from ecpe_fast.networks.clauses import ClauseNetwork, ClauseSettings, Evidence
from ecpe_fast.networks.network import Stage
from ecpe_fast.networks.recipes import DEFAULT
from ecpe_fast.settings import About


class ToySettings(ClauseSettings, total=False):
    gap: Annotated[int, About("toy: clauses from an emotion to its cause", 0, 9, predicts=True)]


class Toy(ClauseNetwork):
    SETTINGS = ToySettings
    PRESETS: ClassVar = {
        "toy": {"default": DEFAULT | {"gap": 0, "candidate_threshold": 0.0, "decoding": "both"}}
    }
    DECODINGS = ("both",)

    def __init__(self, model, settings, categories):
        parameters, width, self.reach = Parameters(PYTORCH), settings["hidden"], settings["gap"]
        self.words = Dense(parameters, "words", settings["dimension"], width)
        self.pool = AttentionPooling(parameters, "pool", width)
        self.heads = [Dense(parameters, side, width, 2) for side in ("emotion", "cause")]
        self.word_layers, self.stages = [self.words], [Stage(parameters, self.loss)]
        self.add_categoriser(settings, categories)

    def forward(self, batch, run):
        r = tanh(gather(batch.words.dropped(0, run).through(self.words, run), run), run)
        s = self.pool(r, batch.clauses, run)
        return *(head(s, run) for head in self.heads), States(r, s, s)

    def loss(self, batch, labels, run):
        emotion, cause, h = self.forward(batch, run)
        own = cross_entropy(emotion, labels.emotion, run) + cross_entropy(cause, labels.cause, run)
        return own + self.category_loss(batch, h, labels, run)

    def predict(self, batch, run, decoding, floor):
        *logits, h = self.forward(batch, run)
        emotion, cause = (softmax(one, run)[:, 1] for one in logits)
        at = np.arange(len(emotion))
        at = at[at + self.reach < batch.bounds(at)[1]]
        pairs = np.zeros((len(emotion), 2 * self.reach + 1), np.float32)
        pairs[at, -1] = emotion[at] * cause[at + self.reach]
        return Evidence(emotion, cause, pairs), h
