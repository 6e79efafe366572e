"""The small layers' backward passes, against finite differences."""

import numpy as np
import pytest

from ecpe_fast.layers import (
    PYTORCH,
    BiLSTM,
    Dense,
    Embedding,
    Parameters,
    Run,
    Tape,
    add,
    concatenate,
    dropout,
    relu,
    span_cross_entropy,
    take,
    take_sum,
    tanh,
)

OFFSETS, IDS, SOME = np.array([0, 2, 2, 6]), np.array([5, 0, 0, 3]), np.array([-1, 2, 2, -1])


class Layers:
    def __init__(self):
        self.parameters = parameters = Parameters(PYTORCH)
        self.dense = Dense(parameters, "dense", 4, 4)
        self.lstms = [BiLSTM(parameters, name, 4, 2) for name in ("one", "two")]
        self.table = Embedding(parameters, "table", 6, 4)
        self.fixed = Embedding(parameters, "fixed", 6, 4, fixed=True)
        parameters.initialise(np.random.default_rng(0), "fp32")

    def shared_projection(self, x, run):
        """Two LSTMs and a residual connection all read it."""
        projected = self.dense(x, run)
        return concatenate([*(one(projected, OFFSETS, run) for one in self.lstms), projected], run)

    def one_lstm_twice(self, x, run):
        return add(self.lstms[0](self.lstms[0](x, OFFSETS, run), OFFSETS, run), x, run)

    def activations(self, x, run):
        return add(relu(x, run), tanh(self.dense(x, run), run), run)

    def picked_rows(self, x, run):
        return take([(x, IDS), self.table(IDS, run), (x, IDS[::-1].copy())], run)

    def summed_rows(self, x, run):
        picks = [(x, SOME), self.table(IDS, run), self.table(SOME, run), self.fixed(IDS, run)]
        return take_sum([*picks, (x, IDS)], run)

    def dropped_rows(self, x, run):
        return dropout(dropout(x, 0.3, run), 0.3, run, IDS)


def slopes(value, array, step=0.01):
    found = np.zeros(array.shape)
    for at in np.ndindex(array.shape):
        middle = array[at]
        for sign in (1, -1):
            array[at] = middle + sign * step
            found[at] += sign * value() / (2 * step)
        array[at] = middle
    return found


@pytest.mark.parametrize("name", [name for name in vars(Layers) if not name.startswith("_")])
def test_inputs_and_weights(name):
    layers, random, tape = Layers(), np.random.default_rng(1), Tape()
    x = (random.choice([-1, 1], (6, 4)) * random.uniform(0.1, 1, (6, 4))).astype(np.float32)

    def forward(tape=None):
        layers.parameters.changed()
        return getattr(layers, name)(x, Run(1, tape, np.random.default_rng(2)))

    tape.watch(x)
    y = forward(tape)
    d_y = random.normal(size=y.shape).astype(np.float32)
    (d_x,) = tape.gradients(y, d_y.copy(), [x])
    for array, gradient in [(x, d_x), (layers.parameters.values, layers.parameters.gradients)]:
        expected = slopes(lambda: np.sum(forward() * d_y, dtype=float), array)
        np.testing.assert_allclose(gradient, expected, atol=1e-3)
    assert d_x.any()


def test_the_span_loss_reaches_its_logits():
    logits, tape = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32), Tape()
    given = np.array([0, 2, 6]), np.array([1, 3]), np.array([[2, 4], [3, 6]])
    tape.watch(logits)
    span_cross_entropy(logits, *given, Run(1, tape), scale=2)
    expected = slopes(lambda: span_cross_entropy(logits, *given, Run(1), scale=2), logits)
    np.testing.assert_allclose(tape.backward(logits)[0], expected, atol=1e-3)
