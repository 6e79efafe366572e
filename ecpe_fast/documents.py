"""A text as clauses, with its labels if it has any."""

import operator
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

from ecpe_fast.categories import standard_label
from ecpe_fast.errors import InputError
from ecpe_fast.text import Span, TextSettings, Unit


class SpanLabel(NamedTuple):
    """One emotion in a text: the words that express it, and the words that say why."""

    cue: Span
    causes: tuple[Span, ...] = ()
    category: str | None = None


class Layout(NamedTuple):
    """A text, and where each of its clauses stands in it."""

    text: str
    clause_spans: list[Span]

    @classmethod
    def of_lines(cls, clauses: Sequence[str]) -> "Layout":
        """The clauses, one a line."""
        starts = accumulate((len(clause) + 1 for clause in clauses), initial=0)
        spans = [(start, start + len(one)) for start, one in zip(starts, clauses, strict=False)]
        return cls("\n".join(clauses), spans)

    @classmethod
    def find(cls, clauses: Iterable[str], text: str) -> "Layout | None":
        """Where the clauses stand in the text, or None if it does not hold them in this order."""
        spans, end = [], 0
        for clause in clauses:
            if not isinstance(clause, str) or (start := text.find(clause, end)) < 0:
                return None
            spans.append((start, end := start + len(clause)))
        return cls(text, spans)

    def clause_of(self, span: Span) -> int:
        """The clause that holds most of the span."""
        clauses, (start, end) = self.clause_spans, span
        first, last = (
            max(bisect_right(clauses, at, key=operator.itemgetter(0)) - 1, 0)
            for at in (start, end - 1)
        )
        if first >= last:
            return first
        return max(
            range(first, last + 1),
            key=lambda i: min(end, clauses[i][1]) - max(start, clauses[i][0]),
        )


SpanLabels = Iterable[SpanLabel | Mapping[str, Any]]


