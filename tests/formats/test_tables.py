import csv
import datetime
import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import DependencyError, FileError
from ecpe_fast.formats import CsvWriter, stream

ROWS = [("Late, sad;\nbad", {"id": "1", "stars": "2"}), ("", {"id": "2", "stars": ""})]
TABLE = 'id|review|stars\n1|"Late, sad;\nbad"|2\n2\n'


def rows(file, **options):
    return [record[:2] for record in stream(file, **options)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("review", " REVIEW "),
        "Our export, May\n\n||\n" + TABLE + "||\n\n",
        "Review\n" + TABLE.replace("\n2\n", "\n2||\n"),
        "sep=|\n" + TABLE,
        TABLE.replace("\n2\n", "\nid|review|stars\n2||||\n"),
    ],
)
def test_a_table_as_people_save_it(saved, separator, text):
    assert rows(saved("a.csv", text.replace("|", separator)), text_column="review") == ROWS


def test_one_column_keeps_its_commas(saved):
    path = saved("a.csv", 'text\nLate, sad\n"Fine, thanks"\ntext\nno, text')
    assert [text for text, _ in rows(path)] == ["Late, sad", "Fine, thanks", "text", "no, text"]


def test_blank_and_repeated_names_lose_no_cell(saved):
    assert rows(saved("a.csv", "a,text,,a\n1,x,2,3")) == [
        ("x", {"a": "1", "column 3": "2", "a (4)": "3"})
    ]


def test_an_unnamed_index_column_is_not_text(saved):
    assert rows(saved("a.tsv", "\ttext\n0\tLate\n")) == [("Late", {"column 1": "0"})]


def test_a_long_cell_leaves_the_csv_module_as_it_was(saved):
    text = "a" * (csv.field_size_limit() + 1)
    assert rows(saved("a.csv", f"n,text\n1,{text}")) == [(text, {"n": "1"})]
    assert csv.field_size_limit() == len(text) - 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id;body\n1;a", "no 'text' column among 'id', 'body'"),
        ('id,text\n1,"a\nb"\n2,late, sad', "line 4: the row has 3 cells but the header has 2"),
        ('id,text\n1,"late\n2,fine\n', "line 2: a cell starts with a quotation mark"),
        ("text,Text\na,b", "line 1: more than one column"),
    ],
)
def test_faults(saved, text, message):
    with pytest.raises(FileError, match=message):
        rows(saved("a.csv", text))


def test_formulas_stay_text():
    file = io.BytesIO()
    CsvWriter(file, ["=a"]).write(["=1+1", " @x", "'+1", "-1+1", "-2.5", -3, None, "a;=1", [1]])
    expected = "\ufeff'=a\r\n'=1+1,' @x,''+1,'-1+1,-2.5,-3,,\"a;=1\",[1]\r\n"
    assert file.getvalue().decode() == expected


@given(st.lists(st.text("=+-@'1a,;\"\t\r\n 好"), max_size=4))
def test_written_cells_read_back_equal(texts):
    file = io.BytesIO()
    writer = CsvWriter(file, ["text", "n"])
    for text in texts:
        writer.write([text, 1])
    file.seek(0)
    assert rows(file, format="csv") == [(text, {"n": "1"}) for text in texts]


def test_workbook(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    for name, state in [("May", "visible"), ("Old", "hidden"), ("June", "visible")]:
        page = book.create_sheet(name)
        page.sheet_state = state
        for row in [["Title"], [], ["Text", "n", "day"], [name, 2.0, datetime.date(2020, 1, 2)]]:
            page.append(row)
    book.save(tmp_path / "no-suffix")
    others = {"n": "2", "day": "2020-01-02"}
    assert list(stream(tmp_path / "no-suffix")) == [("May", others, 4, 1), ("June", others, 4, 2)]

    whole = (tmp_path / "no-suffix").read_bytes()
    with pytest.raises(FileError, match=r"not a readable \.xlsx"):
        rows(io.BytesIO(whole[:-40]), format="xlsx")


def test_workbook_without_the_extra(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(DependencyError, match="pip install openpyxl"):
        rows(saved("a.xlsx", ""))
