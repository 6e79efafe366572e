"""Operations without weights that pick, drop, add and join rows."""

from collections.abc import Sequence

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.tape import Run

# Rows that a kernel looks up as it goes: (table, overflow, ids). The ids count through the table
# and then the overflow; without ids, the rows are the table as it is.
Rows = tuple[Floats, Floats | None, Ints | None]
Pick = tuple[Floats, Ints]  # a table, and which of its rows


def gather(rows: Rows, run: Run) -> Floats:
    return rows[0] if rows[2] is None else _native.dropout(*rows, 0, 0, run.threads)


def dropout(x: Floats, rate: float, run: Run, ids: Ints | None = None) -> Floats:
    """x or x[ids], with a share `rate` zeroed in training. No gradient goes back through ids."""
    if run.random is None or rate == 0:
        return x if ids is None else gather((x, None, ids), run)
    key = run.random.bit_generator.random_raw()
    y = _native.dropout(x, None, ids, rate, key, run.threads)
    if (tape := run.tape) and ids is None and tape.watches(x):
        tape.record(
            y, lambda d_y: tape.give(x, _native.dropout(d_y, None, None, rate, key, run.threads))
        )
    return y


def take(picks: Sequence[Pick], run: Run) -> Floats:
    """x[ids] for each (x, ids), side by side."""
    y = _native.take_rows([x for x, _ in picks], [ids for _, ids in picks], run.threads)
    if tape := run.tape:

        def backward(d_y: Floats) -> None:
            for x, ids in picks:
                if tape.watches(x):
                    d_x = np.zeros_like(x)
                    _native.add_rows(d_y[:, : x.shape[1]], ids, d_x, run.threads)
                    tape.give(x, d_x)
                d_y = d_y[:, x.shape[1] :]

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
