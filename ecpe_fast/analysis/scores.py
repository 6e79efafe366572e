"""Precision, recall and F1 over sets, summed over documents."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Any

from ecpe_fast.text.showing import one_line

_SHARES: tuple[str, ...] = (
    "category_accuracy",
    "polarity_flipped",
    "false_alarms",
    "candidate_recall",
)
_SHARES += ("strict_f1", "proportional_f1")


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
class CategoryScores:
    """One category's phrases. They are right only with the right category."""

    pair: Score = field(default_factory=Score)
    emotion: Score = field(default_factory=Score)


@dataclass
class Scores:
    """How predictions compare with labels.

    Attributes:
        pair: (emotion, cause) pairs: of phrases if the labels are phrases, and else of clauses.
        emotion: Emotions, likewise.
        cause: Cause clauses, from the clause classifier.
        ece: Emotion cause extraction: the cause clauses of the predicted pairs.
        category_accuracy: Among the emotions found that have a gold category; else None.
        candidate_recall: The share of gold pairs that step one proposed; None without that step.
        by_distance: Pairs, by cause - emotion.
        documents: How many were scored. Unlabelled documents are not.
        polarity_flipped: Of the phrases found, the share where joy and a negative emotion are
            taken for each other. Like the next two, it needs phrase labels.
        false_alarms: The share of the texts with no emotion in which one was found.
        by_category: Pairs and emotions, for each category.
        strict_f1: SemEval-2024 Task 3's score for exact cause spans and categories. Like the
            next, it needs conversations that are labelled with their causes' words.
        proportional_f1: Its score for the words that the spans share.
    """

    pair: Score = field(default_factory=Score)
    emotion: Score = field(default_factory=Score)
    cause: Score = field(default_factory=Score)
    ece: Score = field(default_factory=Score)
    category_accuracy: float | None = None
    candidate_recall: float | None = None
    by_distance: dict[int, Score] = field(default_factory=dict)
    documents: int = 0
    polarity_flipped: float | None = None
    false_alarms: float | None = None
    by_category: dict[str, CategoryScores] = field(default_factory=dict)
    strict_f1: float | None = None
    proportional_f1: float | None = None

    def __str__(self) -> str:
        lines = [f"{self.documents:,} documents".ljust(18) + "precision  recall      F1"]
        for name, one in self._kinds().items():
            lines.append(f"{name:18}{one.precision:9.4f}{one.recall:8.4f}{one.f1:8.4f}")
        for name in _SHARES:
            if (share := getattr(self, name)) is not None:
                lines.append(f"{name.replace('_f1', ' F1').replace('_', ' '):18}{share:9.4f}")
        if self.by_category:
            lines.append(f"\n{'category':18}{'emotions':>9}{'emotion F1':>12}{'pair F1':>9}")
        for name, of in self.by_category.items():
            lines.append(
                f"{one_line(name):18}{of.emotion.gold:9,}{of.emotion.f1:12.4f}{of.pair.f1:9.4f}"
            )
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        by_distance = {str(distance): one.to_dict() for distance, one in self.by_distance.items()}
        kinds = {name: one.to_dict() for name, one in self._kinds().items()}
        by_category = {
            name: {"pair": of.pair.to_dict(), "emotion": of.emotion.to_dict()}
            for name, of in self.by_category.items()
        }
        return vars(self) | kinds | {"by_distance": by_distance, "by_category": by_category}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scores":
        """The inverse of `to_dict`."""

        def counts(one: dict[str, int]) -> Score:
            return Score(*(int(float(one[name])) for name in ("correct", "predicted", "gold")))

        kinds: dict[str, Any] = {name: counts(saved[name]) for name in cls()._kinds()}
        shares: dict[str, Any] = {n: float(saved[n]) for n in _SHARES if saved.get(n) is not None}
        return cls(
            **kinds,
            **shares,
            by_distance={int(key): counts(one) for key, one in saved["by_distance"].items()},
            documents=int(saved["documents"]),
            by_category={
                name: CategoryScores(counts(of["pair"]), counts(of["emotion"]))
                for name, of in saved.get("by_category", {}).items()
            },
        )

    def _kinds(self) -> dict[str, Score]:
        return {"pair": self.pair, "emotion": self.emotion, "cause": self.cause, "ece": self.ece}
