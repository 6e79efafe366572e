"""Predictions as text, JSON Lines or CSV. Clause numbers count from 1.

These run once a row beside a network that takes microseconds, so they build strings directly.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from json.encoder import encode_basestring as quote
from typing import Any

from ecpe_fast.cli.terminal import note, one_line
from ecpe_fast.formats import Record
from ecpe_fast.formats.delimited import cell
from ecpe_fast.formats.records import id_in
from ecpe_fast.inference.predictions import Emotion, Pair, Prediction
from ecpe_fast.report.texts import WHY_NONE as _WHY_NONE

Answers = Sequence[Prediction | None]  # None for a text that is over a limit

TOO_LONG = "too long"
WHY_NONE = {**_WHY_NONE, TOO_LONG: "too long"}

_SHOWN_CHARACTERS = 300
_LONGEST_CELL = 32_767  # that Excel shows


class Writer:
    """`text_column` is the name that the text goes by."""

    def __init__(self, text_column: str) -> None:
        self._text_column = text_column

    def lines(self, records: Sequence[Record], answers: Answers) -> str:
        """The output for the next group of records."""
        return "".join(map(self._entry, records, answers))

    def ending(self) -> str:
        return ""

    def _entry(self, record: Record, found: Prediction | None) -> str:
        raise NotImplementedError


class TextWriter(Writer):
    """Each text, with its pairs in words below it."""

    def _entry(self, record: Record, found: Prediction | None) -> str:
        text = _text_of(record)
        if len(text) > _SHOWN_CHARACTERS:
            text = text[:_SHOWN_CHARACTERS] + "..."
        lines = [one_line(f"{name_of(record)}: {text}")]
        if found and found.emotions:
            lines += map(pair_in_words, found.pairs)
            for _, text, score, category, *_ in _without_cause(found):
                lines.append(
                    one_line(f'{category or "emotion"} {score:.2f}  "{text}" (no cause found)')
                )
        else:
            lines.append(f"({WHY_NONE[found.status if found else TOO_LONG]})")
        return "\n  ".join(lines) + "\n"


class JsonLinesWriter(Writer):
    """`Prediction.to_dict`, after the record's number, its text and its other columns."""

    _OURS = frozenset({"row", "status", "coverage", "clauses", "pairs", "emotions"})
    _encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

    def __init__(self, text_column: str) -> None:
        super().__init__(text_column)
        self._names: tuple[str, ...] | None = None
        self._keys: list[str] = []

    def _entry(self, record: Record, found: Prediction | None) -> str:
        text, columns, _, number = record
        if isinstance(text, str):
            given = {"id": None, **columns, self._text_column: text}
        else:
            given = {"id": text.id, **columns}
        if (names := tuple(given)) != self._names:
            self._names = names
            self._keys = [f", {quote(name)}: " for name in _free_names(names, self._OURS)]
        start = "".join(
            [
                key + (quote(value) if isinstance(value, str) else self._value(value))
                for key, value in zip(self._keys, given.values(), strict=True)
            ]
        )
        if not found:
            rest = '"coverage": 0.0, "clauses": [], "pairs": [], "emotions": []'
            return f'{{"row": {number}{start}, "status": "{TOO_LONG}", {rest}}}\n'
        clauses = list(map(quote, found.clause_texts))
        pairs = [
            f'{{"emotion": {emotion + 1}, "cause": {cause + 1}, '
            f'"emotion_text": {clauses[emotion]}, "cause_text": {clauses[cause]}, '
            f'"score": {score:.4f}, "category": {quote(category) if category else "null"}}}'
            for emotion, cause, _, _, score, category, *_ in found.pairs
        ]
        emotions = [
            f'{{"clause": {clause + 1}, "text": {clauses[clause]}, "score": {score:.4f}, '
            f'"category": {quote(category) if category else "null"}}}'
            for clause, _, score, category, *_ in found.emotions
        ]
        return (
            f'{{"row": {number}{start}, "status": "{found.status}", '
            f'"coverage": {found.coverage:.4f}, "clauses": [{", ".join(clauses)}], '
            f'"pairs": [{", ".join(pairs)}], "emotions": [{", ".join(emotions)}]}}\n'
        )

    def _value(self, value: Any) -> str:
        if value is None:
            return "null"
        return str(value) if type(value) is int else self._encode(value)


