"""Chinese words, cut by jieba as in the `sina` corpus."""

import re
from collections.abc import Callable
from functools import cache

from ecpe_fast.errors import DependencyError
from ecpe_fast.text.characters import INVISIBLE, fold
from ecpe_fast.text.english import spell_out

# `sina` had its marks taken out before it was cut into words.
_MARKS = "，。！？；：、“”‘’《》…"
# Chinese with nothing in it to normalise, to put in lower case or to split at.
PLAIN = re.compile(rf"[0-9\n{_MARKS}]*[\u4e00-\u9fff][\u4e00-\u9fff0-9\n{_MARKS}]*")
_WIDE_FORMS = re.compile(r"[０-９Ａ-Ｚａ-ｚ％．]+")
_APOSTROPHE = re.compile(r"’(?<=[A-Za-z]’)(?=[A-Za-z])")


def space(text: str, punctuation: bool) -> str:
    """Put spaces between the words, and keep the newlines."""
    text = _WIDE_FORMS.sub(fold, INVISIBLE.sub("", text))
    return space_plain(spell_out(_APOSTROPHE.sub("'", text)), punctuation)


def space_plain(text: str, punctuation: bool) -> str:
    """The same for text that needs no normalising."""
    if not punctuation:
        for mark in _MARKS:  # several times as fast as a pattern or str.translate
            text = text.replace(mark, "")
    return " ".join(_jieba()(text))


@cache
def _jieba() -> Callable[[str], list[str]]:
    try:
        import rjieba
    except ImportError as error:
        raise DependencyError("cutting Chinese into words needs: pip install rjieba") from error
    cut: Callable[[str], list[str]] = rjieba.cut
    return cut
