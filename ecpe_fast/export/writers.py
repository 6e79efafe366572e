"""Predictions as text, JSON Lines or CSV. Clause numbers count from 1, and offsets from 0."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from heapq import nlargest
from itertools import repeat
from typing import Any, Literal

from ecpe_fast.errors import InputError, warn
from ecpe_fast.export.answers import Answer, name_of, size_of, text_of, without_cause
from ecpe_fast.export.rows import COLUMNS, LONGEST_CELL, free_names, rows_of
from ecpe_fast.export.submissions import submission
from ecpe_fast.formats import Record, source
from ecpe_fast.formats.delimited import cell
from ecpe_fast.inference.columns import is_frame, is_missing
from ecpe_fast.inference.explanations import Explanation
from ecpe_fast.inference.predictions import TOO_LONG, WHY_NONE, Pair, Prediction, predictions_in
from ecpe_fast.storage import files
from ecpe_fast.text.showing import one_line, shortened

_SHOWN_CHARACTERS, _SHOWN_WORDS = 300, 5
# Written at once. The first group's columns make a CSV file's header.
_GROUP_TEXTS, _GROUP_CHARACTERS = 512, 1_000_000
_NO_ANSWER = "," * (len(COLUMNS) - 1) + "\r\n"
_REFUSED = {"status": TOO_LONG, "coverage": 0.0, "clauses": [], "pairs": [], "emotions": []}


class Writer:
    """`text_column` is the name that the text goes by."""

    def __init__(self, text_column: str) -> None:
        self._text_column = text_column

    def lines(self, answers: Sequence[Answer]) -> str:
        """The output for the next group of answers."""
        return "".join([self._entry(record, found) for record, found in answers])

    def ending(self) -> str:
        return ""

    def _entry(self, record: Record, found: Prediction | None) -> str:
        raise NotImplementedError


class TextWriter(Writer):
    """Each text, with its pairs in words below it."""

    def _entry(self, record: Record, found: Prediction | None) -> str:
        lines = [f"{name_of(record)}: {shortened(text_of(record), _SHOWN_CHARACTERS)}"]
        if found and found.emotions:
            lines += map(_pair_in_words, found.pairs)
            lines += [
                f'{one.category or "emotion"} {one.score:.2f}  "{one.text}" (no cause found)'
                for one in without_cause(found)
            ]
        else:
            lines.append(f"({WHY_NONE[found.status] if found else TOO_LONG})")
        if found and found.explanation and found.status == "ok":
            lines.append(_strongest_words(found.explanation))
        return "\n  ".join(map(one_line, lines)) + "\n"


class JsonLinesWriter(Writer):
    """`Prediction.to_dict`, after the record's number, its other columns and its text."""

    _encode = json.JSONEncoder(
        ensure_ascii=False, check_circular=False, allow_nan=False, default=str
    ).encode
    _names: tuple[str, ...] = ()
    _keys: Sequence[str] = ()

    def _entry(self, record: Record, found: Prediction | None) -> str:
        text = record.content
        given = {"id": None if isinstance(text, str) else text.id, **record.columns}
        if isinstance(text, str) or text.raw:
            given[self._text_column] = text_of(record)
        ours = found.to_dict() if found else dict(_REFUSED)
        ours.pop("id", None)
        if (names := tuple(given)) != self._names:
            self._names, self._keys = names, list(free_names(names, {"row", *ours}))
        entry = {"row": record.number, **dict(zip(self._keys, given.values(), strict=True)), **ours}
        try:
            return self._encode(entry) + "\n"
        except ValueError:  # JSON has no NaN or infinity
            finite = json.loads(json.dumps(entry, default=str), parse_constant=lambda _: None)
            return self._encode(finite) + "\n"


class CsvWriter(Writer):
    """A row for each pair, and one for each text without a pair."""

    _columns: dict[str, None] | None = None
    _has_left_out = False

    def lines(self, answers: Sequence[Answer]) -> str:
        header = self._header(answers) if self._columns is None else ""
        return header + super().lines(answers)

    def ending(self) -> str:
        return self.lines([])  # an empty input still gets a header

    def _header(self, answers: Sequence[Answer]) -> str:
        self._columns = {name: None for record, _ in answers for name in _columns_of(record)}
        theirs = free_names([*self._columns, self._text_column], {"row", *COLUMNS})
        return "\ufeff" + ",".join(map(cell, ["row", *theirs, *COLUMNS])) + "\r\n"

    def _entry(self, record: Record, found: Prediction | None) -> str:
        # This runs beside a network that takes microseconds a text, so it makes few calls.
        text, columns, line, number = record
        if not isinstance(text, str):
            text, columns = text_of(record), _columns_of(record)
        names = self._columns or {}
        if not (columns.keys() <= names.keys() or self._has_left_out):
            self._has_left_out = True
            warn(
                f"From line {line} on there are columns, such as "
                f"{min(columns.keys() - names.keys())!r}, that come too late for the CSV header "
                "and are left out: write JSON Lines to keep them."
            )
        others = f"{number},"
        for name in names:
            others += cell(columns.get(name)) + ","
        start = others + cell(text)
        if found and not found.emotions:
            return f"{start},{found.status}{_NO_ANSWER}"
        lines = []
        for row in rows_of(found):
            cells = [
                cell(one) if type(one) is str else "" if one is None else f"{one}" for one in row
            ]
            lines.append(f"{start},{','.join(cells)}\r\n")
            if len(start) > LONGEST_CELL:
                start = others
        return "".join(lines)


