"""Precision, recall and F1 over sets, summed over documents."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats import read
from ecpe_fast.inference.predictions import CLAUSE_THRESHOLD, Prediction
from ecpe_fast.storage.files import PathLike

Documents = Iterable[Document] | PathLike
Predicted = Prediction | Document | Sequence[tuple[int, int]]


@dataclass
class Score:
    """Counts of things that were predicted, that are gold, and that are both."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold or 1)

    def count(self, gold: Set[object], predicted: Set[object]) -> None:
        self.correct += len(gold & predicted)
        self.predicted += len(predicted)
        self.gold += len(gold)

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


@dataclass
class Scores:
    """How predictions compare with labels.

    Attributes:
        pair: (emotion, cause) pairs.
        emotion: Emotion clauses, from the clause classifier.
        cause: Cause clauses, from the clause classifier.
        ece: Emotion cause extraction: the cause clauses of the predicted pairs.
        category_accuracy: Among the emotion clauses found that have a gold category; else None.
        candidate_recall: The share of gold pairs that step one proposed; None without that step.
        by_distance: Pairs, by cause - emotion.
        documents: How many were scored. Unlabelled documents are not.
    """

    pair: Score = field(default_factory=Score)
    emotion: Score = field(default_factory=Score)
    cause: Score = field(default_factory=Score)
    ece: Score = field(default_factory=Score)
    category_accuracy: float | None = None
    candidate_recall: float | None = None
    by_distance: dict[int, Score] = field(default_factory=dict)
    documents: int = 0

    def __str__(self) -> str:
        lines = [f"{self.documents:,} documents".ljust(18) + "precision  recall      F1"]
        for name, one in self._kinds().items():
            lines.append(f"{name:18}{one.precision:9.4f}{one.recall:8.4f}{one.f1:8.4f}")
        for name in ("category_accuracy", "candidate_recall"):
            if (share := getattr(self, name)) is not None:
                lines.append(f"{name.replace('_', ' '):18}{share:9.4f}")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        by_distance = {str(distance): one.to_dict() for distance, one in self.by_distance.items()}
        kinds = {name: one.to_dict() for name, one in self._kinds().items()}
        return vars(self) | kinds | {"by_distance": by_distance}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scores":
        """The inverse of `to_dict`."""

        def counts(one: dict[str, int]) -> Score:
            return Score(*(int(float(one[name])) for name in ("correct", "predicted", "gold")))

        def share(name: str) -> float | None:
            return None if saved[name] is None else float(saved[name])

        return cls(
            **{name: counts(saved[name]) for name in cls()._kinds()},
            category_accuracy=share("category_accuracy"),
            candidate_recall=share("candidate_recall"),
            by_distance={int(key): counts(one) for key, one in saved["by_distance"].items()},
            documents=int(saved["documents"]),
        )

    def _kinds(self) -> dict[str, Score]:
        return {"pair": self.pair, "emotion": self.emotion, "cause": self.cause, "ece": self.ece}


def documents_in(source: Documents) -> list[Document]:
    """The documents of a file, or those given."""
    if isinstance(source, str | os.PathLike):
        return read(source)
    documents = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(document, Document) for document in documents):
        raise InputError("documents must be a file's path or a list of ecpe_fast.Document")
    return documents


def score(gold: Documents, predicted: Iterable[Predicted]) -> Scores:
    """Score anyone's predictions, one for each gold document and in the same order.

    Each is a `Prediction`, a `Document` with the predicted labels, or a list of (emotion, cause).
    """
    if not isinstance(predicted, Iterable):
        raise InputError("predicted must be a list, with one prediction for each gold document")
    scores, categories, candidates = Scores(), Score(), Score()
    by_distance: defaultdict[int, Score] = defaultdict(Score)
    for document, found in zip_longest(documents_in(gold), predicted):
        if document is None or found is None:
            raise InputError("there must be one prediction for each gold document")
        if document.pairs is None:
            continue
        guess, emotions, causes = _labels_in(found, document)
        true_pairs, pairs = set(document.pairs), set(guess.pairs or ())
        scores.documents += 1
        scores.pair.count(true_pairs, pairs)
        scores.emotion.count(document.emotion_clauses, emotions)
        scores.cause.count(document.cause_clauses, causes)
        scores.ece.count(document.cause_clauses, guess.cause_clauses)
        for pair in true_pairs | pairs:
            by_distance[pair[1] - pair[0]].count(true_pairs & {pair}, pairs & {pair})
        for clause in guess.emotions.keys() & document.emotions.keys():
            categories.gold += 1
            categories.correct += not set(categories_in(guess.emotions[clause])).isdisjoint(
                categories_in(document.emotions[clause])
            )
        if isinstance(found, Prediction) and found.candidates is not None:
            candidates.count(true_pairs, set(found.candidates))
    if not scores.documents:
        raise InputError("there are no labelled documents to score")
    scores.by_distance = dict(sorted(by_distance.items()))
    scores.category_accuracy = categories.recall if categories.gold else None
    scores.candidate_recall = candidates.recall if candidates.gold else None
    return scores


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
        guess = found if isinstance(found, Document) else Document(gold.clauses, found, id=gold.id)
        return guess, guess.emotion_clauses, guess.cause_clauses
    categories = {one.clause: one.category for one in found.emotions if one.category}
    guess = Document(gold.clauses, [pair[:2] for pair in found.pairs], categories)
    emotions = {one.clause for one in found.emotions if one.score > CLAUSE_THRESHOLD}
    return guess, emotions, set(found.causes)
