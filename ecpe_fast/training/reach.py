"""How far a network looks for a cause. By default that follows the labels."""

import math
from collections.abc import Sequence

import numpy as np

from ecpe_fast.documents import Document
from ecpe_fast.errors import option, warn
from ecpe_fast.settings import Values
from ecpe_fast.text import tokenize
from ecpe_fast.training.phrase_corpus import tokens_at

# The settings that limit it, each with its unit and the widest that we choose unasked.
_REACHES = {"radius": ("clauses", 32), "reach": ("clauses", 100), "window": ("tokens", 256)}
# Every corpus has a few far causes, and a wider search finds more wrong pairs than right ones.
_TOLERATED = 0.05
_COVERED = 0.98  # by a search that has to be widened


def fitted_reach(settings: Values, documents: Sequence[Document], fixed: set[str]) -> Values:
    """The reach that these labels need, unless it is `fixed`. Warns of pairs that lie beyond."""
    name = next((name for name in _REACHES if name in settings), None)
    if name is None:
        return {}
    (unit, widest), reach = _REACHES[name], settings[name]
    distances = sorted((_in_tokens if unit == "tokens" else _in_clauses)(documents))

    def beyond(limit: int) -> int:
        return sum(distance > limit for distance in distances)

    if name not in fixed and beyond(reach) - beyond(widest) > _TOLERATED * len(distances):
        reach = distances[math.ceil(_COVERED * (len(distances) - beyond(widest))) - 1]
    if lost := beyond(reach):
        warn(
            f"in {lost:,} of {len(distances):,} training pairs the cause is more than {reach} "
            f"{unit} from its emotion (up to {distances[-1]:,}), where the model does not look; "
            f"{option(name)} sets how far it does"
        )
    return {name: reach}


def _in_clauses(documents: Sequence[Document]) -> list[int]:
    return [abs(cause - emotion) for one in documents for emotion, cause in one.pairs or ()]


def _in_tokens(documents: Sequence[Document]) -> list[int]:
    """From each cue to the far end of each of its causes."""
    distances = []
    for document in (one for one in documents if one.pairs):
        places = np.ascontiguousarray(tokenize(document.text, document.segmented)[1].T)
        for cue, causes, _ in document.span_labels:
            start, end = tokens_at(cue, places)
            for first, last in (tokens_at(cause, places) for cause in causes):
                distances.append(max(start - first, last - end, 0))
    return distances
