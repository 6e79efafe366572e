"""Finding a table's header, and naming the cells below it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ecpe_fast.errors import FileError, option
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, column_key, quoted

# How far down a header is looked for, below titles and notes.
HEAD_ROWS = 30

_TITLE_ROWS = 2  # that may stand right above a lone column name
_WORD_OF_A_NAME = re.compile(r"[(#]?[^\W\d][\w()%/-]*|[#%]")
_NUMBER = re.compile(r"\W*\d[\W\d]*")

NumberedRow = tuple[int, list[str]]  # the line where a row starts, and its cells
NumberedRows = Iterator[NumberedRow]  # without blank rows


class UnsavedFormula(str):
    """A workbook's cell that holds a formula, and not its value."""


class Table(NamedTuple):
    """Distinct column names, and the rows below them with one cell for each name."""

    names: list[str]
    line: int
    rows: NumberedRows


def naming_row(head: Sequence[list[str]], column: str) -> int | None:
    """The first row that names the column, unless that is a lone title."""
    wanted = column_key(column)
    naming = [at for at, row in enumerate(head) if wanted in map(column_key, row)]
    for at in naming:
        fits_next_row = at + 1 < len(head) and len(head[at + 1]) == len(head[at])
        if _width(head[at]) > 1 and (at == naming[0] or fits_next_row):
            return at
    return naming[0] if naming else None


def find(source: Source, rows: NumberedRows, column: str) -> Table | list[list[str]]:
    """The table that has the column, or else the first rows, for `no_column` to show."""
    head = list(islice(rows, 1))
    if not (head and is_plain_header(head[0][1], column)):
        head += islice(rows, HEAD_ROWS)
    cells = [row for _, row in head]
    if (at := naming_row(cells, column)) is None or _is_data(head, at):
        return cells
    line, header = head[at]
    keys = list(map(column_key, header))
    if keys.count(column_key(column)) > 1:
        raise source.fault(line, f"more than one column is named {column!r}: rename the others")
    below = _fitted(source, header, keys.index(column_key(column)), chain(head[at + 1 :], rows))
    return Table(_distinct(header), line, below)


def is_plain_header(first_row: list[str], column: str) -> bool:
    """Whether the first row settles the matter, so that a pipe need not be read further ahead."""
    return _width(first_row) > 1 and column_key(column) in map(column_key, first_row)


def are_names(row: list[str]) -> bool:
    """Whether the cells could be the names of columns, rather than numbers or sentences."""
    names = filter(None, map(str.strip, row))
    return all(len(name) <= 40 and _is_name(name) for name in names)


def names_numbers(header: list[str], row: list[str]) -> bool:
    """Whether a name stands above a number, as it does in a table and not in a list of texts."""
    return any(
        name.strip() and _NUMBER.fullmatch(one) for name, one in zip(header, row, strict=False)
    )


def no_column(source: Source, column: str, head: Sequence[list[str]]) -> FileError:
    names = ", ".join(map(quoted, max(head, key=_width, default=[])[:20]))
    return source.fault(
        None, f"no {column!r} column among {names}: name one with {option('text_column')}"
    )


def read(table: Table, column: str) -> Iterator[Entry]:
    names = list(table.names)
    at = list(map(column_key, names)).index(column_key(column))
    del names[at]
    for line, cells in table.rows:
        text = cells.pop(at)
        yield text, dict(zip(names, cells, strict=True)), line


def _is_name(cell: str) -> bool:
    words = cell.split()
    return len(words) <= 4 and all(map(_WORD_OF_A_NAME.fullmatch, words))


def _is_data(head: list[NumberedRow], at: int) -> bool:
    """Whether a row that names the column is a row of data, below a header that does not."""
    if not at:
        return False
    (line, row), (line_above, above) = head[at], head[at - 1]
    follows_a_gap = line > line_above + 1 + "".join(above).count("\n")
    if _width(row) == 1:
        return not follows_a_gap and (
            at > _TITLE_ROWS or len(above) == len(row) > 1 < _width(above)
        )
    if all(_width(earlier) < _width(row) for _, earlier in head[:at]):
        return False
    heads_numbers = any(names_numbers(row, later) for _, later in head[at + 1 :])
    return not (are_names(row) and (follows_a_gap or heads_numbers))


def _width(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)


def _fitted(source: Source, header: list[str], text_at: int, rows: NumberedRows) -> NumberedRows:
    """A separator within a text shifts the cells after it, even if the last of them is empty.

    So empty cells past the header pass only if every row has them, or none follows the text.
    """
    width = len(header)
    head = list(islice(rows, 1))
    if head and len(head[0][1]) > width:
        head += islice(rows, HEAD_ROWS)
    lengths = [len(cells) for _, cells in head if cells != header]
    usual = max(width, min(lengths) if len(lengths) > 1 else 0)
    for line, cells in chain(head, rows):
        if len(cells) != width:
            if _width(cells[width:]) or (len(cells) > usual and _width(cells[text_at + 1 :])):
                raise source.fault(
                    line,
                    f"the row has {len(cells)} cells but the header has {width}: "
                    "name every column, and put quotes around a text that holds the separator",
                )
            cells = cells[:width] + [""] * (width - len(cells))
        if type(cells[text_at]) is UnsavedFormula:
            raise source.fault(
                line,
                f"the text is a formula with no saved value, {quoted(cells[text_at])}: "
                "open the workbook in a spreadsheet and save it, or store the cell as text",
            )
        if cells != header or width == 1:  # files joined end to end repeat their header
            yield line, cells
