"""Cutting a word into pieces that have rows: BERT's WordPiece, or FastText's n-grams."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

from ecpe_fast.errors import InputError

MAX_WORD_LENGTH = 100

_CONTINUES = "##"
_HAN = "\u4e00-\u9fff\u3400-\u4dbf\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ceaf"
_HAN += "\U0002f800-\U0002fa1f"


def spelling(word: str) -> str:
    """The form under which a word is stored and looked up."""
    return word[:MAX_WORD_LENGTH].lower()


class WordPieces:
    """Greedy longest matching, as BERT's tokenizer does it. What it calls unknown is left out."""

    def __init__(self, names: Sequence[str], strip_accents: bool) -> None:
        self.names = names
        self.strip_accents = strip_accents
        self._ids = dict(zip(names, count()))
        self._is_han = re.compile(f"[{_HAN}]+").fullmatch
        self._is_plain_han = re.compile("[\u4e00-\u9fff]+").fullmatch

    @classmethod
    def usable(cls, vocabulary: Iterable[str], strip_accents: bool) -> "WordPieces":
        """Only the pieces that some word can be cut into: no `[CLS]`, capitals or `##中`."""
        cut = cls([], strip_accents)._chunks
        chunks = {name: re.sub(f"^{_CONTINUES}", "a", name) for name in vocabulary}
        names = [name for name, chunk in chunks.items() if cut(spelling(chunk)) == [chunk]]
        return cls(names, strip_accents)

    def ids(self, word: str) -> list[int]:
        """The indices in `names` of the word's pieces."""
        known = self._ids
        if self._is_plain_han(word):
            return [known[character] for character in word if character in known]
        if word.isascii() and word.isalnum():
            return self._match(word)
        return [piece for chunk in self._chunks(word) for piece in self._match(chunk)]

    def _chunks(self, word: str) -> list[str]:
        """Cut at spaces, and around each punctuation mark and Chinese character."""
        if word.isascii() and word.isalnum():
            return [word]
        spaced = []
        for character in unicodedata.normalize("NFD", word) if self.strip_accents else word:
            category = unicodedata.category(character)
            if category[0] == "P" or character in string.punctuation or self._is_han(character):
                spaced.append(f" {character} ")
            elif character in "\t\n\r" or not (
                category in ("Cc", "Cf", "Co")
                or character == "\ufffd"
                or (category == "Mn" and self.strip_accents)
            ):
                spaced.append(character)
        return "".join(spaced).split()

    def _match(self, chunk: str) -> list[int]:
        known = self._ids
        found = []
        shortest = 1
        while chunk not in known:
            end = len(chunk) - 1
            while end >= shortest and chunk[:end] not in known:
                end -= 1
            if end < shortest:
                return []
            found.append(known[chunk[:end]])
            chunk = _CONTINUES + chunk[end:]
            shortest = len(_CONTINUES) + 1
        found.append(known[chunk])
        return found


class NGrams:
    """Runs of `shortest` to `longest` characters of `<word>`. Those not in `names` are left out."""

    def __init__(self, names: Sequence[str], shortest: int, longest: int) -> None:
        if not 1 <= shortest <= longest <= MAX_WORD_LENGTH:
            raise InputError(f"n-grams cannot be {shortest} to {longest} characters long")
        self.names = names
        self.shortest = shortest
        self.longest = longest
        self._ids = dict(zip(names, count()))
        self._sizes = range(shortest, longest + 1)

    def cut(self, word: str) -> list[str]:
        """Every n-gram of the word, known or not."""
        marked = f"<{word}>"
        ngrams = []
        for size in self._sizes:
            if size == 1:  # a mark alone is no n-gram
                ngrams += list(word)
            else:
                ngrams += [marked[at : at + size] for at in range(len(marked) - size + 1)]
        return ngrams

    def ids(self, word: str) -> list[int]:
        """The indices in `names` of the word's n-grams."""
        known = self._ids
        return [known[ngram] for ngram in self.cut(word) if ngram in known]


Pieces = WordPieces | NGrams
