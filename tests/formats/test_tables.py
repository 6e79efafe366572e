import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import FileError, InputWarning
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


@pytest.mark.parametrize(
    "texts",
    [
        ['"Never again.', "Lovely.", 'Only 13"', "Fine."],
        ['"Waterproof" my foot', "Lovely."],
        ['"Never again.', '"Nor I', "Fine."],
    ],
)
@pytest.mark.parametrize("layout", ["{n}\t1\t{text}", "{text}\t{n}", "{n}\t{text}\t1"])
def test_in_plain_tsv_a_quote_is_text(saved, texts, layout):
    lines = [layout.format(n=f"n{n}", text=text) for n, text in enumerate(["text", *texts])]
    records = list(stream(saved("a.tsv", "\n".join(lines))))
    assert [(one.content, one.line) for one in records] == [(t, n) for n, t in enumerate(texts, 2)]


def test_a_quote_in_plain_tsv_takes_in_no_other_cell(saved):
    assert rows(saved("a.tsv", 'text\tsize\n"Tiny\t13"\n')) == [('"Tiny', {"size": '13"'})]


@pytest.mark.parametrize("text_at", range(3))
def test_excel_s_quoted_tsv(saved, text_at):
    texts, file = ['Said "no",\nand left\n\nagain', '"Hi"', "a\tb"], io.StringIO()
    for text in ["text", *texts]:
        csv.writer(file, "excel-tab").writerow([*"xy"[:text_at], text, *"xy"[text_at:]])
    assert [text for text, _ in rows(saved("a.tsv", file.getvalue()))] == texts


def test_rows_within_a_quoted_cell_are_pointed_out(saved):
    with pytest.warns(InputWarning, match="line 2: a cell in quotes runs to line 4"):
        rows(saved("a.csv", 'id,text\nr1,"Never\nr2,Fine\nr10,Only 13"\n'))


@pytest.mark.parametrize(
    "text",
    [
        "id,channel,message\n1,email,Late\n3,text,Lost\n4,phone,Fine",
        "id,channel,message\n\n1,text,Lost\n\n4,phone,Fine",
        "channel,message\ntext,Lost\nphone,Fine",
        "message\nLate\nLost\ntext\nFine",
    ],
)
def test_a_row_of_data_is_no_header(saved, text):
    with pytest.raises(FileError, match=r"no 'text' column among .*'message'"):
        rows(saved("a.csv", text))


@pytest.mark.parametrize("notes", ["Exported by,Ann\n", "Exported by,Ann\nOn,2020-01-02\n\n"])
def test_notes_as_wide_as_the_header(saved, notes):
    assert rows(saved("a.csv", f"{notes}id,text\n1,Late")) == [("Late", {"id": "1"})]


def test_a_shifted_row_is_refused_though_its_last_cell_is_empty(saved):
    header, shifted, fine = "id,text,stars,note\n", "1,Late, sad,1,\n", "2,Fine,5,\n"
    for text, line in [(shifted + fine, 2), (fine + shifted, 3), (shifted, 2)]:
        with pytest.raises(FileError, match=f"line {line}: the row has 5 cells"):
            rows(saved("a.csv", header + text))
    assert len(rows(saved("a.csv", header + "2,Fine,5,,\n" * 2))) == 2
