"""CSV and TSV rows, written so that a spreadsheet shows text as text."""

import codecs
import csv
import io
import json
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import BinaryIO

from ecpe_fast.errors import warn
from ecpe_fast.formats import tables
from ecpe_fast.formats.source import Source
from ecpe_fast.text import limits

SEPARATORS = ",\t;|"
# With one column nothing separates, so a comma that was saved without quotes stays text.
_NO_SEPARATOR = "\x1f"
# A spreadsheet would run such a cell, so it gets an apostrophe in front. Cells that already have
# apostrophes there get one more, which makes the escape reversible. Negative numbers are safe.
_FORMULA = re.compile(r"'*(?!-[0-9]+(?:\.[0-9]+)?\Z)(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')
_DIGITS = re.compile(r"\d+")
_USUAL_FIELD_LIMIT = 131_072
_FIELD_LIMIT_LOCK = threading.Lock()


class CsvWriter:
    """Writes rows to a binary stream as UTF-8 CSV, with the BOM that Excel needs."""

    def __init__(self, stream: BinaryIO, header: Iterable[object]) -> None:
        self._stream = stream
        stream.write(codecs.BOM_UTF8)
        self.write(header)

    def write(self, row: Iterable[object]) -> None:
        """Write one row. `None` is an empty cell, and a list or dict is written as JSON."""
        line = ",".join(map(cell, row)) + "\r\n"
        self._stream.write(line.encode(errors="backslashreplace"))


class _Feed:
    """Gives lines to `csv.reader`, keeping those of the current row so that they can be put back.

    The csv module's limit on a cell is low, and belongs to the whole process. So it is raised only
    for a row that needs it, and only until that row is parsed.
    """

    def __init__(self, lines: Iterator[str], separator: str) -> None:
        self.taken: list[str] = []
        self._lines, self._returned = lines, deque[str]()
        self._size, self._usual_limit = 0, _usual_limit()
        self._raised: ExitStack | None = None
        self._reader = csv.reader(self, delimiter=separator, skipinitialspace=True, strict=True)

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.taken.append(line)
        self._size += len(line)
        if not self._raised and self._size > self._usual_limit:
            self._raised = ExitStack()
            self._raised.enter_context(_FIELD_LIMIT_LOCK)
            # Above the limit on a text, so that one long text does not end a stream of them.
            usual = csv.field_size_limit(limits.LINE_CHARACTERS)
            self._raised.callback(csv.field_size_limit, usual)
        return line

    def row(self) -> list[str] | None:
        """None at the end."""
        self.taken, self._size = [], 0
        try:
            return next(self._reader, None)
        finally:
            if self._raised:
                self._raised.close()
                self._raised = None

    def first_line_alone(self) -> str:
        """Put back the row's other lines."""
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0].rstrip("\r\n")


def rows(source: Source, column: str, is_tsv: bool = False) -> tables.NumberedRows:
    """In plain TSV a quotation mark is text, but Excel quotes as in CSV: each row shows which."""
    separator = _separator(source, column)
    may_be_plain = separator == "\t" or (is_tsv and separator == _NO_SEPARATOR)
    feed, line, width, has_warned = _Feed(source.lines(), separator), 1, 0, False
    while True:
        try:
            if (cells := feed.row()) is None:
                return
        except csv.Error as error:
            if not may_be_plain:
                raise source.fault(line, _quoting_fault(error)) from None
            cells = feed.first_line_alone().split(separator)
        if separator == "\t" and _swallows_cells(cells, feed.taken, width):
            cells = feed.first_line_alone().split(separator)
        elif len(feed.taken) > 1 and not has_warned and _may_hold_rows(cells, separator, is_tsv):
            has_warned = True
            warn(
                f"{source.name}, line {line}: a cell in quotes runs to line "
                f"{line + len(feed.taken) - 1}, over lines that look like rows. If they are, "
                "put the cell in quotes and double the quotation mark that it starts with"
            )
        joined = "".join(cells)
        if joined and not joined.isspace():
            width = max(width, len(cells))
            yield line, list(map(unescape, cells)) if "'" in joined else cells
        line += len(feed.taken)


def write(table: Iterator[list[object]], stream: BinaryIO) -> None:
    """The first row is the header."""
    writer = CsvWriter(stream, next(table))
    for row in table:
        writer.write(row)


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


def first_rows(lines: Iterable[str], separator: str) -> list[list[str]]:
    """A lenient parse of a file's start, to judge its form by."""
    text = "".join(lines)[: _usual_limit()]
    found = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return [cells for cells in found if "".join(cells).strip()]


def _usual_limit() -> int:
    """On a cell, even while another thread has raised it."""
    return min(csv.field_size_limit(), _USUAL_FIELD_LIMIT)


def _swallows_cells(cells: list[str], lines: list[str], width: int) -> bool:
    """Whether reading a TSV row's quotes as Excel's has taken in other cells or rows."""
    if len(lines) == 1:
        return len(cells) < width == lines[0].count("\t") + 1
    at = next(at for at, one in enumerate(cells) if "\n" in one or "\r" in one)
    following = [line for line in lines[1:] if line.strip()]
    return "\t" in cells[at] and any(
        line.count("\t") >= max(at, 1) <= lines[0].count("\t") for line in following
    )


def _may_hold_rows(cells: list[str], separator: str, is_tsv: bool) -> bool:
    """Whether a line within a cell starts as its row does, with an id of the same pattern."""
    if separator == _NO_SEPARATOR or not _DIGITS.search(cells[0]):
        return is_tsv and separator == _NO_SEPARATOR
    pattern = _DIGITS.sub("0", cells[0])
    inner = [line.split(separator) for one in cells[1:] for line in one.splitlines()[1:]]
    return any(len(one) >= len(cells) and _DIGITS.sub("0", one[0]) == pattern for one in inner)


def _quoting_fault(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell may have up to {limits.LINE_CHARACTERS:,} characters"
    return (
        "a cell starts with a quotation mark but does not end with one: "
        'put the whole cell in quotes and double those inside, as in """Hi"", I said"'
    )


def _separator(source: Source, column: str) -> str:
    """The separator that gives a header with the column in it; of several, the widest header."""
    for separator in SEPARATORS:
        if any(
            tables.is_plain_header(row, column) for row in first_rows(source.peek(1), separator)
        ):
            return separator
    widths, fallback = {}, {}
    for separator in SEPARATORS:
        head = first_rows(source.peek(10 * tables.HEAD_ROWS), separator)[: tables.HEAD_ROWS]
        fallback[separator] = min(map(len, head[-2:]), default=0)
        if (at := tables.naming_row(head, column)) is not None:
            widths[separator] = len(head[at])
    if widths and max(widths.values()) == 1:
        return _NO_SEPARATOR
    scores = widths or fallback  # with no header, the rows are only shown in a message
    return max(scores, key=scores.__getitem__)
