"""Softmax and its loss."""

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.tape import Run


def softmax(logits: Floats, run: Run) -> Floats:
    probabilities = _native.softmax(logits, run.threads)
    if tape := run.tape:
        tape.record(
            probabilities,
            lambda d: tape.give(logits, _native.softmax_backward(d, probabilities, run.threads)),
        )
    return probabilities


def cross_entropy(
    logits: Floats,
    labels: Ints,
    run: Run,
    *,
    scale: float = 1.0,
    class_weights: tuple[float, ...] | None = None,
    divisor: float | None = None,
) -> float:
    """One term of a loss: scale * the rows' weighted cross-entropies / divisor.

    Rows labelled -1 are left out. The divisor is by default the sum of the rows' weights, and a
    term with no rows is zero. The gradient goes on the tape at once, so a loss is a sum of terms.
    """
    # The appended zero is the weight that label -1 picks.
    weights = np.array([*(class_weights or [1] * logits.shape[1]), 0], np.float32)[labels]
    weights *= scale / ((float(weights.sum()) if divisor is None else divisor) or 1)
    losses, d_logits = _native.cross_entropy(logits, labels, weights, run.threads)
    if run.tape:
        run.tape.give(logits, d_logits)
    return float(losses.sum(dtype=np.float64))
