"""The labelling sheet: a table with one row a clause, which people fill in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from ecpe_fast.categories import categories_in, tidy
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats.delimited import CsvWriter
from ecpe_fast.formats.numbers import pair_indices, whole_number
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, column_key, quoted
from ecpe_fast.formats.tables import Table
from ecpe_fast.text import Unit

COLUMNS = ("document", "clause", "text", "emotion", "causes", "done")
# Written only when some document differs from the default.
_OPTIONAL_COLUMNS = ("unit", "segmented", "speaker")

_YES = {"yes", "y", "x", "1", "1.0", "true", "done", "ok", "✓", "✔", "√", "是", "完成"}
_NO = {"no", "n", "否"}
_UNTICKED = {"", "0", "0.0", "false", "-"}  # as a column of check boxes is saved
_CAUSE_SEPARATORS = re.compile(r"[\s,;&、]+|\band\b")
_CAUSE = re.compile(r"(\d{1,9})(?:\.0+|[-–~](\d{1,9}))?")  # 2, 2.0 or the range 2-4
_WIDEST_RANGE = 100


@dataclass(slots=True)
class _Row:
    line: int
    document: str
    clause: str
    text: str
    emotion: str
    causes: str
    done: str
    unit: str
    segmented: str
    speaker: str


def recognises(names: Iterable[str]) -> bool:
    """Whether a header is a sheet's, even one that has lost a column."""
    return len({"document", "clause", "causes", "done"} & set(map(column_key, names))) >= 3


def check_header(source: Source, line: int | None, names: list[str]) -> None:
    for name in COLUMNS:
        if name not in map(column_key, names):
            raise source.fault(
                line, f"no {name!r} column: a labelling sheet has {', '.join(COLUMNS)}"
            )


def read(source: Source, table: Table) -> Iterator[Entry]:
    """Rows may come in any order, as after sorting, so the whole sheet is read first."""
    groups: dict[str, list[_Row]] = {}
    for row in _rows(source, table):
        groups.setdefault(row.document, []).append(row)
    documents = [_document(source, rows) for rows in groups.values()]
    for document, rows in zip(documents, groups.values(), strict=True):
        yield document, {}, rows[0].line


def write(documents: Sequence[Document], stream: BinaryIO) -> None:
    for id, count in Counter(document.id for document in documents).items():
        if count > 1:
            raise InputError(f"{count} documents have the id {id!r}")
    plain = all(document.unit == "clause" and not document.segmented for document in documents)
    spoken = any(document.speakers for document in documents)
    header = COLUMNS + _OPTIONAL_COLUMNS[: 3 if spoken else 0 if plain else 2]
    plain &= not spoken
    writer = CsvWriter(stream, header)
    for document in documents:
        causes: dict[int, list[str]] = {}
        for emotion, cause in document.pairs or ():
            causes.setdefault(emotion, []).append(str(cause + 1))
        done = "" if document.pairs is None else "yes"
        form = [] if plain else [document.unit, "yes" if document.segmented else "no"]
        if not document.clauses:
            writer.write([document.id, 0, "", "", "", done, *form])
        for at, text in enumerate(document.clauses):
            # Spaces, because a spreadsheet takes "1,2" for a decimal and "1-2" for a date.
            labels = [document.emotions.get(at), " ".join(causes.get(at, ()))]
            writer.write(
                [
                    document.id,
                    at + 1,
                    text,
                    *labels,
                    done,
                    *form,
                    *(document.speakers or [])[at : at + 1],
                ]
            )


def _rows(source: Source, table: Table) -> Iterator[_Row]:
    check_header(source, table.line, table.names)
    keys = list(map(column_key, table.names))
    places = [keys.index(name) if name in keys else None for name in COLUMNS + _OPTIONAL_COLUMNS]
    document = ""
    for line, cells in table.rows:
        row = _Row(line, *("" if at is None else cells[at] for at in places))
        # Merged cells leave the name on a document's first row alone.
        document = row.document = row.document.strip() or document
        if not document:
            raise source.fault(line, "the 'document' cell is empty")
        yield row


def _document(source: Source, rows: list[_Row]) -> Document:
    first = rows[0]
    done = _marked(source, rows, "done")
    segmented = _marked(source, rows, "segmented")
    units = {row.unit.strip().lower() for row in rows} - {""}
    if units not in (set(), {"clause"}, {"utterance"}):
        raise source.fault(first.line, "'unit' must be clause or utterance for a whole document")
    unit: Unit = "utterance" if "utterance" in units else "clause"

    is_empty = len(rows) == 1 and first.clause + first.text + first.emotion + first.causes == "0"
    rows = [] if is_empty else _in_order(source, rows)
    pairs, emotions = [], {}
    for at, row in enumerate(rows if done else ()):
        emotions[at] = row.emotion
        if categories_in(row.causes):
            with source.blaming(row.line):
                causes = _causes(row.causes)
                pairs += pair_indices([(at + 1, cause) for cause in causes], len(rows))
    clauses = [row.text for row in rows]
    return Document(
        clauses,
        pairs if done else None,
        emotions,
        first.document,
        unit=unit,
        segmented=segmented,
        speakers=[row.speaker for row in rows] if any(row.speaker for row in rows) else None,
    )


def _marked(source: Source, rows: list[_Row], column: str) -> bool:
    """Whether any of a document's rows says yes."""
    marks = [(row, tidy(getattr(row, column)).lower()) for row in rows]
    marked = any(mark in _YES for _, mark in marks)
    for row, mark in marks:
        if marked and mark in _NO:
            raise source.fault(row.line, f"document {row.document} has both yes and no as {column}")
        if mark not in _YES and mark not in _NO and mark not in _UNTICKED:
            raise source.fault(row.line, f"{column!r} must be yes, no or empty, not {quoted(mark)}")
    return marked


def _in_order(source: Source, rows: list[_Row]) -> list[_Row]:
    numbered = {}
    for row in rows:
        with source.blaming(row.line):
            if (number := whole_number(row.clause)) in numbered:
                raise InputError(f"document {row.document} has clause {number} twice")
        numbered[number] = row
    ordered = sorted(numbered.items())
    for expected, (number, row) in enumerate(ordered, 1):
        if number != expected:
            raise source.fault(
                row.line, f"expected clause {expected} of document {row.document}, found {number}"
            )
    return [row for _, row in ordered]


def _causes(cell: str) -> set[int]:
    causes: set[int] = set()
    for part in filter(None, _CAUSE_SEPARATORS.split(tidy(cell).strip("[]()"))):
        if not (match := _CAUSE.fullmatch(part)) or not (
            0 <= int(match[2] or match[1]) - int(match[1]) <= _WIDEST_RANGE
        ):
            raise InputError(f"'causes' must be clause numbers, as in 1 3, not {quoted(cell)}")
        causes.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return causes
