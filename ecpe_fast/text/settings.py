"""How a model treats text, alike in training and in prediction."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, Protocol

from ecpe_fast.errors import InputError
from ecpe_fast.text import limits
from ecpe_fast.text.characters import PUNCTUATION_WORD
from ecpe_fast.text.clauses import CLAUSE, UTTERANCE
from ecpe_fast.text.words import as_lines, spaced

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
        lowercase: Words are put in lower case.
        punctuation: Punctuation marks are kept as words.
    """

    unit: Unit = "clause"
    lowercase: bool = True
    punctuation: bool = True

    def __post_init__(self) -> None:
        if self.unit not in ("clause", "utterance"):
            raise InputError(f"unit must be 'clause' or 'utterance', not {self.unit!r}")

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

    def spans(self, text: str) -> list[Span]:
        """The (start, end) of each clause or utterance, with its closing punctuation."""
        if len(text) > limits.TEXT_CHARACTERS:
            raise limits.exceeded(limits.TEXT_CHARACTERS, "characters a text")
        matches = (CLAUSE if self.unit == "clause" else UTTERANCE).finditer(text)
        spans = list(map(re.Match.span, islice(matches, limits.DOCUMENT_CLAUSES + 1)))
        if len(spans) > limits.DOCUMENT_CLAUSES:
            raise limits.exceeded(limits.DOCUMENT_CLAUSES, "clauses a document")
        return spans

    def words(self, clauses: Sequence[str], segmented: bool) -> list[list[str]]:
        """The words of each of one document's clauses."""
        return words_in(self.spaced(clauses, segmented)) if clauses else []

    def spaced(self, clauses: Sequence[str], segmented: bool) -> str:
        """The same as one string, which is far cheaper: a line a clause, spaces between words."""
        if len(clauses) > limits.DOCUMENT_CLAUSES:
            raise limits.exceeded(limits.DOCUMENT_CLAUSES, "clauses a document")
        text = as_lines(clauses)
        size = len(text) - len(clauses) + 1
        if size > limits.TEXT_CHARACTERS:
            raise limits.exceeded(limits.TEXT_CHARACTERS, "characters a text")
        if size <= limits.WORD_CHARACTERS or (
            size <= limits.CLAUSE_WORDS and max(map(len, clauses)) <= limits.WORD_CHARACTERS
        ):  # too short to pass any other limit
            return spaced(text, segmented, self.lowercase, self.punctuation)
        return self._counted_words(clauses, segmented)

    def _counted_words(self, clauses: Sequence[str], segmented: bool) -> str:
        """Work through a large document by pieces, so as to stop as soon as a limit is passed."""
        found, total = [], 0
        for clause in clauses:
            words: list[str] = []
            for start in range(0, len(clause), _PIECE_CHARACTERS):
                piece = clause[start : start + _PIECE_CHARACTERS]
                words += spaced(piece, segmented, self.lowercase, self.punctuation).split()
                if len(words) > limits.CLAUSE_WORDS:
                    raise limits.exceeded(limits.CLAUSE_WORDS, "words a clause")
            total += len(words)
            if total > limits.DOCUMENT_WORDS:
                raise limits.exceeded(limits.DOCUMENT_WORDS, "words a document")
            found.append(" ".join([word[: limits.WORD_CHARACTERS] for word in words]))
        return "\n".join(found)


def words_in(spaced_text: str) -> list[list[str]]:
    """The words of each line."""
    return list(map(str.split, spaced_text.split("\n")))
