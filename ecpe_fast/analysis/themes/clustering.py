"""Clusters of causes around keys: words, or pairs of words, that many causes are close to.

Keys are chosen on a sample, so the work that grows with the causes is one product with the keys.
Like keys then merge into one cluster. A few causes share too few words for that, so each is a key.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import filterfalse, pairwise
from typing import NamedTuple

import numpy as np

from ecpe_fast.analysis.themes.phrases import Phrases, Words
from ecpe_fast.arrays import Floats

_SAMPLE, _CANDIDATES, _KEYS = 5000, 1200, 400
_BLOCK = 4096  # causes that are compared with the keys at once

_FEW = 60  # distinct causes

# Cosines. Among more causes, chance likeness is commoner, so it takes more to merge.
_MERGES = {10: 0.33, _FEW: 0.48, _FEW + 1: 0.6, 400: 0.66}  # by the number of distinct causes
_BELONGS, _BELONGS_WITH_WORD = 0.54, 0.42  # of a cause with a key; if it has the very word
_HAS_WORD = 0.35  # of a cause with each word of a pair
_BASE = 0.3  # what a key's closeness to a cause is measured from

# Shares of the causes that a key must win, and that must hold a pair for it to be tried.
_KEY_SHARE, _PAIR_SHARE = 0.0005, 0.01


class Cluster(NamedTuple):
    """`members` gives each one's closeness to the nearest of the `keys`."""

    keys: list[Words]
    members: dict[Words, float]


def clusters(counts: Mapping[Words, int], phrases: Phrases, vague: frozenset[str]) -> list[Cluster]:
    """For causes with how often each occurs, in any order. `vague` words alone make no cluster."""
    causes = sorted(filterfalse(vague.issuperset, counts))
    keys = causes if len(causes) <= _FEW else _keys(_sample(causes, counts), phrases, vague)
    if not keys:
        return []
    cut = float(np.interp(len(causes), list(_MERGES), list(_MERGES.values())))
    labels = _average_linkage(phrases.embed(keys), cut)
    found = {label: Cluster([], {}) for label in labels}
    for key, label in zip(keys, labels, strict=True):
        found[label].keys.append(key)
    for start in range(0, len(causes), _BLOCK):
        block = causes[start : start + _BLOCK]
        closeness = np.eye(len(keys)) if keys is causes else _closeness(keys, block, phrases)
        nearest = zip(block, closeness.argmax(0).tolist(), closeness.max(0).tolist(), strict=True)
        for cause, key, cosine in nearest:
            if cosine:
                found[labels[key]].members[cause] = cosine
    return list(found.values())


def _sample(causes: list[Words], counts: Mapping[Words, int]) -> Counter[Words]:
    """At even steps through all their occurrences."""
    ends = np.cumsum([0, *map(counts.__getitem__, causes)])
    size = min(ends[-1], _SAMPLE)
    places = np.searchsorted(ends, np.arange(size) * ends[-1] // max(size, 1), "right") - 1
    return Counter(map(causes.__getitem__, places.tolist()))


def _keys(sample: Counter[Words], phrases: Phrases, vague: frozenset[str]) -> list[Words]:
    counts: Counter[Words] = Counter()
    for cause, count in sample.items():
        pairs = pairwise(word for word in cause if not phrases.is_light(word))
        words = [(word,) for word in cause if word not in vague]
        for key in {*words, *(tuple(sorted(pair)) for pair in pairs if pair[0] != pair[1])}:
            counts[key] += count
    fewest = max(3, _PAIR_SHARE * sample.total())
    keys = [key for key, count in counts.items() if len(key) == 1 or count >= fewest]
    keys = sorted(keys, key=lambda key: (-counts[key], len(key), key))[:_CANDIDATES]
    if not keys:
        return []
    return [keys[at] for at in _cover(_closeness(keys, list(sample), phrases), [*sample.values()])]


def _closeness(keys: list[Words], causes: list[Words], phrases: Phrases) -> Floats:
    """[keys, causes]: the cosine, or 0 where the cause does not belong with the key."""
    vectors = phrases.embed(causes).T
    cosines = phrases.embed(keys) @ vectors
    if pairs := [at for at, key in enumerate(keys) if len(key) == 2]:
        for side in (0, 1):
            words = phrases.embed([(keys[at][side],) for at in pairs])
            cosines[pairs] *= words @ vectors >= _HAS_WORD
    belongs = cosines >= _BELONGS
    rows = {key[0]: at for at, key in enumerate(keys) if len(key) == 1}
    if held := [(rows[w], at) for at, cause in enumerate(causes) for w in cause if w in rows]:
        places = tuple(np.array(held).T)
        belongs[places] = cosines[places] >= _BELONGS_WITH_WORD
    cosines *= belongs
    return cosines


def _cover(closeness: Floats, counts: Sequence[int]) -> list[int]:
    """Facility location: again and again, take the key that brings the most causes closest."""
    weights = np.array(counts)
    fewest = max(2, _KEY_SHARE * weights.sum())
    nearest = np.full(len(weights), _BASE, np.float32)

    def gain(key: int) -> float:
        won = np.flatnonzero(closeness[key] > nearest)
        if weights[won].sum() < fewest:
            return 0
        return float(((closeness[key, won] - nearest[won]) * weights[won]).sum())

    # A key's gain can only fall, so one that stays ahead of the others' old gains is the best.
    queue = [(-gain(key), key) for key in range(len(closeness))]
    heapify(queue)
    chosen: list[int] = []
    while queue and len(chosen) < _KEYS:
        _, key = heappop(queue)
        if not (now := gain(key)):
            continue
        if queue and now < -queue[0][0]:
            heappush(queue, (-now, key))
        else:
            chosen.append(key)
            np.maximum(nearest, closeness[key], out=nearest)
    return chosen


def _average_linkage(vectors: Floats, cut: float) -> list[int]:
    """Each vector's label, after merging groups whose mean cosine is over `cut`."""
    cosines = (vectors @ vectors.T).astype(np.float64)
    np.fill_diagonal(cosines, -np.inf)
    labels, sizes = np.arange(len(vectors)), np.ones(len(vectors))
    while cosines.max() > cut:
        one, other = divmod(int(cosines.argmax()), len(vectors))
        total = sizes[one] * cosines[one] + sizes[other] * cosines[other]
        sizes[one] += sizes[other]
        cosines[one] = cosines[:, one] = total / sizes[one]
        cosines[other] = cosines[:, other] = -np.inf
        labels[labels == other] = one
    return list(labels.tolist())
