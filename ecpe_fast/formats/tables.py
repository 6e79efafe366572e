"""Finding a table's header, and naming the cells below it."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ecpe_fast.errors import FileError, option
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, column_key, quoted

# How far down a header is looked for, below titles and notes.
HEAD_ROWS = 30

Rows = Iterator[tuple[int, list[str]]]  # the rows that are not blank, each with its line


class Table(NamedTuple):
    """Distinct column names, and the rows below them with one cell for each name."""

    names: list[str]
    line: int
    rows: Rows


def header_index(head: Sequence[list[str]], column: str) -> int | None:
    """Which row is the header: the first that names the column, unless that is a lone title."""
    wanted = column_key(column)
    naming = [at for at, row in enumerate(head) if wanted in map(column_key, row)]
    for at in naming:
        fits_next_row = at + 1 < len(head) and len(head[at + 1]) == len(head[at])
        if _width(head[at]) > 1 and (at == naming[0] or fits_next_row):
            return at
    return naming[0] if naming else None


def find(source: Source, rows: Rows, column: str) -> Table | list[list[str]]:
    """The table that has the column, or else the first rows, for `no_column` to show."""
    head = list(islice(rows, 1))
    if not (head and is_plain_header(head[0][1], column)):
        head += islice(rows, HEAD_ROWS)
    cells = [row for _, row in head]
    if (at := header_index(cells, column)) is None:
        return cells
    line, header = head[at]
    if list(map(column_key, header)).count(column_key(column)) > 1:
        raise source.fault(line, f"more than one column is named {column!r}: rename the others")
    return Table(_distinct(header), line, _fitted(source, header, chain(head[at + 1 :], rows)))


def is_plain_header(first_row: list[str], column: str) -> bool:
    """Whether the first row settles the matter, so that a pipe need not be read further ahead."""
    return _width(first_row) > 1 and column_key(column) in map(column_key, first_row)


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


def _fitted(source: Source, header: list[str], rows: Rows) -> Rows:
    width = len(header)
    for line, cells in rows:
        if len(cells) != width:
            if _width(cells[width:]):
                raise source.fault(
                    line,
                    f"the row has {len(cells)} cells but the header has {width}: "
                    "name every column, and put quotes around a text that holds the separator",
                )
            cells = cells[:width] + [""] * (width - len(cells))
        if cells != header or width == 1:  # files joined end to end repeat their header
            yield line, cells
