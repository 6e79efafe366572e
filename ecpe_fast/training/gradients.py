"""A batch's gradients, which are added to those of the weights."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import Run, Tape, WordsAsVectors
from ecpe_fast.networks.batches import Batch, TokenBatch
from ecpe_fast.networks.network import Loss
from ecpe_fast.training.corpus import Minibatch


def backpropagate(
    loss: Loss, minibatch: Minibatch, noise: float, random: np.random.Generator, threads: int
) -> float:
    """Returns the loss on the batch as it is.

    With `noise`, the batch goes through again with each document's word vectors moved in the
    direction that raises the loss fastest (adversarial training). The whole move is
    `noise` times as long as one word's vector: a fixed length would drown narrow vectors.
    """

    def one_pass(batch: Batch | TokenBatch, *watched: Floats) -> tuple[float, list[Floats]]:
        tape = Tape()
        for x in watched:
            tape.watch(x)
        value = loss(batch, minibatch.labels, Run(threads, tape, random))
        return value, tape.backward(*watched)

    if not noise:
        return one_pass(minibatch.batch)[0]
    assert isinstance(minibatch.batch.words, WordsAsVectors)
    vectors = minibatch.batch.words.vectors(Run(threads))
    batch, masks = (
        replace(minibatch.batch, words=WordsAsVectors(vectors)),
        random.bit_generator.state,
    )
    value, (d_vectors,) = one_pass(batch, vectors)
    word_length = math.sqrt(_squared_lengths(vectors).sum() / max(len(vectors), 1))
    vectors += _of_length(noise * word_length, d_vectors, minibatch.sources)
    random.bit_generator.state = masks  # the direction is the worst for these dropout masks
    one_pass(batch)
    return value


def _of_length(length: float, rows: Floats, groups: Ints) -> Floats:
    """Each group of rows scaled to this Euclidean length. One that is all zeros stays so."""
    norms = np.sqrt(np.bincount(groups, _squared_lengths(rows)))
    return np.asarray(rows * (length / (norms + 1e-12)).astype(np.float32)[groups, None])


def _squared_lengths(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))
