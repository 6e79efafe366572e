"""Grouping sequences by length, for engines that need rectangles."""

import numpy as np


def length_buckets(lengths: np.ndarray, slack: int) -> list[np.ndarray]:
    """The indices of the non-empty sequences, in groups of like length.

    Two groups merge while that pads at most `slack` more rows, so `slack` is the price of one
    more call, in rows. At 0 each length has its own group.
    """
    tops, counts = (part.tolist() for part in np.unique(lengths[lengths > 0], return_counts=True))
    while len(tops) > 1:
        padding, at = min((counts[i] * (tops[i + 1] - tops[i]), i) for i in range(len(tops) - 1))
        if padding > slack:
            break
        counts[at + 1] += counts[at]
        del tops[at], counts[at]
    floors = [0, *tops]
    return [np.flatnonzero((lengths > floors[i]) & (lengths <= top)) for i, top in enumerate(tops)]


def padded_rows(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each step's ragged row, and whether the step is real: both [steps, sequences].

    Padding repeats its sequence's last row.
    """
    steps = np.arange(lengths.max(initial=1))[:, None]
    return starts + np.minimum(steps, lengths - 1), steps < lengths


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths
