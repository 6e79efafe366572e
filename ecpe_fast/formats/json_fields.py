"""The fields of a JSON object, under keys in any letter case, with faults that name them."""

from typing import Any, TypeVar

from ecpe_fast.categories import standard_label
from ecpe_fast.errors import InputError
from ecpe_fast.formats.numbers import whole_number
from ecpe_fast.formats.source import column_key, quoted

_TYPE_NAMES = {list: "a list", dict: "an object", str: "a string", bool: "true or false"}

T = TypeVar("T")


def take_id(row: dict[str, Any], *names: str) -> str | None:
    for name in names:
        if (id := take(row, name)) is not None:
            if isinstance(id, list | dict):
                raise InputError(f'"{name}" must be a string or a number, not {quoted(id)}')
            return str(id)
    return None


def typed(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {_TYPE_NAMES[kind]}, not {quoted(value)}")
    return value


def key_in(row: dict[str, Any], name: str) -> str | None:
    """The row's own spelling of a key."""
    if name in row:
        return name
    wanted = column_key(name)
    for key in row:
        if column_key(key) == wanted:
            return key
    return None


def get(row: dict[str, Any], name: str) -> Any:
    return None if (key := key_in(row, name)) is None else row[key]


def take(row: dict[str, Any], name: str) -> Any:
    return None if (key := key_in(row, name)) is None else row.pop(key)


def numbered_objects(
    items: list[Any], number_key: str, text_key: str, label_key: str
) -> tuple[list[str], dict[int, str]]:
    """The clauses and their categories, from a list with an object for each clause."""
    clauses, emotions = [], {}
    for at, item in enumerate(items):
        typed(item, dict, f"clause {at + 1}")
        if (number := get(item, number_key)) is not None and whole_number(number) != at + 1:
            raise InputError(f"expected {number_key} {at + 1}, found {quoted(number)}")
        clauses.append(typed(get(item, text_key), str, f'"{text_key}" of clause {at + 1}'))
        if name := standard_label(typed(get(item, label_key) or "", str, f'"{label_key}"')):
            emotions[at] = name
    return clauses, emotions


def pair_list(value: Any) -> list[tuple[object, object]] | None:
    if value is None:
        return None
    if isinstance(value, list) and all(isinstance(p, list) and len(p) == 2 for p in value):
        return [(emotion, cause) for emotion, cause in value]
    raise InputError(f"pairs must be a list of [emotion, cause], not {quoted(value)}")
