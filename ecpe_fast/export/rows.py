"""The table that CSV files and DataFrames share: a row for each pair or pairless text."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ecpe_fast.export.answers import without_cause
from ecpe_fast.inference.predictions import TOO_LONG, Prediction

# Clause numbers count from 1, and offsets from 0.
COLUMNS: dict[str, type] = {
    "status": str,
    "emotion": int,
    "cause": int,
    "emotion_text": str,
    "cause_text": str,
    "category": str,
    "score": float,
    "emotions_without_cause": str,
    "categories_without_cause": str,
    "category_score": float,
    "emotion_start": int,
    "emotion_end": int,
    "cause_start": int,
    "cause_end": int,
}

# Excel shows no more. Repeated for each pair, a longer cell would grow the table quadratically.
LONGEST_CELL = 32_767

Row = tuple[Any, ...]


def rows_of(found: Prediction | None) -> list[Row]:
    """The values of `COLUMNS`, with None for an empty cell."""
    if found is None:
        return [_pairless(TOO_LONG)]
    cues = categories = None
    if alone := without_cause(found):
        cues = " | ".join([one.text for one in alone])
        categories = " | ".join([one.category for one in alone if one.category]) or None
    rows: list[Row] = []
    for pair in found.pairs:
        rows.append(
            (
                "ok",
                pair.emotion + 1,
                pair.cause + 1,
                pair.emotion_text,
                pair.cause_text,
                pair.category,
                round(pair.score, 4),
                cues,
                categories,
                pair.category_score and round(pair.category_score, 4),
                *pair.emotion_span,
                *pair.cause_span,
            )
        )
        if len(found.text) > LONGEST_CELL:
            cues = categories = None
    return rows or [_pairless(found.status, cues, categories)]


def free_names(theirs: Sequence[str], ours: Collection[str]) -> Iterator[str]:
    """The user's column names, with `input_` in front of any that one of ours has."""
    every, given = {name.lower() for name in theirs}, set()
    for name in theirs:
        if name.lower() in ours or name in given:
            name = f"input_{name}"
            while name.lower() in every or name in given:
                name = f"input_{name}"
        given.add(name)
        yield name


def _pairless(status: str, cues: str | None = None, categories: str | None = None) -> Row:
    return status, *(None,) * 6, cues, categories, *(None,) * 5
