"""The span sheet: a row for each emotion, with its cue and its causes quoted from the text."""

import re
from collections.abc import Iterator, Sequence

from ecpe_fast.categories import categories_in, standard_label
from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import InputError, warn
from ecpe_fast.formats import span_labels
from ecpe_fast.formats.quotes import Quotable
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.sheets.cells import BadCells, Row, id_cell, is_yes, rows_of, unit_of
from ecpe_fast.formats.source import Source, quoted
from ecpe_fast.formats.tables import Table
from ecpe_fast.text import Span
from ecpe_fast.text.showing import counted, shortened

COLUMNS = ("document", "text", "emotion", "cue", "causes", "done")

_NO_CATEGORY = "emotion"  # an empty cell would read as no emotion
# A text stands on each of its rows, so that they can be sorted, unless it is longer than this.
_REPEATED_CHARACTERS = 5_000
_BETWEEN_CAUSES = re.compile(r"[|｜]")
# These also occur within a cause, so they separate only where the whole is not in the text.
_MAYBE_BETWEEN_CAUSES = re.compile(r"""[;；\r\n]|(?<=["”」])\s*(?:[,，、&]|and)?\s*(?=["“「])""")


def read(source: Source, table: Table) -> list[Entry]:
    bad = BadCells(source)
    entries: list[Entry] = []
    half_done = []
    for id, rows in _by_document(table, bad).items():
        text = _text(id, rows, bad)
        # A row that was inserted with no id or text shares the mark of the rows above it.
        marks = [(row, is_yes(row, "done", bad)) for row in rows]
        waiting = [
            row for row, mark in marks if not mark and (row.document or row.text or mark is False)
        ]
        started = any(mark for _, mark in marks)
        half_done += [str(row.line) for row in waiting] * started
        done = started and not waiting
        labels = span_labels.as_json(_labels(Quotable(text), rows, bad, done))
        columns = {"id": id, "emotions": labels, "done": done}
        if unit := unit_of(rows, bad):
            columns["unit"] = unit
        entries.append((text, columns, rows[0].line))
    if half_done:
        warn(
            f"{source.name}: a text is used only once all its rows are marked done. Mark or delete "
            f"{counted(len(half_done), 'more row')}, at line {shortened(', '.join(half_done), 200)}"
        )
    bad.report()
    return entries


def table(documents: Sequence[Document]) -> Iterator[list[object]]:
    """The header, and then the rows. A text with no emotion has one row."""
    has_unit = any(one.unit != "clause" for one in documents)
    yield [*COLUMNS, *["unit"] * has_unit]
    for document in documents:
        id, text = id_cell(document.id), document.text
        last = ["" if document.pairs is None else "yes", *[document.unit] * has_unit]
        quote = Quotable(text).quote
        if not (labels := (document.suggestion or document).spans):
            yield [id, text, "", "", "", *last]
        for cue, causes, category in labels or ():
            why = " | ".join(map(quote, causes))
            yield [id, text, category or _NO_CATEGORY, quote(cue), why, *last]
            text = text if len(text) <= _REPEATED_CHARACTERS else ""


def _by_document(table: Table, bad: BadCells) -> dict[str, list[Row]]:
    """A row with no id goes with the others that have its text, or else with the row above."""
    rows = list(rows_of(table))
    ids = {row.text: row.document for row in reversed(rows) if row.document}
    groups: dict[str, list[Row]] = {}
    id = text = ""
    for row in rows:
        if row.document:
            id = row.document
        elif row.text.strip() and row.text != text:
            id = ids.setdefault(row.text, f"line {row.line}")
        text = row.text or text
        if id:
            groups.setdefault(id, []).append(row)
        else:
            bad.add(row, "the 'document' and 'text' cells are empty")
    return groups


def _text(id: str, rows: list[Row], bad: BadCells) -> str:
    first = next((row for row in rows if row.text.strip()), rows[0])
    for row in rows:
        if row.text.strip() and row.text.split() != first.text.split():
            bad.add(row, f"document {id} has another text on line {first.line}")
    return first.text


def _labels(text: Quotable, rows: list[Row], bad: BadCells, done: bool) -> list[SpanLabel]:
    labels: list[SpanLabel] = []
    for row in rows:
        if not (name := standard_label(row.emotion)):
            if not row.emotion.strip() and (categories_in(row.cue) or categories_in(row.causes)):
                cause = "'emotion' is empty: give a category, or none, or empty the cue and causes"
                bad.add(row, cause, done)
            continue
        cues: list[Span] = []
        causes: list[list[Span]] = []
        with bad.noting(row, done):
            if not row.cue.strip():
                raise InputError(f"'cue' is empty: copy the words that express {quoted(name)}")
            cues = text.places(row.cue, "the cue")
        for typed in _BETWEEN_CAUSES.split(row.causes):
            with bad.noting(row, done):
                causes += _cause_places(text, typed)
        if cues:
            labels.append(_nearest(cues, causes, None if name == _NO_CATEGORY else name, labels))
    return span_labels.merged(labels, text.text)


def _cause_places(text: Quotable, typed: str) -> list[list[Span]]:
    if not categories_in(typed):  # the words for no emotion also serve for no cause
        return []
    try:
        return [text.places(typed, "the cause")]
    except InputError:
        parts = filter(str.strip, _MAYBE_BETWEEN_CAUSES.split(typed))
        return [text.places(part, "the cause") for part in parts]


def _nearest(
    cues: list[Span], causes: list[list[Span]], name: str | None, earlier: list[SpanLabel]
) -> SpanLabel:
    """Of words that stand more than once, those nearest each other; else the first not yet used."""

    def gap(one: Span, other: Span) -> int:
        return max(one[0] - other[1], other[0] - one[1], 0)

    def around(cue: Span) -> SpanLabel:
        nearest = [min(places, key=lambda place: gap(place, cue)) for places in causes]
        return SpanLabel(cue, tuple(nearest), name)

    used = {label.cue for label in earlier if label.category == name}
    return min(
        map(around, cues),
        key=lambda one: (sum(gap(cause, one.cue) for cause in one.causes), one.cue in used),
    )
