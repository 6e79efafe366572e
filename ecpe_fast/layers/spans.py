"""Choosing one span of each sequence, or none.

A row of logits is (start, end, inside, none). The span from row s to row e scores start[s] +
end[e] + the sum of inside[s..e]. "No span" scores `none` at the sequence's anchor. One softmax
runs over all of these, in linear time.
"""

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.tape import Run

SPAN_LOGITS = 4


def span_cross_entropy(
    logits: Floats, offsets: Ints, anchors: Ints, gold: Ints, run: Run, *, scale: float = 1.0
) -> float:
    """One term of a loss: scale * the sum over sequences of -log P(any of its gold spans).

    gold: [spans, 2], as (first row, last row + 1), in the order of their sequences. For a sequence
    that has none, "no span" is right.
    """
    loss, d_logits = _native.span_cross_entropy(logits, offsets, anchors, gold, scale)
    if run.tape:
        run.tape.give(logits, d_logits)
    return loss
