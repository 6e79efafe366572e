"""The records of a JSON file, however it is laid out."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ecpe_fast.formats.source import Source

# Text such as "[laughs] fine" or "{name} was late" is not JSON.
START = re.compile(r'\{\s*(?:"|\}?$)|\[\s*(?:\{\s*(?:"|$)|\]?$)')
_BLANKS = re.compile(r"\s*")
_COMMA = re.compile(r"\s*(?:,|(?=\]))")


def values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each record with its line."""
    first = source.first_line()
    return _spread_values(source) if first == "{" or first[:1] == "[" else _line_values(source)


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
