"""Clauses to words. A document's clauses are joined by newlines and handled in one pass."""

import re
from collections.abc import Sequence

from ecpe_fast.text import chinese, english
from ecpe_fast.text.characters import HAN, PUNCTUATION_WORD, URL_END

# Segmented text that no setting changes, as most Chinese is.
_SETTLED = re.compile(r"[\u4e00-\u9fff 0-9a-z\n]*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_URL = re.compile(rf"((?:https?://|www\.(?=[A-Za-z0-9])){URL_END})")
_LATIN = re.compile(r"[A-Za-z]")


def as_lines(clauses: Sequence[str]) -> str:
    """One line a clause."""
    text = "\n".join(clauses)
    if text.count("\n") >= len(clauses):
        text = "\n".join([clause.replace("\n", " ") for clause in clauses])
    return text


def spaced(text: str, segmented: bool, lowercase: bool, punctuation: bool) -> str:
    """The lines with spaces between their words."""
    if not text or (segmented and _SETTLED.fullmatch(text)):
        return text
    if not segmented and chinese.PLAIN.fullmatch(text):
        return chinese.space_plain(text, punctuation)
    try:
        text.encode()
    except UnicodeEncodeError:  # lone surrogates, which neither jieba nor a file can take
        text = _SURROGATE.sub("\ufffd", text)
    if not segmented:
        text = _space_around_urls(text, punctuation)
    if lowercase:
        text = text.lower()
    if not punctuation:
        text = PUNCTUATION_WORD.sub("", text)
    return text


def _space_around_urls(text: str, punctuation: bool) -> str:
    if "://" not in text and "www." not in text:
        return _space(text, punctuation)
    parts = _URL.split(text)
    parts[::2] = [_space(part, punctuation) for part in parts[::2]]
    return " ".join(parts)


def _space(text: str, punctuation: bool) -> str:
    if text.isascii() or not HAN.search(text):
        return english.space(text)
    lines = text.split("\n")
    if not (_LATIN.search(text) and any(map(_is_english, lines))):
        return chinese.space(text, punctuation)
    return "\n".join(
        english.space(line) if _is_english(line) else chinese.space(line, punctuation)
        for line in lines
    )


def _is_english(line: str) -> bool:
    return not HAN.search(line) and _LATIN.search(line) is not None
