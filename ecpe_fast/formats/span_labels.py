"""Span labels in JSON: `{"category": "anger", "cue": [5, 12], "causes": [[21, 37]]}`."""

from collections.abc import Iterable
from typing import Any

from ecpe_fast.documents import SpanLabel
from ecpe_fast.errors import InputError
from ecpe_fast.formats.json_fields import get, typed
from ecpe_fast.formats.numbers import whole_number
from ecpe_fast.formats.source import quoted
from ecpe_fast.text import Span


def as_json(labels: Iterable[SpanLabel]) -> list[dict[str, Any]]:
    return [
        {"category": name, "cue": list(cue), "causes": list(map(list, causes))}
        for cue, causes, name in labels
    ]


def from_json(listed: list[Any]) -> list[SpanLabel]:
    labels = []
    for item in listed:
        label = typed(item, dict, "each emotion")
        if (cue := get(label, "cue")) is None:
            raise InputError(f'each emotion needs a "cue": [start, end], unlike {quoted(label)}')
        for slip, key in (("cause", "causes"), ("emotion", "category"), ("label", "category")):
            if get(label, slip) and get(label, key) is None:
                raise InputError(f'an emotion has the key "{slip}", which should be "{key}"')
        causes = typed(get(label, "causes") or [], list, '"causes"')
        if (name := get(label, "category")) is not None:
            typed(name, str, "a category")
        labels.append(SpanLabel(span_of(cue), tuple(map(span_of, causes)), name))
    return labels


def merged(labels: Iterable[SpanLabel], text: str) -> list[SpanLabel]:
    """One label for each cue and category, with no blanks at the ends of its spans."""

    def trimmed(span: Span) -> Span:
        words = text[slice(*span)]
        if not words.strip() or span[0] < 0 or span[1] > len(text):
            return span  # for `Document` to refuse
        return span[1] - len(words.lstrip()), span[0] + len(words.rstrip())

    causes: dict[tuple[Span, str | None], dict[Span, None]] = {}
    for cue, why, name in labels:
        causes.setdefault((trimmed(cue), name), {}).update(dict.fromkeys(map(trimmed, why)))
    return [SpanLabel(cue, tuple(why), name) for (cue, name), why in causes.items()]


def span_of(value: object) -> Span:
    if not (isinstance(value, list | tuple) and len(value) == 2):
        raise InputError(f"a span must be [start, end], not {quoted(value)}")
    return whole_number(value[0], "an offset"), whole_number(value[1], "an offset")
