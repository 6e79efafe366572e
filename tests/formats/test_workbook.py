import datetime
import io
import sys
import zipfile

import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import DependencyError, FileError, InputError, InputWarning
from ecpe_fast.formats import read, stream, write

openpyxl = pytest.importorskip("openpyxl")


def workbook(*rows, edits=()):
    """A saved workbook, with each (old, new) of `edits` applied to its XML."""
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as before, zipfile.ZipFile(edited, "w") as after:
        for name in before.namelist():
            part = before.read(name).decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
            for old, new in edits:
                part = part.replace(old, new)
            after.writestr(name, part)
    return io.BytesIO(edited.getvalue())


def test_worksheets_are_read_or_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    book.create_sheet("Empty")
    for name, state in [("May", "visible"), ("Old", "hidden"), ("June", "visible")]:
        page = book.create_sheet(name)
        page.sheet_state = state
        for row in [["Title"], [], ["Text", "n", "day"], [name, 2.0, datetime.date(2020, 1, 2)]]:
            page.append(row)
    book.save(tmp_path / "no-suffix")
    others = {"n": "2", "day": "2020-01-02"}
    with pytest.warns(InputWarning) as caught:
        records = list(stream(tmp_path / "no-suffix"))
    assert records == [("May", others, 4, 1), ("June", others, 4, 2)]
    assert [str(one.message).partition("worksheet ")[2] for one in caught[-2:]] == [
        "'Sheet' is skipped, as it has no 'text' column",
        "'Old' is skipped, as it is hidden",
    ]


def test_formulas_give_their_saved_values():
    edits = [
        ('"A3"><f>B1</f><v></v>', '"A3" t="str"><f>B1</f><v>Late</v>'),
        ('"A5"><f>B2</f>', '"A5" t="str"><f>B2</f>'),
    ]
    file = workbook(["text", "n"], ["a", 1], ["=B1", 2], ["b", 3], ["=B2", 4], edits=edits)
    assert [record.content for record in stream(file)] == ["a", "Late", "b", ""]


def test_a_formula_with_no_saved_value():
    with pytest.warns(InputWarning, match="no saved value, such as Sheet!B2"):
        assert next(stream(workbook(["text", "n"], ["a", "=1+1"]))).columns == {"n": "=1+1"}
        with pytest.raises(FileError, match="line 2: the text is a formula with no saved value"):
            read(workbook(["n", "text"], [1, "=A2"]))


def test_escapes_become_their_characters():
    [record] = stream(workbook(["text"], ["a_x000D__x000B_b_xD83D__xDE21_"]))
    assert record.content == "a\r\x0bb😡"


def test_other_packages_are_named(saved):
    usual = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    edits = [(usual, "http://purl.oclc.org/ooxml/officeDocument/relationships")]
    with pytest.raises(FileError, match="Strict Open XML"):
        read(workbook(["text"], ["a"], edits=edits))
    for member, message in [("content.xml", r"\.ods"), ("a.csv", "zip archive")]:
        with zipfile.ZipFile(path := saved("a.zip", ""), "w") as archive:
            archive.writestr(member, "")
        with pytest.raises(FileError, match=message):
            read(path)
    with pytest.raises(FileError, match=r"not a readable \.xlsx"):
        read(io.BytesIO(workbook(["text"]).read()[:-40]), format="xlsx")


def test_written_text_stays_text(tmp_path):
    texts = ["=1+1", "'=1", " a\r\nb\x0b ", "_x0041_", "#N/A", "007", "  "]
    documents = [Document([text], id=n) for n, text in enumerate(texts)]
    write(documents, tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == documents
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active["C"]} == {
        "s"
    }
    with pytest.raises(InputError, match="32,767 characters"):
        write([Document(["a" * 40_000])], tmp_path / "a.xlsx")


def test_without_the_extra(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(DependencyError, match="pip install openpyxl"):
        read(saved("a.xlsx", ""))
