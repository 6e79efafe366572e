"""The records of a JSON file, however it is laid out."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ecpe_fast.formats.json_fields import key_in
from ecpe_fast.formats.source import Source

# Text such as "[laughs] fine" or "{name} was late" is not JSON.
START = re.compile(r'\{\s*(?:"|\}?$)|\[\s*(?:\{\s*(?:"|$)|\]?$)')
_SPREAD = re.compile(r"\[|.*[{\[,]$")  # the first line leaves its value open
_BLANKS = re.compile(r"\s*")
_COMMA = re.compile(r"\s*(?:,|(?=\]))")


def records(source: Source, text_key: str) -> Iterator[tuple[int, Any]]:
    """Each record with its line. A file that is one object may hold a whole table."""
    first = source.first_line()
    values = _spread_values(source) if _SPREAD.match(first) else _line_values(source)
    head = list(islice(values, 1))
    if head and (rows := _table_in(source, *head[0], text_key)) is not None:
        head += islice(values, 1)
        if len(head) == 1:
            head = [(head[0][0], row) for row in rows]
    return chain(head, values)


def _table_in(source: Source, line: int, value: Any, text_key: str) -> list[Any] | None:
    """The rows of a table in one of pandas' layouts, or under a key as in {"reviews": [...]}."""
    if not isinstance(value, dict) or key_in(value, "clauses") or key_in(value, "conversation"):
        return None
    if (key := key_in(value, text_key)) is not None:
        columns = list(value.values())
        if all(isinstance(column, dict) for column in columns):
            return [{name: one.get(at) for name, one in value.items()} for at in value[key]]
        if not all(isinstance(column, list) for column in columns) or key_in(value, "pairs"):
            return None
        if any(len(column) != len(value[key]) for column in columns):
            raise source.fault(line, "these look like a table's columns, but their lengths differ")
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    match value:
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(cells, list) and len(cells) == len(names) for cells in rows
        ):
            return [dict(zip(map(str, names), cells, strict=True)) for cells in rows]
    if "data" not in value and _are_records(list(value.values()), text_key):
        return [{"id": id, **row} for id, row in value.items()]
    lists = [one for one in value.values() if isinstance(one, list) and _are_records(one, text_key)]
    return lists[0] if len(lists) == 1 else None


def _are_records(items: list[Any], text_key: str) -> bool:
    return all(isinstance(one, dict) for one in items) and any(
        key_in(one, text_key) or key_in(one, "clauses") for one in items
    )


def _line_values(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(), 1):
        if text := line.strip():
            try:
                value = json.loads(text)
            except (ValueError, RecursionError) as error:
                raise source.fault(number, _syntax_fault(error)) from None
            yield number, value


def _spread_values(source: Source) -> Iterator[tuple[int, Any]]:
    """The items of an array, or indented objects one after another, each with its line."""
    text = "".join(source.lines()).rstrip()
    decode = json.JSONDecoder().raw_decode

    def skip_blanks(at: int) -> int:
        return blanks.end() if (blanks := _BLANKS.match(text, at)) else at

    at = skip_blanks(0)
    in_array = text.startswith("[", at)
    if in_array and not text.endswith("]"):
        raise source.fault(text.count("\n") + 1, "not valid JSON: the array has no closing ]")
    line, counted, at = 1, 0, at + in_array
    while (at := skip_blanks(at)) < len(text) - in_array:
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decode(text, at)
            if in_array:
                if not (comma := _COMMA.match(text, at)):
                    raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
                at = comma.end()
        except (ValueError, RecursionError) as error:
            raise source.fault(getattr(error, "lineno", line), _syntax_fault(error)) from None
        yield line, value


def _syntax_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg} (column {error.colno})"
    return "JSON that is nested too deeply, or has too long a number"
