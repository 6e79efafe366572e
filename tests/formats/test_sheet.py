import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError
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
        ("Grr,anger", "Grr, Anger."),
        ("\na,2", "\n,2"),
        ("a,1,Late,,,yes\na,2,Broken,,,yes", "a,2,Broken,,,\na,1.0,Late,,,"),
        ("Not yet,,,", "Not yet,joy,9?,no"),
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
