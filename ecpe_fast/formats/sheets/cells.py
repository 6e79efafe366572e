"""What both kinds of sheet share: ids, yes and no, and the list of bad cells."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ecpe_fast.categories import tidy
from ecpe_fast.errors import InputError, SheetError, warn
from ecpe_fast.formats.source import Source, column_key, quoted
from ecpe_fast.formats.tables import Table
from ecpe_fast.text import Unit
from ecpe_fast.text.showing import counted

_YES = {"yes", "y", "x", "1", "1.0", "true", "done", "ok", "✓", "✔", "☑", "✅", "√", "是", "完成"}
_NO = {"no", "n", "否"}
_UNTICKED = {"", "0", "0.0", "false", "-", "☐"}  # as a column of check boxes is saved

_ID_PREFIX = "id:"
_SHORT_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")  # Excel saves a longer one as 1.23457E+11
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?![a-z])"
_NUMBER_OR_DATE = re.compile(rf"(?i)true|false|(?=.*\d)(?:[\W\d年月日et]|[ap]m|{_MONTH})+")


class Row(NamedTuple):
    """A row's cells. Those of a column that the sheet lacks are empty."""

    line: int
    document: str
    clause: str
    text: str
    emotion: str
    cue: str
    causes: str
    done: str
    unit: str
    segmented: str
    speaker: str


class BadCells:
    """Gathers faults, so that one run shows them all."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._faults: list[tuple[int, str]] = []
        self._unfinished: list[tuple[int, str]] = []

    def add(self, row: Row, cause: str, done: bool = True) -> None:
        """A bad label of a document that is not done yet stops nothing."""
        (self._faults if done else self._unfinished).append((row.line, cause))

    @contextmanager
    def noting(self, row: Row, done: bool = True) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(row, str(error), done)

    def report(self) -> None:
        for fault in self._lines(self._unfinished):
            warn(f"{fault}; this label is not marked done, and is left out")
        lines = self._lines(self._faults)
        if len(lines) > 1:
            lines.insert(0, f"{self._source.name} has {counted(len(lines), 'bad cell')}:")
        if lines:
            raise SheetError("\n".join(lines))

    def _lines(self, faults: list[tuple[int, str]]) -> list[str]:
        return [str(self._source.fault(*one)) for one in sorted(faults, key=lambda one: one[0])]


def rows_of(table: Table) -> Iterator[Row]:
    keys = list(map(column_key, table.names))
    places = [keys.index(name) if name in keys else None for name in Row._fields[1:]]
    for line, cells in table.rows:
        id, *rest = ("" if at is None else cells[at] for at in places)
        yield Row(line, _id_in_cell(id.strip()), *rest)


def id_cell(id: str | None) -> str:
    """With `id:` in front if a spreadsheet would make a number or a date of it."""
    return f"{_ID_PREFIX}{id}" if id and _needs_prefix(id) else id or ""


def is_yes(row: Row, column: str, bad: BadCells) -> bool | None:
    """None for an empty cell or an unticked box."""
    mark = tidy(getattr(row, column))
    if mark not in _YES and mark not in _NO and mark not in _UNTICKED:
        bad.add(row, f"{column!r} must be yes, no or empty, not {quoted(mark)}")
    return mark in _YES if mark in _YES or mark in _NO else None


def unit_of(rows: Sequence[Row], bad: BadCells) -> Unit | None:
    units = {tidy(row.unit) for row in rows} - {""}
    if units not in (set(), {"clause"}, {"utterance"}):
        bad.add(rows[0], "'unit' must be clause or utterance for a whole document")
    return "utterance" if "utterance" in units else "clause" if units else None


def _id_in_cell(cell: str) -> str:
    id = cell.removeprefix(_ID_PREFIX)
    return id if _needs_prefix(id) else cell


def _needs_prefix(id: str) -> bool:
    if id.startswith(_ID_PREFIX):
        return True
    return not _SHORT_NUMBER.fullmatch(id) and bool(_NUMBER_OR_DATE.fullmatch(id))
