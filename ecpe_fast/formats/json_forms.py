"""JSON: our JSON Lines, the JSON forms of `sina` and `ecf`, and objects with a text key."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from ecpe_fast.documents import Document, Layout
from ecpe_fast.errors import InputError
from ecpe_fast.formats import span_labels
from ecpe_fast.formats.json_fields import get, key_in, take, take_id, typed
from ecpe_fast.formats.json_values import values
from ecpe_fast.formats.labels import category, pair_indices, whole_number
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, quoted


def read(source: Source, text_column: str | None) -> Iterator[Entry]:
    for line, value in values(source):
        try:
            content, columns = _content(value, text_column)
        except InputError as error:
            raise source.fault(line, str(error)) from None
        yield content, columns, line


def write(documents: Sequence[Document], stream: BinaryIO) -> None:
    for document in documents:
        line = json.dumps(_row(document), ensure_ascii=False)
        # A lone surrogate has no UTF-8 form, and its Python escape is also its JSON escape.
        stream.write(line.encode(errors="backslashreplace") + b"\n")


def _row(document: Document) -> dict[str, Any]:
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


def _content(value: Any, text_column: str | None) -> tuple[str | Document, dict[str, Any]]:
    if isinstance(value, str):
        return value, {}
    row = typed(value, dict, "each record")
    wanted = text_column or "text"
    if not text_column:
        if (clauses := take(row, "clauses")) is not None:
            return _document(row, typed(clauses, list, '"clauses"')), row
        if wanted not in row and isinstance(get(row, "conversation"), list):
            return _conversation(row), row
    if (key := key_in(row, wanted)) is None:
        raise InputError(f"no {wanted!r} key among {quoted(list(row))}: name one with text_column=")
    text = row.pop(key)
    if isinstance(text, list):
        return Document(text), row
    if isinstance(text, dict):
        raise InputError(f"{wanted!r} must be text, not an object")
    return "" if text is None else str(text), row


def _document(row: dict[str, Any], clauses: list[Any]) -> Document:
    """Our own form, or `sina`'s, where each clause is an object."""
    count = len(clauses)
    emotions: dict[int, str] = {}
    if clauses and isinstance(clauses[0], dict):
        clauses, emotions = _clause_objects(clauses, "clause_id", "clause", "emotion_category")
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
    pairs = _pairs(take(row, "pairs"))
    segmented, speakers, text = take(row, "segmented"), take(row, "speakers"), get(row, "text")
    return Document(
        clauses,
        None if pairs is None else pair_indices(pairs, count),
        emotions,
        take_id(row, "id", "doc_id"),
        unit=take(row, "unit") or "clause",
        segmented=segmented is not None and typed(segmented, bool, '"segmented"'),
        speakers=speakers,
        spans=None if spans is None else span_labels.from_json(spans),
        raw=Layout.find(clauses, text) if isinstance(text, str) else None,
    )


def _has_cues(row: dict[str, Any]) -> bool:
    """Whether `spans` holds our labels. Other tools use that key for spans of their own."""
    spans = get(row, "spans")
    return isinstance(spans, list) and all(isinstance(one, dict) and "cue" in one for one in spans)


def _conversation(row: dict[str, Any]) -> Document:
    """SemEval's form of `ecf`, where a pair is ["3_surprise", "1_the words of the cause"]."""
    turns, emotions = _clause_objects(take(row, "conversation"), "utterance_ID", "text", "emotion")
    listed = _pairs(take(row, "emotion-cause_pairs"))
    pairs = None
    if listed is not None:
        split = [(str(e).partition("_"), str(c).partition("_")) for e, c in listed]
        pairs = pair_indices([(e[0], c[0]) for e, c in split], len(turns))
        for (at, _), (emotion, _) in zip(pairs, split, strict=True):
            if name := category(emotion[2]):
                emotions.setdefault(at, name)
    id = take_id(row, "conversation_ID", "id")
    return Document(turns, pairs, emotions, id, unit="utterance", segmented=True)


def _clause_objects(
    items: list[Any], number_key: str, text_key: str, label_key: str
) -> tuple[list[str], dict[int, str]]:
    clauses, emotions = [], {}
    for at, item in enumerate(items):
        typed(item, dict, f"clause {at + 1}")
        if (number := get(item, number_key)) is not None and whole_number(number) != at + 1:
            raise InputError(f"expected {number_key} {at + 1}, found {quoted(number)}")
        clauses.append(typed(get(item, text_key), str, f'"{text_key}" of clause {at + 1}'))
        if name := category(typed(get(item, label_key) or "", str, f'"{label_key}"')):
            emotions[at] = name
    return clauses, emotions


def _pairs(value: Any) -> list[tuple[object, object]] | None:
    if value is None:
        return None
    if isinstance(value, list) and all(isinstance(p, list) and len(p) == 2 for p in value):
        return [(emotion, cause) for emotion, cause in value]
    raise InputError(f"pairs must be a list of [emotion, cause], not {quoted(value)}")
