"""Causes as the words that carry their meaning, and a vector for any run of such words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from ecpe_fast.analysis.themes import word_lists
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.vectors import WordVectors

Words = tuple[str, ...]

LONGEST_CAUSE = 300  # characters that are read

_LIGHT_WORDS = word_lists.VAGUE_WORDS | word_lists.GENERAL_WORDS
_LISTED_CHINESE = {word for word in word_lists.SENSES.split() if not word.isascii()}
_LIGHT_WEIGHT, _LISTED_WEIGHT = 0.4, 1.25  # beside 1 for other words
_SUBJECT_USES, _SUBJECT_SHARE = 5, 0.25  # after "this"
_PULL, _PUSH = 1.5, 0.9  # towards a listed sense, and away from its opposite
# Unit vectors on this grid have exact float32 products, whatever the order of the sum. So the
# themes do not depend on BLAS or its threads.
_GRID = 2048


class Phrases:
    """The vocabulary of some causes.

    Attributes:
        words: Of each distinct cause, less its stop words, numbers and punctuation.
        carries_meaning: Of a token: true unless it is one of those.
        subjects: Words for the very thing that the texts are about, such as "dress" or "hotel".
            They weigh little, so that "this dress is huge" is about size.
    """

    def __init__(self, causes: Iterable[str], vectors: WordVectors) -> None:
        self._vectors = vectors
        self.words: dict[str, Words] = {}
        kept = _KeptWords()
        self.carries_meaning = kept.__getitem__
        pointed_at: Counter[str] = Counter()
        counts = Counter(causes)
        for cause, count in counts.items():
            tokens = self.tokenize(cause)[0]
            self.words[cause] = tuple(filter(None, map(kept.__getitem__, tokens)))
            if not word_lists.DEMONSTRATIVES.isdisjoint(tokens):
                for before, word in pairwise(tokens):
                    if before in word_lists.DEMONSTRATIVES and kept[word]:
                        pointed_at[word] += count
        uses = Counter(chain.from_iterable(map(self.words.__getitem__, counts.elements())))
        self.subjects = {
            word
            for word, count in pointed_at.items()
            if count >= max(_SUBJECT_USES, _SUBJECT_SHARE * uses[word])
        } - _LIGHT_WORDS
        self._rows = {word: row for row, word in enumerate(uses)}
        self._table = vectors.lookup(list(uses))
        self._table /= _lengths(self._table)
        self._mend_senses()
        self._table[[row for word, row in self._rows.items() if self.is_light(word)]] *= (
            _LIGHT_WEIGHT
        )

    def tokenize(self, cause: str) -> tuple[list[str], Ints]:
        """As the vectors do, but a listed Chinese word is whole even if they lack it."""
        tokens, spans = self._vectors.tokenize(cause[:LONGEST_CAUSE])
        if not cause.isascii():
            for at in range(len(tokens) - 1, 0, -1):
                if (word := tokens[at - 1] + tokens[at]) in _LISTED_CHINESE:
                    tokens[at - 1 : at + 1] = [word]
                    spans[at - 1, 1] = spans[at, 1]
                    spans = np.delete(spans, at, 0)
        return tokens, spans

    def is_light(self, word: str) -> bool:
        return word in _LIGHT_WORDS or word in self.subjects

    def embed(self, phrases: Sequence[Words]) -> Floats:
        """[len(phrases), dimension]: the direction of each one's weighted sum. None is empty."""
        sums = np.zeros((len(phrases), self._table.shape[1]), np.float32)
        lengths = np.array(list(map(len, phrases)))
        rows = np.array(list(map(self._rows.__getitem__, chain.from_iterable(phrases))))
        starts = lengths.cumsum() - lengths
        for place in range(lengths.max()):
            longer = np.flatnonzero(lengths > place)
            sums[longer] += self._table[rows[starts[longer] + place]]
        return (np.rint(sums / _lengths(sums) * _GRID) / _GRID).astype(np.float32, copy=False)

    def _mend_senses(self) -> None:
        """Draw words of one sense together, and away from their opposites."""
        for line in word_lists.SENSES.strip().split("\n"):
            senses = [part.split() for part in line.split("/")]
            centres = np.stack([self._vectors.lookup(words).sum(0) for words in senses])
            centres /= _lengths(centres)
            for words, centre in zip(senses, centres, strict=True):
                forms = (degree + word for word in words for degree in ("", "很", "太"))
                rows = [self._rows[form] for form in forms if form in self._rows]
                opposite = centres.sum(0) - centre
                moved = self._table[rows] + _PULL * centre - _PUSH * opposite
                self._table[rows] = _LISTED_WEIGHT * moved / _lengths(moved)


class _KeptWords(dict[str, str]):
    """Each token itself, held once however often it is met, or "" if it carries no meaning."""

    def __missing__(self, token: str) -> str:
        self[token] = token if _carries_meaning(token) else ""
        return self[token]


def _carries_meaning(token: str) -> bool:
    if not token[0].isalpha() or token in word_lists.STOP_WORDS:
        return False
    return len(token) > 1 if token.isascii() else not word_lists.CHINESE_NUMBER.fullmatch(token)


def _lengths(rows: Floats) -> Floats:
    lengths: Floats = np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)
    return lengths[:, None]
