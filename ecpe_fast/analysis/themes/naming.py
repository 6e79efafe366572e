"""A theme's name and its examples, in the causes' own words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np

from ecpe_fast.analysis.themes.clustering import Cluster
from ecpe_fast.analysis.themes.phrases import Phrases, Words
from ecpe_fast.analysis.themes.word_lists import PRAISE, QUALIFIERS

_CAUSES_READ = 120
_FEW_CAUSES = 12  # among which a phrase that is met once may be the name
_MOST_TOKENS, _MOST_PARTS, _EXAMPLES = 4, 3, 5
_WORD_BONUS, _QUALIFIER_BONUS = 1.25, 1.3  # for a fuller phrase, if it is common
_EACH_TOKEN = 0.97  # so that the shorter of two like phrases wins
_LONE_CHARACTER = 0.8  # 屏幕 is clearer than 屏
_COMMON_SHARE = 0.3
_PART_SHARE = 0.15  # of the causes, that a further part of a name must speak for
_EXAMPLE_WORDS = range(2, 5)  # of full weight


def name_of(counts: Mapping[str, int], cluster: Cluster, phrases: Phrases) -> str:
    """The phrase that best speaks for the causes, and others if many causes lack its words."""
    causes = list(chain.from_iterable([cause] * counts[cause] for cause in sorted(counts)))
    left = Counter(causes[:: -(-len(causes) // _CAUSES_READ)])
    fewest = max(2, _PART_SHARE * left.total())
    keys = set(chain.from_iterable(cluster.keys))
    found = {cause: dict(_phrases_in(cause, keys, phrases)) for cause in left}
    parts: list[str] = []
    while len(parts) < _MOST_PARTS and len(" ".join(parts).split()) < _MOST_TOKENS:
        uses: Counter[Words] = Counter()
        for cause, count in left.items():
            for tokens in found[cause]:
                uses[tokens] += count
        if parts or (left.total() > _FEW_CAUSES and max(uses.values(), default=0) >= fewest):
            uses = Counter({tokens: count for tokens, count in uses.items() if count >= fewest})
        if not uses:
            break
        best = _best(uses, left, phrases)
        spellings = Counter(found[cause][best] for cause in left.elements() if best in found[cause])
        part = max(spellings, key=lambda one: (spellings[one], one))
        if part not in "".join(parts):
            parts.append(part)
        # "colours" adds nothing to "colour".
        stems = tuple(token[:4] for token in best if token in keys)
        for cause in list(left):
            if any(word.startswith(stems) for word in phrases.words[cause]):
                del left[cause]
    return ", ".join(parts) or " ".join(cluster.keys[0])


def examples_of(
    weights: Mapping[str, float], name: str, is_negative: bool, cluster: Cluster, phrases: Phrases
) -> list[str]:
    """Weighty, typical causes that tell more than the name, each worded differently."""
    parts = name.lower().split(", ")

    def merit(cause: str) -> tuple[float, str]:
        words = phrases.words[cause]
        value = weights[cause] * cluster.members[words]
        value *= 2 if any(part in cause.lower() for part in parts) else 1
        value *= 1.5 if len(words) - sum(map(phrases.is_light, words)) in _EXAMPLE_WORDS else 1
        # As a rule that is the first half of "the fabric is lovely, but ...", and explains nothing.
        value *= 0.5 if is_negative and not PRAISE.isdisjoint(words) else 1
        return value, cause

    ranked = sorted(weights, key=merit, reverse=True)
    first_of: dict[frozenset[str], str] = {}
    for cause in ranked:
        first_of.setdefault(frozenset(word[:4] for word in phrases.words[cause]), cause)
        if len(first_of) == _EXAMPLES:
            break
    return list(dict.fromkeys([*first_of.values(), *ranked]))[:_EXAMPLES]


def _phrases_in(cause: str, keys: set[str], phrases: Phrases) -> Iterator[tuple[Words, str]]:
    """Each short run of words that holds a key and has no stop word at its ends, as spelled."""
    tokens, offsets = phrases.tokenize(cause)
    spans = offsets.tolist()
    places = [at for at, token in enumerate(tokens) if token in keys]
    for first in sorted({at - back for at in places for back in range(min(at + 1, _MOST_TOKENS))}):
        if not (phrases.carries_meaning(tokens[first]) or tokens[first] in QUALIFIERS):
            continue
        # The "not" of "didn't" is no word without the rest.
        is_joined = tokens[first] == "not" and first > 0 and spans[first - 1][1] >= spans[first][0]
        start = spans[first - is_joined][0]
        for end in range(first + 1, min(first + _MOST_TOKENS, len(tokens)) + 1):
            run = tuple(tokens[first:end])
            if not (run[-1][0].isalnum() or run[-1] == "-"):
                break
            if phrases.carries_meaning(run[-1]) and not keys.isdisjoint(run):
                yield run, " ".join(cause[start : spans[end - 1][1]].split())


def _best(uses: Counter[Words], causes: Counter[str], phrases: Phrases) -> Words:
    """Close to the causes in meaning, and found in many of them."""
    words = [tuple(filter(phrases.carries_meaning, tokens)) for tokens in uses]
    cosines = phrases.embed(words) @ phrases.embed([phrases.words[one] for one in causes]).T
    closeness = cosines.astype(np.float64) @ list(causes.values())
    merits = {}
    for (tokens, count), own, merit in zip(uses.items(), words, closeness.tolist(), strict=True):
        share = count / causes.total()
        if count > 1 and share >= _COMMON_SHARE:
            merit *= _WORD_BONUS ** max(len(set(own) - phrases.subjects) - 1, 0)
        if count > 1 and tokens[0] in QUALIFIERS and share >= QUALIFIERS[tokens[0]]:
            merit *= _QUALIFIER_BONUS
        merit *= _LONE_CHARACTER if len("".join(tokens)) == 1 else 1
        merits[tokens] = merit * (1 + share / 2) * _EACH_TOKEN ** len(tokens)
    return max(merits, key=merits.__getitem__)
