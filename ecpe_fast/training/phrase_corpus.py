"""The training documents of the phrase network, as arrays from which batches are gathered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from ecpe_fast.arrays import Ints, expand
from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.networks import Stage
from ecpe_fast.networks.batches import TokenBatch, TokenLabels
from ecpe_fast.text import Span
from ecpe_fast.training.corpus import Minibatch, as_vectors
from ecpe_fast.vectors import WordVectors

SECTION_TOKENS = 1024  # a longer text is trained on in sections
_BATCH_ROWS = 1 << 15  # of tokens and their cues' windows, so that memory is bounded
_BATCHES_SORTED = 8  # by length at a time: an LSTM is fastest on texts of like length


class PhraseCorpus:
    """Its examples are the numbers of its sections. Tokens count through all the documents."""

    def __init__(
        self,
        documents: Sequence[Document],
        vectors: WordVectors,
        categories: Sequence[str],
        window: int,
    ) -> None:
        numbers = {name: at for at, name in enumerate(categories)}
        words: list[str] = []
        starts: list[int] = []
        cues: list[tuple[int, int, int, bool]] = []  # start, end, category, is exact
        causes: list[tuple[int, int, int]] = []  # start, end, cue
        for document in documents:
            own, characters = vectors.tokenize(document.text, document.segmented)
            first, places = len(words), np.ascontiguousarray(characters.T)
            for label in sorted(document.span_labels, key=lambda label: label.cue):
                start, end = tokens_at(label.cue, places)
                if start >= end:
                    continue
                # No label reaches out of its cue's section.
                low = start - start % SECTION_TOKENS
                high = low + SECTION_TOKENS
                for cause_start, cause_end in {tokens_at(one, places) for one in label.causes}:
                    cause_start, cause_end = max(cause_start, low), min(cause_end, high)
                    if cause_start < cause_end:
                        causes.append((first + cause_start, first + cause_end, len(cues)))
                category = numbers[categories_in(label.category)[0]] if label.category else -1
                cues.append((first + start, first + min(end, high), category, document.has_phrases))
            words += own
            starts += range(first, len(words), SECTION_TOKENS)
        self.vocabulary = frozenset(words)
        self._words = as_vectors(words, vectors)
        self._sections = np.array([*starts, len(words)])
        self._cues = np.array(cues, np.int64).reshape(-1, 4)
        self._causes = np.array(causes, np.int64).reshape(-1, 3)
        self._first_cues = self._cues[:, 0].searchsorted(self._sections)  # of each section
        self._first_causes = self._causes[:, 2].searchsorted(
            np.arange(len(cues) + 1)
        )  # of each cue
        self._lengths = np.diff(self._sections)
        searched = np.diff(self._first_cues) * np.minimum(self._lengths, 2 * window)
        self._rows = (self._lengths + searched).tolist()

    def epochs(
        self, stage: Stage, batch_size: int, random: np.random.Generator, threads: int
    ) -> tuple[int, Iterator[list[list[int]]]]:
        every = (self._epoch(batch_size, random) for _ in count())
        return len(self._batches(np.arange(len(self._rows)), batch_size)), every

    def minibatch(self, examples: list[int]) -> Minibatch:
        sections = np.array(examples)
        words, offsets = self._words.take(self._sections, sections)
        chosen, by_section = expand(self._first_cues[sections], self._first_cues[sections + 1])
        shifts = (offsets[:-1] - self._sections[sections]).repeat(np.diff(by_section))[:, None]
        picked, by_cue = expand(self._first_causes[chosen], self._first_causes[chosen + 1])
        owners, cues = np.arange(len(chosen)).repeat(np.diff(by_cue)), self._cues[chosen]
        causes = self._causes[picked, :2] + shifts[owners]
        labels = TokenLabels(cues[:, :2] + shifts, cues[:, 2], cues[:, 3] > 0, causes, owners)
        sources = np.arange(len(sections)).repeat(np.diff(offsets))
        return Minibatch(TokenBatch(words, offsets), labels, sources)

    def _epoch(self, batch_size: int, random: np.random.Generator) -> list[list[int]]:
        order = random.permutation(len(self._rows))
        pools = np.arange(len(order)) // (_BATCHES_SORTED * batch_size)
        batches = self._batches(order[np.lexsort((self._lengths[order], pools))], batch_size)
        return [batches[at] for at in random.permutation(len(batches))]

    def _batches(self, order: Ints, size: int) -> list[list[int]]:
        batches: list[list[int]] = []
        room = 0
        for section in order.tolist():
            if room <= 0 or len(batches[-1]) == size:
                batches.append([])
                room = _BATCH_ROWS
            batches[-1].append(section)
            room -= self._rows[section]
        return batches


def tokens_at(span: Span, places: Ints) -> Span:
    """The tokens that a span of characters touches. places: [2, tokens], their starts and ends."""
    return int(places[1].searchsorted(span[0], "right")), int(places[0].searchsorted(span[1]))
