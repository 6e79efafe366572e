"""What a reader yields: one text with the rest of its row."""

import random
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.formats import span_labels
from ecpe_fast.formats.json_fields import get
from ecpe_fast.text import TextSettings, Unit
from ecpe_fast.text.words import space_raw, space_segmented, words_in

# What each format's reader yields: the content, the other columns and the line.
Entry = tuple[str | Document, dict[str, Any], int]


class Record(NamedTuple):
    """One text of a file.

    Attributes:
        content: Raw text, or a `Document` where the file gives clauses.
        columns: The row's other columns, or the JSON object's other keys. A raw text's span
            labels are among them, until `to_documents` reads them.
        line: The line (in a workbook, the row) where it starts, from 1.
        number: Its place among the file's records, from 1.
    """

    content: str | Document
    columns: dict[str, Any]
    line: int
    number: int


def sample(records: Iterable[Record], count: int, seed: int = 0) -> list[Record]:
    """Draw `count` records evenly from those that hold text, in one pass. They keep their order."""
    if count < 1:
        raise InputError(f"a sample must have at least 1 text, not {count}")
    draw = random.Random(seed).random  # the one method whose sequence Python promises to keep
    kept: list[Record] = []
    for seen, record in enumerate(filter(_has_text, records), 1):
        if seen <= count:
            kept.append(record)
        elif (place := int(draw() * seen)) < count:
            kept[place] = record
    return sorted(kept, key=lambda record: record.number)


def to_documents(
    records: Iterable[Record], unit: Unit = "clause", name: str = "<stream>"
) -> list[Document]:
    """Make documents of raw texts; records that are documents already pass through.

    A text gets the span labels that its other keys hold. One without labels is named by its `id`
    column if that tells the texts apart, and else by its number. `name` is the file's, for
    messages.
    """
    TextSettings(unit)  # a bad unit is no fault of the file
    documents, cut, ids = [], [], []
    for content, columns, line, number in records:
        if isinstance(content, str):
            try:
                content = _document(content, columns, unit)
            except InputError as error:
                raise FileError(f"{name}, line {line}: {error}") from None
            if content.pairs is None:
                content.id = str(number)
                cut.append(content)
                ids.append(id_in(columns))
        documents.append(content)
    if all(ids) and len(set(ids)) == len(ids):
        for document, id in zip(cut, ids, strict=True):
            document.id = id
    return documents


def segment(document: Document) -> Document:
    """A copy with spaces between its words, as the benchmark text format needs.

    Span labels become the labels of their clauses, as the offsets no longer hold.
    """
    space = space_segmented if document.segmented else space_raw
    words = words_in(space(document.clauses, True, keep_case=True)) if document.clauses else []
    clauses = [" ".join(clause) for clause in words]
    return replace(document, clauses=clauses, segmented=True, spans=None, raw=None)


def id_in(columns: dict[str, Any]) -> str:
    """The value of the `id` column, or an empty string."""
    for name, value in columns.items():
        if name.lower() == "id" and isinstance(value, (str, int)):
            return str(value).strip()
    return ""


def _document(text: str, columns: dict[str, Any], unit: Unit) -> Document:
    if not isinstance(listed := get(columns, "emotions"), list):
        return Document.from_text(text, unit=unit)
    spans, id = span_labels.from_json(listed), get(columns, "id")
    return Document.from_text(text, spans, id, unit=get(columns, "unit") or unit)


def _has_text(record: Record) -> bool:
    content = record.content
    return any(map(str.strip, [content] if isinstance(content, str) else content.clauses))
