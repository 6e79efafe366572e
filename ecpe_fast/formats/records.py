"""What a reader yields: one text with the rest of its row."""

import random
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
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
    check_sample_size(count)
    draw = random.Random(seed).random  # the one method whose sequence Python promises to keep
    kept: list[Record] = []
    for seen, record in enumerate(filter(has_text, records), 1):
        if seen <= count:
            kept.append(record)
        elif (place := int(draw() * seen)) < count:
            kept[place] = record
    return sorted(kept, key=lambda record: record.number)


def check_sample_size(count: int) -> None:
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"a sample must have at least 1 text, not {count!r}")


def segment(document: Document) -> Document:
    """A copy with spaces between its words, as the benchmark text format needs.

    Span labels become the labels of their clauses, as the offsets no longer hold.
    """
    space = space_segmented if document.segmented else space_raw
    words = words_in(space(document.clauses, True, keep_case=True)) if document.clauses else []
    clauses = [" ".join(clause) for clause in words]
    suggestion = document.suggestion and segment(document.suggestion)
    return replace(
        document, clauses=clauses, segmented=True, spans=None, raw=None, suggestion=suggestion
    )


def id_in(columns: dict[str, Any]) -> str:
    """The value of the `id` column, or an empty string."""
    for name, value in columns.items():
        if name.lower() == "id" and isinstance(value, (str, int)):
            return str(value).strip()
    return ""


def has_text(record: Record) -> bool:
    content = record.content
    return any(map(str.strip, [content] if isinstance(content, str) else content.clauses))
