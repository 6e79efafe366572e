import numpy as np
import pytest

from ecpe_fast import _native, kernels


def reference(exact, x, lengths, weight, bias, recurrent, d_states, precision):
    """The states, and the gradients of x, weight, bias and recurrent."""
    H, ends = recurrent.shape[1], np.cumsum(lengths)
    projected = exact(x).dot(weight, precision) + bias
    states, d_projected = exact(np.zeros((len(x), 2 * H))), exact(np.zeros((len(x), 8 * H)))
    d_recurrent = exact(np.zeros(recurrent.shape))
    for way in (0, 1):
        own = slice(way * H, (way + 1) * H)
        gates = [slice(k * H, (k + 1) * H) for k in range(4)]
        wide = slice(way * 4 * H, (way + 1) * 4 * H)
        h, c, d_h, d_c = (exact(np.zeros((len(lengths), H))) for _ in range(4))
        earlier, steps = exact(np.zeros((len(x), H))), []
        for t in range(max(lengths)):
            live = lengths > t
            rows = (ends - 1 - t if way else ends - lengths + t)[live]
            earlier[rows], c_before = h[live], c[live]
            z = projected[rows, wide]
            if t:
                z = z + h[live].dot(recurrent[way], precision, peak=1)
            i, f, o = (z[:, gates[k]].sigmoid(precision) for k in (0, 1, 3))
            g = z[:, gates[2]].tanh(precision)
            c[live] = f * c_before + i * g
            squashed = c[live].tanh(precision)
            states[rows, own] = h[live] = o * squashed
            steps.append((live, rows, i, f, g, o, c_before, squashed))
        for live, rows, i, f, g, o, c_before, squashed in reversed(steps):
            d_state = d_h[live] + d_states[rows, own]
            d_cell = d_c[live] + d_state * o * (1 - squashed * squashed)
            d_z = exact(np.zeros((len(rows), 4 * H)))
            d_z[:, gates[0]] = d_cell * g * i * (1 - i)
            d_z[:, gates[1]] = d_cell * c_before * f * (1 - f)
            d_z[:, gates[2]] = d_cell * i * (1 - g * g)
            d_z[:, gates[3]] = d_state * squashed * o * (1 - o)
            d_projected[rows, wide] = d_z
            d_h[live], d_c[live] = d_z.dot(recurrent[way].T, precision), d_cell * f
        d_recurrent[way] = earlier.T.dot(d_projected[:, wide], precision)
    d_x, d_weight = d_projected.dot(weight.T, precision), exact(x.T).dot(d_projected, precision)
    return states, d_x, d_weight, d_projected.sum(0)[0], d_recurrent


def weights_for(draw, width, hidden):
    return (
        draw.weight(width, 8 * hidden),
        draw.floats(8 * hidden),
        draw.weight(2, hidden, 4 * hidden),
    )


def check(draw, exact, lengths, width, hidden, precision):
    lengths = np.array(lengths)
    x, d_states = draw.floats(sum(lengths), width), draw.floats(sum(lengths), 2 * hidden)
    weights = weights_for(draw, width, hidden)
    states, *gradients = reference(exact, x, lengths, *weights, d_states, precision)
    predicted = kernels.lstm(x, lengths, *weights, precision=precision, threads=1)
    states.check(predicted)
    if precision != "int8":
        tape = kernels.Tape()
        recorded = kernels.lstm(x, lengths, *weights, precision=precision, threads=1, tape=tape)
        assert np.array_equal(recorded, predicted)
        found = tape.gradients(recorded, d_states, [x, *weights])
        for expected, gradient in zip(gradients, found, strict=True):
            expected.check(gradient)


@pytest.mark.parametrize("precision", kernels.precisions())
class TestAgainstFloat64:
    def test_random_shapes(self, each_draw, exact, precision):
        draw = each_draw
        check(draw, exact, draw.lengths(30, 6), draw.size(40), draw.size(70), precision)

    def test_every_tail(self, draw, exact, precision):
        for hidden in range(4, 20) if precision != "fp32" else range(1, 20):
            check(draw, exact, [2, 0, 1], 3, hidden, precision)

    @pytest.mark.parametrize(
        "lengths",
        [[0], [1, 1, 1], [0, 0, 50, 0], [2] * 17, [2] * 48, [2] * 49, [3, 0, 1] * 193],
        ids=["none", "no step", "long", "two tiles", "a group", "two groups", "many groups"],
    )
    def test_edges(self, draw, exact, precision, lengths):
        check(draw, exact, lengths, 5, 6, precision)


@pytest.mark.parametrize("precision", kernels.precisions())
def test_looked_up_rows_equal_gathered_ones(draw, precision):
    table, overflow = draw.floats(6, 8 * 7), draw.floats(3, 8 * 7)
    ids, offsets = draw.random.integers(0, 9, 30), np.array([0, 4, 4, 11, 12, 30])
    packed = [_native.Packed(draw.weight(7, 28), precision, False, 1) for _ in range(2)]
    rows = np.concatenate([table, overflow])
    looked_up, _ = _native.lstm(table, overflow, ids, offsets, *packed, False, 1)
    gathered, _ = _native.lstm(rows[ids], None, None, offsets, *packed, False, 1)
    assert np.array_equal(looked_up, gathered)
    assert np.array_equal(np.concatenate([table, overflow]), rows)


def test_the_rough_activations_of_int8_are_near_everywhere():
    """One step, with one gate swept and the rest open, gives tanh(gate) or gate * tanh(1)."""
    sweep = np.concatenate([np.linspace(-12, 12, 4001), [-1e30, 1e30]]).astype(np.float32)
    packed = _native.Packed(np.zeros((1, 4), np.float32), "int8", False, 1)
    for gate, expected in [
        (2, np.tanh(np.tanh(sweep))),
        (3, (1 + np.tanh(sweep / 2)) / 2 * np.tanh(1)),
    ]:
        gates = np.full((len(sweep), 8), 50, np.float32)
        gates[:, gate] = sweep
        states, _ = _native.lstm(
            gates, None, None, np.arange(len(sweep) + 1), packed, packed, False, 1
        )
        np.testing.assert_allclose(states[:, 0], expected, atol=5e-3)


@pytest.mark.parametrize("size", [30, 89, 1e4, 1e10, 3e38, np.inf])
def test_saturated_gates_count_their_steps(draw, size):
    """With every gate wide open the cell adds ±1 a step, and with the output's shut it shows 0."""
    x, (weight, _, recurrent) = draw.floats(4, 3), weights_for(draw, 3, 3)
    bias = np.tile([1, 1, 1, 1, 1, 1, 1, -1, 1, 1, 1, -1], 2).astype(np.float32) * np.float32(size)
    tape = kernels.Tape()
    states = kernels.lstm(x, [4], weight, bias, recurrent, threads=1, tape=tape)
    forward = np.tanh(np.arange(1, 5))[:, None] * [1, -1, 0]
    np.testing.assert_allclose(states, np.hstack([forward, forward[::-1]]), atol=1e-6)
    for gradient in tape.gradients(states, np.ones_like(states), [x, weight, bias, recurrent]):
        np.testing.assert_allclose(gradient, 0, atol=1e-6)


def test_nan_reaches_the_later_states_of_its_own_sequence(draw):
    x, weights = draw.floats(7, 3), weights_for(draw, 3, 5)
    x[3, 1] = np.nan
    spoilt = np.isnan(kernels.lstm(x, [2, 3, 2], *weights, threads=1))
    assert spoilt[[3, 4], :5].all() and spoilt[[2, 3], 5:].all()
    assert spoilt.sum() == 4 * 5
