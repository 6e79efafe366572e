"""Raw texts as documents, with the span labels that their other keys hold."""

from collections.abc import Iterable
from typing import Any

from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.formats import annotations, span_labels
from ecpe_fast.formats.json_fields import get, typed
from ecpe_fast.formats.records import Record, id_in
from ecpe_fast.text import TextSettings, Unit

_OUR_KEY = "emotions"


def to_documents(
    records: Iterable[Record], unit: Unit = "clause", name: str = "<stream>"
) -> list[Document]:
    """Make documents of raw texts; records that are documents already pass through.

    A text without labels is named by its `id` column if that tells the texts apart, and else by
    its number. `name` is the file's, for messages.
    """
    TextSettings(unit)  # a bad unit is no fault of the file
    listed = list(records)
    key = _key_of_labels([one.columns for one in listed if isinstance(one.content, str)])
    documents, unlabelled, ids = [], [], []
    for content, columns, line, number in listed:
        if isinstance(content, str):
            place = f"{name}, line {line}"
            if key:
                place += f": document {id_in(columns) or number}"
            try:
                content = _document(content, columns, key, unit, place)
            except InputError as error:
                raise FileError(f"{place}: {error}") from None
            if content.pairs is None:
                content.id = str(number)
                unlabelled.append(content)
                ids.append(id_in(columns))
            elif (id := get(columns, "id")) is not None:
                content.id = str(id)
        documents.append(content)
    if all(ids) and len(set(ids)) == len(ids):
        for document, id in zip(unlabelled, ids, strict=True):
            document.id = id
    return documents


def _key_of_labels(rows: list[dict[str, Any]]) -> str | None:
    """The whole file decides, since `"label": []` or `"emotions": []` may mean something else."""
    ours = [value for row in rows if isinstance(value := get(row, _OUR_KEY), list)]
    items = [item for value in ours for item in value]
    if ours and (not items or any(isinstance(item, dict) for item in items)):
        return _OUR_KEY
    for row in rows:
        for key, value in row.items():
            if annotations.holds_marks(key, value):
                return key
    return "entities" if any({"entities", "relations"} <= row.keys() for row in rows) else None


def _document(
    text: str, columns: dict[str, Any], key: str | None, unit: Unit, place: str
) -> Document:
    if (value := get(columns, key) if key else None) is None:
        match columns:
            case {"pairs": [[_, _], *_]}:
                raise InputError('"pairs" counts clauses, so the record needs its "clauses"')
            case {"emotion": [{"cue": _}, *_]} | {"spans": [{"cue": _}, *_]}:
                raise InputError(f'the labels of a raw text go under "{_OUR_KEY}"')
        return Document.from_text(text, unit=unit)
    labels: list[SpanLabel] | None
    if key == _OUR_KEY:
        labels = span_labels.from_json(typed(value, list, f'"{key}"'))
        unit = get(columns, "unit") or unit
    else:
        items = typed(annotations.listed(value) or [], list, f'"{key}"')
        labels = annotations.labels_in(text, items, get(columns, "relations"), place)
    document = Document.from_text(text, labels, unit=unit)
    return document.unconfirmed() if get(columns, "done") is False else document
