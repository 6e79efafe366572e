"""What `predict` wrote, as JSON Lines or CSV, read back as labels that are not confirmed."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from ecpe_fast.categories import standard_label
from ecpe_fast.documents import Document, Layout, SpanLabel
from ecpe_fast.errors import InputError
from ecpe_fast.formats import span_labels
from ecpe_fast.formats.json_fields import typed
from ecpe_fast.formats.numbers import whole_number
from ecpe_fast.formats.quotes import Quotable
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, column_key
from ecpe_fast.formats.tables import Table
from ecpe_fast.text import Span

_COLUMNS = {"row", "status", "emotion", "cause", "emotion text", "cause text", "category", "score"}
_LATER_COLUMNS = {
    *("emotions without cause", "categories without cause", "category score"),
    *("emotion start", "emotion end", "cause start", "cause end"),
}


def is_prediction(row: dict[str, Any]) -> bool:
    return "status" in row and all(
        isinstance(items := row.get(key), list) and all(isinstance(one, kind) for one in items)
        for key, kind in (("clauses", str), ("pairs", dict), ("emotions", dict))
    )


def from_json(row: dict[str, Any], text_key: str | None) -> tuple[str | Document, dict[str, Any]]:
    """The user's own keys come first, and the last of them holds the text if it was raw."""
    keys = list(row)
    theirs = {key: row[key] for key in keys[: keys.index("status")] if key != "row"}
    for key in (text_key, *list(theirs)[-1:], "text"):
        text = row.get(key or "") if key != "id" else None
        if isinstance(text, str) and (layout := Layout.find(row["clauses"], text)):
            theirs.pop(key or "", None)
            return text, theirs | _unconfirmed(labels_in(row, layout))
    labels = labels_in(row, Layout.of_lines(row["clauses"]))
    document = Document(row["clauses"], id=theirs.pop("id", row.get("id")), spans=labels)
    return document.unconfirmed(), theirs


def labels_in(answer: dict[str, Any], layout: Layout) -> list[SpanLabel]:
    """From `Prediction.to_dict`. Where there are no offsets, a span is its clause."""

    text = Quotable(layout.text)

    def span(found: dict[str, Any], prefix: str, clause_key: str) -> Span:
        if f"{prefix}span" in found:
            start, end = span_labels.span_of(found[f"{prefix}span"])
            words = found.get(f"{prefix}text")
            if not isinstance(words, str) or layout.text[start:end] == words:
                return start, end
            # A bare `to_dict` has the clauses, but not the raw text that its offsets count in.
            return min(text.places(words, "the answer"), key=lambda place: abs(place[0] - start))
        if not 1 <= (number := whole_number(found.get(clause_key))) <= len(layout.clause_spans):
            raise InputError(f"there is no clause {number}")
        return layout.clause_spans[number - 1]

    def category(found: dict[str, Any]) -> str | None:
        return standard_label(typed(found.get("category") or "", str, "a category"))

    labels = [SpanLabel(span(one, "", "clause"), (), category(one)) for one in answer["emotions"]]
    for pair in answer["pairs"]:
        cue, cause = span(pair, "emotion_", "emotion"), span(pair, "cause_", "cause")
        labels.append(SpanLabel(cue, (cause,), category(pair)))
    return _tidied(labels, layout.text)


def recognises(names: list[str]) -> bool:
    return _COLUMNS.issubset(map(column_key, names))


def text_column(names: list[str]) -> str:
    """In a table that `predict` wrote, the text stands just before `status`."""
    keys = list(map(column_key, names))
    before = names[keys.index("status") - 1]
    return "text" if column_key(before) in _COLUMNS | _LATER_COLUMNS else before


def from_table(source: Source, table: Table, column: str) -> Iterator[Entry]:
    """The rows of a text have the same `row`. They may be sorted, so all are read first."""
    names = {column_key(name): name for name in table.names}
    text_key = column_key(column)
    theirs = [key for key in names if key not in {text_key, *_COLUMNS, *_LATER_COLUMNS}]
    groups: dict[int, list[tuple[int, dict[str, str]]]] = {}
    for line, cells in table.rows:
        row = dict(zip(map(column_key, table.names), cells, strict=True))
        with source.blaming(line):
            groups.setdefault(whole_number(row["row"], "a row's number"), []).append((line, row))
    for _, rows in sorted(groups.items()):
        start, first = max(rows, key=lambda row: len(row[1][text_key]))  # a long text stands once
        text = Quotable(first[text_key])
        labels: list[SpanLabel] = []
        for line, row in rows:
            with source.blaming(line):
                labels += _row_labels(row, text)
        columns = {names[key]: first[key] for key in theirs}
        yield text.text, columns | _unconfirmed(_tidied(labels, text.text)), start


def _row_labels(cells: dict[str, str], text: Quotable) -> Iterator[SpanLabel]:
    def span(name: str) -> Span:
        if cells.get(f"{name} start"):
            return span_labels.span_of((cells[f"{name} start"], cells.get(f"{name} end")))
        return text.places(cells[f"{name} text"], f"the {name}")[0]

    if cells["emotion text"]:
        yield SpanLabel(span("emotion"), (span("cause"),), standard_label(cells["category"]))
    cues, names = (cells.get(f"{kind} without cause", "") for kind in ("emotions", "categories"))
    after = 0  # these have no offsets, but they come in the order of the text
    for words, name in zip_longest(cues.split(" | "), names.split(" | ")):
        if words:
            places = text.places(words, "the emotion")
            cue = next((place for place in places if place[0] >= after), places[0])
            after = cue[1]
            yield SpanLabel(cue, (), name or None)


def _tidied(labels: Iterable[SpanLabel], text: str) -> list[SpanLabel]:
    return sorted(span_labels.merged(labels, text), key=lambda label: label.cue)


def _unconfirmed(labels: list[SpanLabel]) -> dict[str, Any]:
    return {"emotions": span_labels.as_json(labels), "done": False}
