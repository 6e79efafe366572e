"""A column's values as a few groups: dates by month, many numbers by range, rare values as one."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, pairwise

from ecpe_fast.inference.columns import is_missing

BLANK, OTHER = "(blank)", "(other)"

_MOST_GROUPS = 24
_MOST_MONTHS = 60  # more are grouped by year
_RANGES = 8
_LONGEST_VALUE = 200
_ALMOST_ALL = 0.9  # a few cells such as "n/a" leave a column one of dates, or of numbers

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(?:(?:T|,? +)\d\d?:\d\d.{0,30})?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/年]|\.(?=\d+\.))(\d\d?)(?:[-/.月]\d\d?日?|月)?{_TIME}")
_YEAR_LAST = re.compile(rf"((\d\d?)([-/.])(\d\d?)\3(\d{{4}}|\d\d)){_TIME}")
_NAMED_MONTH = re.compile(
    rf"(?:[a-z]+, )?(?:\d\d?[- ])?({'|'.join(_MONTHS)})"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    rf"\.?[- ](?:\d\d?\w*,? )?(\d{{4}}){_TIME}",
    re.IGNORECASE | re.ASCII,
)


def value_of(cell: object) -> str:
    """A cell as text, without the part of a date that no group depends on."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if is_missing(cell) else str(cell).strip()[:_LONGEST_VALUE]
    if (date := _YEAR_FIRST.fullmatch(text)) and 1 <= int(date[2]) <= 12:
        return f"{date[1]}-{int(date[2]):02}"
    if date := _NAMED_MONTH.fullmatch(text):
        return f"{date[2]}-{_MONTHS.index(date[1].lower()) + 1:02}"
    return date[1] if (date := _YEAR_LAST.fullmatch(text)) else text


def groups_of(counts: Mapping[str, int]) -> dict[str, str]:
    """The group of each `value_of`, given how often each occurs. In the order to show them."""
    filled = {value: count for value, count in counts.items() if value}
    for kind in (_by_month, _by_number, _by_count):
        groups = kind(filled)
        if sum(map(filled.__getitem__, groups)) >= _ALMOST_ALL * sum(filled.values()):
            break
    groups |= {value: OTHER for value in filled if value not in groups}
    return groups | ({"": BLANK} if "" in counts else {})


def is_ambiguous(counts: Mapping[str, int]) -> bool:
    """Whether it has dates such as 3/4/2026, and none that shows which part is the month."""
    dates = _dates_with_year_last(counts)
    return _month_place(dates) is None and len(dates) > len(counts) / 2


def _by_month(counts: Mapping[str, int]) -> dict[str, str]:
    months = {value: value for value in counts if re.fullmatch(r"\d{4}-(0\d|1[012])", value)}
    dates = _dates_with_year_last(counts)
    if (place := _month_place(dates)) is not None:
        months |= {value: f"{date[2]}-{date[place]:02}" for value, date in dates.items()}
    if len(set(months.values())) > _MOST_MONTHS:
        months = {value: month[:4] for value, month in months.items()}
    if len(set(months.values())) > _MOST_MONTHS:
        return {}
    return dict(sorted(months.items(), key=lambda one: one[1]))


def _dates_with_year_last(counts: Mapping[str, int]) -> dict[str, tuple[int, int, int]]:
    return {
        value: (int(date[2]), int(date[4]), int(f"20{date[5]}"[-4:]))
        for value in counts
        if (date := _YEAR_LAST.fullmatch(value))
    }


def _month_place(dates: Mapping[str, tuple[int, int, int]]) -> int | None:
    places = [at for at in (0, 1) if all(1 <= date[at] <= 12 for date in dates.values())]
    return places[0] if len(places) == 1 else None


def _by_number(counts: Mapping[str, int]) -> dict[str, str]:
    numbers = {value: number for value in counts if (number := _number(value)) is not None}
    values = sorted(numbers, key=lambda value: (numbers[value], value))
    if len(values) <= _MOST_GROUPS:
        return {value: value for value in values}
    # Ranges with about as many texts each.
    running = list(accumulate(counts[value] for value in values))
    cuts = sorted(
        {0, *(bisect_right(running, running[-1] * n / _RANGES) for n in range(_RANGES + 1))}
    )
    groups: dict[str, str] = {}
    for start, end in pairwise(cuts):
        name = values[start] if end == start + 1 else f"{values[start]} to {values[end - 1]}"
        groups |= dict.fromkeys(values[start:end], name)
    return groups


def _number(value: str) -> float | None:
    try:
        number = float(value)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _by_count(counts: Mapping[str, int]) -> dict[str, str]:
    return {value: value for value, _ in Counter(counts).most_common(_MOST_GROUPS)}
