"""Narrowing a pretrained model's wide vectors by principal components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.arrays import Floats
from ecpe_fast.errors import InputError
from ecpe_fast.vectors.packages import require
from ecpe_fast.vectors.pieces import WordPieces
from ecpe_fast.vectors.word_vectors import DEFAULT_DIMENSION, check_dimension

MAX_SAMPLE_WORDS = 30_000
_PIECE_SAMPLES = 1_000


def one_blas_thread() -> Any:
    """A context in which NumPy's linear algebra gives the same bits on any number of cores."""
    return require("threadpoolctl", "threadpoolctl").threadpool_limits(1, "blas")


def piece_means(words: list[str], pieces: WordPieces, piece_rows: Floats) -> Floats:
    """[words, width]: the mean of each word's pieces. Every word must have some."""
    means = np.empty((len(words), piece_rows.shape[1]), np.float32)
    for mean, word in zip(means, words, strict=True):
        piece_rows[pieces.ids(word)].mean(0, out=mean)
    return means


def principal_axes(
    word_rows: NDArray[np.floating[Any]],
    piece_rows: Floats,
    dimension: int | None,
    counts: Sequence[int] = (),
) -> tuple[Floats, Floats]:
    """The centre [width] of the words, and the axes [width, dimension] along which they vary most.

    Each word weighs as much as its count, if given. Some pieces are mixed in, since
    a short word list alone would not span `dimension` axes.
    """
    width = word_rows.shape[1]
    dimension = min(DEFAULT_DIMENSION, width) if dimension is None else dimension
    check_dimension(dimension)
    if dimension > width:
        raise InputError(f"dimension is {dimension}, but the model's vectors have only {width}")
    samples = np.concatenate([word_rows, piece_rows[:: len(piece_rows) // _PIECE_SAMPLES + 1]])
    if not np.isfinite(samples).all():
        raise InputError("the model's vectors hold NaN or infinity")
    weights = np.ones(len(samples), np.float32)
    weights[: len(counts)] = counts
    centre = weights @ samples / weights.sum()
    samples -= centre
    samples *= np.sqrt(weights)[:, None]
    _, axes = np.linalg.eigh(samples.T @ samples)
    return centre, np.ascontiguousarray(axes[:, ::-1][:, :dimension], np.float32)
