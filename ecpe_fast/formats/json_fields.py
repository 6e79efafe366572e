"""The fields of a JSON object, under keys in any letter case, with faults that name them."""

from typing import Any, TypeVar

from ecpe_fast.errors import InputError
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
