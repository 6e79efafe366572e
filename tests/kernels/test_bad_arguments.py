"""Each argument of each kernel in turn is made wrong, in every way that it can be."""

import numpy as np
import pytest

from ecpe_fast import InputError, _native, kernels


def ones(*shape):
    return np.ones(shape, np.float32)


def packed(depth, columns):
    return _native.Packed(ones(depth, columns), "fp32", False, 1)


def native_calls():
    """Six rows in two sequences, and an LSTM of two units. Each call also takes a thread count."""
    offsets, ids = np.array([0, 2, 6]), np.array([0, 5, 1, 1, 2, 3])
    x, forward, backward, square = ones(6, 3), packed(2, 8), packed(8, 2), packed(3, 3)
    lstm_rows = ones(6, 4), ones(6, 4), ones(6, 16), ones(6, 4)
    return {
        "dense": [x, packed(3, 4), ones(4), ones(6, 4)],
        "dense_backward": [x, ones(6, 4), ones(3, 4), ones(4), "fp32"],
        "lstm": [ones(6, 16), None, None, offsets, forward, forward, True],
        "lstm_backward": [*lstm_rows, offsets, backward, backward, ones(4, 8)],
        "pool": [x, offsets, square, ones(3), ones(3), True],
        "pool_backward": [ones(2, 3), x, offsets, square, ones(3), ones(6), ones(6, 3)],
        "window": [x, x, offsets, ids, 1],
        "window_backward": [ones(18, 3), x, x, offsets, ids, 1, ones(6, 3)],
        "question": [ones(2, 3), x, offsets],
        "question_backward": [ones(2, 6), ones(2, 6), x, offsets, ones(12)],
        "softmax_backward": [x, x],
        "cross_entropy": [ones(6, 6), ids, ones(6)],
        "add_rows": [x, ids, ones(6, 3)],
        "adam": [ones(5), ones(5), ones(5), ones(5), ones(5), 1, 0.1, 1, 0, 0],
    }


def public_calls():
    x, lengths = ones(6, 3), [2, 4]
    return {
        "lstm": [x, lengths, ones(3, 16), ones(16), ones(2, 2, 8)],
        "attention_pool": [x, lengths, ones(3, 3), ones(3), ones(3)],
        "window_attention": [x, ones(6, 3), lengths, [0, 5], 1],
        "question_attention": [ones(2, 3), x, lengths],
    }


def wrong_floats(good):
    yield from (good.tolist(), "text", good[None], good[0])
    yield from (good.astype(kind) for kind in (np.float64, np.int32, good.dtype.newbyteorder()))
    for axis in range(good.ndim):
        yield np.delete(good, 0, axis)
        yield np.take(good, [], axis)


def wrong_integers(good):
    yield from (good.astype(np.float64), good.astype(bool), good[None], "text", 3, [[1], [2, 3]])
    for value in (-2, 7, 2**62, -(2**63)):
        yield np.append(good[:-1], value)


def assert_each_is_refused(call, arguments, wrong_values):
    call(*arguments)
    for at, good in enumerate(arguments):
        for wrong in wrong_values(good):
            with pytest.raises(InputError):
                call(*arguments[:at], wrong, *arguments[at + 1 :])
                pytest.fail(f"argument {at} may be {wrong!r}")


@pytest.mark.parametrize("name", native_calls())
def test_native_kernels(name):
    def wrong_values(good):
        if isinstance(good, _native.Packed):
            return [packed(5, 7)]
        if not isinstance(good, np.ndarray):
            return ["fp16"] if good == "fp32" else []
        strided = good.repeat(2, -1)[..., ::2]
        unaligned = np.frombuffer(bytearray(b"\0" + good.tobytes()), good.dtype, offset=1)
        others = wrong_floats(good) if good.dtype == np.float32 else wrong_integers(good)
        return [strided, unaligned.reshape(good.shape), *others]

    kernel, arguments = getattr(_native, name), native_calls()[name]
    assert_each_is_refused(lambda *given: kernel(*given, 1), arguments, wrong_values)
    for threads in (0, -1, 1025):
        with pytest.raises(InputError, match="threads"):
            kernel(*arguments, threads)


@pytest.mark.parametrize("name", public_calls())
def test_public_kernels(name):
    def wrong_values(good):
        if isinstance(good, np.ndarray):
            return [None, *wrong_floats(good)]
        if isinstance(good, list):
            return [None, [2**70], np.uint64([2**64 - 1, 7]), *wrong_integers(np.array(good))]
        return [-1, 10_001, 2**70, 1.5, "1", None]

    kernel, arguments = getattr(kernels, name), public_calls()[name]
    assert_each_is_refused(kernel, arguments, wrong_values)
    for threads in (0, -1, 1025, 1.5, "2"):
        with pytest.raises(InputError, match="threads"):
            kernel(*arguments, threads=threads)


