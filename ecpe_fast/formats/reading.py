"""Handing a file to its format's reader."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, get_args

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError, option, warn
from ecpe_fast.formats import (
    benchmark,
    delimited,
    detection,
    json_forms,
    predictions,
    sheets,
    tables,
    transcript,
    workbook,
)
from ecpe_fast.formats.doubts import warn_of_doubtful_labels
from ecpe_fast.formats.raw_texts import to_documents
from ecpe_fast.formats.records import Entry, Record
from ecpe_fast.formats.source import PathOrStream, Source, opened, quoted
from ecpe_fast.storage.files import name_of
from ecpe_fast.text import Unit

ReadFormat = Literal[
    "benchmark", "jsonl", "json", "sheet", "csv", "tsv", "xlsx", "text", "transcript"
]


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
    documents = to_documents(records, unit, name_of(file))
    warn_of_doubtful_labels(documents, name_of(file))
    return documents


def read_predictions(
    file: PathOrStream, gold: Sequence[Document] | None = None, *, encoding: str = "utf-8"
) -> list[Document]:
    """Documents labelled with a system's answers: what `predict` wrote, or any labelled file.

    With `gold`, there is one for each gold document, matched by id where both have the same
    distinct ids and else by order. Spans are then laid on the gold document's own clauses.
    """
    name = name_of(file)
    found = []
    for document in to_documents(stream(file, encoding=encoding), name=name):
        found.append(document.suggestion or document)
        found[-1].id = document.id
    if all(document.pairs is None for document in found):
        raise FileError(f"{name}: there are no predictions or labels in it")
    if gold is None:
        return found
    if len(found) != len(gold):
        raise FileError(f"{name}: it has {len(found):,} documents for {len(gold):,} gold ones")
    by_id = {document.id: document for document in found}
    if len(by_id) == len(gold) and by_id.keys() == {document.id for document in gold}:
        found = [by_id[document.id] for document in gold]
    return [_laid_on(one, answer, name) for one, answer in zip(gold, found, strict=True)]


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


def _laid_on(gold: Document, found: Document, name: str) -> Document:
    if found.spans is None or (found.clauses == gold.clauses and found.text == gold.text):
        return found
    # A CSV file joins a document's clauses with spaces, where `text` has line ends.
    if found.text.replace("\n", " ") != gold.text.replace("\n", " "):
        raise FileError(
            f"{name}: the text of document {found.id}, {quoted(found.text)}, "
            f"is not that of gold document {gold.id}"
        )
    return gold.with_labels(spans=found.spans)


def _entries(source: Source, format: str | None, text_column: str | None) -> Iterator[Entry]:
    detection.refuse_other_files(source)
    if format == "xlsx" or (format in (None, "sheet") and detection.is_workbook(source)):
        return _workbook_entries(source, format, text_column)
    format = format or detection.format_of(source, text_column)
    if format in ("jsonl", "json"):
        return json_forms.read(source, text_column)
    if format in ("sheet", "csv", "tsv"):
        return _delimited_entries(source, format, text_column)
    if text_column:
        raise InputError(
            f"{option('text_column')} is for tables and JSON, not for the {format} format"
        )
    if format == "transcript":
        return transcript.read(source)
    return benchmark.read(source) if format == "benchmark" else _text_entries(source)


def _text_entries(source: Source) -> Iterator[Entry]:
    for number, line in enumerate(source.lines(), 1):
        if text := line.strip():
            yield text, {}, number


def _delimited_entries(source: Source, format: str, text_column: str | None) -> Iterator[Entry]:
    for header in delimited.first_rows(source.peek(1), ","):
        if not text_column and predictions.recognises(header):
            text_column = predictions.text_column(header)
    column = text_column or "text"
    table = tables.find(source, delimited.rows(source, column, format == "tsv"), column)
    if isinstance(table, tables.Table):
        yield from _table_entries(source, table, format, text_column)
    elif table:
        raise _no_table(source, table, text_column)


def _workbook_entries(
    source: Source, format: str | None, text_column: str | None
) -> Iterator[Entry]:
    """Every visible worksheet that has the column is read, and the others are named."""
    column = text_column or "text"
    heads: list[list[str]] = []
    skipped: list[str] = []
    found = False
    for title, is_hidden, rows in workbook.worksheets(source):
        if is_hidden:
            skipped += [f"{title!r} is skipped, as it is hidden" for _ in islice(rows, 1)]
        elif isinstance(table := tables.find(source, rows, column), tables.Table):
            found = True
            yield from _table_entries(source, table, format, text_column)
        elif table:
            heads += table
            skipped.append(f"{title!r} is skipped, as it has no {column!r} column")
    if heads and not found:
        raise _no_table(source, heads, text_column)
    for why in skipped:
        warn(f"{source.name}: the worksheet {why}")


def _table_entries(
    source: Source, table: tables.Table, format: str | None, text_column: str | None
) -> Iterator[Entry]:
    column = text_column or "text"
    if format == "sheet" or (not text_column and sheets.recognises(table.names)):
        return sheets.read(source, table)
    if predictions.recognises(table.names):
        return predictions.from_table(source, table, column)
    return tables.read(table, column)


def _no_table(source: Source, head: list[list[str]], text_column: str | None) -> FileError:
    if not text_column and sheets.recognises(head[0]):
        sheets.check_header(source, None, head[0])
    return tables.no_column(source, text_column or "text", head)
