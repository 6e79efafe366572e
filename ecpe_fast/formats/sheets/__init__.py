"""Labelling sheets: tables that people fill in, with a row for each clause or for each emotion."""

from collections.abc import Iterable, Iterator

from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.sheets import clauses, spans
from ecpe_fast.formats.source import Source, column_key
from ecpe_fast.formats.tables import Table


def recognises(names: Iterable[str]) -> bool:
    """Whether a header is a sheet's, even one that has lost a column."""
    return len({"document", "clause", "cue", "causes", "done"} & set(map(column_key, names))) >= 3


def check_header(source: Source, line: int | None, names: list[str]) -> None:
    wanted = clauses.COLUMNS if _has_clauses(names) else spans.COLUMNS
    for name in wanted:
        if name not in map(column_key, names):
            raise source.fault(
                line, f"no {name!r} column: a labelling sheet has {', '.join(wanted)}"
            )


def read(source: Source, table: Table) -> Iterator[Entry]:
    """Rows may come in any order, as after sorting, so the whole sheet is read first."""
    check_header(source, table.line, table.names)
    return iter((clauses.read if _has_clauses(table.names) else spans.read)(source, table))


def _has_clauses(names: list[str]) -> bool:
    return "clause" in map(column_key, names)
