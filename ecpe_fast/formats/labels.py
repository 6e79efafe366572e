"""Labels as files spell them."""

from collections.abc import Iterable

_NO_EMOTION = {"", "null", "none", "neutral", "-", "n/a", "无"}


def category(label: str) -> str | None:
    """The category that a label names, if any."""
    label = label.strip()
    return None if label.lower() in _NO_EMOTION else label


def pair_fault(pairs: Iterable[tuple[int, int]], count: int) -> str | None:
    """What is wrong with pairs that count from 1, if anything."""
    for emotion, cause in pairs:
        if not (1 <= emotion <= count and 1 <= cause <= count):
            return f"pair ({emotion},{cause}) is out of range: clauses run from 1 to {count}"
    return None
