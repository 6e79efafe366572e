"""A text on its way into a model."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from ecpe_fast.arrays import Ints
from ecpe_fast.documents import Document, Layout
from ecpe_fast.inference.columns import check_one_text
from ecpe_fast.text import Span, TextSettings, words_in
from ecpe_fast.text.alignment import word_spans

Text = str | Sequence[str] | Document


def content_of(text: Text) -> str | Document:
    if isinstance(text, str | Document):
        return text
    check_one_text(text)
    return Document(text)


class ParsedText:
    """A string, a list of clauses or a `Document`, cut up by a model's rules when first asked."""

    __slots__ = ("_any_length", "_layout", "_settings", "_spaced", "_starts", "content")

    def __init__(self, text: Text, settings: TextSettings, any_length: bool = False) -> None:
        """`any_length` lifts the limit on clauses, which only a clause network needs."""
        self.content = text if isinstance(text, str) else content_of(text)
        self._settings, self._any_length = settings, any_length
        self._layout: Layout | None = None
        self._spaced: str | None = None
        self._starts: list[int] | None = None

    def __eq__(self, other: object) -> bool:
        """Labels are not part of it."""
        return isinstance(other, ParsedText) and (self.id, self.layout) == (other.id, other.layout)

    @property
    def id(self) -> str | None:
        return None if isinstance(self.content, str) else self.content.id

    @property
    def segmented(self) -> bool:
        return not isinstance(self.content, str) and self.content.segmented

    @property
    def speakers(self) -> list[str] | None:
        return None if isinstance(self.content, str) else self.content.speakers

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.layout.text

    @property
    def layout(self) -> Layout:
        if self._layout is None:
            given = self.content
            self._layout = (
                Layout(given, self._settings.spans(given, any_number=self._any_length))
                if isinstance(given, str)
                else given.layout
            )
        return self._layout

    @property
    def clauses(self) -> list[str]:
        if not isinstance(self.content, str):
            return self.content.clauses
        return [self.content[start:end] for start, end in self.layout.clause_spans]

    @property
    def spaced(self) -> str:
        """What a clause model reads: a line a clause, with spaces between the words."""
        if self._spaced is None:
            self._spaced = self._settings.spaced(self.clauses, self.segmented)
        return self._spaced

    @property
    def words(self) -> list[list[str]]:
        """Of each clause."""
        return words_in(self.spaced)

    def clause(self, at: int) -> tuple[str, Span]:
        """One clause and its span. For a list of clauses that costs far less than `layout`."""
        given = self.content
        if isinstance(given, str) or given.raw:
            text, spans = self.layout
            return text[slice(*spans[at])], spans[at]
        if self._starts is None:
            self._starts = list(accumulate(map(len, given.clauses), initial=0))
        return given.clauses[at], (self._starts[at] + at, self._starts[at + 1] + at)

    def word_spans(self, clause: int, words: list[str]) -> list[Span]:
        """Where that clause's `words` stand in the text."""
        text, spans = self.layout
        start, end = spans[clause]
        within = word_spans(text[start:end], words, self.segmented)
        return [(start + first, start + last) for first, last in within]


def speaker_numbers(speakers: Iterable[list[str] | None], documents: Ints) -> Ints:
    """For `Batch.speakers`. No number is in two documents, and an empty name is unknown."""
    numbers = np.full(documents[-1], -1)
    for names, start in zip(speakers, documents.tolist(), strict=False):
        first_turns = {"": -1}
        for at, name in enumerate(names or (), start):
            numbers[at] = first_turns.setdefault(name, at)
    return numbers
