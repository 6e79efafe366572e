"""Array types, and ragged arrays: sequences laid end to end, with offsets in place of padding."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


def offsets_of(lengths: Ints | Iterable[int]) -> Ints:
    """[sequences + 1]: sequence i owns rows offsets[i] up to offsets[i + 1]."""
    if not isinstance(lengths, np.ndarray):
        return np.fromiter(accumulate(lengths, initial=0), np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The numbers from each start up to its end, as one ragged array, and its offsets."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths), offsets


def mean_of(arrays: Sequence[Floats]) -> Floats:
    """Of an ensemble's outputs. A single one is returned as it is."""
    return arrays[0] if len(arrays) == 1 else sum(arrays[1:], arrays[0]) / np.float32(len(arrays))


def aligned_zeros(size: int) -> Floats:
    """Floats that start on a cache line. The OS gives their pages only as they are touched."""
    buffer = np.zeros(size + 16, np.float32)
    skip = -buffer.__array_interface__["data"][0] % 64 // 4
    return buffer[skip : skip + size]
