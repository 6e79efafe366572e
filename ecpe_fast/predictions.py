"""What a model finds in one text. Clause indices count from 0, and scores lie in [0, 1]."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ecpe_fast.arrays import offsets_of
from ecpe_fast.text import words_in

Status = Literal["ok", "empty", "unfamiliar"]


class Clause(NamedTuple):
    """`Prediction.text[start:end] == text`"""

    text: str
    words: list[str]
    start: int
    end: int


class Pair(NamedTuple):
    """An emotion clause and a clause that causes it. They may be the same."""

    emotion: int
    cause: int
    emotion_text: str
    cause_text: str
    score: float
    category: str | None


class Emotion(NamedTuple):
    """An emotion clause, with the clause classifier's score."""

    clause: int
    text: str
    score: float
    category: str | None


@dataclass(slots=True)
class Prediction:
    """The emotions and causes of one text.

    Attributes:
        id: The document's, if it had one.
        clause_texts: Each clause's text: a cheap way to `clauses`' `.text`.
        spaced: The words that the model saw, a line a clause.
        status: `ok`; `empty` if the text has no words; `unfamiliar` if the model's training
            hardly covers them, as in another language. The last two have no pairs.
        coverage: The share of its words met in training, leaving out numbers and punctuation.
        pairs: In the order of the text.
        emotions: Every emotion clause found, with a cause or without.
        causes: The clauses that the cause classifier picks, in a pair or not.
        candidates: The (emotion, cause) pairs that step one proposed; None for SLSN.
    """

    id: str | None
    clause_texts: list[str]
    spaced: str = field(repr=False)
    _raw: tuple[str, list[tuple[int, int]]] | None = field(repr=False)  # a str and its spans
    status: Status = "ok"
    coverage: float = 0.0
    pairs: list[Pair] = field(default_factory=list)
    emotions: list[Emotion] = field(default_factory=list)
    causes: list[int] = field(default_factory=list)
    candidates: list[tuple[int, int]] | None = None
    _clauses: list[Clause] | None = field(default=None, repr=False, compare=False)

    @property
    def text(self) -> str:
        """The string that was given, or else the clauses, one a line."""
        return self._raw[0] if self._raw else "\n".join(self.clause_texts)

    @property
    def clauses(self) -> list[Clause]:
        """Made on first use, since bulk prediction seldom needs them."""
        if self._clauses is None:
            self._clauses = [
                Clause(text, words, *span)
                for text, words, span in zip(
                    self.clause_texts, words_in(self.spaced), self._spans(), strict=False
                )
            ]
        return self._clauses

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. As in every file of ours, clause numbers here count from 1."""
        return {
            "id": self.id,
            "status": self.status,
            "coverage": round(self.coverage, 4),
            "clauses": list(self.clause_texts),
            "pairs": [
                {
                    "emotion": pair.emotion + 1,
                    "cause": pair.cause + 1,
                    "emotion_text": pair.emotion_text,
                    "cause_text": pair.cause_text,
                    "score": round(pair.score, 4),
                    "category": pair.category,
                }
                for pair in self.pairs
            ],
            "emotions": [
                {"clause": clause + 1, "text": text, "score": round(score, 4), "category": category}
                for clause, text, score, category in self.emotions
            ],
        }

    def _repr_html_(self) -> str:
        from ecpe_fast.report import Report  # the view is built on this module

        return Report([self])._repr_html_()

    def _spans(self) -> list[tuple[int, int]]:
        if self._raw:
            return self._raw[1]
        starts = offsets_of(len(text) + 1 for text in self.clause_texts).tolist()
        return [
            (start, start + len(text))
            for start, text in zip(starts, self.clause_texts, strict=False)
        ]
