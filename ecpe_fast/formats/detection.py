"""Finding a file's format from its name and its first lines."""

import re

from ecpe_fast.errors import option, warn
from ecpe_fast.formats import benchmark, delimited, json_values, sheets, tables, transcript
from ecpe_fast.formats.source import Source, column_key, quoted, suffix_of

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".csv": "csv", ".tsv": "tsv"}
_HEADER_WORD = re.compile(r"[^,;|\t\"]+")
_USUAL_COLUMNS = {"text", "id", "review", "comment", "message", "body", "content", "rating", "date"}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password: save it as plain .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip: unpack it",
    b"\xfd7zXZ": "compressed with xz: unpack it",
    b"PAR1\x15": "a Parquet file: save it as CSV, or give its DataFrame to predict_frame",
    b"%PDF-": "a PDF file: export its text",
}


def is_workbook(source: Source) -> bool:
    return suffix_of(source.name) == ".xlsx" or source.first_bytes().startswith(b"PK\x03\x04")


def refuse_other_files(source: Source) -> None:
    """Name a file for what it is, where advice about encodings would mislead."""
    start = source.first_bytes()
    for magic, what in _UNREADABLE.items():
        if start.startswith(magic):
            raise source.fault(None, f"this is {what}")
    if start.startswith(b"version https://git-lfs"):
        raise source.fault(1, "this is a Git LFS pointer, not the file itself: run git lfs pull")


def format_of(source: Source, text_column: str | None) -> str:
    """Of a file that is not a workbook."""
    if known := _SUFFIXES.get(suffix_of(source.name)):
        return known
    first = source.first_line()
    if json_values.START.match(first):
        return "json"
    if text_column:
        return "csv"
    # A pipe's next line may be long in coming, so wait for it only with cause.
    names = set(map(column_key, _HEADER_WORD.findall(first[:1000])))
    has_usual_name = bool(names & _USUAL_COLUMNS)
    ahead = 1 + (benchmark.may_start(first) or has_usual_name)
    head = source.peek(tables.HEAD_ROWS if source.stream.seekable() else ahead)
    if benchmark.recognises(head):
        return "benchmark"
    if any(sheets.recognises(_HEADER_WORD.findall(line[:1000])) for line in head):
        return "sheet"
    if names == {"text"} and first.islower():
        return "csv"
    if header := _header_in(head, has_usual_name):
        if "text" in names:
            return "csv"
        raise source.fault(
            None,
            f"this looks like a table of {', '.join(map(quoted, header[:20]))}: name the text's "
            f"column with {option('text_column')}, or give {option('format', 'text')}",
        )
    if transcript.resembles(head):
        warn(
            f"{source.name}: each line is read as a text of its own. If they are the turns of one "
            f"conversation, give {option('format', 'transcript')}"
        )
    return "text"


def _header_in(head: list[str], has_usual_name: bool) -> list[str] | None:
    """The first line's cells, if they are names that look like a table's."""
    for separator in delimited.SEPARATORS:
        header, *rows = delimited.first_rows(head, separator) or [[]]
        if len(header) < 2 or not tables.are_names(header):
            continue
        if ", " in head[0] and any(" " in name.strip() for name in header):
            continue  # prose, such as "Do not call, text, or write"
        heads_numbers = bool(rows) and all(tables.names_numbers(header, row) for row in rows)
        if all(len(row) == len(header) for row in rows[:1]) and (has_usual_name or heads_numbers):
            return header
    return None
