"""What a model finds in one text. Indices and offsets count from 0, and scores lie in [0, 1]."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ecpe_fast import markup
from ecpe_fast.errors import InputError
from ecpe_fast.inference.columns import is_frame
from ecpe_fast.inference.explanations import Explanation
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.text import Span

Status = Literal["ok", "empty", "unfamiliar"]

TOO_LONG = "too long"  # in a table, the status of a text that is over a limit

# What to say, by status, of a text in which nothing was found.
WHY_NONE = {
    "ok": "no emotion found",
    "empty": "empty",
    "unfamiliar": "unfamiliar words, as in a language that the model was not trained on",
}

# An emotion, or a clause as a cause, is reported above this score even if it is in no pair.
EMOTION_THRESHOLD = 0.5


class Clause(NamedTuple):
    """`Prediction.text[start:end] == text`"""

    text: str
    words: list[str]
    start: int
    end: int


class Pair(NamedTuple):
    """An emotion and a cause of it.

    The spans are (start, end) in `Prediction.text`, and the texts are those slices. `emotion` and
    `cause` are the clauses that hold most of each span, and may be the same.
    """

    emotion: int
    cause: int
    emotion_text: str
    cause_text: str
    score: float
    category: str | None
    emotion_span: Span
    cause_span: Span
    category_score: float | None = None


class Emotion(NamedTuple):
    """An emotion, with the score that it is one and, if so, that it is of this category."""

    clause: int
    text: str
    score: float
    category: str | None
    span: Span
    category_score: float | None = None


class _Deferred:
    """Lets a result be filled in when it is first read, so that unread ones cost nothing."""

    __slots__ = ("_fill", "_index")
    _fill: Callable[[int, Any], None] | None
    _index: int

    if not TYPE_CHECKING:  # a checker should still know which attributes there are

        def __getattr__(self, name):
            if name in self.__slots__ and (fill := self._fill):
                fill(self._index, self)
                self._fill = None  # it holds the whole batch
            return object.__getattribute__(self, name)


@dataclass(slots=True)
class Prediction(_Deferred):
    """The emotions and causes of one text.

    Attributes:
        status: `ok`; `empty` if the text has no words; `unfamiliar` if the model's training
            hardly covers them, as in another language. The last two have no pairs.
        coverage: The share of its words met in training, leaving out numbers and punctuation.
        pairs: In the order of the text.
        emotions: Every emotion found, with a cause or without.
        causes: The clauses that the cause classifier picks, in a pair or not.
        candidates: The (emotion, cause) pairs that step one proposed; None without that step.
        explanation: What the network looked at, if `explain=True` asked for it.
    """

    source: ParsedText = field(repr=False)
    status: Status = "ok"
    coverage: float = 0.0
    pairs: list[Pair] = field(default_factory=list)
    emotions: list[Emotion] = field(default_factory=list)
    causes: list[int] = field(default_factory=list)
    candidates: list[tuple[int, int]] | None = None
    explanation: Explanation | None = field(default=None, repr=False)

    @classmethod
    def deferred(cls, fill: Callable[[int, "Prediction"], None], count: int) -> list["Prediction"]:
        """Results for which `fill(index, result)` calls `__init__` when they are first read."""
        results = list(map(cls.__new__, repeat(cls, count)))
        for index, result in enumerate(results):
            result._fill, result._index = fill, index  # type: ignore[misc]
        return results

    def __reduce__(self) -> tuple[Any, ...]:
        return Prediction, tuple(getattr(self, part.name) for part in fields(self))

    @property
    def id(self) -> str | None:
        """The document's, if it had one."""
        return self.source.id

    @property
    def text(self) -> str:
        """The string that was given, or else the clauses, one a line."""
        return self.source.text

    @property
    def clause_texts(self) -> list[str]:
        return self.source.clauses

    @property
    def clauses(self) -> list[Clause]:
        source = self.source
        parts = zip(source.clauses, source.words, source.layout.clause_spans, strict=False)
        return [Clause(text, words, *span) for text, words, span in parts]

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. As in every file of ours, clause numbers here count from 1."""
        answer: dict[str, Any] = {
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
                    "emotion_span": list(pair.emotion_span),
                    "cause_span": list(pair.cause_span),
                    **_verdict(pair),
                }
                for pair in self.pairs
            ],
            "emotions": [
                {
                    "clause": one.clause + 1,
                    "text": one.text,
                    "span": list(one.span),
                    **_verdict(one),
                }
                for one in self.emotions
            ],
        }
        if self.explanation:
            answer["explanation"] = self.explanation.to_dict()
        return answer

    def highlighted(self, more: Iterable[markup.Mark] = ()) -> str:
        """The text as HTML, with its emotions and causes marked, and any `more`.

        With an explanation, its words are also shaded by their strengths.
        """
        marks = markup.answer_marks(
            [(one.span, one.category) for one in self.emotions],
            [(pair.emotion_span, pair.cause_span, pair.score) for pair in self.pairs],
        )
        if self.explanation and self.status == "ok":
            more = [*self.explanation.shades(), *more]
        return markup.highlighted(
            self.text, [*marks, *more], "" if marks else WHY_NONE[self.status]
        )

    def _repr_html_(self) -> str:
        return markup.styled(self.highlighted())


def predictions_in(given: Iterable[Prediction]) -> Iterator[Prediction]:
    """Refuses anything else, such as the texts themselves."""
    expected = "expected a list of predictions, as from model.predict_many(texts)"
    if not isinstance(given, Iterable) or is_frame(given):
        raise InputError(f"{expected}, not one {type(given).__name__}")
    for found in given:
        if not isinstance(found, Prediction):
            raise InputError(f"{expected}, but it holds a {type(found).__name__}")
        yield found


def _verdict(found: Pair | Emotion) -> dict[str, Any]:
    return {
        "score": round(found.score, 4),
        "category": found.category,
        "category_score": found.category_score and round(found.category_score, 4),
    }
