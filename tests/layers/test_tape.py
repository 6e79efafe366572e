"""A gradient cannot be lost in silence."""

import numpy as np
import pytest

from ecpe_fast import InputError
from ecpe_fast.layers import PYTORCH, Dense, Parameters, Run, Tape, add, cross_entropy, tanh

X = np.linspace(-1, 1, 12, dtype=np.float32).reshape(4, 3)
LABELS = np.array([0, 1, 2, 0])


@pytest.fixture
def layer():
    parameters = Parameters(PYTORCH)
    dense = Dense(parameters, "dense", 3, 3)
    parameters.initialise(np.random.default_rng(0), "fp32")
    return dense


@pytest.fixture
def run():
    return Run(1, Tape())


@pytest.mark.parametrize("change", [lambda y: y[[3, 2, 1, 0]], lambda y: y[:], lambda y: 2 * y])
@pytest.mark.parametrize("between_layers", [False, True])
def test_numpy_on_a_layers_output_is_refused(layer, run, change, between_layers):
    run.tape.constant(X)
    changed = change(layer(X, run))
    with pytest.raises(InputError, match="stops the gradient"):
        cross_entropy(layer(changed, run) if between_layers else changed, LABELS, run)
        run.tape.backward()


def test_an_input_must_be_watched_or_constant(layer, run):
    cross_entropy(layer(X, run), LABELS, run)
    with pytest.raises(InputError, match=r"does not know an array of shape \(4, 3\)"):
        run.tape.backward()


def test_a_constant_trains_the_weights(layer, run):
    run.tape.constant(X)
    cross_entropy(layer(X, run), LABELS, run)
    run.tape.backward()
    assert layer.weight.gradient.all()


def test_an_array_used_twice_gets_both_gradients(run):
    run.tape.watch(X)
    assert (run.tape.gradients(add(X, X, run), np.ones_like(X), [X])[0] == 2).all()


def test_gradients_are_refused_where_they_would_be_wrong(run):
    unused = X.copy()
    run.tape.watch(X)
    run.tape.watch(unused)
    y = tanh(X, run)
    for output, gradient, inputs, cause in [
        (y.copy(), X, [X], "did not record"),
        (y, X, [X.copy()], "did not record"),
        (y, X[:2], [X], "shape"),
        (y, X.astype(float), [X], "float32"),
        (y, X, [X, unused], "no gradient reaches input 1"),
        (y, X, [X], "used already"),
    ]:
        with pytest.raises(InputError, match=cause):
            run.tape.gradients(output, gradient, inputs)
