"""A clause model reads a very long text in overlapping sections, so that memory stays bounded.

Where the cuts fall depends on the text alone, and so does the result.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from ecpe_fast.arrays import Ints, offsets_of
from ecpe_fast.documents import Document
from ecpe_fast.inference.explanations import Explanation
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.text import Span

_LONG_WORDS = 24_000
_FEW_CLAUSES, _LONG_CLAUSES = 512, 2048
_SEARCHED = 1 << 17  # clauses, over all the windows of a text that is read whole

_PIECE_CHARACTERS = 4096  # a longer clause is read as several
_OWN_CHARACTERS, _MARGIN_CHARACTERS = 16_384, 8192
_MARGIN_CLAUSES = 16  # beyond the reach


def is_long(spaced: str, reach: int) -> bool:
    """Of a text with a line for each clause, and spaces between its words."""
    return len(spaced) >= _FEW_CLAUSES and (
        spaced.count("\n") >= _most_clauses(reach)
        or (len(spaced) > _LONG_WORDS and len(spaced.split(None, _LONG_WORDS)) > _LONG_WORDS)
    )


def _most_clauses(reach: int) -> int:
    """Of a text that is read whole."""
    return max(min(_LONG_CLAUSES, _SEARCHED // (2 * reach + 1)), _FEW_CLAUSES)


class _Piece(NamedTuple):
    """A clause, or a part of a very long one."""

    clause: int
    start: int
    end: int


def read_by_sections(
    found: Prediction, reach: int, read_whole: Callable[[Document], Prediction]
) -> None:
    """Fill in `found`. An emotion, with its pairs, comes from the section that owns it."""
    content, (text, spans) = found.source.content, found.source.layout
    given = content if isinstance(content, Document) else Document([])
    every = (piece for at, span in enumerate(spans) for piece in _pieces(text, at, span))
    pieces = np.fromiter(chain.from_iterable(every), np.int64).reshape(-1, 3)
    texts = found.clause_texts  # one string a clause, however many pairs it is in
    for start, own, end in _sections(pieces[:, 2] - pieces[:, 1], reach):
        some = list(map(_Piece._make, pieces[start:end].tolist()))
        section = Document(
            [text[piece.start : piece.end] for piece in some],
            segmented=given.segmented,
            speakers=given.speakers and [given.speakers[piece.clause] for piece in some],
        )
        part = read_whole(section)
        _add(found, texts, part, some, own)
        if part.explanation:
            found.explanation = found.explanation or Explanation([])
            _add_explanation(found.explanation, part.explanation, part, some, own)
    if len(pieces) > len(spans):  # the pieces of one clause may each have given the same answer
        found.emotions = _surest(found.emotions, itemgetter(0))
        found.pairs = _surest(found.pairs, lambda pair: pair.emotion * len(spans) + pair.cause)
        found.causes = sorted(set(found.causes))
        found.candidates = found.candidates and [
            one for one, _ in groupby(sorted(found.candidates))
        ]


def _pieces(text: str, clause: int, span: Span) -> Iterator[_Piece]:
    start, end = span
    while end - start > _PIECE_CHARACTERS:
        limit = start + _PIECE_CHARACTERS
        cut = text.rfind(" ", start + _PIECE_CHARACTERS // 2, limit) + 1 or limit
        yield _Piece(clause, start, cut)
        start = cut
    yield _Piece(clause, start, end)


def _sections(lengths: Ints, reach: int) -> Iterator[tuple[int, range, int]]:
    """Each one's first piece, those that it owns (counted from the first), and its last + 1."""
    before = offsets_of(lengths)

    def ahead(at: int, count: int, characters: int) -> int:
        return min(at + count, bisect_right(before, before[at] + characters) - 1)

    first, margin = 0, reach + _MARGIN_CLAUSES
    while first < len(lengths):
        last = ahead(first, _most_clauses(reach) // 2, _OWN_CHARACTERS)
        start = max(first - margin, bisect_left(before, before[first] - _MARGIN_CHARACTERS))
        yield start, range(first - start, last - start), ahead(last, margin, _MARGIN_CHARACTERS)
        first = last


def _add(
    found: Prediction, texts: list[str], part: Prediction, pieces: list[_Piece], own: range
) -> None:
    """Add a section's answers, moved to their places in the whole text."""
    within, clauses = part.source.layout.clause_spans, [piece.clause for piece in pieces]
    spans = found.source.layout.clause_spans

    def placed(at: int, span: Span) -> tuple[str, Span]:
        if span == within[at]:
            return texts[clauses[at]], spans[clauses[at]]
        shift = pieces[at].start - within[at][0]
        return part.text[slice(*span)], (span[0] + shift, span[1] + shift)

    for emotion in (one for one in part.emotions if one.clause in own):
        words, span = placed(emotion.clause, emotion.span)
        found.emotions.append(
            emotion._replace(clause=clauses[emotion.clause], text=words, span=span)
        )
    for pair in (one for one in part.pairs if one.emotion in own):
        (words, cue), (why, cause) = (
            placed(pair.emotion, pair.emotion_span),
            placed(pair.cause, pair.cause_span),
        )
        found.pairs.append(
            pair._replace(
                emotion=clauses[pair.emotion],
                cause=clauses[pair.cause],
                emotion_text=words,
                cause_text=why,
                emotion_span=cue,
                cause_span=cause,
            )
        )
    found.causes += [clauses[at] for at in part.causes if at in own]
    if part.candidates is not None:
        found.candidates = found.candidates or []
        found.candidates += [(clauses[e], clauses[c]) for e, c in part.candidates if e in own]


def _add_explanation(
    whole: Explanation, more: Explanation, part: Prediction, pieces: list[_Piece], own: range
) -> None:
    """A clause of several pieces has its highest scores, and each piece's own word weights."""
    within = part.source.layout.clause_spans

    def moved(clauses: list[int]) -> list[int]:
        return [pieces[at].clause for at in clauses]

    for word in (one for one in more.words if one.clause in own):
        piece, (start, end) = pieces[word.clause], word.span
        shift = piece.start - within[word.clause][0]
        whole.words.append(word._replace(span=(start + shift, end + shift), clause=piece.clause))
    for ours, theirs in (
        (whole.emotion_scores, more.emotion_scores),
        (whole.cause_scores, more.cause_scores),
    ):
        for at in own:
            ours[pieces[at].clause :] = [max([theirs[at], *ours[pieces[at].clause :]])]
    whole.windows += [
        one._replace(anchor=pieces[one.anchor].clause, clauses=moved(one.clauses))
        for one in more.windows
        if one.anchor in own
    ]
    for one in (one for one in more.questions if one.emotion in own):
        emotion, cause = moved([one.emotion, one.cause])
        whole.questions.append(
            one._replace(emotion=emotion, cause=cause, clauses=moved(one.clauses))
        )


def _surest(answers: list[Any], key: Callable[[Any], int]) -> list[Any]:
    answers.sort(key=key)
    return [max(same, key=attrgetter("score")) for _, same in groupby(answers, key)]
