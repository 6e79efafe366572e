"""Clause numbers and offsets as files spell them."""

import re
from collections.abc import Iterable

from ecpe_fast.errors import InputError
from ecpe_fast.formats.source import quoted

# Spreadsheets and data frames turn 2 into 2.0, or into 2,0 in some locales.
_WHOLE_NUMBER = re.compile(r"\s*([+-]?\d{1,9})(?:[.,]0+)?\s*")
_SCIENTIFIC = re.compile(r"\s*\d(?:\.\d+)?[eE]\+?0?\d\s*")


def whole_number(value: object, what: str = "a clause number") -> int:
    if type(value) is int:
        return value
    if isinstance(value, str | float) and (match := _WHOLE_NUMBER.fullmatch(str(value))):
        return int(match[1])
    if isinstance(value, str) and _SCIENTIFIC.fullmatch(value) and float(value).is_integer():
        return int(float(value))
    raise InputError(f"expected {what}, found {quoted(value)}")


def pair_indices(pairs: Iterable[tuple[object, object]], count: int) -> list[tuple[int, int]]:
    """Pairs of clause numbers, from 1, as indices from 0."""
    numbers = [(whole_number(emotion), whole_number(cause)) for emotion, cause in pairs]
    for emotion, cause in numbers:
        if not (1 <= emotion <= count and 1 <= cause <= count):
            raise InputError(
                f"pair ({emotion},{cause}) is out of range: clauses run from 1 to {count}"
            )
    return [(emotion - 1, cause - 1) for emotion, cause in numbers]
