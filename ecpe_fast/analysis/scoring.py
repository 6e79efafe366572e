"""Comparing predictions with labels."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from ecpe_fast.analysis import semeval
from ecpe_fast.analysis.matching import match, phrases_of
from ecpe_fast.analysis.scores import CategoryScores, Score, Scores
from ecpe_fast.categories import NEGATIVE, categories_in
from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import InputError, warn
from ecpe_fast.formats import read, read_predictions
from ecpe_fast.inference.predictions import EMOTION_THRESHOLD, Prediction
from ecpe_fast.storage.files import PathLike

Documents = Iterable[Document] | PathLike
Predicted = Prediction | Document | Sequence[tuple[int, int]]


def documents_in(source: Documents) -> list[Document]:
    """The documents of a file, or those given."""
    if isinstance(source, str | os.PathLike):
        return read(source)
    documents = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(document, Document) for document in documents):
        raise InputError("documents must be a file's path or a list of ecpe_fast.Document")
    return documents


def warn_of_idle_labels(documents: Sequence[Document]) -> None:
    """Emotions count only in a document whose `pairs` says that it is labelled."""
    if idle := sum(one.pairs is None and bool(one.emotions) for one in documents):
        warn(
            f"{idle:,} of {len(documents):,} documents have emotions but no list of pairs, so they "
            "are neither trained on nor scored; give an empty list where no emotion has a cause"
        )


def score(gold: Documents, predicted: Iterable[Predicted] | PathLike) -> Scores:
    """Score anyone's predictions, one for each gold document and in the same order.

    Each is a `Prediction`, a `Document` with the predicted labels, or a list of (emotion, cause).
    Emotions and pairs are scored as phrases where the gold labels are phrases, and else as clauses.
    `predicted` may also be a file: what `predict` wrote, a SemEval submission or any labelled one.
    """
    tally = _Tally()
    for document, found in _labelled_with(documents_in(gold), predicted):
        tally.add(document, found)
    return tally.finish()


def score_each(
    gold: list[Document], predicted: Iterable[Predicted] | PathLike
) -> Iterator[tuple[Scores, semeval.Counts]]:
    """The counts that `score` adds up, for each labelled document."""
    for document, found in _labelled_with(gold, predicted):
        tally = _Tally()
        tally.add(document, found)
        yield tally.scores, tally.cause_spans


def _labelled_with(
    gold: list[Document], predicted: Iterable[Predicted] | PathLike
) -> Iterator[tuple[Document, Predicted]]:
    if isinstance(predicted, str | os.PathLike):
        predicted = read_predictions(predicted, gold)
    elif not isinstance(predicted, Iterable):
        raise InputError("predicted must be a list, with one prediction for each gold document")
    warn_of_idle_labels(gold)
    for document, found in zip_longest(gold, predicted):
        if document is None or found is None:
            raise InputError("there must be one prediction for each gold document")
        if document.pairs is not None:
            yield document, found
    if all(document.pairs is None for document in gold):
        raise InputError("there are no labelled documents to score")


class _Tally:
    def __init__(self) -> None:
        self.scores = Scores()
        # Each of these is a share: `correct` of `gold`.
        self.categories, self.candidates = Score(), Score()
        self.flips, self.alarms = Score(), Score()
        self.by_distance: defaultdict[int, Score] = defaultdict(Score)
        self.by_category: defaultdict[str, CategoryScores] = defaultdict(CategoryScores)
        self.cause_spans: semeval.Counts = {}

    def add(self, document: Document, found: Predicted) -> None:
        guess, emotions, causes = _labels_in(found, document)
        scores, true_pairs, pairs = self.scores, set(document.pairs or ()), set(guess.pairs or ())
        scores.documents += 1
        scores.cause.count(document.cause_clauses, causes)
        scores.ece.count(document.cause_clauses, guess.cause_clauses)
        for pair in true_pairs | pairs:
            self.by_distance[pair[1] - pair[0]].count(true_pairs & {pair}, pairs & {pair})
        if isinstance(found, Prediction) and found.candidates is not None:
            self.candidates.count(true_pairs, set(found.candidates))
        answer = found if isinstance(found, Prediction) else guess
        if semeval.has_cause_spans(document):
            for name, counts in semeval.count(document, answer).items():
                self.cause_spans[name] = counts + self.cause_spans.get(name, 0)
        if document.has_phrases:
            return self._add_phrases(document.spans or [], phrases_of(answer))
        scores.pair.count(true_pairs, pairs)
        scores.emotion.count(document.emotion_clauses, emotions)
        for clause in guess.emotions.keys() & document.emotions.keys():
            self.categories.gold += 1
            self.categories.correct += bool(
                _shared(guess.emotions[clause], document.emotions[clause])
            )

    def _add_phrases(self, gold: list[SpanLabel], found: list[SpanLabel]) -> None:
        self.alarms.gold += not gold
        self.alarms.correct += bool(found and not gold)
        for label in gold:
            for counts in self._counts(label.category):
                counts.emotion.gold += 1
                counts.pair.gold += bool(label.causes)
        for label, (truth, cause_fits) in zip(found, match(gold, found), strict=True):
            for counts in self._counts(label.category):
                counts.emotion.predicted += 1
                counts.pair.predicted += bool(label.causes)
            if truth is None:
                continue
            agreed = _shared(label.category, truth.category)
            for counts in self._counts(agreed):
                counts.emotion.correct += 1
                counts.pair.correct += cause_fits
            if label.category and truth.category:
                both = {label.category, truth.category}
                self.categories.gold += 1
                self.categories.correct += bool(agreed)
                self.flips.gold += 1
                self.flips.correct += "joy" in both and not both.isdisjoint(NEGATIVE)

    def _counts(self, category: str | None) -> list[Scores | CategoryScores]:
        return [self.scores, *(self.by_category[name] for name in categories_in(category or ""))]

    def finish(self) -> Scores:
        def share(counts: Score) -> float | None:
            return counts.recall if counts.gold else None

        scores = self.scores
        scores.by_distance = dict(sorted(self.by_distance.items()))
        scores.by_category = dict(sorted(self.by_category.items()))
        scores.category_accuracy = share(self.categories)
        scores.candidate_recall = share(self.candidates)
        scores.polarity_flipped, scores.false_alarms = share(self.flips), share(self.alarms)
        if self.cause_spans:
            counts = np.array(list(self.cause_spans.values()))
            scores.strict_f1, scores.proportional_f1 = semeval.weighted_f1(counts).tolist()
        return scores


def _shared(one: str | None, other: str | None) -> str:
    """The categories that two labels have in common, as a label."""
    return "&".join(name for name in categories_in(one or "") if name in categories_in(other or ""))


def _labels_in(found: Predicted, gold: Document) -> tuple[Document, set[int], set[int]]:
    """The predicted labels as a document, and the classifiers' emotion and cause clauses."""
    if isinstance(found, Prediction | Document):
        clauses = found.clause_texts if isinstance(found, Prediction) else found.clauses
        if len(clauses) != len(gold.clauses):
            raise InputError(
                f"document {gold.id} has {len(gold.clauses)} clauses, "
                f"but its prediction has {len(clauses)}"
            )
    if not isinstance(found, Prediction):
        guess = (
            found
            if isinstance(found, Document)
            else Document(gold.clauses, found, id=gold.id, raw=gold.raw)
        )
        return guess, guess.emotion_clauses, guess.cause_clauses
    categories = {one.clause: one.category for one in found.emotions if one.category}
    guess = Document(gold.clauses, [pair[:2] for pair in found.pairs], categories)
    emotions = {one.clause for one in found.emotions if one.score > EMOTION_THRESHOLD}
    return guess, emotions, set(found.causes)