class CsvRowsWriter(Writer):
    """A row for each pair, and one for each text without a pair."""

    _OURS = (
        *("status", "emotion", "cause", "emotion_text", "cause_text", "category", "score"),
        "emotions_without_cause",
    )

    def __init__(self, text_column: str) -> None:
        super().__init__(text_column)
        self._started = False
        self._columns: dict[str, None] = {}
        self._has_left_out = False

    def lines(self, records: Sequence[Record], answers: Answers) -> str:
        header = "" if self._started else self._header(records)
        return header + super().lines(records, answers)

    def ending(self) -> str:
        return self.lines([], [])  # an empty input still gets a header

    def _header(self, records: Sequence[Record]) -> str:
        self._started = True
        self._columns = {name: None for record in records for name in _columns_of(record)}
        theirs = _free_names([*self._columns, self._text_column], {"row", *self._OURS})
        return "\ufeff" + ",".join(map(cell, ["row", *theirs, *self._OURS])) + "\r\n"

    def _entry(self, record: Record, found: Prediction | None) -> str:
        columns = _columns_of(record)
        if not (self._has_left_out or columns.keys() <= self._columns.keys()):
            self._has_left_out = True
            name = min(columns.keys() - self._columns.keys())
            note(
                f"From line {record.line} on there are columns, such as {name!r}, that come too "
                "late for the CSV header and are left out: write JSON Lines to keep them."
            )
        others = ",".join([str(record.number), *map(cell, map(columns.get, self._columns))])
        start = f"{others},{cell(_text_of(record))}"
        if not found:
            return f"{start},{TOO_LONG},,,,,,,\r\n"
        alone = cell(" | ".join([one.text for one in _without_cause(found)]))
        if not found.pairs:
            return f"{start},{found.status},,,,,,,{alone}\r\n"
        rows = []
        for emotion, cause, emotion_text, cause_text, score, category, *_ in found.pairs:
            rows.append(
                f"{start},ok,{emotion + 1},{cause + 1},{cell(emotion_text)},{cell(cause_text)},"
                f"{cell(category)},{score:.4f},{alone}\r\n"
            )
            if len(start) > _LONGEST_CELL:  # repeated for each pair, it would grow quadratically
                start, alone = f"{others},", ""
        return "".join(rows)


WRITERS: dict[str, type[Writer]] = {
    "text": TextWriter,
    "jsonl": JsonLinesWriter,
    "csv": CsvRowsWriter,
}
SUFFIXES = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "text"}


def pair_in_words(pair: Pair) -> str:
    _, _, emotion, cause, score, category, *_ = pair
    why = "is its own cause" if pair.emotion == pair.cause else f'<- "{cause}"'
    return one_line(f'{category or "emotion"} {score:.2f}  "{emotion}" {why}')


def name_of(record: Record) -> str:
    """Its id, or else its number."""
    text, columns, _, number = record
    return (columns and id_in(columns) if isinstance(text, str) else text.id) or str(number)


def _text_of(record: Record) -> str:
    text = record.content
    if isinstance(text, str):
        return text
    return ("\n" if text.unit == "utterance" else " ").join(text.clauses)


def _columns_of(record: Record) -> dict[str, Any]:
    text, columns, _, _ = record
    return columns if isinstance(text, str) or text.id is None else {"id": text.id, **columns}


def _without_cause(found: Prediction) -> list[Emotion]:
    if not found.pairs:
        return found.emotions
    paired = {pair.emotion for pair in found.pairs}
    return [emotion for emotion in found.emotions if emotion.clause not in paired]


def _free_names(theirs: Sequence[str], ours: Collection[str]) -> Iterable[str]:
    """The user's column names, with `input_` in front of any that one of ours has."""
    every, given = {name.lower() for name in theirs}, set()
    for name in theirs:
        if name.lower() in ours or name in given:
            name = f"input_{name}"
            while name.lower() in every or name in given:
                name = f"input_{name}"
        given.add(name)
        yield name
