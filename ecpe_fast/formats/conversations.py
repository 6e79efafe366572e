"""Conversations in JSON: the forms of SemEval-2024 Task 3 and of RECCON."""

import re
import string
from collections.abc import Iterable
from typing import Any, Literal

from ecpe_fast.categories import standard_label
from ecpe_fast.documents import Document, Layout, SpanLabel
from ecpe_fast.errors import InputError, warn
from ecpe_fast.formats.json_fields import get, numbered_objects, pair_list, take, take_id, typed
from ecpe_fast.formats.numbers import pair_indices
from ecpe_fast.formats.source import quoted
from ecpe_fast.text import Span

_PAIRS = "emotion-cause_pairs"
_WORD_RANGE = re.compile(r"(\d{1,9})_(\d{1,9})")
_WORD = re.compile(r"\S+")
_SPACED_MARK = re.compile(r"(?<!\S)[,.;!?，。；！？]")
_ATTACHED_MARK = re.compile(r"\w(?:[,.;!?](?!\w)|[，。；！？])")

_EVIDENCE, _EVIDENCE_WORDS = "expanded emotion cause evidence", "expanded emotion cause span"
_OUTSIDE_THE_TEXT = "b"
_RECCON_SPELLINGS = {
    **dict.fromkeys(("happy", "happines"), "happiness"),
    **{"sad": "sadness", "angry": "anger", "surprised": "surprise", "fearful": "fear"},
    "disgusted": "disgust",
}

CauseForm = Literal["turns", "words", "ranges"]
# An emotion's turn and category, its cause's turn, and the cause's place within that turn.
_Link = tuple[int, str | None, int, Span | None]


