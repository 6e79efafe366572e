"""Writing documents so that they read back equal."""

import io
import os
from collections.abc import Iterable
from dataclasses import fields, replace
from itertools import islice
from typing import Literal

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError, warn
from ecpe_fast.formats import benchmark, json_forms, sheet
from ecpe_fast.formats.reading import stream
from ecpe_fast.formats.records import to_documents
from ecpe_fast.formats.source import PathOrStream, suffix_of
from ecpe_fast.storage.files import name_of, replacing

WriteFormat = Literal["benchmark", "jsonl", "sheet"]

_WRITERS = {"benchmark": benchmark.write, "jsonl": json_forms.write, "sheet": sheet.write}
SUFFIXES: dict[str, WriteFormat] = {".txt": "benchmark", ".jsonl": "jsonl", ".csv": "sheet"}


def write(
    documents: Iterable[Document], file: PathOrStream, *, format: WriteFormat | None = None
) -> None:
    """Write documents as UTF-8, all of them or none. Data that the format would change is refused.

    Args:
        documents: In the benchmark format and the sheet, one without an id gets its number.
        file: A path, or a binary stream, which is left open.
        format: By default "benchmark" for .txt, "sheet" for .csv, and "jsonl" for .jsonl
            and for a stream.
    """
    name = name_of(file)
    if format is None:
        format = SUFFIXES.get(suffix_of(name)) if isinstance(file, str | os.PathLike) else "jsonl"
    if format is None or format not in _WRITERS:
        raise InputError(
            f"{name}: name the file {', '.join(SUFFIXES)}, or give format={', '.join(_WRITERS)}"
        )
    listed = list(documents) if isinstance(documents, Iterable) else [None]
    checked = [document for document in listed if isinstance(document, Document)]
    if len(checked) < len(listed):
        raise InputError("write takes a list of Documents, and then the file")
    if format != "jsonl":
        checked = [replace(d, id=str(n)) if d.id is None else d for n, d in enumerate(checked, 1)]
        if any(one.spans and not one.raw for one in checked):
            warn(
                f"{name}: the {format} format keeps the pairs but not their spans, as .jsonl would"
            )
        checked = [one if one.raw else replace(one, spans=None) for one in checked]

    written = io.BytesIO()
    try:
        _WRITERS[format](checked, written)
        _check_read_back(checked, written, format)
    except InputError as error:
        advice = "" if format == "jsonl" else "; JSON Lines (.jsonl) can hold it"
        raise InputError(f"{name}: cannot write the {format} format: {error}{advice}") from None
    if isinstance(file, str | os.PathLike):
        with replacing(file) as target:
            target.write(written.getbuffer())
    else:
        file.write(written.getbuffer())


def _check_read_back(documents: list[Document], written: io.BytesIO, format: WriteFormat) -> None:
    written.seek(0)
    records = stream(written, format=format)
    for number, document in enumerate(documents, 1):
        try:
            back = next(iter(to_documents(islice(records, 1))), None)
        except FileError as error:
            raise InputError(f"it would not read back ({error})") from None
        if back != document:
            changed = [
                field.name
                for field in fields(Document)
                if field.compare
                and getattr(back, field.name, None) != getattr(document, field.name)
            ]
            raise InputError(f"the {changed[0]} of document {document.id or number} would change")
