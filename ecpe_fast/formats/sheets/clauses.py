"""The clause sheet: a row for each clause, with its causes as clause numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ecpe_fast.categories import categories_in, tidy
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError, warn
from ecpe_fast.formats.numbers import pair_indices, whole_number
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.sheets.cells import BadCells, Row, id_cell, is_yes, rows_of, unit_of
from ecpe_fast.formats.source import Source, quoted
from ecpe_fast.formats.tables import Table

COLUMNS = ("document", "clause", "text", "emotion", "causes", "done")

_CAUSE_SEPARATORS = re.compile(r"[\s,;&、]+|\band\b")
_CAUSE = re.compile(r"(\d{1,9})(?:\.0+|[-–~](\d{1,9}))?")  # 2, 2.0 or the range 2-4
_WIDEST_RANGE = 100
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d\d|\d{15}0+")


def read(source: Source, table: Table) -> list[Entry]:
    bad = BadCells(source)
    groups = _by_document(source, table, bad)
    entries: list[Entry] = [
        (_document(id, rows, bad), {}, rows[0].line) for id, rows in groups.items()
    ]
    bad.report()
    return entries


def table(documents: Sequence[Document]) -> Iterator[list[object]]:
    """The header, and then the rows. The last columns are there only if a document needs them."""
    has_form = any(one.unit != "clause" or one.segmented for one in documents)
    has_speakers = any(one.speakers for one in documents)
    yield [*COLUMNS, *["unit", "segmented"] * has_form, *["speaker"] * has_speakers]
    for document in documents:
        labels, id = document.suggestion or document, id_cell(document.id)
        causes: dict[int, list[str]] = {}
        for emotion, cause in labels.pairs or ():
            causes.setdefault(emotion, []).append(str(cause + 1))
        done = "" if document.pairs is None else "yes"
        form = [document.unit, "yes" if document.segmented else "no"] * has_form
        if not document.clauses:
            yield [id, 0, "", "", "", done, *form]
        for at, text in enumerate(document.clauses):
            # Spaces, because a spreadsheet takes "1,2" for a decimal and "1-2" for a date.
            typed = [labels.emotions.get(at), " ".join(causes.get(at, ()))]
            speaker = [document.speakers[at] if document.speakers else ""] * has_speakers
            yield [id, at + 1, text, *typed, done, *form, *speaker]


def _by_document(source: Source, table: Table, bad: BadCells) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    starts: Counter[str] = Counter()
    typed_id = ""
    for row in rows_of(table):
        # Merged cells leave the id on a document's first row alone.
        id = typed_id = row.document or typed_id
        if _ROUNDED_ID.fullmatch(id):
            starts[id] += row.clause.strip() == "1"
            id += f" ({starts[id]})" if starts[id] > 1 else ""
        if id:
            groups.setdefault(id, []).append(row)
        else:
            bad.add(row, "the 'document' cell is empty")
    for id, count in starts.most_common(1):
        if count > 1:
            warn(
                f"{source.name}: a spreadsheet has rounded long ids, as to {id}, "
                "so those documents are told apart by the order of their rows"
            )
    return groups


def _document(id: str, rows: list[Row], bad: BadCells) -> Document:
    done, segmented = _marked(id, rows, "done", bad), _marked(id, rows, "segmented", bad)
    first, unit = rows[0], unit_of(rows, bad) or "clause"
    is_empty = len(rows) == 1 and first.clause + first.text + first.emotion + first.causes == "0"
    rows = [] if is_empty else _in_order(id, rows, bad)
    pairs = []
    for at, row in enumerate(rows):
        with bad.noting(row, done):
            pairs += pair_indices([(at + 1, cause) for cause in _causes(row.causes)], len(rows))
    document = Document(
        [row.text for row in rows],
        pairs,
        {at: row.emotion for at, row in enumerate(rows)},
        id,
        unit=unit,
        segmented=segmented,
        speakers=[row.speaker for row in rows] if any(row.speaker for row in rows) else None,
    )
    return document if done else document.unconfirmed()


def _marked(id: str, rows: list[Row], column: str, bad: BadCells) -> bool:
    """Whether any of a document's rows says yes."""
    marks = [is_yes(row, column, bad) for row in rows]
    if True in marks and False in marks:
        bad.add(rows[marks.index(False)], f"document {id} has both yes and no as {column}")
    return True in marks


def _in_order(id: str, rows: list[Row], bad: BadCells) -> list[Row]:
    """With a fault in the numbers, the rows stay as they are, and their other cells are checked."""
    numbered: dict[int, Row] = {}
    for row in rows:
        with bad.noting(row):
            if (number := whole_number(row.clause)) in numbered:
                raise InputError(f"document {id} has clause {number} twice")
            numbered[number] = row
    if len(numbered) < len(rows):
        return rows
    ordered = sorted(numbered.items())
    for expected, (number, row) in enumerate(ordered, 1):
        if number != expected:
            bad.add(row, f"expected clause {expected} of document {id}, found {number}")
            break
    return [row for _, row in ordered]


def _causes(cell: str) -> set[int]:
    causes: set[int] = set()
    if not categories_in(cell):  # the words for no emotion also serve for no cause
        return causes
    for part in filter(None, _CAUSE_SEPARATORS.split(tidy(cell).strip("[]()"))):
        if not (match := _CAUSE.fullmatch(part)) or not (
            0 <= int(match[2] or match[1]) - int(match[1]) <= _WIDEST_RANGE
        ):
            raise InputError(f"'causes' must be clause numbers, as in 1 3, not {quoted(cell)}")
        causes.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return causes
