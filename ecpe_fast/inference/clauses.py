"""Prediction with a clause network: from its evidence to each document's pairs and emotions."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints, mean_of
from ecpe_fast.documents import Document
from ecpe_fast.inference.cause_spans import narrow_causes
from ecpe_fast.inference.explaining import explain_clauses
from ecpe_fast.inference.parsing import ParsedText, speaker_numbers
from ecpe_fast.inference.predictions import EMOTION_THRESHOLD, Emotion, Pair, Prediction
from ecpe_fast.inference.predictor import Decoding, Predictor
from ecpe_fast.inference.sections import is_long, read_by_sections
from ecpe_fast.inference.word_table import STATUSES
from ecpe_fast.layers import Run, softmax
from ecpe_fast.networks.batches import Batch, States
from ecpe_fast.networks.clauses import ClauseNetwork, Evidence


class ClausePredictor(Predictor[ClauseNetwork]):
    BATCH_CHARACTERS = 60_000  # enough documents to fill the tiles of their own LSTMs

    def __call__(
        self, texts: list[str | Document], decoding: Decoding, run: Run
    ) -> list[Prediction]:
        parsed = [ParsedText(text, self.text) for text in texts]
        reach = self.networks[0].reach
        if not any(is_long(one.spaced, reach) for one in parsed):
            return self._read_whole(parsed, decoding, run)
        return [
            self._read_long(one, decoding, run)
            if is_long(one.spaced, reach)
            else self._read_whole([one], decoding, run)[0]
            for one in parsed
        ]

    def _read_long(self, text: ParsedText, decoding: Decoding, run: Run) -> Prediction:
        def read_section(section: Document) -> Prediction:
            parsed = ParsedText(section, self.text)
            return self._read_whole([parsed], decoding, run, trusted=True)[0]

        (coverage,), (status,) = self.table.batch([text.spaced], run)[1:]
        found = Prediction(text, STATUSES[status], float(coverage))
        if found.status == "ok":
            read_by_sections(found, self.networks[0].reach, read_section)
        return found

    def _read_whole(
        self, parsed: list[ParsedText], decoding: Decoding, run: Run, trusted: bool = False
    ) -> list[Prediction]:
        """`trusted`: they are parts of a text whose status is `ok`."""
        batch, coverages, statuses = self.table.batch([one.spaced for one in parsed], run)
        if any(one.speakers for one in parsed):
            batch.speakers = speaker_numbers([one.speakers for one in parsed], batch.documents)
        found = [
            Prediction(one, "ok" if trusted else STATUSES[status], coverage)
            for one, status, coverage in zip(
                parsed, statuses.tolist(), coverages.tolist(), strict=True
            )
        ]
        # An ensemble's mean may pass the threshold where one member's score is far below it.
        floor = decoding.threshold if len(self.networks) == 1 else 0
        runs = [replace(run, notes={}) if decoding.explain else run for _ in self.networks]
        members = zip(self.networks, runs, strict=True)
        opinions, states = zip(
            *[one.predict(batch, own, decoding.name, floor) for one, own in members], strict=True
        )
        evidence = _mean(opinions)
        categorise = partial(self._categorise, batch, states, run) if self.categories else None
        _decode(evidence, batch.documents, decoding.threshold, categorise, found)
        if self.networks[0].span_finder:
            finders = [one.span_finder for one in self.networks if one.span_finder]
            narrow_causes(found, list(zip(finders, states, strict=True)), batch, run)
        if decoding.explain:
            explain_clauses(found, batch, evidence, [own.notes or {} for own in runs])
        return found

    def check(self, text: str | Document) -> None:
        _ = ParsedText(text, self.text).spaced

    def _categorise(
        self, batch: Batch, states: Sequence[States], run: Run, clauses: Ints
    ) -> list[tuple[str, float]]:
        logits = [
            one.categoriser(batch, h.emotion, clauses, run)
            for one, h in zip(self.networks, states, strict=True)
            if one.categoriser
        ]
        shares = softmax(mean_of(logits), run)
        names = [self.categories[best] for best in shares.argmax(1).tolist()]
        return list(zip(names, shares.max(1).tolist(), strict=True))


def _mean(members: Sequence[Evidence]) -> Evidence:
    """The evidence of an ensemble."""
    if len(members) == 1:
        return members[0]
    columns = ([getattr(member, part.name) for member in members] for part in fields(Evidence))
    return Evidence(*(None if one[0] is None else mean_of(one) for one in columns))  # type: ignore[arg-type]


def _decode(
    evidence: Evidence,
    documents: Ints,
    threshold: float,
    categorise: Callable[[Ints], list[tuple[str, float]]] | None,
    found: Sequence[Prediction],
) -> None:
    """Fill in each of `found`, the documents of the batch, whose status is `ok`."""
    starts = documents.tolist()

    def above(values: Floats, cut: float) -> list[tuple[Prediction, int, int, int, float]]:
        """(document, clause in it, clause in the batch, column, value)"""
        cells = []
        for row, column, value in _native.cells_above(values, cut):
            number = bisect_right(starts, row) - 1
            if found[number].status == "ok":
                cells.append((found[number], row - starts[number], row, column, value))
        return cells

    pairs = above(evidence.pairs, threshold)
    emotions = {cell[2]: cell[:2] for cell in above(evidence.emotion, EMOTION_THRESHOLD) + pairs}
    rows = sorted(emotions)
    category: dict[int, tuple[str | None, float | None]] = dict.fromkeys(rows, (None, None))
    if categorise and rows:
        category = dict(zip(rows, categorise(np.array(rows)), strict=True))
    for row in rows:
        document, at = emotions[row]
        score = evidence.emotion.item(row)
        (text, span), (name, share) = document.source.clause(at), category[row]
        document.emotions.append(Emotion(at, text, score, name, span, share))
    for document, at, _, _, _ in above(evidence.cause, EMOTION_THRESHOLD):
        document.causes.append(at)
    reach = evidence.pairs.shape[1] // 2
    for document, at, row, column, score in pairs:
        cause, (name, share) = at + column - reach, category[row]
        (text, span), (why, why_span) = document.source.clause(at), document.source.clause(cause)
        document.pairs.append(Pair(at, cause, text, why, score, name, span, why_span, share))
    if evidence.candidates is not None:
        for document in found:
            document.candidates = []
        for document, at, _, column, _ in above(evidence.candidates, 0):
            assert document.candidates is not None
            document.candidates.append((at, at + column - reach))
