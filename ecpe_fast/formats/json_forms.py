"""JSON: our JSON Lines, the JSON forms of `sina` and `ecf`, and objects with a text key."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

from ecpe_fast.documents import Document, Layout
from ecpe_fast.errors import InputError, option
from ecpe_fast.formats import annotations, conversations, predictions, span_labels
from ecpe_fast.formats.json_fields import (
    get,
    key_in,
    numbered_objects,
    pair_list,
    take,
    take_id,
    typed,
)
from ecpe_fast.formats.json_values import records
from ecpe_fast.formats.numbers import pair_indices, whole_number
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, quoted


def read(source: Source, text_column: str | None) -> Iterator[Entry]:
    rest = records(source, text_column or "text")
    head = list(islice(rest, 1))
    if head and conversations.has_pairs(head[0][1]):
        head += rest
    form = conversations.cause_form(value for _, value in head)
    line_before = 0
    for number, (line, value) in enumerate(chain(head, rest), 1):
        try:
            found = _contents(value, text_column, form)
        except InputError as error:
            record = f"record {number}: " if line == line_before else ""
            raise source.fault(line, f"{record}{error}") from None
        line_before = line
        for content, columns in found:
            yield content, columns, line


def write(documents: Sequence[Document], stream: BinaryIO) -> None:
    for document in documents:
        line = json.dumps(_row(document), ensure_ascii=False)
        # A lone surrogate has no UTF-8 form, and its Python escape is also its JSON escape.
        stream.write(line.encode(errors="backslashreplace") + b"\n")


def _row(document: Document) -> dict[str, Any]:
    if document.suggestion:
        return _row(replace(document.suggestion, id=document.id)) | {"done": False}
    row: dict[str, Any] = {} if document.id is None else {"id": document.id}
    if document.raw:
        row["text"] = document.text
    if document.unit != "clause":
        row["unit"] = document.unit
    if document.spans is not None and document == Document.from_text(
        document.text, document.spans, document.id, unit=document.unit
    ):  # the clauses and their labels follow from the text and its spans
        return row | {"text": document.text, "emotions": span_labels.as_json(document.spans)}
    row["clauses"] = document.clauses
    if document.speakers is not None:
        row["speakers"] = document.speakers
    if document.pairs is not None:
        row["pairs"] = [[emotion + 1, cause + 1] for emotion, cause in document.pairs]
    if document.emotions:
        row["emotions"] = {at + 1: name for at, name in sorted(document.emotions.items())}
    if document.spans is not None:
        row["spans"] = span_labels.as_json(document.spans)
    if document.segmented:
        row["segmented"] = True
    return row


def _contents(
    value: Any, text_column: str | None, form: conversations.CauseForm
) -> list[tuple[str | Document, dict[str, Any]]]:
    if isinstance(value, str):
        return [(value, {})]
    row = typed(value, dict, "each record")
    wanted = text_column or "text"
    if predictions.is_prediction(row):
        return [predictions.from_json(row, text_column and key_in(row, text_column))]
    if key_in(row, wanted) is None and annotations.is_task(row):
        row = annotations.flattened(row, wanted)
    if not text_column:
        if wanted not in row and isinstance(row.get("data"), str) and "label" in row:
            wanted = "data"  # as older versions of doccano name it
        if (clauses := take(row, "clauses")) is not None:
            document = _document(row, typed(clauses, list, '"clauses"'))
            return [(document.unconfirmed() if get(row, "done") is False else document, row)]
        if wanted not in row and conversations.is_semeval(row):
            return [(conversations.semeval(row, form), row)]
    if (key := key_in(row, wanted)) is None:
        if conversations.is_reccon(row):
            return [(document, {}) for document in conversations.reccon(row)]
        raise InputError(
            f"no {wanted!r} key among {quoted(list(row))}: name one with {option('text_column')}"
        )
    text = row.pop(key)
    if isinstance(text, list):
        return [(Document(text), row)]
    if isinstance(text, dict):
        raise InputError(f"{wanted!r} must be text, not an object")
    return [("" if text is None else str(text), row)]


def _document(row: dict[str, Any], clauses: list[Any]) -> Document:
    """Our own form, or `sina`'s, where each clause is an object."""
    count = len(clauses)
    emotions: dict[int, str] = {}
    if clauses and isinstance(clauses[0], dict):
        clauses, emotions = numbered_objects(clauses, "clause_id", "clause", "emotion_category")
        if (stated := take(row, "doc_len")) is not None and whole_number(stated) != count:
            raise InputError(f"wrong clause count: doc_len is {stated}, but there are {count}")
    named, spans = take(row, "emotions"), take(row, "spans") if _has_cues(row) else None
    if isinstance(named, list):
        spans = named
    elif named is not None:
        for key, name in typed(named, dict, '"emotions"').items():
            try:
                number = whole_number(key)
            except InputError as error:
                raise InputError(f'in the keys of "emotions": {error}') from None
            if not 1 <= number <= count:
                raise InputError(f"emotion {number} is out of range: clauses run from 1 to {count}")
            if name is not None and typed(name, str, "a category"):
                emotions[number - 1] = name
    pairs = pair_list(take(row, "pairs"))
    segmented, speakers, text = take(row, "segmented"), take(row, "speakers"), get(row, "text")
    return Document(
        clauses,
        None if pairs is None else pair_indices(pairs, count),
        emotions,
        take_id(row, "id", "doc_id"),
        unit=take(row, "unit") or "clause",
        segmented=segmented is not None and typed(segmented, bool, '"segmented"'),
        speakers=None if speakers is None else _speakers(speakers),
        spans=None if spans is None else span_labels.from_json(spans),
        raw=Layout.find(clauses, text) if isinstance(text, str) else None,
    )


def _has_cues(row: dict[str, Any]) -> bool:
    """Whether `spans` holds our labels. Other tools use that key for spans of their own."""
    spans = get(row, "spans")
    return isinstance(spans, list) and all(isinstance(one, dict) and "cue" in one for one in spans)


def _speakers(given: Any) -> list[Any]:
    return [str(name) if type(name) is int else name for name in typed(given, list, '"speakers"')]