@pytest.mark.parametrize("name", public_calls())
def test_public_kernels_take_any_layout_and_change_nothing(draw, name):
    kernel = getattr(kernels, name)
    plain = [draw.floats(*a.shape) if hasattr(a, "shape") else a for a in public_calls()[name]]
    odd = [a.T.repeat(2, 0)[::2].T if hasattr(a, "shape") else a for a in plain]
    results = []
    for arguments in (plain, odd):
        tape, arrays = kernels.Tape(), [a for a in arguments if hasattr(a, "shape")]
        before = [array.copy() for array in arrays]
        y = kernel(*arguments, tape=tape)
        d_y = np.cos(y)
        results.append([y, *tape.gradients(y, d_y, arrays)])
        assert all(map(np.array_equal, [*arrays, d_y], [*before, np.cos(y)]))
    assert all(map(np.array_equal, *results))


def read_only(*shape):
    array = ones(*shape)
    array.flags.writeable = False
    return array


def lstm(lengths=(2, 4), precision="fp32", tape=None):
    x, _, *weights = public_calls()["lstm"]
    return kernels.lstm(x, lengths, *weights, precision=precision, tape=tape)


X, HALVES, ONE = ones(6, 3), np.zeros((6, 3), np.uint16), np.array([0, 1])
REFUSED = {
    "negative length": lambda: lstm([7, -1]),
    "lengths that wrap round": lambda: lstm([2**63 - 1, 2**63 - 1, 8]),
    "precision": lambda: lstm(precision="fp16"),
    "int8 with a tape": lambda: lstm(precision="int8", tape=kernels.Tape()),
    "ceiling's precision": lambda: kernels.ceiling("fp16"),
    "no classes": lambda: kernels.softmax(ones(3, 0)),
    "one axis": lambda: kernels.softmax(ones(3)),
    "float64": lambda: _native.softmax(np.ones((2, 2)), 1),
    "anchor past the end": lambda: kernels.window_attention(X, X, [6], [6], 1),
    "negative anchor": lambda: kernels.window_attention(X, X, [6], [-1], 1),
    "no offsets": lambda: _native.question(X, X, ONE[:0], 1),
    "offsets from 1": lambda: _native.question(X[:1], X, np.array([1, 6]), 1),
    "label past the end": lambda: _native.cross_entropy(X[:2], ONE + 2, ones(2), 1),
    "read-only output": lambda: _native.dense(X, packed(3, 3), None, read_only(6, 3), 1),
    "read-only sums": lambda: _native.add_rows(X[:2], ONE, read_only(6, 3), 1),
    "empty weight": lambda: packed(0, 3),
    "transposed int8": lambda: _native.Packed(X, "int8", True, 1),
    "dropping everything": lambda: _native.dropout(X, None, None, 1, 0, 1),
    "negative rate": lambda: _native.dropout(X, None, None, -0.1, 0, 1),
    "NaN rate": lambda: _native.dropout(X, None, None, np.nan, 0, 1),
    "id past the overflow": lambda: _native.dropout(X, X, ONE + 11, 0, 0, 1),
    "negative id": lambda: _native.dropout(X, X, ONE - 1, 0, 0, 1),
    "narrow overflow": lambda: _native.dropout(X, ones(6, 2), ONE, 0, 0, 1),
    "piece past the end": lambda: _native.compose_rows(HALVES, ONE + 5, ONE * 2, 1, 1),
    "pieces miscounted": lambda: _native.compose_rows(HALVES, ONE, ONE * 3, 1, 1),
    "step 0": lambda: _native.adam(*ones(5, 3), 0, 0.1, 1, 0, 0, 1),
}


@pytest.mark.parametrize("name", REFUSED)
def test_other_faults(name):
    with pytest.raises(InputError):
        REFUSED[name]()


def test_a_tape_refuses_what_it_cannot_answer():
    tape = kernels.Tape()
    y = kernels.softmax(X, tape=tape)
    for output, d_output, inputs in [
        (y.copy(), y, [X]),
        (y, y, [X.copy()]),
        (y, y[1:], [X]),
        (y, y.astype(np.float64), [X]),
    ]:
        with pytest.raises(InputError):
            tape.gradients(output, d_output, inputs)
    tape.gradients(y, y, [X])
    with pytest.raises(InputError, match="used already"):
        tape.gradients(y, y, [X])
