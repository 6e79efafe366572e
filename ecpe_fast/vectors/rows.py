"""The arithmetic of a lookup: from rows of an fp16 table to fp32 vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

RMS = 0.2

# Indexing this is over twice as fast as NumPy's cast from fp16.
_HALF_TO_SINGLE = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
_HALF_TO_SINGLE[0x8000] = 0  # no -0, which adding a row of zeros would change


def sum_and_scale(
    table: NDArray[np.float16], ids: NDArray[np.int64], offsets: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Vector i is the sum, in order, of `table[ids[offsets[i]:offsets[i + 1]]]`, scaled to `RMS`.

    table: [rows, dimension]; offsets: [words + 1]; result: [words, dimension]. Zero stays zero.
    """
    dimension = table.shape[1]
    rows = np.zeros((len(ids) + 1, dimension), np.float32)
    _HALF_TO_SINGLE.take(table.take(ids, 0).view(np.uint16), out=rows[:-1], mode="wrap")
    starts, ends = offsets[:-1], offsets[1:]
    # [most ids of a word, words], padded with the last row, which is zero.
    places = np.arange(max((ends - starts).tolist()))[:, None] + starts
    places[places >= ends] = -1
    vectors: NDArray[np.float32] = np.add.reduce(rows.take(places, 0))
    squares = np.add.reduce(vectors * vectors, 1, keepdims=True, initial=1e-30)
    vectors *= RMS * dimension**0.5 / np.sqrt(squares)
    return vectors


def fixed_random(words: Sequence[str], dimension: int) -> NDArray[np.float32]:
    """A U(-0.1, 0.1) row for each word, from a hash: NumPy's generators may change."""
    from hashlib import shake_128

    digests = [
        shake_128(word.encode("utf-8", "surrogatepass")).digest(2 * dimension) for word in words
    ]
    draws = np.frombuffer(b"".join(digests), "<i2").reshape(len(words), dimension)
    return np.asarray((draws + 0.5) * (0.1 / (1 << 15)), np.float32)
