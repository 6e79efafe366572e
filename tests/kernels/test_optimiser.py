import math

import numpy as np
import pytest

from ecpe_fast import _native


def check(draw, exact, size, clip=math.inf, decay=0.0, averaging=None, steps=(1, 2, 3)):
    rate = 2.0**-5
    weights, first, second, average = draw.floats(size), *np.zeros((3, size), np.float32)
    for step in steps:
        gradients = draw.floats(size, scale=1 / step)
        norm = (exact(gradients) * gradients).sum(0) ** 0.5
        g = gradients * (clip * (norm + 1e-6) ** -1 if norm.value > clip else exact(1))
        m = (g - first) * 0.1 + first
        v = (g * g - second) * 0.001 + second
        spread = v**0.5 * (1 - 0.999**step) ** -0.5 + 1e-8
        w = exact(weights) * (1 - rate * decay) - m * (rate / (1 - 0.9**step)) * spread**-1
        mean = (average - w) * averaging + w if averaging else exact(average)

        state = weights, gradients, first, second, average if averaging else None
        norm.check(np.float32([_native.adam(*state, step, rate, clip, decay, averaging or 0, 1)]))
        for expected, found in [(w, weights), (m, first), (v, second), (mean, average)]:
            expected.check(found)
        assert not gradients.any()


@pytest.mark.parametrize(
    "options",
    [{}, {"clip": 0.5}, {"clip": 1e4}, {"decay": 0.5}, {"averaging": 0.75, "steps": (1, 900)}],
    ids=str,
)
def test_random_sizes(each_draw, exact, options):
    check(each_draw, exact, each_draw.size(2000), **options)


def test_every_tail_and_the_edges_of_a_chunk(draw, exact):
    for size in [*range(1, 18), 4095, 4096, 4097, 8193]:
        check(draw, exact, size, clip=0.5, decay=0.5, averaging=0.75, steps=(1, 2))


def test_a_zero_gradient_moves_nothing(draw):
    weights = draw.floats(37)
    before = weights.copy()
    assert _native.adam(weights, *np.zeros((3, 37), np.float32), None, 1, 0.1, 1, 0, 0, 1) == 0
    assert np.array_equal(weights, before)


@pytest.mark.parametrize("poison", [np.nan, np.inf, -np.inf])
def test_a_gradient_that_is_not_finite_changes_nothing(draw, poison):
    state = np.abs(draw.floats(5, 5000))
    state[1, -1] = poison
    before = state.copy()
    assert not math.isfinite(_native.adam(*state, 1, 0.1, 1, 0.1, 0.5, 1))
    assert np.array_equal(state, before, equal_nan=True)
