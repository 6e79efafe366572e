"""How a model treats text, alike in training and in prediction."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from ecpe_fast import _native
from ecpe_fast.arrays import Ints
from ecpe_fast.errors import InputError
from ecpe_fast.text import limits
from ecpe_fast.text.words import PUNCTUATION_WORD, space_raw, space_segmented, words_in

Span = tuple[int, int]  # (start, end) in a string
Unit = Literal["clause", "utterance"]

_STOP = re.compile(r"[,.;!?](?![0-9A-Za-z])|[，。；！？]")
# Punctuated text has a mark in nearly every clause; stripped text has strays in about 1 in 200.
_PUNCTUATED_SHARE = 0.05
_PIECE_CHARACTERS = 1_000_000


class _Clauses(Protocol):
    clauses: list[str]
    unit: Unit
    segmented: bool


@dataclass(frozen=True)
class TextSettings:
    """The rules that turn text into clauses and words.

    Attributes:
        unit: Whether raw text is cut at punctuation or only at line ends.
        punctuation: Punctuation marks are kept as words.
    """

    unit: Unit = "clause"
    punctuation: bool = True

    def __post_init__(self) -> None:
        if self.unit not in ("clause", "utterance"):
            raise InputError(f"unit must be 'clause' or 'utterance', not {self.unit!r}")
        if not isinstance(self.punctuation, bool):
            raise InputError(f"punctuation must be True or False, not {self.punctuation!r}")

    @classmethod
    def infer(cls, documents: Iterable[_Clauses]) -> "TextSettings":
        """The settings under which raw text looks like these training documents."""
        units: set[Unit] = set()
        clauses = punctuated = 0
        for document in documents:
            units.add(document.unit)
            clauses += len(document.clauses)
            has_mark = PUNCTUATION_WORD.search if document.segmented else _STOP.search
            punctuated += sum(map(bool, map(has_mark, document.clauses)))
        if len(units) > 1:
            raise InputError("the documents mix clauses and utterances: a model takes one unit")
        return cls(
            unit=units.pop() if units else "clause",
            punctuation=punctuated >= _PUNCTUATED_SHARE * clauses,
        )

    def spans(self, text: str, *, any_number: bool = False) -> list[Span]:
        """The (start, end) of each clause or utterance, with its closing punctuation.

        Args:
            any_number: Lifts the limit on clauses, which only the clause models need.
        """
        limits.check_characters(len(text))
        limit = len(text) if any_number else limits.DOCUMENT_CLAUSES
        spans = _native.clause_spans(text, self.unit == "utterance", limit)
        if spans is None:
            raise limits.exceeded(limit, "clauses a document")
        return spans

    def clauses_at(self, texts: list[str], offsets: Ints, spans: Ints) -> Ints:
        """The clause that holds most of each (start, end), for many texts and without the GIL.

        Text i has `spans[offsets[i] : offsets[i + 1]]`, and is not read if that is none.
        """
        return _native.clauses_at(texts, offsets, spans, self.unit == "utterance")

    def words(self, clauses: Sequence[str], segmented: bool) -> list[list[str]]:
        """The words of each of one document's clauses."""
        return words_in(self.spaced(clauses, segmented)) if clauses else []

    def spaced(self, clauses: Sequence[str], segmented: bool) -> str:
        """The same as one string, which is far cheaper: a line a clause, spaces between words."""
        if len(clauses) > limits.DOCUMENT_CLAUSES:
            raise limits.exceeded(limits.DOCUMENT_CLAUSES, "clauses a document")
        space = space_segmented if segmented else space_raw
        size = sum(map(len, clauses))
        limits.check_characters(size)
        if size <= limits.WORD_CHARACTERS or (
            size <= limits.CLAUSE_WORDS and max(map(len, clauses)) <= limits.WORD_CHARACTERS
        ):  # too short to pass any other limit
            return space(clauses, self.punctuation)
        return self._counted_words(clauses, space)

    def _counted_words(
        self, clauses: Sequence[str], space: Callable[[Sequence[str], bool], str]
    ) -> str:
        """Work through a large document by pieces, so as to stop as soon as a limit is passed."""
        found, total = [], 0
        for clause in clauses:
            words: list[str] = []
            for start in range(0, len(clause), _PIECE_CHARACTERS):
                piece = clause[start : start + _PIECE_CHARACTERS]
                words += space([piece], self.punctuation).split()
                if len(words) > limits.CLAUSE_WORDS:
                    raise limits.exceeded(limits.CLAUSE_WORDS, "words a clause")
            total += len(words)
            if total > limits.DOCUMENT_WORDS:
                raise limits.exceeded(limits.DOCUMENT_WORDS, "words a document")
            found.append(" ".join([word[: limits.WORD_CHARACTERS] for word in words]))
        return "\n".join(found)
