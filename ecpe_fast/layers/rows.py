"""Operations without weights that pick, drop, add and join rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.tape import Run


class Rows(NamedTuple):
    """Rows that a kernel looks up as it goes: `ids` count through `table`, then `overflow`."""

    table: Floats
    overflow: Floats | None = None
    ids: Ints | None = None  # None for the table as it is

    def gather(self, run: Run) -> Floats:
        return self.table if self.ids is None else _native.dropout(*self, 0, 0, run.threads)


def dropout(x: Floats, rate: float, run: Run, ids: Ints | None = None) -> Floats:
    """x, or x[ids] of a constant x, with a share `rate` of it zeroed in training."""
    if run.random is None or rate == 0:
        return Rows(x, None, ids).gather(run)
    key = run.random.bit_generator.random_raw()
    y = _native.dropout(x, None, ids, rate, key, run.threads)
    if (tape := run.tape) and tape.watches(x):
        tape.record(
            y, lambda d_y: tape.give(x, _native.dropout(d_y, None, None, rate, key, run.threads))
        )
    return y


def take(x: Floats, ids: Ints, run: Run) -> Floats:
    """x[ids]"""
    y = Rows(x, None, ids).gather(run)
    if (tape := run.tape) and tape.watches(x):

        def backward(d_y: Floats) -> None:
            d_x = np.zeros_like(x)
            _native.add_rows(d_y, ids, d_x, run.threads)
            tape.give(x, d_x)

        tape.record(y, backward)
    return y


def add(a: Floats, b: Floats, run: Run) -> Floats:
    y = a + b
    if tape := run.tape:

        def backward(d_y: Floats) -> None:
            tape.give(a, d_y)
            tape.give(b, d_y)

        tape.record(y, backward)
    return y


def concatenate(parts: Sequence[Floats], run: Run) -> Floats:
    """The parts side by side."""
    y = np.concatenate(parts, axis=1)
    if tape := run.tape:

        def backward(d_y: Floats) -> None:
            for part in parts:
                tape.give(part, d_y[:, : part.shape[1]])
                d_y = d_y[:, part.shape[1] :]

        tape.record(y, backward)
    return y
