"""Putting spaces between words. Each function takes clauses joined by newlines, and keeps those."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from ecpe_fast.errors import DependencyError

URL_END = r"[!#-&*-~]*[A-Za-z0-9/=]"
HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")

_MARKS = (
    r"!-/:-@\[-`{-~¡«·»¿\u2010-\u2027\u2030-\u205e\u3001-\u3003\u3008-\u3011\u3014-\u301f"
    r"\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
)
# The first mark comes before the lookbehind so that the matcher can skip ahead to marks.
PUNCTUATION_WORD = re.compile(rf"[{_MARKS}](?<!\S.)[{_MARKS}]*(?!\S)")
SURROGATE = re.compile(r"[\ud800-\udfff]")

_URL = re.compile(rf"((?:https?://|www\.){URL_END})")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]")
_WIDE_LETTERS = re.compile(r"[０-９Ａ-Ｚａ-ｚ％．]+")
_CONTRACTION = re.compile(r"\b([A-Za-z]+)'([A-Za-z]+(?:'[A-Za-z]+)?)", re.ASCII)
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_NEGATED = {"can": "can", "won": "will", "shan": "shall"}
_TAKE_IS = {"it", "he", "she", "that", "this", "there", "here"}
_DASHES = re.compile(r"[-\u2010-\u2015]+")
# A mark is a word, except within 3.5, 50% and and/or.
_MARK = re.compile(
    r"([^\w\s\u0300-\u036f](?:(?<=\.)\.\.|(?!(?<=\d\.)\d|(?<=\d%)|(?<=\w/)\w)))",
)


def space_english(text: str) -> str:
    """Spell English as the `ecf` corpus does: "I can't—sorry!" is "I can not ... sorry !"."""
    return _around_urls(_space_english, text)


def space_chinese(text: str) -> str:
    """Cut Chinese with jieba, as the `sina` corpus was."""
    return _around_urls(_space_chinese, text)


def _around_urls(space: Callable[[str], str], text: str) -> str:
    if "://" not in text and "www." not in text:
        return space(text)
    parts = _URL.split(text)
    parts[::2] = map(space, parts[::2])
    return " ".join(parts)


def _space_english(text: str) -> str:
    if not text.isascii():
        text = _INVISIBLE.sub("", text).replace("´", "'")
        # Only these are folded: NFKC on the whole text is quadratic on a run of accents.
        text = _COMPATIBLE.sub(_fold, text)
        text = text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')
        text = text.replace("。", ".")
    text = _DASHES.sub(" ... ", _spell_out(text)).replace("'", " ")
    return " ".join(_MARK.split(text))


def _space_chinese(text: str) -> str:
    text = _WIDE_LETTERS.sub(_fold, _INVISIBLE.sub("", text))
    return " ".join(_jieba()(_spell_out(text.replace("’", "'") if "‘" not in text else text)))


_COMPATIBLE = re.compile(r"[\uff01-\uff5e\ufb00-\ufb06…]+|[A-Za-z][\u0300-\u036f]{1,3}")


def _fold(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


def _spell_out(text: str) -> str:
    if "'" in text:
        text = _CONTRACTION.sub(_expand, text)
    return _THOUSANDS.sub("", text) if "," in text else text


def _expand(match: re.Match[str]) -> str:
    words = [match[1]]
    for ending in match[2].split("'"):
        stem, short = words[-1].lower(), ending.lower()
        if short == "t" and stem.endswith("n"):
            full = _NEGATED.get(stem, stem[:-1])
            words[-1:] = [words[-1][:1] + full[1:] if full else "", "not"]
        elif short != "s":
            words.append(_ENDINGS.get(short, ending))
        elif stem in _TAKE_IS:  # any other 's is dropped
            words.append("is")
    spelled = " ".join(words)
    return spelled.upper() if match[0].isupper() else spelled


@cache
def _jieba() -> Callable[[str], list[str]]:
    try:
        import rjieba
    except ImportError as error:
        raise DependencyError("cutting Chinese into words needs: pip install rjieba") from error
    cut: Callable[[str], list[str]] = rjieba.cut
    return cut
