"""Spans as words that a person can retype: `furious`, or `love #2` for the second `love`."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from ecpe_fast.categories import categories_in
from ecpe_fast.errors import InputError
from ecpe_fast.formats.source import quoted
from ecpe_fast.text import Span
from ecpe_fast.text.showing import counted

_QUOTATION_MARKS = "\"'“”‘’„«»「」『』`"
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_NTH = re.compile(r"[#＃]\s*(\d{1,6})\s*$")
# For the rare span that no words can tell apart, such as part of a word.
_OFFSETS = re.compile(r"@(\d{1,9})-(\d{1,9})\s*$")
_OMISSION = re.compile(r"~|～|\.{3,}|…+")
_SHORTEST_PART = 4  # of a word, that may stand for all of it
_HINTED_CHARACTERS = 5_000


class Quotable:
    """A text in which typed words are found, whatever their case, spacing and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._indexes: dict[bool, tuple[str, list[int]]] = {}

    def quote(self, span: Span) -> str:
        """Words for which `places` gives this span alone. They hold no `|` or line end."""
        words = " ".join(self.text[slice(*span)].replace("|", " ").split())
        places = self._whole_words(words, loosely=False)
        forms = [words] if categories_in(words) else []  # "no" or "-" would mean an empty cell
        forms += [f"{words} #{places.index(span) + 1}"] if span in places else []
        for form in forms:
            if self._places(form) == [span]:
                return form
        return f"{words} @{span[0]}-{span[1]}".lstrip()

    def places(self, typed: str, what: str) -> list[Span]:
        """Each span that the words may mean, in order. `what` names them in an error."""
        if places := self._places(typed):
            return places
        if (nth := _NTH.search(typed)) and (every := self._search(typed[: nth.start()])):
            cause = f"stands only {counted(len(every), 'time')} in the text"
        else:
            cause = f"is not in the text{self._hint(typed)}"
        raise InputError(f"{what} {quoted(typed)} {cause}")

    def _places(self, typed: str) -> list[Span]:
        if offsets := _OFFSETS.search(typed):
            words, start, end = typed[: offsets.start()], int(offsets[1]), int(offsets[2])
            if start < end <= len(self.text) and _fold(self.text[start:end]) == _fold(words):
                return [(start, end)]
            return self._search(typed) or self._search(words)
        if places := self._whole_words(typed, loosely=False):
            return places
        if nth := _NTH.search(bare := typed.strip().strip(_QUOTATION_MARKS)):
            number = int(nth[1])
            if number and (places := self._search(bare[: nth.start()])[number - 1 : number]):
                return places
        return self._search(typed)

    def _search(self, typed: str) -> list[Span]:
        return (
            self._whole_words(typed, loosely=False)
            or self._whole_words(typed.strip().strip(_QUOTATION_MARKS), loosely=False)
            or self._whole_words(typed, loosely=True)
            or self._with_omission(typed)
            or self._parts_of_words(typed)
        )

    def _whole_words(self, typed: str, loosely: bool) -> list[Span]:
        matches = self._matches(typed, loosely)
        return [span for span in matches if not any(map(self._is_within_word, span))]

    def _with_omission(self, typed: str) -> list[Span]:
        """`first words ... last words`"""
        parts = _OMISSION.split(typed)
        if len(parts) != 2:
            return []
        firsts, lasts = (self._whole_words(part, loosely=True) for part in parts)
        spans = {}  # by their ends, so that the nearest start wins
        for start, after in firsts:
            if end := next((end for at, end in lasts if at >= after), None):
                spans[end] = start, end
        return list(spans.values())

    def _parts_of_words(self, typed: str) -> list[Span]:
        """`disappoint` stands for `disappointed`."""
        spans = {}
        if len(_fold(typed, loosely=True)) >= _SHORTEST_PART:
            for start, end in self._matches(typed, loosely=True):
                while self._is_within_word(start):
                    start -= 1
                while self._is_within_word(end):
                    end += 1
                spans[start] = start, end
        return list(spans.values())

    def _matches(self, typed: str, loosely: bool) -> list[Span]:
        if loosely not in self._indexes:
            forms = [_fold_character(character, loosely) for character in self.text]
            self._indexes[loosely] = "".join(forms), [n for n, one in enumerate(forms) for _ in one]
        folded, offsets = self._indexes[loosely]
        words, spans, at = _fold(typed, loosely), {}, -1
        while words and (at := folded.find(words, at + 1)) >= 0:
            spans[offsets[at], offsets[at + len(words) - 1] + 1] = True
        return list(spans)

    def _is_within_word(self, at: int) -> bool:
        return 0 < at < len(self.text) and all(map(_is_spaced_letter, self.text[at - 1 : at + 1]))

    def _hint(self, typed: str) -> str:
        words, length = self.text[:_HINTED_CHARACTERS].split(), len(typed[:200].split())
        runs = [" ".join(words[at : at + length]).strip(",.;!?") for at in range(len(words))]
        close = get_close_matches(typed.strip()[:200], runs, n=1, cutoff=0.75)
        return f", which has {quoted(close[0])}" if close else ""


def _is_spaced_letter(character: str) -> bool:
    """Of a script that puts spaces between its words, unlike Thai, Chinese and Japanese."""
    return character.isalnum() and character < "\u2e80" and not "\u0e00" <= character <= "\u109f"


def _fold(words: str, loosely: bool = False) -> str:
    return "".join([_fold_character(character, loosely) for character in words])


@lru_cache(maxsize=16_384)
def _fold_character(character: str, loosely: bool) -> str:
    """Without case or blanks and, loosely, without punctuation, accents or invisible marks."""
    ignored = ("P", "M", "Cf") if loosely else ()
    return "".join(
        part
        for part in unicodedata.normalize("NFKD", character).casefold().translate(_STRAIGHT)
        if not (part.isspace() or part == "|" or unicodedata.category(part).startswith(ignored))
    )
