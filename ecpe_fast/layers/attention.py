"""Windows and dot attention, which have no weights of their own."""

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.rows import take_sum
from ecpe_fast.layers.tape import Run


def window_attention(
    queries: Floats,
    keys: Floats,
    offsets: Ints,
    anchors: Ints,
    radius: int,
    run: Run,
) -> tuple[Floats, Ints]:
    """λ_j keys[j] for each j within `radius` of each anchor i; λ = softmax of queries[i] . keys[j].

    Returns these as [anchors * (2 * radius + 1), width], and each j as [anchors, 2 * radius + 1].
    Outside the anchor's sequence the row is zero and j is -1.
    """
    inputs = queries, keys, offsets, anchors, radius
    attended, weights, places = _native.window(*inputs, run.threads)
    run.note("window", weights)
    if tape := run.tape:

        def backward(d_attended: Floats) -> None:
            d_queries, d_keys = _native.window_backward(d_attended, *inputs, weights, run.threads)
            tape.give(queries, d_queries)
            tape.give(keys, d_keys)

        tape.record(attended, backward)
    return attended, places


def anchored_window(
    queries: Floats, keys: Floats, offsets: Ints, anchors: Ints, radius: int, run: Run
) -> tuple[Floats, Ints]:
    """As `window_attention`, but every λ is 1, and queries[i] is added at the window's centre."""
    following = offsets.searchsorted(anchors, "right")[:, None]
    places = anchors[:, None] + np.arange(-radius, radius + 1)
    places[(places < offsets[following - 1]) | (places >= offsets[following])] = -1
    centres = np.full(places.shape, -1)
    centres[:, radius] = anchors
    return take_sum([(keys, places.ravel()), (queries, centres.ravel())], run), places


def question_attention(queries: Floats, keys: Floats, offsets: Ints, run: Run) -> Floats:
    """Each head of query i pools sequence i of the keys, by scaled dot attention.

    queries: [sequences, heads * width], as is the result; keys: ragged [rows, width].
    """
    answers, weights = _native.question(queries, keys, offsets, run.threads)
    run.note("question", weights)
    if tape := run.tape:

        def backward(d_answers: Floats) -> None:
            d_queries, d_keys = _native.question_backward(
                d_answers, queries, keys, offsets, weights, run.threads
            )
            tape.give(queries, d_queries)
            tape.give(keys, d_keys)

        tape.record(answers, backward)
    return answers
