"""Is one system better than another, or could the choice of test documents explain the gap?

The paired bootstrap draws the documents again with replacement, the same ones for both systems,
and scores each draw.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.analysis import semeval
from ecpe_fast.analysis.scoring import Documents, Predicted, documents_in, score_each
from ecpe_fast.errors import InputError
from ecpe_fast.storage.files import PathLike

Array = NDArray[np.float64]

_KINDS = ("pair", "emotion", "cause", "ece")
_MOST_RESAMPLES = 1_000_000
_NUMBERS_AT_ONCE = 1 << 20


class Difference(NamedTuple):
    """Two systems' F1, and an interval for `first - second`.

    `p_value` is two-sided: twice the share of draws on the rarer side of zero.
    """

    first: float
    second: float
    difference: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class Comparison:
    """Each attribute but the last three is the `Difference` in that F1 of `Scores`.

    `strict` and `proportional` are None unless the gold labels are conversations' cause spans.
    """

    pair: Difference
    emotion: Difference
    cause: Difference
    ece: Difference
    strict: Difference | None
    proportional: Difference | None
    documents: int
    resamples: int
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return vars(self) | {name: one._asdict() for name, one in self._kinds().items()}

    def __str__(self) -> str:
        title, interval = f"{self.documents:,} documents", f"{100 * self.confidence:g}% interval"
        lines = [f"{title:18}{'first':>7}{'second':>8}{'difference':>12}{interval:>20}{'p':>8}"]
        for name, one in self._kinds().items():
            lines.append(
                f"{name + ' F1':18}{one.first:7.4f}{one.second:8.4f}{one.difference:+12.4f}"
                f"{one.low:+9.4f} to {one.high:+.4f}{one.p_value:8.4f}"
            )
        return "\n".join(lines)

    def _kinds(self) -> dict[str, Difference]:
        return {name: one for name, one in vars(self).items() if isinstance(one, Difference)}


def compare(
    gold: Documents,
    first: Iterable[Predicted] | PathLike,
    second: Iterable[Predicted] | PathLike,
    *,
    resamples: int = 10_000,
    confidence: float = 0.95,
    seed: int = 0,
) -> Comparison:
    """Two systems' F1 on the same documents, with a paired bootstrap interval for the difference.

    Args:
        first: Predictions in any form that `score` takes, as is `second`.
        resamples: How many times the documents are drawn again.
        confidence: The share of the draws that the interval holds.
        seed: The same seed gives the same interval.
    """
    if not isinstance(resamples, Integral) or not 1 <= resamples <= _MOST_RESAMPLES:
        raise InputError(f"resamples must be from 1 to {_MOST_RESAMPLES:,}, not {resamples!r}")
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise InputError(f"confidence must be between 0 and 1, not {confidence!r}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}")
    documents = documents_in(gold)
    systems = [list(score_each(documents, found)) for found in (first, second)]
    names = sorted({name for system in systems for _, spans in system for name in spans})
    counts = np.zeros((len(systems[0]), 2, len(_KINDS) + 2 * len(names), 3))
    for side, system in enumerate(systems):
        for own, (scores, spans) in zip(counts[:, side], system, strict=True):
            own[: len(_KINDS)] = [list(vars(getattr(scores, kind)).values()) for kind in _KINDS]
            for name, of_category in spans.items():
                own[len(_KINDS) + 2 * names.index(name) :][:2] = of_category

    observed = _f1(counts.sum(0))
    drawn = _resampled(counts, resamples, np.random.default_rng(seed))
    gaps = drawn[:, 0] - drawn[:, 1]
    low, high = np.quantile(gaps, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
    rarer = np.minimum((gaps <= 0).sum(0), (gaps >= 0).sum(0))
    p_values = np.minimum(2 * (rarer + 1) / (resamples + 1), 1)
    rows = np.stack([*observed, observed[0] - observed[1], low, high, p_values], 1).tolist()
    pair, emotion, cause, ece, *of_spans = (Difference(*row) for row in rows)
    strict, proportional = of_spans if names else (None, None)
    sizes = len(counts), int(resamples), float(confidence)
    return Comparison(pair, emotion, cause, ece, strict, proportional, *sizes)


def _resampled(counts: Array, resamples: int, random: np.random.Generator) -> Array:
    """[documents, ...] -> [resamples, ...]: the F1s of each draw of the documents."""
    size = len(counts)
    at_once, scores = max(_NUMBERS_AT_ONCE // max(size, counts[0].size), 1), []
    for done in range(0, resamples, at_once):
        draws = random.integers(size, size=(min(at_once, resamples - done), size))
        times = np.array([np.bincount(draw, minlength=size) for draw in draws], np.float64)
        scores.append(_f1(np.tensordot(times, counts, 1)))
    return np.concatenate(scores)


def _f1(counts: Array) -> Array:
    """[..., kinds + 2 * categories, 3] -> [..., kinds + 2], which ends in the SemEval scores."""
    plain, spans = counts[..., : len(_KINDS), :], counts[..., len(_KINDS) :, :]
    by_category = spans.reshape(*spans.shape[:-2], spans.shape[-2] // 2, 2, 3)
    return np.concatenate([semeval.f1(plain), semeval.weighted_f1(by_category)], -1)
