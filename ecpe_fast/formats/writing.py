"""Writing documents so that they read back equal."""

import io
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, replace
from itertools import islice
from typing import BinaryIO, Literal, get_args

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError, warn
from ecpe_fast.formats import benchmark, delimited, json_forms, span_labels, workbook
from ecpe_fast.formats.raw_texts import to_documents
from ecpe_fast.formats.reading import stream
from ecpe_fast.formats.sheets import clauses, spans
from ecpe_fast.formats.source import PathOrStream, suffix_of
from ecpe_fast.storage.files import name_of, replacing

WriteFormat = Literal["benchmark", "jsonl", "sheet", "clause-sheet", "span-sheet"]

SUFFIXES: dict[str, WriteFormat] = {
    ".txt": "benchmark",
    ".jsonl": "jsonl",
    ".csv": "sheet",
    ".xlsx": "sheet",
}


def write(
    documents: Iterable[Document], file: PathOrStream, *, format: WriteFormat | None = None
) -> None:
    """Write documents as UTF-8, all of them or none. Data that the format would change is refused.

    Args:
        documents: In the benchmark format and the sheets, one without an id gets its number.
        file: A path, or a binary stream, which is left open. A sheet is a workbook if the name
            ends in .xlsx, and else CSV.
        format: By default "benchmark" for .txt, "sheet" for .csv and .xlsx, and "jsonl" for
            .jsonl and for a stream. "sheet" is "span-sheet" for span labels on raw text, and
            else "clause-sheet".
    """
    name = name_of(file)
    if format is None:
        format = SUFFIXES.get(suffix_of(name)) if isinstance(file, str | os.PathLike) else "jsonl"
    if format is None or format not in get_args(WriteFormat):
        raise InputError(
            f"{name}: name the file {', '.join(SUFFIXES)}, "
            f"or give format={', '.join(get_args(WriteFormat))}"
        )
    listed = list(documents) if isinstance(documents, Iterable) else [None]
    checked = [document for document in listed if isinstance(document, Document)]
    if len(checked) < len(listed):
        raise InputError(
            "write takes a list of Documents, and then the file; for Predictions, "
            "use write_predictions"
        )
    format = sheet_for(checked) if format == "sheet" else format
    if format != "jsonl":
        checked = [replace(d, id=str(n)) if d.id is None else d for n, d in enumerate(checked, 1)]
        if format != "span-sheet" and any(one.spans for one in checked):
            warn(f"{name}: the {format} format keeps the pairs but not their spans; .jsonl would")
        checked = list(map(_with_tidy_spans if format == "span-sheet" else _without_spans, checked))

    written = io.BytesIO()
    try:
        _write(checked, written, format, suffix_of(name))
        _check_read_back(checked, written, format)
    except InputError as error:
        advice = "" if format == "jsonl" else "; JSON Lines (.jsonl) can hold it"
        raise InputError(f"{name}: cannot write the {format} format: {error}{advice}") from None
    if isinstance(file, str | os.PathLike):
        with replacing(file) as target:
            target.write(written.getbuffer())
    else:
        file.write(written.getbuffer())


def sheet_for(documents: Iterable[Document]) -> WriteFormat:
    has_spans = any(one.raw and (one.suggestion or one).spans is not None for one in documents)
    return "span-sheet" if has_spans else "clause-sheet"


def _write(documents: list[Document], stream: BinaryIO, format: WriteFormat, suffix: str) -> None:
    if format in ("benchmark", "jsonl"):
        (benchmark.write if format == "benchmark" else json_forms.write)(documents, stream)
        return
    for id, count in Counter(document.id for document in documents).items():
        if count > 1:
            raise InputError(f"{count} documents have the id {id!r}")
    table = (spans.table if format == "span-sheet" else clauses.table)(documents)
    (workbook.write if suffix == ".xlsx" else delimited.write)(table, stream)


def _without_spans(document: Document) -> Document:
    suggestion = document.suggestion and _without_spans(document.suggestion)
    return replace(document, spans=None, suggestion=suggestion)


def _with_tidy_spans(document: Document) -> Document:
    suggestion = document.suggestion and _with_tidy_spans(document.suggestion)
    tidied = document.spans and span_labels.merged(document.spans, document.text)
    return replace(document, spans=tidied, suggestion=suggestion)


def _check_read_back(documents: list[Document], written: io.BytesIO, format: WriteFormat) -> None:
    written.seek(0)
    records = stream(
        written,
        format=format if format == "benchmark" or format == "jsonl" else "sheet",
    )
    for number, document in enumerate(documents, 1):
        try:
            back = next(iter(to_documents(islice(records, 1))), None)
        except FileError as error:
            raise InputError(f"it would not read back ({error})") from None
        if changed := _first_change(document, back):
            raise InputError(f"the {changed} of document {document.id or number} would change")


def _first_change(document: Document, back: Document | None) -> str | None:
    for field in fields(Document):
        if field.compare and getattr(back, field.name, None) != getattr(document, field.name):
            return field.name
    first, second = document.suggestion, back and back.suggestion
    for name in ("pairs", "emotions", "spans"):
        if (getattr(first, name, None) or None) != (getattr(second, name, None) or None):
            return f"suggested {name}"
    return None
