"""Finding a file's format, and handing it to that format's reader."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError, option, warn
from ecpe_fast.formats import (
    benchmark,
    delimited,
    json_forms,
    json_values,
    sheet,
    tables,
    transcript,
    workbook,
)
from ecpe_fast.formats.records import Entry, Record, to_documents
from ecpe_fast.formats.source import PathOrStream, Source, opened, suffix_of
from ecpe_fast.storage.files import name_of
from ecpe_fast.text import Unit

ReadFormat = Literal[
    "benchmark", "jsonl", "json", "sheet", "csv", "tsv", "xlsx", "text", "transcript"
]

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".csv": "csv", ".tsv": "tsv"}
_HEADER_WORD = re.compile(r"[^,;|\t\"]+")


def read(
    file: PathOrStream,
    *,
    format: ReadFormat | None = None,
    text_column: str | None = None,
    unit: Unit = "clause",
    encoding: str = "utf-8",
) -> list[Document]:
    """Read a file's documents. Plain text and tables give unlabelled ones.

    Args:
        file: A path, or a binary stream, which is left open.
        format: Found from the suffix and the content when not given.
        text_column: The column or JSON key that holds the text; "text" by default.
        unit: How raw text is cut: into clauses, or into utterances at line ends.
        encoding: Any that Python knows. A byte-order mark is skipped.
    """
    records = stream(file, format=format, text_column=text_column, encoding=encoding)
    return to_documents(records, unit, name_of(file))


def stream(
    file: PathOrStream,
    *,
    format: ReadFormat | None = None,
    text_column: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Record]:
    """Yield a file's records as they are read. The arguments are those of `read`.

    Only wholly blank lines and rows are passed over. A row whose text is empty is a record.
    """
    if format is not None and format not in get_args(ReadFormat):
        raise InputError(f"format must be one of {', '.join(get_args(ReadFormat))}, not {format!r}")
    if text_column is not None and not (isinstance(text_column, str) and text_column.strip()):
        raise InputError(f"text_column must be a column's name, not {text_column!r}")
    with opened(file, encoding) as source:
        for number, (content, columns, line) in enumerate(_entries(source, format, text_column), 1):
            yield Record(content, columns, line, number)


def _entries(source: Source, format: str | None, text_column: str | None) -> Iterator[Entry]:
    if format == "xlsx" or (format in (None, "sheet") and _is_workbook(source)):
        return _table_entries(source, workbook.worksheets(source), format, text_column)
    if source.first_line().startswith("version https://git-lfs"):
        raise source.fault(1, "this is a Git LFS pointer, not the file itself: run git lfs pull")
    format = format or _SUFFIXES.get(suffix_of(source.name)) or _guess(source, text_column)
    if format in ("jsonl", "json"):
        return json_forms.read(source, text_column)
    if format in ("sheet", "csv", "tsv"):
        rows = delimited.rows(source, text_column or "text")
        return _table_entries(source, [rows], format, text_column)
    if text_column:
        raise InputError(
            f"{option('text_column')} is for tables and JSON, not for the {format} format"
        )
    if format == "transcript":
        return transcript.read(source)
    return benchmark.read(source) if format == "benchmark" else _text_entries(source)


def _is_workbook(source: Source) -> bool:
    peek = getattr(source.stream, "peek", None)
    return suffix_of(source.name) == ".xlsx" or bool(peek and peek(4)[:4] == b"PK\x03\x04")


def _guess(source: Source, text_column: str | None) -> str:
    first = source.first_line()
    if json_values.START.match(first):
        return "json"
    if text_column:
        return "csv"
    # A pipe's next line may be long in coming, so wait for it only with cause.
    ahead = tables.HEAD_ROWS if source.stream.seekable() else 1 + benchmark.may_start(first)
    head = source.peek(ahead)
    if benchmark.recognises(head):
        return "benchmark"
    if any(sheet.recognises(_HEADER_WORD.findall(line[:1000])) for line in head):
        return "sheet"
    if transcript.resembles(head):
        warn(
            f"{source.name}: each line is read as a text of its own. If they are the turns of one "
            f"conversation, give {option('format', 'transcript')}"
        )
    return "text"


def _text_entries(source: Source) -> Iterator[Entry]:
    for number, line in enumerate(source.lines(), 1):
        if text := line.strip():
            yield text, {}, number


def _table_entries(
    source: Source, grids: Iterable[tables.Rows], format: str | None, text_column: str | None
) -> Iterator[Entry]:
    """Read each grid that has the column: a CSV file is one, and a workbook may have several."""
    column = text_column or "text"
    found = False
    unmatched: list[list[str]] = []
    for rows in grids:
        table = tables.find(source, rows, column)
        if isinstance(table, list):
            unmatched += table
            continue
        found = True
        if format == "sheet" or (not text_column and sheet.recognises(table.names)):
            yield from sheet.read(source, table)
        else:
            yield from tables.read(table, column)
    if unmatched and not found:
        if not text_column and sheet.recognises(unmatched[0]):
            sheet.check_header(source, None, unmatched[0])
        raise tables.no_column(source, column, unmatched)
