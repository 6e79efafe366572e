"""Clauses to the words that the clause models read: a line a clause, and spaces between words."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from ecpe_fast import _native
from ecpe_fast.errors import DependencyError

_MARKS = (
    r"!-/:-@\[-`{-~¡«·»¿\u2010-\u2027\u2030-\u205e\u3001-\u3003\u3008-\u3011\u3014-\u301f"
    r"\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
)
# The first mark comes before the lookbehind so that the matcher can skip ahead to marks.
PUNCTUATION_WORD = re.compile(rf"[{_MARKS}](?<!\S.)[{_MARKS}]*(?!\S)")
# Segmented text that no setting changes, as most Chinese is.
_SETTLED = re.compile(r"[\u4e00-\u9fff 0-9a-z\n]*")


def space_raw(clauses: Sequence[str], punctuation: bool, keep_case: bool = False) -> str:
    """cpp/text/clause_words.h finds the words, but for Chinese, which jieba cuts as for `sina`."""
    parts = _native.clause_words(clauses, punctuation, keep_case)
    if len(parts) > 1:
        cut = _jieba() or _without_jieba("".join(clauses))
        parts[1::2] = [" ".join(cut(chinese)) for chinese in parts[1::2]]
    return " ".join(parts)


def space_segmented(clauses: Sequence[str], punctuation: bool, keep_case: bool = False) -> str:
    """For clauses that already have spaces between their words."""
    text = "\n".join(clauses)
    if text.count("\n") >= len(clauses):
        text = "\n".join([clause.replace("\n", " ") for clause in clauses])
    if _SETTLED.fullmatch(text):
        return text
    try:
        text.encode()
    except UnicodeEncodeError:  # lone surrogates, which no file can take
        text = re.sub(r"[\ud800-\udfff]", "\ufffd", text)
    text = text if keep_case else text.lower()
    return text if punctuation else PUNCTUATION_WORD.sub("", text)


def words_in(spaced_text: str) -> list[list[str]]:
    """The words of each line."""
    return list(map(str.split, spaced_text.split("\n")))


@cache
def _jieba() -> Callable[[str], list[str]] | None:
    try:
        import rjieba
    except ImportError:
        return None
    cut: Callable[[str], list[str]] = rjieba.cut
    return cut


def _without_jieba(text: str) -> Callable[[str], list[str]]:
    """A little Chinese within another language can go by characters."""
    if 2 * sum(map(_native.is_han, text)) > sum(map(str.isalpha, text)):
        raise DependencyError("cutting Chinese into words needs: pip install rjieba")
    return re.compile(r"[0-9A-Za-z]+(?:\.[0-9]+)?|.", re.DOTALL).findall
