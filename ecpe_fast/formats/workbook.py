"""The rows of an .xlsx workbook."""

import datetime
import io
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import islice
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple

from ecpe_fast.errors import DependencyError, Error, InputError, warn
from ecpe_fast.formats.delimited import unescape
from ecpe_fast.formats.source import Source, quoted
from ecpe_fast.formats.tables import NumberedRows, UnsavedFormula
from ecpe_fast.text import limits

# The format's own limits.
_LAST_ROW = 1_048_576
_CELL_CHARACTERS = 32_767

# XML cannot hold some characters, so the format spells them as _xHHHH_.
_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_STRICT_NAMESPACE = b"purl.oclc.org/ooxml/"
_COLUMN_WIDTHS = {"text": 70, "cue": 24, "causes": 45}


class Worksheet(NamedTuple):
    title: str
    is_hidden: bool
    rows: NumberedRows


def worksheets(source: Source) -> Iterator[Worksheet]:
    """Formulas give their saved values, and none is run."""
    openpyxl = _openpyxl()
    with ExitStack() as stack:

        @cache
        def book(saved_values: bool) -> Any:
            options = {"read_only": True, "data_only": saved_values, "keep_links": False}
            return stack.enter_context(closing(openpyxl.load_workbook(stream, **options)))

        with _faults(source):
            stream = source.stream if source.stream.seekable() else io.BytesIO(source.stream.read())
            _check_package(source, stream)
            pages = book(False).worksheets
        for page in pages:
            yield Worksheet(page.title, page.sheet_state != "visible", _rows(source, page, book))


def write(table: Iterator[list[object]], stream: BinaryIO) -> None:
    """One worksheet, whose first row is the header. Every cell stays text when it is retyped."""
    openpyxl = _openpyxl()
    rows = [list(map(_stored, row)) for row in table]
    if len(rows) > _LAST_ROW:
        raise InputError(f"a worksheet holds up to {_LAST_ROW:,} rows")
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet("labels")
    page.freeze_panes = "A2"
    for number, name in enumerate(rows[0], 1):
        letter = openpyxl.utils.get_column_letter(number)
        page.column_dimensions[letter].width = _COLUMN_WIDTHS.get(str(name), 13)
    wrapped = openpyxl.styles.Alignment(wrap_text=True, vertical="top")
    bold = openpyxl.styles.Font(bold=True)
    for row in rows:
        cells = [openpyxl.cell.WriteOnlyCell(page, value) for value in row]
        for cell, value in zip(cells, row, strict=True):
            cell.alignment = wrapped
            if row is rows[0]:
                cell.font = bold
            if isinstance(value, str):  # openpyxl takes "=1+1" for a formula
                cell.data_type, cell.quotePrefix = "s", True
            elif value is None:
                cell.number_format = "@"
        page.append(cells)
    book.save(stream)


def _openpyxl() -> ModuleType:
    try:
        import openpyxl
    except ImportError as error:
        raise DependencyError(".xlsx files need: pip install openpyxl") from error
    return openpyxl


def _check_package(source: Source, stream: BinaryIO) -> None:
    import zipfile

    with zipfile.ZipFile(stream) as archive:
        names = archive.namelist()
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            cause = f"a workbook may unpack to {limits.WORKBOOK_BYTES:,} bytes: save it as CSV"
        elif "content.xml" in names or "xl/workbook.bin" in names:
            cause = "this is an .ods or .xlsb workbook: save it as .xlsx or CSV"
        elif not any(name.startswith("xl/") for name in names):
            cause = (
                "this is a zip archive or a document, not an .xlsx workbook: unpack or export it"
            )
        elif "_rels/.rels" in names and _STRICT_NAMESPACE in archive.read("_rels/.rels"):
            cause = "this is a Strict Open XML workbook: save it as an Excel Workbook, or as CSV"
        else:
            return
    raise source.fault(None, cause)


def _rows(source: Source, page: Any, book: Callable[[bool], Any]) -> NumberedRows:
    """openpyxl gives formulas or saved values, so a second reader follows once there is need."""
    saved: Iterator[Any] | None = None
    saved_number, has_warned = 0, False
    with _faults(source):
        for number, row in enumerate(_all_rows(page), 1):
            if number > _LAST_ROW:
                raise ValueError("too many rows")
            cells = [_text(cell.value) for cell in row]
            if formulas := [at for at, cell in enumerate(row) if cell.data_type == "f"]:
                saved = saved or _all_rows(book(True)[page.title])
                values, saved_number = next(islice(saved, number - saved_number - 1, None)), number
                for at in formulas:
                    if values[at].value is not None or values[at].data_type == "str":
                        cells[at] = _text(values[at].value)
                        continue
                    cells[at] = UnsavedFormula(getattr(row[at].value, "text", cells[at]))
                    if not has_warned:
                        has_warned = True
                        warn(
                            f"{source.name}: formulas with no saved value, such as "
                            f"{page.title}!{row[at].coordinate}, are read as they were typed"
                        )
            while cells and not cells[-1]:
                cells.pop()
            if "".join(cells).strip():
                yield number, cells


def _all_rows(page: Any) -> Iterator[Any]:
    page.reset_dimensions()  # some programs save too small a size, which would hide rows
    yield from page.iter_rows()


def _text(value: object) -> str:
    if isinstance(value, str):
        return unescape(_ESCAPE.sub(_escaped_characters, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else str(value)


def _escaped_characters(match: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", match[0])).decode("utf-16-be", "surrogatepass")


def _stored(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value if unescape(value) == value else f"'{value}"
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > _CELL_CHARACTERS:
        raise InputError(f"{quoted(value)} is over the {_CELL_CHARACTERS:,} characters of a cell")
    return text or None


@contextmanager
def _faults(source: Source) -> Iterator[None]:
    try:
        yield
    except (Error, Warning):
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise source.fault(None, f"not a readable .xlsx workbook: {error!r:.100}") from error
