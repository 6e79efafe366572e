"""A pandas DataFrame of texts in, and the table of `rows` out."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.export.answers import PredictMany, answered
from ecpe_fast.export.rows import COLUMNS, free_names, rows_of
from ecpe_fast.formats import Record
from ecpe_fast.inference.columns import is_missing

if TYPE_CHECKING:
    from pandas import DataFrame

_DTYPES = {int: "Int64", float: "float64", str: None}  # Int64 can hold an empty cell


def predict_frame(
    frame: "DataFrame", text_column: Hashable, predict_many: PredictMany
) -> "DataFrame":
    """See `Model.predict_frame`."""
    if not any(kind.__module__.startswith("pandas") for kind in type(frame).__mro__) or (
        frame.ndim != 2
    ):
        raise InputError(
            f"predict_frame takes a pandas DataFrame, not {type(frame).__name__}: "
            "use predict_many for a column or a list"
        )
    import pandas

    names = list(frame.columns)
    if (count := names.count(text_column)) != 1:
        raise InputError(
            f"the frame has {count or 'no'} columns named {text_column!r}: "
            f"give one of {', '.join(map(repr, names[:30]))}"
        )
    cells = frame.iloc[:, names.index(text_column)]
    records = (Record(_text_in(cell), {}, n, n) for n, cell in enumerate(cells, 1))
    numbers, rows = [], []
    for record, found in answered(records, predict_many):
        for row in rows_of(found):
            numbers.append(record.number)
            rows.append(row)

    free = free_names(list(map(str, names)), {"row", *COLUMNS})
    names = [name if str(name) == new else new for name, new in zip(names, free, strict=True)]
    result = frame.take([number - 1 for number in numbers]).set_axis(names, axis=1)
    result.insert(0, "row", pandas.Series(numbers, dtype="int64").array)
    for at, (name, kind) in enumerate(COLUMNS.items()):
        result[name] = pandas.Series([row[at] for row in rows], dtype=_DTYPES[kind]).array
    return result


def _text_in(cell: object) -> str | Document:
    """A number is read as it would be from a CSV file, and a list as clauses."""
    if isinstance(cell, str | Document):
        return cell
    if is_missing(cell):
        return ""
    return Document(cell) if hasattr(cell, "__iter__") else str(cell)