class SemEvalWriter(Writer):
    """A submission to SemEval-2024 Task 3: a JSON array of the conversations, with their pairs."""

    _before = "["

    def _entry(self, record: Record, found: Prediction | None) -> str:
        before, self._before = self._before, ","
        return f"{before}\n{json.dumps(submission(record, found), ensure_ascii=False)}"

    def ending(self) -> str:
        return "[]\n" if self._before == "[" else "\n]\n"


WRITERS: dict[str, type[Writer]] = {
    "text": TextWriter,
    "jsonl": JsonLinesWriter,
    "csv": CsvWriter,
    "semeval": SemEvalWriter,
}
SUFFIXES = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "text"}


def write_predictions(
    predictions: Iterable[Prediction],
    file: source.PathOrStream,
    *,
    format: Literal["csv", "jsonl", "text", "semeval"] | None = None,
    columns: Iterable[Mapping[str, Any]] | None = None,
    text_column: str = "text",
) -> None:
    """Write predictions as `ecpe-fast predict` does, in flat memory.

    Args:
        file: A path, where the file appears whole or not at all, or a binary stream.
        format: By default from the suffix (.csv, .jsonl or .txt), and "jsonl" for a stream.
        columns: For each prediction, a dict of further columns to write beside it.
        text_column: The name of the column that holds the text.
    """
    name = files.name_of(file)
    is_path = isinstance(file, str | os.PathLike)
    form = format or (SUFFIXES.get(source.suffix_of(name)) if is_path else "jsonl")
    if not isinstance(form, str) or form not in WRITERS:
        raise InputError(
            f"{name}: name the file {', '.join(SUFFIXES)}, or give format={', '.join(WRITERS)}"
        )
    if is_frame(columns):
        raise InputError('columns must be a dict for each text: give frame.to_dict("records")')
    answers, writer = _answers(predictions_in(predictions), columns), WRITERS[form](text_column)
    target = files.replacing(file) if isinstance(file, str | os.PathLike) else nullcontext(file)
    with target as stream:
        for group in in_groups(answers):
            stream.write(encoded(writer.lines(group)))
        stream.write(encoded(writer.ending()))


def in_groups(answers: Iterator[Answer]) -> Iterator[list[Answer]]:
    """The answers before a fault are still given."""
    group: list[Answer] = []
    size = 0
    try:
        for answer in answers:
            group.append(answer)
            size += size_of(answer[0])
            if len(group) >= _GROUP_TEXTS or size >= _GROUP_CHARACTERS:
                yield group
                group, size = [], 0
    except Exception:
        if group:
            yield group
        raise
    if group:
        yield group


def encoded(text: str) -> bytes:
    # A lone surrogate has no UTF-8 form, and its Python escape is also its JSON escape.
    return text.encode(errors="backslashreplace")


def _answers(
    predictions: Iterator[Prediction], columns: Iterable[Mapping[str, Any]] | None
) -> Iterator[Answer]:
    rows = repeat({}) if columns is None else iter(columns)
    mismatch = InputError("columns must be a list with one dict for each prediction")
    for number, found in enumerate(predictions, 1):
        if not isinstance(row := next(rows, None), Mapping):
            raise mismatch
        values = {str(name): _plain(value) for name, value in row.items()}
        yield Record(found.source.content, values, number, number), found
    if columns is not None and next(rows, None) is not None:
        raise mismatch


def _plain(value: Any) -> Any:
    """A value of NumPy's or pandas', or a date, as a file would hold it."""
    if is_missing(value):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    return value if isinstance(value, str | int | float | list | tuple | dict) else str(value)


def _pair_in_words(pair: Pair) -> str:
    why = "is its own cause" if pair.emotion_span == pair.cause_span else f'<- "{pair.cause_text}"'
    return f'{pair.category or "emotion"} {pair.score:.2f}  "{pair.emotion_text}" {why}'


def _strongest_words(explanation: Explanation) -> str:
    words = zip(explanation.strengths(), explanation.words, strict=True)
    strongest = nlargest(_SHOWN_WORDS, words, key=lambda one: one[0])
    return "strongest words: " + ", ".join(
        f'"{w.text}" {strength:.2f}' for strength, w in strongest
    )


def _columns_of(record: Record) -> dict[str, Any]:
    text, columns = record.content, record.columns
    return columns if isinstance(text, str) or text.id is None else {"id": text.id, **columns}
