"""The rows of an .xlsx workbook."""

import datetime
import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ecpe_fast.errors import DependencyError, Error
from ecpe_fast.formats.delimited import unescape
from ecpe_fast.formats.source import Source
from ecpe_fast.formats.tables import Rows
from ecpe_fast.text import limits

_LAST_ROW = 1_048_576  # the format's own limit


def worksheets(source: Source) -> Iterator[Rows]:
    """The rows of each visible worksheet. Formulas give their saved values, and none is run."""
    import zipfile

    try:
        import openpyxl
    except ImportError as error:
        raise DependencyError("reading .xlsx needs: pip install openpyxl") from error
    with _faults(source):
        stream = source.stream if source.stream.seekable() else io.BytesIO(source.stream.read())
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise source.fault(
                    None,
                    f"a workbook may unpack to {limits.WORKBOOK_BYTES:,} bytes: save it as CSV",
                )
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for worksheet in book.worksheets:
            if worksheet.sheet_state == "visible":
                yield _rows(source, worksheet)


def _rows(source: Source, worksheet: Any) -> Rows:
    with _faults(source):
        worksheet.reset_dimensions()  # some programs save too small a size, which would hide rows
        for number, values in enumerate(worksheet.iter_rows(values_only=True), 1):
            if number > _LAST_ROW:
                raise ValueError("too many rows")
            cells = list(map(_text, values))
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield number, cells


def _text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value.replace("_x000D_", "\r"))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else str(value)


@contextmanager
def _faults(source: Source) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise source.fault(None, f"not a readable .xlsx workbook: {error!r:.100}") from error
