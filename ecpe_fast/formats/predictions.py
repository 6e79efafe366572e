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
from ecpe_fast.formats.tables import NumberedRow, Table
from ecpe_fast.text import Span

_FIRST_COLUMNS = ["status", "emotion", "cause", "emotion text", "cause text", "category", "score"]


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

    def span(found: dict[str, Any], span_key: str, clause_key: str) -> Span:
        if span_key in found:
            return span_labels.span_of(found[span_key])
        if not 1 <= (number := whole_number(found.get(clause_key))) <= len(layout.clause_spans):
            raise InputError(f"there is no clause {number}")
        return layout.clause_spans[number - 1]

    def category(found: dict[str, Any]) -> str | None:
        return standard_label(typed(found.get("category") or "", str, "a category"))

    labels = [
        SpanLabel(span(one, "span", "clause"), (), category(one)) for one in answer["emotions"]
    ]
    for pair in answer["pairs"]:
        cue, cause = span(pair, "emotion_span", "emotion"), span(pair, "cause_span", "cause")
        labels.append(SpanLabel(cue, (cause,), category(pair)))
    return _tidied(labels, layout.text)


def text_column(names: list[str]) -> str | None:
    """In a table that `predict` wrote, the text's column, which is the one before ours."""
    keys = list(map(column_key, names))
    at = keys.index("status") if keys[:1] == ["row"] and "status" in keys else 0
    return (
        names[at - 1] if at > 1 and keys[at : at + len(_FIRST_COLUMNS)] == _FIRST_COLUMNS else None
    )


def from_table(source: Source, table: Table) -> Iterator[Entry]:
    """The rows of a text have the same `row`. They may be sorted, so all are read first."""
    keys = list(map(column_key, table.names))
    ours = keys.index("status")
    groups: dict[int, list[NumberedRow]] = {}
    for line, cells in table.rows:
        with source.blaming(line):
            groups.setdefault(whole_number(cells[0], "a row's number"), []).append((line, cells))
    for _, rows in sorted(groups.items()):
        start, first = max(rows, key=lambda row: len(row[1][ours - 1]))  # a long text stands once
        text = Quotable(first[ours - 1])
        labels: list[SpanLabel] = []
        for line, cells in rows:
            with source.blaming(line):
                labels += _row_labels(dict(zip(keys[ours:], cells[ours:], strict=True)), text)
        theirs = dict(zip(table.names[1 : ours - 1], first[1 : ours - 1], strict=True))
        yield text.text, theirs | _unconfirmed(_tidied(labels, text.text)), start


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
