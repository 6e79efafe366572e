"""CSV and TSV rows, written so that a spreadsheet shows text as text."""

import codecs
import importlib.util
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from types import ModuleType
from typing import BinaryIO

from ecpe_fast.formats import tables
from ecpe_fast.formats.source import Source
from ecpe_fast.text import limits

_SEPARATORS = ",\t;|"
# With one column nothing separates, so a comma that was saved without quotes stays text.
_NO_SEPARATOR = "\x1f"
# A spreadsheet would run such a cell, so it gets an apostrophe in front. Cells that already have
# apostrophes there get one more, which makes the escape reversible. Negative numbers are safe.
_FORMULA = re.compile(r"'*(?!-[0-9]+(?:\.[0-9]+)?\Z)(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')


class CsvWriter:
    """Writes rows to a binary stream as UTF-8 CSV, with the BOM that Excel needs."""

    def __init__(self, stream: BinaryIO, header: Iterable[str]) -> None:
        self._stream = stream
        stream.write(codecs.BOM_UTF8)
        self.write(header)

    def write(self, row: Iterable[object]) -> None:
        """Write one row. `None` is an empty cell, and a list or dict is written as JSON."""
        line = ",".join(map(cell, row)) + "\r\n"
        self._stream.write(line.encode(errors="backslashreplace"))


def rows(source: Source, column: str) -> tables.Rows:
    reader = _reader(source.lines(), _separator(source, column), strict=True)
    line = 1
    try:
        for cells in reader:
            joined = "".join(cells)
            if joined and not joined.isspace():
                yield line, list(map(unescape, cells)) if "'" in joined else cells
            line = reader.line_num + 1  # type: ignore[attr-defined]
    except _csv().Error as error:
        if "field limit" in str(error):
            cause = f"a cell may have up to {limits.LINE_CHARACTERS:,} characters"
        else:
            cause = (
                "a cell starts with a quotation mark but does not end with one: "
                'put the whole cell in quotes and double those inside, as in """Hi"", I said"'
            )
        raise source.fault(line, cause) from None


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def cell(value: object) -> str:
    """A value as it stands in a CSV line."""
    if isinstance(value, str):
        text = value
    elif value is None:
        return ""
    elif isinstance(value, (int, float)):
        return str(value)
    else:
        text = json.dumps(value, ensure_ascii=False, default=str)
    if text.isalnum() or not text:
        return text
    if not text[0].isalnum() and _FORMULA.match(text):
        text = "'" + text
    # Quoted beyond what CSV asks, since a spreadsheet may also cut at semicolons and tabs.
    if text[0] in " \ufeff" or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _separator(source: Source, column: str) -> str:
    """The separator that gives a header with the column in it; of several, the widest header."""
    for separator in _SEPARATORS:
        if any(tables.is_plain_header(row, column) for row in _head(source, 1, separator)):
            return separator
    widths, fallback = {}, {}
    for separator in _SEPARATORS:
        head = _head(source, 10 * tables.HEAD_ROWS, separator)[: tables.HEAD_ROWS]
        fallback[separator] = min(map(len, head[-2:]), default=0)
        if (at := tables.header_index(head, column)) is not None:
            widths[separator] = len(head[at])
    if widths and max(widths.values()) == 1:
        return _NO_SEPARATOR
    scores = widths or fallback  # with no header, the rows are only shown in a message
    return max(scores, key=scores.__getitem__)


def _head(source: Source, lines: int, separator: str) -> list[list[str]]:
    text = "".join(source.peek(lines))[: limits.TEXT_CHARACTERS]
    found = _reader(io.StringIO(text, newline=""), separator, strict=False)
    return [cells for cells in found if "".join(cells).strip()]


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Iterator[list[str]]:
    reader: Iterator[list[str]] = _csv().reader(
        lines, delimiter=separator, skipinitialspace=True, strict=strict
    )
    return reader


@cache
def _csv() -> ModuleType:
    """Our own instance of the csv parser. Its limit on a cell is too low, and is module-wide."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    # Above the limit on a text, so that one long text does not end a stream of them.
    module.field_size_limit(limits.LINE_CHARACTERS)
    return module
