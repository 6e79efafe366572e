"""Prediction with the phrase network. A text's result objects are made when it is first read."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints, mean_of
from ecpe_fast.documents import Document
from ecpe_fast.inference.explaining import explain_tokens
from ecpe_fast.inference.lazy_list import LazyList
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.inference.predictions import EMOTION_THRESHOLD, Emotion, Pair, Prediction
from ecpe_fast.inference.predictor import Decoding, Predictor
from ecpe_fast.inference.word_table import STATUSES, Coverages, Statuses, Tokens
from ecpe_fast.layers import Run, softmax
from ecpe_fast.networks.batches import TokenBatch
from ecpe_fast.networks.phrase import PhraseNetwork
from ecpe_fast.text import TextSettings, limits

# A longer text is read in sections of this many tokens, each with a margin on both sides.
SECTION_TOKENS = 8192
_MARGIN = 128  # beyond the window
_WINDOW_ROWS_AT_ONCE = 1 << 15  # bounds the memory of a text that is full of cues
_MANY_CUES = 1 << 17  # a text with more keeps its pairs and emotions as arrays


class Found(NamedTuple):
    """A row for each cue of a batch, in order."""

    tokens: Ints  # the cue's first
    cues: Ints  # [cues, 2], in characters
    causes: Ints  # [cues, 2], in characters
    categories: Ints
    scores: Floats  # [cues, 2]: that it is a cue, and then of that category
    cause_scores: Floats  # that the cause is right, if the cue is


class PhrasePredictor(Predictor[PhraseNetwork]):
    BATCH_CHARACTERS = 14_000  # few enough that each layer's states stay in cache

    def __call__(
        self, texts: list[str | Document], decoding: Decoding, run: Run
    ) -> list[Prediction]:
        strings = [text if isinstance(text, str) else text.text for text in texts]
        segmented = [not isinstance(text, str) and text.segmented for text in texts]
        tokens = self.table.tokens(strings, segmented, run)
        run = replace(run, notes={"tags": []}) if decoding.explain else run
        floor = min(decoding.threshold, EMOTION_THRESHOLD)  # no pair scores above its cue
        if tokens.offsets[-1] > SECTION_TOKENS and np.diff(tokens.offsets).max() > SECTION_TOKENS:
            found = self._find_by_sections(tokens, floor, run)
        else:
            found = self._find(TokenBatch(tokens.words, tokens.offsets), tokens.spans, floor, run)
        firsts = found.tokens.searchsorted(tokens.offsets)
        both = np.concatenate([found.cues, found.causes], 1).reshape(-1, 2)
        answers = _Answers(
            texts,
            self.text,
            self.categories,
            decoding.threshold,
            tokens.statuses,
            tokens.coverages,
            firsts,
            found,
            self.text.clauses_at(strings, 2 * firsts, both).reshape(-1, 2),
        )
        predictions = Prediction.deferred(answers.of_text, len(texts))
        if run.notes:
            cue_scores = 1 - np.concatenate(run.notes["tags"])[:, 0]
            explain_tokens(predictions, cue_scores, tokens.offsets, self.vectors)
        return predictions

    def check(self, text: str | Document) -> None:
        string = text if isinstance(text, str) else text.text
        if len(string) > limits.TEXT_TOKENS // 4:  # no character is more than a few tokens
            segmented = not isinstance(text, str) and text.segmented
            limits.check_tokens(len(self.table.tokens([string], [segmented], Run(1)).spans))

    def _find(self, batch: TokenBatch, characters: Ints, floor: float, run: Run) -> Found:
        first = self.networks[0]
        states, logits = zip(*(one.tag(batch, run) for one in self.networks), strict=True)
        tags = mean_of([softmax(one, run) for one in logits])
        run.note("tags", tags)
        gate = first.settings["candidate_threshold"]
        cues, categories, scores = _native.find_cues(tags, batch.texts, gate, floor)
        causes, cause_scores = np.empty_like(cues), np.empty(len(cues), np.float32)
        at_once = _WINDOW_ROWS_AT_ONCE // (2 * first.settings["window"] + 1)
        for start in range(0, len(cues), at_once):
            part = slice(start, start + at_once)
            windows = first.windows(cues[part], batch.texts)
            spans = [
                one.search(h, cues[part], windows, run)
                for one, h in zip(self.networks, states, strict=True)
            ]
            causes[part], cause_scores[part] = _native.best_spans(
                mean_of(spans), windows.offsets, windows.anchors, windows.tokens, characters
            )
        return Found(
            cues[:, 0], characters[cues - (0, 1), (0, 1)], causes, categories, scores, cause_scores
        )

    def _find_by_sections(self, tokens: Tokens, floor: float, run: Run) -> Found:
        """Where the cuts fall depends on the text alone, and so does the result."""
        limits.check_tokens(int(np.diff(tokens.offsets).max()))
        margin, parts = self.networks[0].settings["window"] + _MARGIN, []
        for first, last in pairwise(tokens.offsets.tolist()):
            for start in range(first, last, SECTION_TOKENS):
                end = start + SECTION_TOKENS
                bounds = np.array([max(first, start - margin), min(last, end + margin)])
                batch = TokenBatch(*tokens.words.take(bounds, np.zeros(1, np.int64)))
                found = self._find(batch, tokens.spans[bounds[0] : bounds[1]], floor, run)
                found = found._replace(tokens=found.tokens + bounds[0])
                if run.notes:  # less the margins
                    run.notes["tags"][-1] = run.notes["tags"][-1][start - bounds[0] :][
                        :SECTION_TOKENS
                    ]
                own = (start <= found.tokens) & (found.tokens < end)
                parts.append([column[own] for column in found])
        return Found(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass
class _Answers:
    """A batch's findings, from which each text's `Prediction` is made."""

    texts: list[str | Document]
    text_settings: TextSettings
    categories: list[str]
    threshold: float
    statuses: Statuses
    coverages: Coverages
    firsts: Ints  # [texts + 1]: offsets into the cues
    found: Found
    clauses: Ints  # [cues, 2]: of the cue and its cause, if the text is a string

    @cached_property
    def _lists(self) -> tuple[list[int], list[float], list[int]]:
        """The arrays as Python values, converted at once since that is far cheaper."""
        return self.statuses.tolist(), self.coverages.tolist(), self.firsts.tolist()

    @cached_property
    def _every_row(self) -> list[Any] | None:
        return self._rows(slice(None)) if len(self.clauses) <= _MANY_CUES else None

    def _rows(self, which: slice | Ints) -> list[Any]:
        columns = [column[which].tolist() for column in (*self.found[1:], self.clauses)]
        return list(zip(*columns, strict=True))

    def of_text(self, index: int, result: Prediction) -> None:
        statuses, coverages, firsts = self._lists
        source = ParsedText(self.texts[index], self.text_settings, any_length=True)
        status, first = STATUSES[statuses[index]], firsts[index]
        last = firsts[index + 1] if status == "ok" else first
        if last - first > _MANY_CUES:
            pairs, emotions, causes = self._lazily(source, first, last)
        else:
            every = self._every_row
            rows = self._rows(slice(first, last)) if every is None else every[first:last]
            pairs, emotions = self._objects(source, rows)
            causes = sorted({pair.cause for pair in pairs}) if pairs else []
        Prediction.__init__(result, source, status, coverages[index], pairs, emotions, causes)

    def _lazily(self, source: ParsedText, first: int, last: int) -> tuple[Any, Any, list[int]]:
        def listed(chosen: Any, kind: int) -> LazyList[Any]:
            rows = first + chosen.nonzero()[0]
            return LazyList(rows, lambda some: list(self._objects(source, self._rows(some))[kind]))

        scores = self.found.scores[first:last, 0].astype(float)
        is_pair = scores * self.found.cause_scores[first:last] > self.threshold
        pairs, emotions = listed(is_pair, 0), listed(is_pair | (scores > EMOTION_THRESHOLD), 1)
        if isinstance(source.content, str):
            return pairs, emotions, np.unique(self.clauses[first:last, 1][is_pair]).tolist()
        return pairs, emotions, sorted({pair.cause for pair in pairs})

    def _objects(self, source: ParsedText, rows: list[Any]) -> tuple[list[Pair], list[Emotion]]:
        pairs, emotions = [], []
        for row in rows:
            (start, end), (first, last), category, (score, share), cause_score, (at, cause_at) = row
            text, cue, cause = source.text, (start, end), (first, last)
            if not isinstance(source.content, str):
                at, cause_at = source.layout.clause_of(cue), source.layout.clause_of(cause)
            name, share = (self.categories[category], share) if self.categories else (None, None)
            words, pair_score = text[start:end], score * cause_score
            if is_pair := pair_score > self.threshold:
                why = text[first:last]
                pairs.append(Pair(at, cause_at, words, why, pair_score, name, cue, cause, share))
            if is_pair or score > EMOTION_THRESHOLD:
                emotions.append(Emotion(at, words, score, name, cue, share))
        return pairs, emotions
