"""JSON: our JSON Lines, the JSON forms of `sina` and `ecf`, and objects with a text key."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, TypeVar

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats.labels import category, pair_indices, whole_number
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, column_key, quoted

# Text such as "[laughs] fine" or "{name} was late" is not JSON.
START = re.compile(r'\{\s*(?:"|\}?$)|\[\s*(?:\{\s*(?:"|$)|\]?$)')
_BLANKS = re.compile(r"\s*")
_COMMA = re.compile(r"\s*(?:,|(?=\]))")
_TYPE_NAMES = {list: "a list", dict: "an object", str: "a string", bool: "true or false"}

T = TypeVar("T")


def read(source: Source, text_column: str | None) -> Iterator[Entry]:
    first = source.first_line()
    values = _spread_values(source) if first == "{" or first[:1] == "[" else _line_values(source)
    for line, value in values:
        try:
            content, columns = _content(value, text_column)
        except InputError as error:
            raise source.fault(line, str(error)) from None
        yield content, columns, line


def write(documents: Sequence[Document], stream: BinaryIO) -> None:
    for document in documents:
        row: dict[str, Any] = {} if document.id is None else {"id": document.id}
        row["clauses"] = document.clauses
        if document.pairs is not None:
            row["pairs"] = [[emotion + 1, cause + 1] for emotion, cause in document.pairs]
        if document.emotions:
            row["emotions"] = {at + 1: name for at, name in sorted(document.emotions.items())}
        if document.unit != "clause":
            row["unit"] = document.unit
        if document.segmented:
            row["segmented"] = True
        # A lone surrogate has no UTF-8 form, and its Python escape is also its JSON escape.
        stream.write(json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")


def _line_values(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(), 1):
        if text := line.strip():
            try:
                value = json.loads(text)
            except (ValueError, RecursionError) as error:
                raise source.fault(number, _syntax_fault(error)) from None
            yield number, value


def _spread_values(source: Source) -> Iterator[tuple[int, Any]]:
    """The items of an array, or indented objects one after another, each with its line."""
    text = "".join(source.lines()).rstrip()
    decode = json.JSONDecoder().raw_decode

    def skip_blanks(at: int) -> int:
        return blanks.end() if (blanks := _BLANKS.match(text, at)) else at

    at = skip_blanks(0)
    in_array = text.startswith("[", at)
    if in_array and not text.endswith("]"):
        raise source.fault(text.count("\n") + 1, "not valid JSON: the array has no closing ]")
    line, counted, at = 1, 0, at + in_array
    while (at := skip_blanks(at)) < len(text) - in_array:
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decode(text, at)
            if in_array:
                if not (comma := _COMMA.match(text, at)):
                    raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
                at = comma.end()
        except (ValueError, RecursionError) as error:
            raise source.fault(getattr(error, "lineno", line), _syntax_fault(error)) from None
        yield line, value


def _syntax_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg} (column {error.colno})"
    return "JSON that is nested too deeply, or has too long a number"


def _content(value: Any, text_column: str | None) -> tuple[str | Document, dict[str, Any]]:
    if isinstance(value, str):
        return value, {}
    row = _typed(value, dict, "each record")
    wanted = text_column or "text"
    if not text_column:
        if (clauses := _take(row, "clauses")) is not None:
            return _document(row, _typed(clauses, list, '"clauses"')), row
        if wanted not in row and isinstance(_get(row, "conversation"), list):
            return _conversation(row), row
    if (key := _key(row, wanted)) is None:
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
        if (stated := _take(row, "doc_len")) is not None and whole_number(stated) != count:
            raise InputError(f"wrong clause count: doc_len is {stated}, but there are {count}")
    if (named := _take(row, "emotions")) is not None:
        for key, name in _typed(named, dict, '"emotions"').items():
            try:
                number = whole_number(key)
            except InputError as error:
                raise InputError(f'in the keys of "emotions": {error}') from None
            if not 1 <= number <= count:
                raise InputError(f"emotion {number} is out of range: clauses run from 1 to {count}")
            if name is not None and _typed(name, str, "a category"):
                emotions[number - 1] = name
    pairs = _pairs(_take(row, "pairs"))
    segmented = _take(row, "segmented")
    return Document(
        clauses,
        None if pairs is None else pair_indices(pairs, count),
        emotions,
        _id(row, "id", "doc_id"),
        unit=_take(row, "unit") or "clause",
        segmented=segmented is not None and _typed(segmented, bool, '"segmented"'),
    )


def _conversation(row: dict[str, Any]) -> Document:
    """SemEval's form of `ecf`, where a pair is ["3_surprise", "1_the words of the cause"]."""
    turns, emotions = _clause_objects(_take(row, "conversation"), "utterance_ID", "text", "emotion")
    listed = _pairs(_take(row, "emotion-cause_pairs"))
    pairs = None
    if listed is not None:
        split = [(str(e).partition("_"), str(c).partition("_")) for e, c in listed]
        pairs = pair_indices([(e[0], c[0]) for e, c in split], len(turns))
        for (at, _), (emotion, _) in zip(pairs, split, strict=True):
            if name := category(emotion[2]):
                emotions.setdefault(at, name)
    id = _id(row, "conversation_ID", "id")
    return Document(turns, pairs, emotions, id, unit="utterance", segmented=True)


def _clause_objects(
    items: list[Any], number_key: str, text_key: str, label_key: str
) -> tuple[list[str], dict[int, str]]:
    clauses, emotions = [], {}
    for at, item in enumerate(items):
        _typed(item, dict, f"clause {at + 1}")
        if (number := _get(item, number_key)) is not None and whole_number(number) != at + 1:
            raise InputError(f"expected {number_key} {at + 1}, found {quoted(number)}")
        clauses.append(_typed(_get(item, text_key), str, f'"{text_key}" of clause {at + 1}'))
        if name := category(_typed(_get(item, label_key) or "", str, f'"{label_key}"')):
            emotions[at] = name
    return clauses, emotions


def _pairs(value: Any) -> list[tuple[object, object]] | None:
    if value is None:
        return None
    if isinstance(value, list) and all(isinstance(p, list) and len(p) == 2 for p in value):
        return [(emotion, cause) for emotion, cause in value]
    raise InputError(f"pairs must be a list of [emotion, cause], not {quoted(value)}")


def _id(row: dict[str, Any], *names: str) -> str | None:
    for name in names:
        if (id := _take(row, name)) is not None:
            if isinstance(id, list | dict):
                raise InputError(f'"{name}" must be a string or a number, not {quoted(id)}')
            return str(id)
    return None


def _typed(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {_TYPE_NAMES[kind]}, not {quoted(value)}")
    return value


def _key(row: dict[str, Any], name: str) -> str | None:
    """The row's own spelling of a key."""
    if name in row:
        return name
    wanted = column_key(name)
    for key in row:
        if column_key(key) == wanted:
            return key
    return None


def _get(row: dict[str, Any], name: str) -> Any:
    return None if (key := _key(row, name)) is None else row[key]


def _take(row: dict[str, Any], name: str) -> Any:
    return None if (key := _key(row, name)) is None else row.pop(key)
