"""Span labels as doccano and Label Studio export them: marked stretches, and links between them."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from ecpe_fast.categories import standard_label
from ecpe_fast.documents import SpanLabel
from ecpe_fast.errors import InputError, warn
from ecpe_fast.formats import span_labels
from ecpe_fast.formats.json_fields import get, typed
from ecpe_fast.formats.source import quoted
from ecpe_fast.text import Span

# A label such as "anger_cause" also says whose cause it is.
_CAUSE = re.compile(r"(?<![a-z])(?:causes?|reason|stimulus)(?![a-z])|原因")
_NO_CATEGORY = {"emotion", "cue", "emotion cue", "emotion_cue", "feeling", "情绪", "情感"}


class _Mark(NamedTuple):
    span: Span
    is_cause: bool
    category: str | None


def is_task(row: dict[str, Any]) -> bool:
    """Label Studio keeps the text, and the rest of what was imported, under `data`."""
    return isinstance(row.get("data"), dict) and (
        len(row) == 1 or not row.keys().isdisjoint(("id", "annotations", "completions"))
    )


def flattened(task: dict[str, Any], text_key: str) -> dict[str, Any]:
    """Without the tool's bookkeeping. A lone string is the text, whatever its key."""
    data = dict(task["data"])
    strings = [key for key, value in data.items() if isinstance(value, str)]
    if text_key == "text" and len(strings) == 1:
        data["text"] = data.pop(strings[0])
    annotations = task.get("annotations", task.get("completions"))
    return {"id": task.get("id"), **data} | ({"annotations": annotations} if annotations else {})


def listed(value: Any) -> Any:
    """Label Studio's CSV export has the marks as JSON in a cell."""
    if isinstance(value, str) and value.startswith('[{"') and '"labels"' in value:
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def holds_marks(key: str, value: Any) -> bool:
    match listed(value):
        case [{"result": list()} | {"start_offset": _} | {"start": _, "labels": _}, *_]:
            return True
        case [{"start": _, "end": _, "label": _} | [int(), int(), str()], *_]:
            return key.lower() in ("label", "labels", "entities", "spans")
    return False


def labels_in(text: str, items: list[Any], relations: Any, name: str) -> list[SpanLabel] | None:
    """None for a task that was skipped. `name` is the record's, for a warning."""
    if not any(isinstance(item, dict) and "result" in item for item in items):
        links = [
            typed(one, dict, "a relation") for one in typed(relations or [], list, "relations")
        ]
        return _labels(text, list(map(_as_object, items)), links)
    kept = [one for one in items if not typed(one, dict, "an annotation").get("was_cancelled")]
    chosen = [one for one in kept if one.get("ground_truth")] or kept
    versions = [_annotation(text, typed(one.get("result"), list, '"result"')) for one in chosen]
    if any(version != versions[-1] for version in versions):
        warn(f"{name}: its annotations differ and none is the ground truth, so the last is used")
    return versions[-1] if versions else None


def _annotation(text: str, results: list[Any]) -> list[SpanLabel]:
    """A region may have several results, as when its category is a choice of its own."""
    regions: dict[object, dict[str, Any]] = {}
    links = []
    for number, result in enumerate(results):
        if "from_id" in typed(result, dict, "a result"):
            links.append(result)
        elif "start" in (value := typed(result.get("value") or {}, dict, '"value"')):
            id = str(result.get("id", number))
            region = regions.setdefault(id, {**value, "id": id, "labels": []})
            for key in ("labels", "choices"):
                region["labels"] += typed(value.get(key) or [], list, f'"{key}"')
    return _labels(text, list(regions.values()), links)


def _labels(text: str, items: list[dict[str, Any]], links: list[dict[str, Any]]) -> list[SpanLabel]:
    marks = [_mark(text, item) for item in items]
    by_id = {str(item.get("id")): mark for item, mark in zip(items, marks, strict=True)}
    causes: dict[_Mark, list[Span]] = {mark: [] for mark in marks if not mark.is_cause}
    linked = set()
    for link in links:
        ends = [by_id.get(str(link.get(key))) for key in ("from_id", "to_id")]
        if not (ends[0] and ends[1]):
            raise InputError(f"the relation {quoted(link)} joins a span that is not there")
        emotion, cause = sorted((ends[0], ends[1]), key=lambda mark: mark.is_cause)
        if emotion.is_cause or not cause.is_cause:
            raise InputError(
                f"a relation joins {_words(text, emotion)} and {_words(text, cause)}: "
                "one must be labelled cause, and the other with an emotion"
            )
        causes[emotion].append(cause.span)
        linked.add(cause)
    for cause in (mark for mark in marks if mark.is_cause and mark not in linked):
        fitting = [one for one in causes if cause.category in (None, one.category)]
        if len({one.span for one in fitting}) != 1:
            raise InputError(
                f"the cause {_words(text, cause)} has no relation, and the text has "
                f"{len(fitting) or 'no'} emotions that it may belong to: link it to one"
            )
        for emotion in fitting:
            causes[emotion].append(cause.span)
    labels = [SpanLabel(one.span, tuple(sorted(why)), one.category) for one, why in causes.items()]
    return sorted(span_labels.merged(labels, text), key=lambda one: (one.cue, one.category or ""))


def _as_object(item: Any) -> dict[str, Any]:
    if isinstance(item, list) and len(item) == 3:
        return dict(zip(("start", "end", "label"), item, strict=True))
    return typed(item, dict, "each span")


def _mark(text: str, item: dict[str, Any]) -> _Mark:
    offsets = [item.get(f"{end}_offset", item.get(end)) for end in ("start", "end")]
    span = _checked(text, span_labels.span_of(offsets), get(item, "text"))
    given = item.get("labels", item.get("label"))
    names = given if isinstance(given, list) else [given]
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError(f"a span's label must be its name, such as anger, not {quoted(given)}")
    words = [str(name).strip().lower() for name in names]
    rest = [re.sub(r"^of\b", "", _CAUSE.sub("", word).strip("-_: ")) for word in words]
    label = "&".join(word for word in rest if word and word not in _NO_CATEGORY)
    # A word for no emotion stays as it is, for `Document` to drop.
    return _Mark(span, any(map(_CAUSE.search, words)), standard_label(label) or label or None)


def _checked(text: str, span: Span, words: Any) -> Span:
    start, end = span
    if isinstance(words, str) and start >= 0:
        # A browser counts an emoji as two characters, and some exports keep its offsets.
        units = text.encode("utf-16-le", "surrogatepass")
        first, last = (len(units[: 2 * at].decode("utf-16-le", "replace")) for at in span)
        spellings = words.split(), words.replace("\\n", " ").split()
        if end <= len(text) and text[start:end].split() in spellings:
            return span
        if 2 * end <= len(units):
            if text[first:last].split() in spellings:
                return first, last
            raise InputError(
                f"[{start}, {end}] is {quoted(text[start:end])} in the text, not {quoted(words)}"
            )
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"[{start}, {end}] is not a span of the text, which has {len(text)} characters"
        )
    return span


def _words(text: str, mark: _Mark) -> str:
    return quoted(text[slice(*mark.span)])
