"""The kernels on NumPy arrays.

Sequences are ragged: their rows lie end to end in one float32 array, and `lengths` says how many
rows each has. A wrong shape, dtype, length or index raises `InputError`. With a `Tape`, a kernel
records its backward pass:

    tape = kernels.Tape()
    states = kernels.lstm(x, lengths, weight, bias, recurrent, tape=tape)
    d_x, d_weight = tape.gradients(states, d_states, [x, weight])
"""

import time
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ecpe_fast import _native, cpu, layers
from ecpe_fast.arrays import Floats, Ints, offsets_of
from ecpe_fast.errors import InputError
from ecpe_fast.layers import Run, Tape

__all__ = [
    "Tape",
    "attention_pool",
    "ceiling",
    "instruction_set",
    "instruction_sets",
    "lstm",
    "precisions",
    "question_attention",
    "softmax",
    "window_attention",
]

_PRECISIONS = ("fp32", "bf16", "int8")


def lstm(
    x: Floats,
    lengths: ArrayLike,
    weight: Floats,
    bias: Floats,
    recurrent: Floats,
    *,
    precision: str = "fp32",
    threads: int | None = None,
    tape: Tape | None = None,
) -> Floats:
    """A bidirectional LSTM of H units a direction, from zero states.

    Args:
        x: [rows, D]
        lengths: Rows in each sequence; 0 is allowed.
        weight: [D, 8H]: gates i, f, g, o of the forward direction, then of the backward one.
        bias: [8H]
        recurrent: [2, H, 4H]
        precision: Of the matrix products: fp32, bf16 or, without a tape, int8.

    Returns:
        [rows, 2H]: each row's forward state, then its backward state.
    """
    run = Run(cpu.thread_count(threads), tape)
    x, recurrent = _floats("x", x, 2, run), _floats("recurrent", recurrent, 3, run)
    parameters = layers.Parameters(layers.PYTORCH)
    layer = layers.BiLSTM(parameters, "lstm", x.shape[1], max(recurrent.shape[1], 1))
    given = [_floats("weight", weight, 2, run), _floats("bias", bias, 1, run), recurrent]
    _bind(parameters, given, precision, run)
    return _with_weight_gradients(layer(x, _offsets(lengths), run), parameters, run)


def attention_pool(
    x: Floats,
    lengths: ArrayLike,
    weight: Floats,
    bias: Floats,
    query: Floats,
    *,
    precision: str = "fp32",
    threads: int | None = None,
    tape: Tape | None = None,
) -> Floats:
    """Each sequence's rows, summed with weights softmax(tanh(x weight + bias) . query).

    Args:
        x: [rows, W]
        lengths: Rows in each sequence. An empty one pools to zero.
        weight: [W, W]
        bias: [W]
        query: [W]
        precision: As for `lstm`.

    Returns:
        [sequences, W]
    """
    run = Run(cpu.thread_count(threads), tape)
    x, weight = _floats("x", x, 2, run), _floats("weight", weight, 2, run)
    parameters = layers.Parameters(layers.PYTORCH)
    layer = layers.AttentionPooling(parameters, "pool", x.shape[1])
    given = [weight, _floats("bias", bias, 1, run), _floats("query", query, 1, run)]
    _bind(parameters, given, precision, run)
    return _with_weight_gradients(layer(x, _offsets(lengths), run), parameters, run)


def window_attention(
    queries: Floats,
    keys: Floats,
    lengths: ArrayLike,
    anchors: ArrayLike,
    radius: int,
    *,
    threads: int | None = None,
    tape: Tape | None = None,
) -> Floats:
    """For each anchor i, the keys j from i - radius to i + radius, each times its share of
    softmax(queries[i] . keys[j]). Places outside the anchor's sequence are zero.

    Args:
        queries: [rows, W]
        keys: [rows, W]
        lengths: Rows in each sequence.
        anchors: Row numbers.
        radius: From 0 to 10,000.

    Returns:
        [anchors * (2 * radius + 1), W]: ragged, ready for `lstm`.
    """
    run = Run(cpu.thread_count(threads), tape)
    queries, keys = _floats("queries", queries, 2, run), _floats("keys", keys, 2, run)
    if not isinstance(radius, Integral) or abs(radius) >= 2**31:
        raise InputError(f"radius must be a small whole number, not {radius!r}")
    centres = _integers("anchors", anchors)
    return layers.window_attention(queries, keys, _offsets(lengths), centres, radius, run)[0]


