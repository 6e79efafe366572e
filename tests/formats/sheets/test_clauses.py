import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputWarning
from ecpe_fast.formats import read, write

SHEET = """\
document,clause,text,emotion,causes,done
a,1,Late,,,yes
a,2,Broken,,,yes
a,3,So angry,anger,1 2,yes
b,1,Grr,anger,,yes
c,1,Not yet,,,
"""
EXPECTED = [
    Document(["Late", "Broken", "So angry"], [(2, 0), (2, 1)], {2: "anger"}, "a"),
    Document(["Grr"], [], {0: "anger"}, "b"),
    Document(["Not yet"], id="c"),
]


def test_written_form(tmp_path):
    write(EXPECTED, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8") == "\ufeff" + SHEET


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (",", ";"),
        ("document,clause", "To label\nDocument, Clause "),
        ("done\n", "done,notes\n"),
        ("1 2", '"1, 2"'),
        ("1 2", "1-2"),
        ("1 2", "１、2.0"),
        ("1 2", "1 and 2"),
        ("Late,,,yes", "Late,none,-,FALSE"),
        ("yes", "X"),
        ("a,3", "a,3.00E+00"),
        ("Grr,anger", "Grr, Anger."),
        ("\na,2", "\n,2"),
        ("a,1,Late,,,yes\na,2,Broken,,,yes", "a,2,Broken,,,\na,1.0,Late,,,"),
        ("Late,,,yes", "Late,No,no,yes"),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_as_people_fill_it_in(saved, name, old, new):
    assert read(saved(name, SHEET.replace(old, new))) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 2", "4", r"line 4: pair \(3,4\) is out of range"),
        ("1 2", "1.2", "line 4: 'causes' must be clause numbers"),
        ("1 2", "02-Jan", "line 4: 'causes' must be clause numbers"),
        ("1 2", "1-999999999", "line 4: 'causes' must be clause numbers"),
        ("a,2,", "a,1,", "line 3: document a has clause 1 twice"),
        ("a,2,Broken,,,yes\n", "", "line 3: expected clause 2 of document a, found 3"),
        ("Late,,,yes", "Late,,,maybe", "line 2: 'done' must be yes, no or empty"),
        ("Late,,,yes", "Late,,,no", "line 2: document a has both yes and no"),
        ("c,1,Not yet", "Total,,", "line 6: expected a clause number"),
        ("done", "state", "line 1: no 'done' column"),
        ("text", "words", "no 'text' column: a labelling sheet"),
    ],
)
def test_faults(saved, old, new, message):
    with pytest.raises(FileError, match=message):
        read(saved("a.csv", SHEET.replace(old, new)))


def test_every_bad_cell_is_reported_at_once(saved):
    sheet = (
        SHEET.replace("1 2", "4")
        .replace("Grr,anger,", "Grr,anger,one")
        .replace("Not yet,,,", "Not yet,,,soon")
    )
    with pytest.raises(FileError, match=r"(?s)3 bad cells.*line 4.*line 5.*line 6"):
        read(saved("a.csv", sheet))


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx", "b.jsonl"])
def test_labels_not_marked_done_are_counted_and_kept(saved, tmp_path, name):
    with pytest.warns(InputWarning, match="1 of 3 documents have labels but are not marked done"):
        write(read(saved("a.csv", SHEET.replace("Not yet,,", "Not yet,joy,1"))), tmp_path / name)
        documents = read(tmp_path / name)
    assert documents == EXPECTED
    assert documents[2].suggestion == Document(["Not yet"], [(0, 0)], {0: "joy"}, "c")


def test_a_bad_cell_not_marked_done_stops_nothing(saved):
    with pytest.warns(InputWarning, match=r"line 6: .*'9\?'.* is left out"):
        assert read(saved("a.csv", SHEET.replace("Not yet,,,", "Not yet,,9?,no"))) == EXPECTED


def test_a_likely_slip_in_a_category_is_pointed_out(saved):
    rows = [f"{n},1,Grr,{name},1,yes\n" for n, name in enumerate(["anger"] * 3 + ["angr", "joy"])]
    with pytest.warns(InputWarning, match="'angr' .* a slip for 'anger'") as caught:
        read(saved("a.csv", SHEET.partition("a,1")[0] + "".join(rows)))
    assert len(caught) == 1


@pytest.mark.parametrize(
    "id", ["1345678901234567001", "007", "1e5", "3-4", "1.10", "MAR1", "TRUE", "id:7", "12:30"]
)
def test_an_id_that_a_spreadsheet_would_change_is_shielded(tmp_path, id):
    documents = [Document(["a"], id=name) for name in (id, "12", "en-001")]
    write(documents, tmp_path / "a.csv")
    cells = [line.split(",")[0] for line in (tmp_path / "a.csv").read_text("utf-8").splitlines()]
    assert cells[1:] == [f"id:{id}", "12", "en-001"]
    assert read(tmp_path / "a.csv") == documents


def test_a_sheet_whose_ids_were_rounded_still_reads(saved):
    sheet = SHEET.replace("\na,", "\n1.34568E+18,").replace("\nb,", "\n1.34568E+18,")
    with pytest.warns(InputWarning, match="rounded long ids"):
        documents = read(saved("a.csv", sheet))
    assert [(one.clauses, one.pairs) for one in documents] == [
        (one.clauses, one.pairs) for one in EXPECTED
    ]