@dataclass(init=False, slots=True)
class Document:
    """One text, cut into clauses. Clause indices and character offsets count from 0.

    Attributes:
        clauses: The clauses' text.
        pairs: Distinct (emotion, cause) indices, sorted. `[]` means labelled and without a
            pair. `None` means unlabelled: never trained on or scored.
        emotions: Emotion clause -> category, in lower case and with `&` between several. A
            clause given a word for no emotion, such as `neutral`, is left out.
        id: Any name, carried to predictions.
        unit: Whether the clauses are parts of sentences or whole turns of a conversation.
        segmented: The clauses already have spaces between their words.
        speakers: Who says each clause, if that is known.
        spans: Labels as offsets into `text`, or None. Unless `pairs` is given too, `pairs` and
            `emotions` follow from them: a span stands for the clause that holds most of it.
        raw: The text that the clauses were cut from, if `from_text` made the document.
        suggestion: For an unlabelled document, the same text with labels that nobody has
            confirmed: a model's answers, or a sheet's rows that are not marked done.
    """

    clauses: list[str]
    pairs: list[tuple[int, int]] | None
    emotions: dict[int, str]
    id: str | None
    unit: Unit
    segmented: bool
    speakers: list[str] | None
    spans: list[SpanLabel] | None
    raw: Layout | None = field(compare=False, repr=False)
    suggestion: "Document | None" = field(compare=False, repr=False)

    def __init__(
        self,
        clauses: Iterable[str],
        pairs: Iterable[tuple[int, int]] | None = None,
        emotions: Mapping[int, str] | None = None,
        id: str | int | None = None,
        *,
        unit: Unit = "clause",
        segmented: bool = False,
        speakers: Iterable[str] | None = None,
        spans: SpanLabels | None = None,
        raw: Layout | None = None,
        suggestion: "Document | None" = None,
    ) -> None:
        self.id = None if id is None else str(id)
        self.unit, self.segmented, self.raw, self.suggestion = unit, segmented, raw, suggestion
        if unit not in ("clause", "utterance"):
            raise self._fault(f"unit must be 'clause' or 'utterance', not {unit!r}")
        self.clauses = self._strings("clause", clauses)
        self.speakers = None if speakers is None else self._strings("speaker", speakers)
        if self.speakers is not None and len(self.speakers) != len(self.clauses):
            raise self._fault(
                f"there are {len(self.speakers)} speakers for {len(self.clauses)} clauses"
            )
        self.spans = None if spans is None else self._span_labels(spans)
        if self.spans is not None and pairs is None:
            pairs, emotions = _clause_labels(self.spans, self.layout)
        try:
            self.pairs = (
                None if pairs is None else sorted({(self._at(e), self._at(c)) for e, c in pairs})
            )
            named = {self._at(at): self._label(name) for at, name in (emotions or {}).items()}
            self.emotions = {at: name for at, name in named.items() if name}
        except InputError:
            raise
        except (TypeError, ValueError, AttributeError):
            raise self._fault(
                "pairs must be (emotion, cause) clause indices, "
                "and emotions a map from clause index to category"
            ) from None

    @classmethod
    def from_text(
        cls,
        text: str,
        spans: SpanLabels | None = None,
        id: str | int | None = None,
        *,
        unit: Unit = "clause",
    ) -> "Document":
        """Raw text, with labels such as `{"category": "anger", "cue": [5, 12], "causes": []}`."""
        if not isinstance(text, str):
            raise InputError(f"the text must be a string, not {type(text).__name__}")
        raw = Layout(text, TextSettings(unit).spans(text))
        clauses = [text[start:end] for start, end in raw.clause_spans]
        return cls(clauses, id=id, unit=unit, spans=spans, raw=raw)

    def with_labels(
        self,
        pairs: Iterable[tuple[int, int]] | None = None,
        emotions: Mapping[int, str] | None = None,
        spans: SpanLabels | None = None,
    ) -> "Document":
        """The same text with these labels in place of its own."""
        labels: dict[str, Any] = {"pairs": pairs, "emotions": emotions, "spans": spans}
        return replace(self, suggestion=None, **labels)

    def unconfirmed(self) -> "Document":
        """An unlabelled copy, with these labels as its suggestion if there are any."""
        document = self.with_labels()
        if self.pairs or self.emotions or self.spans is not None:
            document.suggestion = self
        return document

    @property
    def layout(self) -> Layout:
        return self.raw or Layout.of_lines(self.clauses)

    @property
    def text(self) -> str:
        """The raw text, or else the clauses, one a line."""
        return self.raw.text if self.raw else "\n".join(self.clauses)

    @property
    def emotion_clauses(self) -> set[int]:
        """The clauses that are the emotion of a pair, have a category, or hold a cue."""
        clauses = {emotion for emotion, _ in self.pairs or ()} | self.emotions.keys()
        if self.spans:
            clauses.update(map(self.layout.clause_of, (label.cue for label in self.spans)))
        return clauses

    @property
    def has_phrases(self) -> bool:
        """Its labels are phrases. In a conversation, a cue is a whole turn and not a phrase."""
        return self.spans is not None and self.unit == "clause"

    @property
    def span_labels(self) -> list[SpanLabel]:
        """`spans`, or else the clause labels as the spans of their clauses."""
        if self.spans is not None:
            return self.spans
        spans = self.layout.clause_spans
        causes: dict[int, list[Span]] = {at: [] for at in sorted(self.emotion_clauses)}
        for emotion, cause in self.pairs or ():
            causes[emotion].append(spans[cause])
        return [SpanLabel(spans[at], tuple(of), self.emotions.get(at)) for at, of in causes.items()]

    @property
    def cause_clauses(self) -> set[int]:
        """The clauses that are the cause of a pair."""
        return {cause for _, cause in self.pairs or ()}

    def _strings(self, name: str, given: Iterable[str]) -> list[str]:
        if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
            raise self._fault(f"{name}s must be a list of strings, not {type(given).__name__}")
        strings = list(given)
        if not all(isinstance(one, str) for one in strings):
            raise self._fault(f"every {name} must be a string")
        return strings

    def _span_labels(self, given: SpanLabels) -> list[SpanLabel]:
        text = self.text

        def checked(span: Span) -> Span:
            start, end = map(operator.index, span)
            if not 0 <= start < end <= len(text):
                raise self._fault(
                    f"[{start}, {end}] is not a span of the text, which has {len(text)} characters"
                )
            if text[start:end].isspace():
                raise self._fault(f"the span [{start}, {end}] holds only blanks")
            return start, end

        try:
            labels = []
            for one in (SpanLabel(**one) if isinstance(one, Mapping) else one for one in given):
                cue, causes = checked(one.cue), tuple(map(checked, one.causes))
                if (name := self._label(one.category)) or not one.category:
                    labels.append(SpanLabel(cue, causes, name))
                elif causes:
                    raise self._fault(f"{one.category!r} means no emotion, but it has a cause")
            return labels
        except InputError:
            raise
        except (TypeError, ValueError, AttributeError):
            raise self._fault(
                "each span label must have a cue [start, end], and may have a category and a "
                "list of causes [start, end]"
            ) from None

    def _label(self, typed: object) -> str | None:
        if typed is not None and not isinstance(typed, str):
            raise self._fault(f"a category must be a string, not {type(typed).__name__}")
        return standard_label(typed) if typed else None

    def _at(self, index: int) -> int:
        index = operator.index(index)
        if not 0 <= index < len(self.clauses):
            raise self._fault(
                f"clause index {index} is out of range: "
                f"there are {len(self.clauses)} clauses, counted from 0"
            )
        return index

    def _fault(self, cause: str) -> InputError:
        return InputError(cause if self.id is None else f"document {self.id}: {cause}")


def _clause_labels(
    labels: list[SpanLabel], layout: Layout
) -> tuple[list[tuple[int, int]], dict[int, str]]:
    pairs: list[tuple[int, int]] = []
    categories: dict[int, dict[str, None]] = {}
    for cue, causes, category in labels:
        emotion = layout.clause_of(cue)
        pairs += [(emotion, layout.clause_of(cause)) for cause in causes]
        if category is not None:
            categories.setdefault(emotion, {})[category] = None
    return pairs, {at: "&".join(names) for at, names in categories.items()}
