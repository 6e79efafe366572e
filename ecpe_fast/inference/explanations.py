"""What a network looked at in one text. Indices and offsets count from 0."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ecpe_fast.markup import Mark
from ecpe_fast.text import Span


class Word(NamedTuple):
    """A word as the model spells it, with its `span` in `Prediction.text`.

    In a clause model, the weights are the word's share of the attention that pools its clause: in
    the encoder for emotions, and in that for causes, which may be the same one. In the phrase
    model, `weight` is the probability that the word is in a cue, and there is no `cause_weight`.
    """

    text: str
    span: Span
    clause: int
    weight: float
    cause_weight: float | None


class Window(NamedTuple):
    """One of SLSN's local searches.

    Attributes:
        side: `emotion` if the anchor is an emotion whose causes are sought, or `cause`.
        clauses: Those around the anchor. The next two have a value for each.
        attention: The paper's λ. None if the model is `anchored`, and so has none.
        partners: The probability that the clause pairs with the anchor, given that it is one.
        member: Of the ensemble.
    """

    side: str
    anchor: int
    clauses: list[int]
    attention: list[float] | None
    partners: list[float]
    member: int


class Question(NamedTuple):
    """One of DQAN's two questions about a candidate pair.

    Attributes:
        side: Which end of the pair asks: `emotion` or `cause`.
        attention: For each head, a weight for each of `clauses`.
        member: Of the ensemble.
    """

    side: str
    emotion: int
    cause: int
    clauses: list[int]
    attention: list[list[float]]
    member: int


@dataclass(slots=True)
class Explanation:
    """What `predict(..., explain=True)` adds. An ensemble's words and clauses have its means.

    Attributes:
        emotion_scores: Each clause's probability of being an emotion; empty for the phrase model.
        cause_scores: And of being a cause.
    """

    words: list[Word]
    emotion_scores: list[float] = field(default_factory=list)
    cause_scores: list[float] = field(default_factory=list)
    windows: list[Window] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def strengths(self) -> list[float]:
        """How much each word counts, from 0 to 1, in a way that compares across clauses.

        A pooling weight is divided by the largest in its clause, and multiplied by the probability
        that the clause is an emotion, or a cause. The greater of those two counts.
        """
        if not self.emotion_scores:
            return [word.weight for word in self.words]

        def scaled(weights: list[float], scores: list[float]) -> list[float]:
            largest: defaultdict[int, float] = defaultdict(float)
            for word, weight in zip(self.words, weights, strict=True):
                largest[word.clause] = max(largest[word.clause], weight)
            return [
                weight / largest[word.clause] * scores[word.clause]
                for word, weight in zip(self.words, weights, strict=True)
            ]

        as_emotion = scaled([word.weight for word in self.words], self.emotion_scores)
        as_cause = scaled([word.cause_weight or 0 for word in self.words], self.cause_scores)
        return list(map(max, as_emotion, as_cause))

    def shades(self) -> list[Mark]:
        """A mark for each word whose strength would show."""
        strongest: dict[Span, float] = {}  # two words may be typed as one, as in "can't"
        for word, strength in zip(self.words, self.strengths(), strict=True):
            strongest[word.span] = max(strength, strongest.get(word.span, 0))
        return [Mark(span, "shade", weight=one) for span, one in strongest.items() if one >= 0.05]

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON, with clauses and members counted from 1."""
        return {
            "words": list(map(_for_files, self.words)),
            "emotion_scores": _rounded(self.emotion_scores),
            "cause_scores": _rounded(self.cause_scores),
            "windows": list(map(_for_files, self.windows)),
            "questions": list(map(_for_files, self.questions)),
        }


def _for_files(part: Word | Window | Question) -> dict[str, Any]:
    fields = {name: _rounded(value) for name, value in part._asdict().items()}
    for name in fields.keys() & {"clause", "anchor", "emotion", "cause", "member"}:
        fields[name] += 1
    if "clauses" in fields:
        fields["clauses"] = [clause + 1 for clause in fields["clauses"]]
    return fields


def _rounded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, 4) if isinstance(value, float) else value
