"""The arithmetic that SLSN cannot avoid: its matrix products, at two FLOPs a multiply-add."""

import numpy as np

from benchmarks.speed.engines import pytorch
from benchmarks.speed.examples import SIDES, Chunk, Problem


def slsn_flops(problem: Problem, training: bool) -> float:
    """For a mean document.

    Prediction is counted as if every word's input projection were already in the table, so the
    words that are not count against the share of the ceiling.
    """
    (network,) = pytorch.networks_of(problem, "fp32")
    found = network.predict(pytorch.batch_of(Chunk(problem.examples), problem.table, 150))
    anchors = sum(np.count_nonzero(found[side][:, 1] > 0.5) for side in SIDES)
    lengths = np.concatenate([example.lengths for example in problem.examples])
    words, clauses, documents = lengths.sum(), len(lengths), len(problem.examples)
    hidden = problem.weights["emotion.context.recurrent"].shape[1]
    width, gates = 2 * hidden, 8 * hidden

    def lstm(inputs: int, rows: int, sequences: int) -> int:
        return (inputs * rows + hidden * (rows - sequences)) * gates  # no state before step 0

    encoder = lstm(0, words, np.count_nonzero(lengths)) + words * width * width
    products = 2 * (encoder + lstm(width, clauses, documents))
    products += lstm(width, anchors * (2 * problem.settings["radius"] + 1), anchors)
    if training:
        # Backward, a product costs two more; the frozen word vectors need only one.
        products = 3 * products + 2 * 2 * words * problem.table.shape[1] * gates
    return float(2 * products / documents)
