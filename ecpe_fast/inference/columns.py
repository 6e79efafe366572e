"""Texts that come from a table: empty cells, and tables given where they would be misread."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ecpe_fast.errors import InputError

_USE_FRAME = 'use model.predict_frame(frame, "COLUMN"), or predict_many(frame["COLUMN"])'


def is_missing(value: object) -> bool:
    """None, NaN, or one of pandas' marks for an empty cell."""
    if value is None or isinstance(value, float):
        return value is None or value != value
    pandas = sys.modules.get("pandas")
    return pandas is not None and pandas.isna(value) is True


def is_frame(value: object) -> bool:
    """Of pandas, Polars, Arrow or the like. Iterating over one does not give its rows."""
    return hasattr(type(value), "columns") and not isinstance(value, tuple)


def check_one_text(text: object) -> None:
    """Refuse a table or a column, whose names or cells would be taken for one text's clauses."""
    if is_frame(text):
        raise InputError(f"a {type(text).__name__} is not one text: {_USE_FRAME}")
    if type(text).__name__ == "Series":
        raise InputError(
            "a Series is not one text: use model.predict_many(series), "
            "or give list(series) if it holds the clauses of one text"
        )


def many_texts(texts: Iterable[Any]) -> Iterator[Any]:
    """The texts, with an empty one for each missing value."""
    if is_frame(texts):
        raise InputError(f"a {type(texts).__name__} is not a list of texts: {_USE_FRAME}")
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise InputError("predict_many takes many texts: use predict for one")
    return map(text_or_empty, texts)


def text_or_empty(text: Any) -> Any:
    return text if type(text) is str or not is_missing(text) else ""
