"""No bit of a result depends on the threads, or on what shares the batch."""

from itertools import pairwise

import numpy as np
import pytest

from ecpe_fast import _native, kernels

PRECISIONS = kernels.precisions()
WIDTH, HIDDEN = 37, 19


def assert_same_on_any_threads(compute):
    alone = [np.asarray(array).tobytes() for array in compute(1)]
    for threads in (2, 3, 16):
        assert [np.asarray(array).tobytes() for array in compute(threads)] == alone, threads


def ragged_kernel(name, draw, precision):
    """The kernel as a function of rows and lengths, and its weights."""
    if name == "lstm":
        weights = [
            draw.weight(WIDTH, 8 * HIDDEN),
            draw.floats(8 * HIDDEN),
            draw.weight(2, HIDDEN, 4 * HIDDEN),
        ]
    else:
        weights = [draw.weight(WIDTH, WIDTH), draw.floats(WIDTH), draw.floats(WIDTH)]

    def call(x, lengths, threads=1, tape=None):
        if name == "window_attention":
            anchors = np.arange(len(x))
            return kernels.window_attention(x, x, lengths, anchors, 2, threads=threads, tape=tape)
        if name == "question_attention":
            queries = np.tile(weights[1], (len(lengths), 3))
            return kernels.question_attention(queries, x, lengths, threads=threads, tape=tape)
        if name == "softmax":
            return kernels.softmax(x, threads=threads, tape=tape)
        kernel = getattr(kernels, name)
        return kernel(x, lengths, *weights, precision=precision, threads=threads, tape=tape)

    return call, weights if name in ("lstm", "attention_pool") else []


every_kernel = pytest.mark.parametrize(
    ("name", "precision"),
    [(name, precision) for name in ("lstm", "attention_pool") for precision in PRECISIONS]
    + [(name, "fp32") for name in ("window_attention", "question_attention", "softmax")],
)


@every_kernel
@pytest.mark.parametrize("lengths", [[0, 7, 1, 12, 3, 0] * 40, [400, 1]], ids=["many", "long"])
def test_threads(draw, name, precision, lengths):
    (call, weights), x = ragged_kernel(name, draw, precision), draw.floats(sum(lengths), WIDTH)

    def compute(threads):
        tape = None if precision == "int8" else kernels.Tape()
        y = call(x, lengths, threads, tape)
        return [y, *(tape.gradients(y, np.cos(y), [x, *weights]) if tape else ())]

    assert_same_on_any_threads(compute)


@every_kernel
def test_batches(draw, name, precision):
    call, lengths = ragged_kernel(name, draw, precision)[0], draw.random.integers(0, 12, 60)
    x = draw.floats(sum(lengths), WIDTH) * np.exp(draw.floats(sum(lengths), 1))
    alone = [call(x[a:b], [b - a]) for a, b in pairwise(np.cumsum([0, *lengths]))]
    assert np.concatenate(alone).tobytes() == call(x, lengths).tobytes()


@every_kernel
@pytest.mark.parametrize("poison", [np.nan, np.inf, 3e38])
def test_a_spoilt_sequence_spares_its_neighbours(draw, name, precision, poison):
    call, x = ragged_kernel(name, draw, precision)[0], draw.floats(9, WIDTH)
    x[3:6] = poison
    first, _, last = np.split(call(x, [3, 3, 3]), 3)
    assert np.array_equal(np.concatenate([first, last]), call(np.delete(x, [3, 4, 5], 0), [3, 3]))


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("shape", [(1, 330, 410), (20, 130, 210), (801, 21, 35), (300, 700, 2)])
def test_dense_on_any_threads(draw, precision, shape):
    x, weight, bias = draw.floats(*shape[:2]), draw.floats(*shape[1:]), draw.floats(shape[2])

    def compute(threads):
        y = _native.dense(x, _native.Packed(weight, precision, False, threads), bias, None, threads)
        if precision == "int8":
            return [y]
        d_weight, d_bias = weight.copy(), bias.copy()
        _native.dense_backward(x, y, d_weight, d_bias, precision, threads)
        transposed = _native.Packed(weight, precision, True, threads)
        return y, d_weight, d_bias, _native.dense(y, transposed, None, None, threads)

    assert_same_on_any_threads(compute)


def test_the_other_kernels_on_any_threads(draw):
    x, ids = draw.floats(900, WIDTH), draw.random.integers(0, WIDTH, 900)
    halves, state = x.astype(np.float16).view(np.uint16), np.abs(draw.floats(5, 30_001))

    def compute(threads):
        sums, stepped = x[:WIDTH].copy(), state.copy()
        _native.add_rows(x, ids, sums, threads)
        return (
            sums,
            _native.adam(*stepped, 2, 0.1, 1, 0.1, 0.5, threads),
            stepped,
            _native.dropout(x, None, ids, 0.3, 5, threads),
            _native.compose_rows(halves, ids, np.arange(0, 901, 3), 0.2, threads),
            *_native.cross_entropy(x, ids, x[0].take(ids), threads),
        )

    assert_same_on_any_threads(compute)
