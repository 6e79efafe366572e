"""Dot attention, which has no weights of its own."""

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.tape import Run


def window_attention(
    queries: Floats,
    keys: Floats,
    offsets: Ints,
    anchors: Ints,
    radius: int,
    run: Run,
    anchored: bool = False,
) -> tuple[Floats, Ints]:
    """λ_j keys[j] for each j within `radius` of each anchor i; λ = softmax of queries[i] . keys[j].

    Returns these as [anchors * (2 * radius + 1), width], and each j as [anchors, 2 * radius + 1].
    Outside the anchor's sequence the row is zero and j is -1. If `anchored`, every λ is 1 and
    queries[i] is added to keys[i].
    """
    inputs = queries, keys, offsets, anchors, radius, anchored
    attended, weights, places = _native.window(*inputs, run.threads)
    if tape := run.tape:

        def backward(d_attended: Floats) -> None:
            d_queries, d_keys = _native.window_backward(d_attended, *inputs, weights, run.threads)
            tape.give(queries, d_queries)
            tape.give(keys, d_keys)

        tape.record(attended, backward)
    return attended, places


def question_attention(queries: Floats, keys: Floats, offsets: Ints, run: Run) -> Floats:
    """Each head of query i pools sequence i of the keys, by scaled dot attention.

    queries: [sequences, heads * width], as is the result; keys: ragged [rows, width].
    """
    answers, weights = _native.question(queries, keys, offsets, run.threads)
    if tape := run.tape:

        def backward(d_answers: Floats) -> None:
            d_queries, d_keys = _native.question_backward(
                d_answers, queries, keys, offsets, weights, run.threads
            )
            tape.give(queries, d_queries)
            tape.give(keys, d_keys)

        tape.record(answers, backward)
    return answers
