"""Operations without weights that pick, drop, add and join rows."""

from collections.abc import Sequence

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.tape import Run, Tape

# Rows that a kernel looks up as it goes: (table, overflow, ids). The ids count through the table
# and then the overflow; without ids, the rows are the table as it is.
Lookup = tuple[Floats, Floats | None, Ints | None]
Pick = tuple[Floats, Ints]  # a table, and which of its rows


def gather(rows: Lookup, run: Run) -> Floats:
    return rows[0] if rows[2] is None else _native.dropout(*rows, 0, 0, run.threads)


def dropout(x: Floats, rate: float, run: Run, ids: Ints | None = None) -> Floats:
    """x or x[ids], with a share `rate` zeroed in training."""
    if run.random is not None and rate:
        key = run.random.bit_generator.random_raw()
    elif ids is None:
        return x
    else:
        rate = key = 0
    y = _native.dropout(x, None, ids, rate, key, run.threads)
    if tape := run.tape:

        def backward(d_y: Floats) -> None:
            d_rows = _native.dropout(d_y, None, None, rate, key, run.threads)
            if ids is None:
                tape.give(x, d_rows)
            else:
                _scatter(d_rows, (x, ids), tape, run.threads)

        if tape.needs_gradient(x):
            tape.record(y, backward)
        else:
            tape.constant(y)
    return y


def take(picks: Sequence[Pick], run: Run) -> Floats:
    """x[ids] for each (x, ids), side by side."""
    y = _native.take_rows([x for x, _ in picks], [ids for _, ids in picks], run.threads)
    if tape := run.tape:

        def backward(d_y: Floats) -> None:
            for x, ids in picks:
                _scatter(d_y[:, : x.shape[1]], (x, ids), tape, run.threads)
                d_y = d_y[:, x.shape[1] :]

        tape.record(y, backward)
    return y


def take_sum(picks: Sequence[Pick], run: Run) -> Floats:
    """The sum of x[ids] over each (x, ids). An id of -1 picks a row of zeros."""
    y = _native.sum_rows([x for x, _ in picks], [ids for _, ids in picks], run.threads)
    if tape := run.tape:

        def backward(d_y: Floats) -> None:
            for pick in picks:
                _scatter(d_y, pick, tape, run.threads)

        tape.record(y, backward)
    return y


def _scatter(d_rows: Floats, pick: Pick, tape: Tape, threads: int) -> None:
    """Give a table the gradient of the rows that were picked from it."""
    table, ids = pick
    if tape.needs_gradient(table):
        d_table = np.zeros_like(table)
        _native.add_rows(d_rows, ids, d_table, threads)
        tape.give(table, d_table)


def add(a: Floats, b: Floats, run: Run) -> Floats:
    every = np.arange(len(a))
    y = _native.sum_rows([a, b], [every, every], run.threads)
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
