"""Cutting a word into pieces that have rows: BERT's WordPiece, or FastText's n-grams."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

from ecpe_fast import _native
from ecpe_fast.errors import InputError

MAX_WORD_LENGTH = 100

_CONTINUES = "##"


def spelling(word: str) -> str:
    """The form under which a word is stored and looked up."""
    return word[:MAX_WORD_LENGTH].lower()


class WordPieces:
    """Greedy longest matching, as BERT's tokenizer does it. What it calls unknown is left out."""

    def __init__(self, names: Sequence[str], strip_accents: bool) -> None:
        self.names = names
        self.strip_accents = strip_accents

    @classmethod
    def usable(cls, vocabulary: Iterable[str], strip_accents: bool) -> "WordPieces":
        """Only the pieces that some word can be cut into: no `[CLS]`, capitals or `##中`."""
        cut = cls([], strip_accents).chunks
        chunks = {name: re.sub(f"^{_CONTINUES}", "a", name) for name in vocabulary}
        names = [name for name, chunk in chunks.items() if cut(spelling(chunk)) == [chunk]]
        return cls(names, strip_accents)

    def ids(self, word: str) -> list[int]:
        """The indices in `names` of the word's pieces."""
        return self._index.rows_of([word], self.chunks)[0].tolist()  # type: ignore[no-any-return]

    def chunks(self, word: str) -> list[str]:
        """Cut at spaces, and around each punctuation mark and Chinese character."""
        if word.isascii() and word.isalnum():
            return [word]
        spaced = []
        for character in unicodedata.normalize("NFD", word) if self.strip_accents else word:
            category = unicodedata.category(character)
            if category[0] == "P" or character in string.punctuation or _native.is_han(character):
                spaced.append(f" {character} ")
            elif character in "\t\n\r" or not (
                category in ("Cc", "Cf", "Co")
                or character == "\ufffd"
                or (category == "Mn" and self.strip_accents)
            ):
                spaced.append(character)
        return "".join(spaced).split()

    @cached_property
    def _index(self) -> _native.VectorIndex:
        return _native.VectorIndex(self.names, [], {}, 0, 0)

    def __reduce__(self) -> tuple[object, ...]:
        return WordPieces, (self.names, self.strip_accents)


class NGrams:
    """Runs of `shortest` to `longest` characters of `<word>`. Those not in `names` are left out."""

    def __init__(self, names: Sequence[str], shortest: int, longest: int) -> None:
        if not 1 <= shortest <= longest <= MAX_WORD_LENGTH:
            raise InputError(f"n-grams cannot be {shortest} to {longest} characters long")
        self.names = names
        self.shortest = shortest
        self.longest = longest

    def cut(self, word: str) -> list[str]:
        """Every n-gram of the word, known or not."""
        return _native.ngrams(word, self.shortest, self.longest)


Pieces = WordPieces | NGrams
