"""The one rule for reading a category as people type it, in any file or `Document`."""

import re
import unicodedata
from functools import lru_cache

NEGATIVE = frozenset({"sadness", "anger", "fear", "disgust"})

_NO_EMOTION = {
    *("", "-", "--", "–", "—", "_", "0", "0.0", "n", "no", "false", "n/a", "n.a", "#n/a", "na"),
    *("nan", "nil", "null", "none", "nothing", "neutral", "no emotion", "non emotion"),
    *("无", "無", "否", "没有", "沒有", "中性", "中立", "无情绪", "無情緒", "无情感", "無情感"),
}
_JOINER = re.compile(r"[&,;/|+、\r\n]|\band\b")
_WRAPPERS = " \t\"'“”‘’()[]<>"


def tidy(word: str) -> str:
    """A typed keyword in lower case, less full-width forms, blanks and a closing full stop."""
    return unicodedata.normalize("NFKC", word).strip().rstrip(".。!\ufe0f").rstrip().lower()


@lru_cache(maxsize=1024)
def categories_in(label: str) -> tuple[str, ...]:
    """`Anger, fear.` names two categories, and `neutral` names none."""
    whole = _name(label)
    parts = [] if _means_none(whole) else map(_name, _JOINER.split(whole))
    return tuple(dict.fromkeys(name for name in parts if not _means_none(name)))


def standard_label(label: str) -> str | None:
    """The label as a `Document` keeps it, such as `anger&fear`, or None for no emotion."""
    return "&".join(categories_in(label)) or None


def _name(typed: str) -> str:
    name = tidy(typed)
    # Brackets go only from around a whole name, so that "anger (mild)" keeps its own.
    while name and (name[0] in _WRAPPERS or name[-1] in "\"'”’]"):
        name = tidy(name.strip(_WRAPPERS))
    return re.sub(r"[^\S\r\n]+", " ", name)


def _means_none(name: str) -> bool:
    return name in _NO_EMOTION or re.sub("[-_]", " ", name) in _NO_EMOTION
