"""The training documents as arrays, from which batches are gathered."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ecpe_fast.arrays import Ints, offsets_of
from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.layers import WordsAsVectors
from ecpe_fast.networks.batches import Batch, Labels
from ecpe_fast.training.examples import Example, join
from ecpe_fast.vectors import WordVectors


class Lesson(NamedTuple):
    """What one step of training works on."""

    batch: Batch
    labels: Labels
    sources: Ints  # [words]: the document that each came from, before any were joined


class Corpus:
    """Its examples' clauses are numbers that count through all the documents."""

    def __init__(
        self,
        documents: Sequence[Document],
        words: Sequence[list[list[str]]],  # of each clause of each document
        vectors: WordVectors,
        categories: Sequence[str],
    ) -> None:
        clauses = list(chain.from_iterable(words))
        ids = {word: at for at, word in enumerate(dict.fromkeys(chain.from_iterable(clauses)))}
        every = np.fromiter(map(ids.__getitem__, chain.from_iterable(clauses)), np.int64)
        self._words = WordsAsVectors(vectors.lookup(list(ids)), every)
        self._offsets = offsets_of(map(len, clauses))
        self._categories = {name: at for at, name in enumerate(categories)}
        starts = offsets_of(map(len, words)).tolist()
        self._sources = np.arange(len(words)).repeat(np.diff(starts))  # of each clause
        self.examples = [
            Example(list(range(start, end)), document.pairs or [], document.emotions)
            for document, start, end in zip(documents, starts, starts[1:], strict=False)
        ]

    def lesson(self, examples: Sequence[Example[int]]) -> Lesson:
        whole = join(examples)
        clauses = np.array(whole.clauses, np.int64)
        words, offsets = self._words.take(self._offsets, clauses)
        batch = Batch(words, offsets, offsets_of([len(one.clauses) for one in examples]))

        pairs = _as_array(whole.pairs)
        emotion, cause = np.zeros((2, len(clauses)), np.int64)
        emotion[pairs[:, 0]] = cause[pairs[:, 1]] = 1
        category = np.full(len(clauses), -1)
        for at, label in whole.emotions.items():
            emotion[at] = 1
            category[at] = self._categories.get(categories_in(label)[0], -1)
        labels = Labels(emotion, cause, category, pairs, _as_array(whole.candidates))
        # Numbered afresh, so that a step's cost does not grow with the corpus.
        _, sources = np.unique(self._sources[clauses], return_inverse=True)
        return Lesson(batch, labels, sources.repeat(np.diff(offsets)))


def _as_array(pairs: list[tuple[int, int]]) -> Ints:
    return np.array(pairs, np.int64).reshape(-1, 2)
