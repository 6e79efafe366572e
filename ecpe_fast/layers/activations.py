"""Activation functions, element by element."""

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.layers.tape import Run


def tanh(x: Floats, run: Run) -> Floats:
    y: Floats = np.tanh(x)
    if tape := run.tape:
        tape.record(y, lambda d_y: tape.give(x, d_y - d_y * y * y))
    return y


def relu(x: Floats, run: Run) -> Floats:
    y: Floats = np.maximum(x, 0)
    if tape := run.tape:
        tape.record(y, lambda d_y: tape.give(x, np.where(y > 0, d_y, 0 * d_y)))
    return y