def is_semeval(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(get(row, "conversation"), list)


def has_pairs(row: Any) -> bool:
    return is_semeval(row) and isinstance(get(row, _PAIRS), list)


def cause_form(rows: Iterable[Any]) -> CauseForm:
    """How a SemEval file gives its causes, which a pairless conversation alone cannot tell."""
    pairs = [pair for row in rows if has_pairs(row) for pair in get(row, _PAIRS)]
    places = {str(pair[-1]).partition("_")[2] for pair in pairs if isinstance(pair, list) and pair}
    if any(map(_WORD_RANGE.fullmatch, places)):
        return "ranges"
    return "words" if any(places) else "turns"


def semeval(row: dict[str, Any], form: CauseForm) -> Document:
    """A pair is ["3_joy", "1"], ["3_joy", "1_the words"] or a submission's ["3_joy", "1_0_2"]."""
    form = cause_form([row]) if form == "turns" else form
    id, items = take_id(row, "conversation_ID", "id"), take(row, "conversation")
    turns, emotions = numbered_objects(items, "utterance_ID", "text", "emotion")
    if (segmented := take(row, "segmented")) is None:
        segmented = _is_segmented(turns)
    plain = _unlabelled(id, items, turns, typed(segmented, bool, '"segmented"'))
    if (listed := pair_list(take(row, _PAIRS))) is None:
        plain.emotions = emotions
        return plain
    if form == "ranges":
        emotions = {}  # a submission is the test file, whose turns may still bear gold labels
    links: list[_Link] = []
    for first, second in listed:
        (number, _, name), (cause_number, _, words) = (
            str(first).partition("_"),
            str(second).partition("_"),
        )
        [(emotion, cause)] = pair_indices([(number, cause_number)], len(turns))
        if word_range := _WORD_RANGE.fullmatch(words):
            place = _words_at(turns[cause], int(word_range[1]), int(word_range[2]))
        elif not words:
            place = 0, len(turns[cause])
        elif not (place := _placed(words, turns[cause], plain.segmented)):
            _warn_unplaced(id, words, cause)
        links.append((emotion, standard_label(name) or emotions.get(emotion), cause, place))
    return _labelled(plain, emotions, links, form != "turns")


def is_reccon(value: Any) -> bool:
    match list(value.values())[:1] if isinstance(value, dict) else None:
        case [[[{"utterance": _} | {"turn": _}, *_]]] | [[{"utterance": _, "turn": _}, *_]]:
            return True
    return False


def reccon(dialogues: dict[str, Any]) -> list[Document]:
    """One object, from each dialogue's name to a list that holds the list of its turns."""
    turn_lists = {}
    for id, value in dialogues.items():
        items = typed(value, list, f"dialogue {id}")
        turn_lists[id] = items[0] if len(items) == 1 and isinstance(items[0], list) else items
    every = [item for items in turn_lists.values() for item in items if isinstance(item, dict)]
    with_spans = any(get(item, _EVIDENCE_WORDS) for item in every)
    documents = []
    for id, items in turn_lists.items():
        try:
            documents.append(_dialogue(id, items, with_spans))
        except InputError as error:
            raise InputError(f"dialogue {id}: {error}") from None
    return documents


def _dialogue(id: str, items: list[Any], with_spans: bool) -> Document:
    turns, typed_emotions = numbered_objects(items, "turn", "utterance", "emotion")
    emotions = {at: _RECCON_SPELLINGS.get(name, name) for at, name in typed_emotions.items()}
    plain = _unlabelled(id, items, turns, _is_segmented(turns))
    if all(get(item, "emotion") is None and not get(item, _EVIDENCE) for item in items):
        return plain
    links: list[_Link] = []
    for at, item in enumerate(items):
        evidence = typed(get(item, _EVIDENCE) or [], list, f'"{_EVIDENCE}"')
        quotes = typed(get(item, _EVIDENCE_WORDS) or [], list, f'"{_EVIDENCE_WORDS}"')
        numbers = [number for number in evidence if number != _OUTSIDE_THE_TEXT]
        if len(quotes) == len(evidence):
            quotes = [q for q, n in zip(quotes, evidence, strict=True) if n != _OUTSIDE_THE_TEXT]
        if quotes and len(quotes) != len(numbers):
            raise InputError(f"turn {at + 1} has {len(quotes)} spans for {len(evidence)} causes")
        for n, (_, cause) in enumerate(pair_indices([(at + 1, c) for c in numbers], len(turns))):
            words = typed(quotes[n], str, "a cause's span") if quotes else turns[cause]
            if not (place := _found(words, turns[cause])):
                _warn_unplaced(id, words, cause)
            links.append((at, emotions.get(at), cause, place))
    return _labelled(plain, emotions, links, with_spans)


def _unlabelled(id: str | None, items: list[Any], turns: list[str], segmented: bool) -> Document:
    names = [get(item, "speaker") for item in items]
    known = any(name is not None for name in names)
    speakers = ["" if name is None else str(name) for name in names] if known else None
    return Document(turns, id=id, unit="utterance", segmented=segmented, speakers=speakers)


def _labelled(
    plain: Document, emotions: dict[int, str], links: list[_Link], with_spans: bool
) -> Document:
    """The cue of an emotion is its whole turn. A pair's category overrides its turn's."""
    text, turns = Layout.of_lines(plain.clauses)
    linked = {emotion for emotion, *_ in links}
    causes: dict[tuple[int, str | None], dict[Span, None]] = {
        (at, name): {} for at, name in emotions.items() if at not in linked
    }
    for emotion, name, cause, place in links:
        known = causes.setdefault((emotion, name), {})
        if place and plain.clauses[cause][place[0] : place[1]].strip():
            known[turns[cause][0] + place[0], turns[cause][0] + place[1]] = None
    categories: dict[int, str] = {}
    spans = []
    for at, name in sorted(causes, key=lambda key: key[0]):
        categories[at] = f"{categories.get(at, '')}&{name or ''}"
        if text[slice(*turns[at])].strip():
            spans.append(SpanLabel(turns[at], tuple(causes[at, name]), name))
    pairs = [(emotion, cause) for emotion, _, cause, _ in links]
    return plain.with_labels(pairs, categories, spans if with_spans else None)


def _is_segmented(turns: list[str]) -> bool:
    """The corpora put spaces around punctuation, and people's own conversations do not."""
    text = "\n".join(turns)
    return len(_SPACED_MARK.findall(text)) > len(_ATTACHED_MARK.findall(text))


def _words_at(turn: str, first: int, end: int) -> Span | None:
    """Words `first` to `end - 1`, counted from 0. An empty range is a cause with no span."""
    words = list(_WORD.finditer(turn))
    if not first <= end <= len(words):
        raise InputError(f"words {first}_{end} are not within the {len(words)} of {quoted(turn)}")
    return (words[first].start(), words[end - 1].end()) if first < end else None


def _placed(words: str, turn: str, segmented: bool) -> Span | None:
    """As the task's organisers place it: less its outer punctuation, at the first whole words."""
    bare = words.strip(string.punctuation + " ")
    return _found(bare, turn, r"(?<!\S){}(?!\S)") or (None if segmented else _found(bare, turn))


def _found(words: str, turn: str, *patterns: str) -> Span | None:
    spaced = r"\s+".join(map(re.escape, words.split()))
    for pattern in patterns or (r"(?<!\w){}(?!\w)", "(?i){}"):
        if spaced and (match := re.search(pattern.format(spaced), turn)):
            return match.span()
    return None


def _warn_unplaced(id: str | None, words: str, turn: int) -> None:
    warn(
        f"conversation {id}: the cause {quoted(words)} is not among the words of turn {turn + 1}, "
        "so its pair has no span"
    )
