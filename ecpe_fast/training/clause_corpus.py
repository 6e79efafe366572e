"""The training documents of a clause network, as arrays from which batches are gathered."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from ecpe_fast.arrays import Ints, offsets_of
from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.errors import TrainingError
from ecpe_fast.inference.parsing import speaker_numbers
from ecpe_fast.layers import Run
from ecpe_fast.networks import Stage
from ecpe_fast.networks.batches import Batch, Labels
from ecpe_fast.training.conversations import cause_words
from ecpe_fast.training.corpus import Minibatch, as_vectors
from ecpe_fast.training.examples import Example, epoch_of, join
from ecpe_fast.training.sizes import is_long
from ecpe_fast.vectors import WordVectors

Examples = Sequence[Example[int]]


class ClauseCorpus:
    """Its examples' clauses are numbers that count through all the documents."""

    def __init__(
        self,
        documents: Sequence[Document],
        words: Sequence[list[list[str]]],  # of each clause of each document
        vectors: WordVectors,
        categories: Sequence[str],
        joined: float = 0,
        emotion_free: float = 0,
    ) -> None:
        clauses = list(chain.from_iterable(words))
        self._words = as_vectors(list(chain.from_iterable(clauses)), vectors)
        self._shares = joined, emotion_free
        self._offsets = offsets_of(map(len, clauses))
        self._categories = {name: at for at, name in enumerate(categories)}
        starts = offsets_of(map(len, words)).tolist()
        self._sources = np.arange(len(words)).repeat(np.diff(starts))  # of each clause
        self._speakers = speaker_numbers([one.speakers for one in documents], np.array(starts))
        self._cause_words = {
            (start + emotion, start + cause): spans
            for document, own, start in zip(documents, words, starts, strict=False)
            for (emotion, cause), spans in cause_words(document, own).items()
        }
        self.examples = [
            Example(
                list(range(start, end)),
                document.pairs or [],
                document.emotions,
                is_long=is_long(document),
            )
            for document, start, end in zip(documents, starts, starts[1:], strict=False)
        ]

    def epochs(
        self, stage: Stage, batch_size: int, random: np.random.Generator, threads: int
    ) -> tuple[int, Iterator[list[Examples]]]:
        examples: Examples = self.examples
        shares = self._shares
        if stage.propose:
            examples = epoch_of(examples, *shares, random)
            examples = self._proposed(stage.propose, examples, batch_size, Run(threads))
            shares = 0, 0
        every = (_batches(epoch_of(examples, *shares, random), batch_size) for _ in count())
        return len(_batches(examples, batch_size)), every

    def minibatch(self, examples: Examples) -> Minibatch:
        whole = join(examples)
        clauses = np.array(whole.clauses, np.int64)
        words, offsets = self._words.take(self._offsets, clauses)
        documents = offsets_of([len(one.clauses) for one in examples])
        batch = Batch(words, offsets, documents, self._speakers[clauses])

        pairs = _as_array(whole.pairs)
        emotion, cause = np.zeros((2, len(clauses)), np.int64)
        emotion[pairs[:, 0]] = cause[pairs[:, 1]] = 1
        category = np.full(len(clauses), -1)
        for at, label in whole.emotions.items():
            emotion[at] = 1
            category[at] = self._categories.get(categories_in(label)[0], -1)
        labels = Labels(emotion, cause, category, pairs, _as_array(whole.candidates))
        if self._cause_words:
            labels.spans = self._spans(whole)
        # Numbered afresh, so that an update's cost does not grow with the corpus.
        _, sources = np.unique(self._sources[clauses], return_inverse=True)
        return Minibatch(batch, labels, sources.repeat(np.diff(offsets)))

    def _spans(self, example: Example[int]) -> Ints:
        spans = [
            (e, c, *span)
            for e, c in example.pairs
            for span in self._cause_words.get((example.clauses[e], example.clauses[c]), ())
        ]
        return np.array(spans, np.int64).reshape(-1, 4)

    def _proposed(
        self, propose: Callable[[Batch, Run], Ints], examples: Examples, limit: int, run: Run
    ) -> Examples:
        """The examples that get candidates, with them. One with over `limit` appears in parts."""
        parts = []
        for group in _batches(examples, 64):
            batch = self.minibatch(group).batch
            assert isinstance(batch, Batch)
            candidates = propose(batch, run)
            cuts = candidates[:, 0].searchsorted(batch.documents)
            for example, start, first, end in zip(
                group, batch.documents, cuts, cuts[1:], strict=False
            ):
                own = [(e, c) for e, c in (candidates[first:end] - start).tolist()]
                parts += [
                    replace(example, candidates=own[i : i + limit])
                    for i in range(0, len(own), limit)
                ]
        if not parts:
            raise TrainingError(
                "step one found no candidate pairs in the training documents, so step two has "
                "nothing to learn from: use more documents or epochs, or a lower "
                "candidate_threshold"
            )
        return parts


def _batches(examples: Examples, size: int) -> list[Examples]:
    """Runs of examples with `size` candidates between them or, without candidates, documents."""
    batches: list[list[Example[int]]] = []
    room = 0
    for example in examples:
        if room <= 0 or example.is_long:
            batches.append([])
            room = size
        batches[-1].append(example)
        room -= size if example.is_long else len(example.candidates) or example.documents
    return list(batches)


def _as_array(pairs: list[tuple[int, int]]) -> Ints:
    return np.array(pairs, np.int64).reshape(-1, 2)