def question_attention(
    queries: Floats,
    keys: Floats,
    lengths: ArrayLike,
    *,
    threads: int | None = None,
    tape: Tape | None = None,
) -> Floats:
    """Multi-head attention with one query a sequence, whose keys are also its values.

    Args:
        queries: [sequences, heads * W]
        keys: [rows, W]
        lengths: Rows in each sequence.

    Returns:
        [sequences, heads * W]: the keys summed with weights softmax(query . key / sqrt(W)).
    """
    run = Run(cpu.thread_count(threads), tape)
    queries, keys = _floats("queries", queries, 2, run), _floats("keys", keys, 2, run)
    return layers.question_attention(queries, keys, _offsets(lengths), run)


def softmax(logits: Floats, *, threads: int | None = None, tape: Tape | None = None) -> Floats:
    """The softmax of each row of `logits` [rows, classes]."""
    run = Run(cpu.thread_count(threads), tape)
    return layers.softmax(_floats("logits", logits, 2, run), run)


def instruction_set() -> str:
    """The instruction set in use: the best of `instruction_sets`, unless ECPE_FAST_ISA says."""
    return _native.INSTRUCTION_SET


def instruction_sets() -> tuple[str, ...]:
    """The instruction sets that this build and CPU can run, best first."""
    return _native.INSTRUCTION_SETS


def precisions() -> tuple[str, ...]:
    """The precisions that have instructions of their own here. The others run as fp32."""
    return _native.PRECISIONS


def ceiling(precision: str = "fp32", threads: int | None = None) -> float:
    """The most GFLOP/s that the CPU does in a precision, measured for about 0.1 s."""
    precision, threads = cpu.precision_among(precision, _PRECISIONS), cpu.thread_count(threads)
    best = 0.0
    for _ in range(20):
        start = time.perf_counter()
        flops = _native.run_at_peak(precision, 500_000, threads)
        best = max(best, flops / (time.perf_counter() - start))
    return best / 1e9


def _floats(name: str, given: Floats, axes: int, run: Run) -> Floats:
    if not isinstance(given, np.ndarray) or given.dtype != np.float32 or given.ndim != axes:
        is_array = isinstance(given, np.ndarray)
        found = f"{given.dtype} of shape {given.shape}" if is_array else type(given).__name__
        raise InputError(f"{name} must be a float32 array with {axes} axes, not {found}")
    if given.shape[-1] == 0:
        raise InputError(f"{name} must have at least one column")
    x = given if given.flags.c_contiguous and given.flags.aligned else given.copy()
    if tape := run.tape:
        tape.watch(given)
        if x is not given:
            tape.record(x, lambda d_x: tape.give(given, d_x))
    return x


def _integers(name: str, given: ArrayLike) -> Ints:
    try:
        values = np.asarray(given)
    except ValueError:
        values = np.asarray(None)
    if values.ndim != 1 or (values.size and values.dtype.kind not in "iu"):
        raise InputError(f"{name} must be a list of whole numbers")
    return values.astype(np.int64)


def _offsets(lengths: ArrayLike) -> Ints:
    return offsets_of(_integers("lengths", lengths))


def _bind(parameters: layers.Parameters, given: list[Floats], precision: str, run: Run) -> None:
    """Make `given` the layer's weights, in the order in which it declared them."""
    precision = cpu.precision_among(precision, _PRECISIONS[:2] if run.tape else _PRECISIONS)
    parameters.bind(dict(zip(parameters.weights, given, strict=True)), precision)


def _with_weight_gradients(y: Floats, parameters: layers.Parameters, run: Run) -> Floats:
    """A layer's output, whose backward pass also gives the tape its weights' gradients."""
    if not (tape := run.tape):
        return y

    def backward(d_y: Floats) -> None:
        tape.give(y, d_y)
        for weight in parameters.weights.values():
            weight.gradient = np.zeros_like(weight.value)
            tape.give(weight.value, weight.gradient)  # the layer fills it in next

    tape.record(output := y.view(), backward)
    return output
