"""Vectors for words that have neither a row nor a known piece."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def fixed_random(words: Sequence[str], dimension: int) -> NDArray[np.float32]:
    """A U(-0.1, 0.1) row for each word, from a hash: NumPy's generators may change."""
    from hashlib import shake_128

    digests = [
        shake_128(word.encode("utf-8", "surrogatepass")).digest(2 * dimension) for word in words
    ]
    draws = np.frombuffer(b"".join(digests), "<i2").reshape(len(words), dimension)
    return np.asarray((draws + 0.5) * (0.1 / (1 << 15)), np.float32)
