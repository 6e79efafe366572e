"""The phrase network's outputs, loss and gradients against PyTorch in float64."""

from functools import partial

import numpy as np
import pytest
import torch

from benchmarks import reference
from ecpe_fast.arrays import offsets_of
from ecpe_fast.layers import Run, WordsAsVectors, softmax
from ecpe_fast.networks.batches import TokenBatch, TokenLabels
from ecpe_fast.networks.phrase import PhraseNetwork
from ecpe_fast.training.corpus import Minibatch
from ecpe_fast.training.gradients import backpropagate
from ecpe_fast.training.optimiser import Optimiser
from ecpe_fast.training.settings import settings_for
from tests.networks.cases import draw
from tests.networks.tolerances import assert_matches, assert_near_in_bf16, needs_bf16

LENGTHS = np.array([9, 1, 0, 30, 4])
# Cues with two causes, with one, with none, with one partly and one wholly outside the window.
CUES = np.array([[0, 2], [9, 10], [12, 13], [20, 23], [38, 40]])
CAUSES = np.array([[2, 4], [3, 6], [9, 10], [11, 19], [11, 13]])
OWNERS = np.array([0, 0, 1, 3, 4])
SIZES = {
    "small": {"dimension": 7, "hidden": 5, "window": 4},
    "one-layer": {"dimension": 18, "hidden": 17, "layers": 1, "window": 1},
    "default": {"dimension": 200},
}


class Case:
    def __init__(self, size, cues=5, precision="fp32"):
        given = SIZES[size] | {"word_dropout": 0, "state_dropout": 0}
        self.settings = settings_for("phrase", "default", given, documents=1)
        self.network = PhraseNetwork("phrase", self.settings, 3)
        (self.stage,) = self.network.stages
        draw(self.stage.parameters, 0, precision)
        self.weights = {name: value.copy() for name, value in self.network.weights.items()}
        shape = LENGTHS.sum(), self.settings["dimension"]
        self.vectors = np.random.default_rng(0).normal(0, 1, shape).astype(np.float32)
        self.batch = TokenBatch(WordsAsVectors(self.vectors, np.arange(44)), offsets_of(LENGTHS))
        kept = cues > OWNERS
        self.spans = CUES[:cues], np.arange(cues) % 3, CAUSES[kept], OWNERS[kept]
        self.sources = np.arange(len(LENGTHS)).repeat(LENGTHS)

    def backward(self, noise=0.0):
        labels = TokenLabels(*self.spans[:2], np.ones(len(self.spans[0]), bool), *self.spans[2:])
        minibatch = Minibatch(self.batch, labels, self.sources)
        loss = backpropagate(self.stage.loss, minibatch, noise, np.random.default_rng(0), 1)
        return {"loss": loss} | self.stage.parameters.views(self.stage.parameters.gradients)

    def peer(self, dtype):
        weights = {name: value.astype(dtype) for name, value in self.weights.items()}
        batch = reference.TokenBatch(self.vectors, LENGTHS, *self.spans, self.settings["window"])
        return reference.network_for("phrase", self.settings, weights), batch

    def peer_backward(self, dtype):
        peer, batch = self.peer(dtype)
        return {"loss": peer.backward(batch)} | peer.gradients()


@pytest.mark.parametrize("size", SIZES)
def test_outputs(size):
    case, run = Case(size), Run(1)
    states, logits = case.network.tag(case.batch, run)
    spans = case.network.search(states, CUES, case.network.windows(CUES, case.batch.texts), run)

    def expected(dtype):
        peer, batch = case.peer(dtype)
        return peer.predict(batch)

    assert_matches({"tags": softmax(logits, run), "spans": spans}, expected)


@pytest.mark.parametrize(("size", "cues"), [*((size, 5) for size in SIZES), ("small", 0)])
def test_loss_and_every_gradient(size, cues):
    case = Case(size, cues)
    assert_matches(case.backward(), case.peer_backward)


@needs_bf16
@pytest.mark.parametrize("size", SIZES)
def test_loss_and_every_gradient_in_bf16(size):
    case = Case(size, precision="bf16")
    assert_near_in_bf16(case.backward(), case.peer_backward(np.float64))


def test_ten_updates_of_the_default_recipe():
    case, losses = Case("small"), []
    s = case.settings | {"rate_decay": 0}  # the peer's rate is constant
    optimiser = Optimiser(case.stage.parameters, s["learning_rate"], s, 10)
    for _ in range(10):
        losses.append(case.backward(s["adversarial"])["loss"])
        optimiser.update(losses[-1], 1)

    def curve(dtype, noise=s["adversarial"]):
        peer, batch = case.peer(dtype)
        trainer = reference.Trainer(
            peer, s["learning_rate"], s["clip_norm"], s["weight_decay"], adversarial=noise
        )
        return {
            "losses": np.array([trainer.step(batch, torch.tensor(case.sources)) for _ in losses])
        }

    assert_matches({"losses": losses}, curve)
    with pytest.raises(AssertionError):
        assert_matches({"losses": losses}, partial(curve, noise=0))
