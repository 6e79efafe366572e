import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import FileError, InputWarning
from ecpe_fast.formats import read, write

TEXT = "I love the fit and the silk. I love its colour too"
SHEET = f"""\
document,text,emotion,cue,causes,done
a,{TEXT},joy,love #1,the fit | the silk,yes
a,{TEXT},joy,love #2,its colour,yes
b,A box,,,,yes
c,Not yet,,,,
"""
LABELS = [SpanLabel((2, 6), ((7, 14), (19, 27)), "joy"), SpanLabel((31, 35), ((36, 46),), "joy")]
EXPECTED = [
    Document.from_text(TEXT, LABELS, "a"),
    Document.from_text("A box", [], "b"),
    Document.from_text("Not yet", None, "c"),
]


def test_written_form(tmp_path):
    write(EXPECTED, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8") == "\ufeff" + SHEET.replace(
        "the fit | the silk", '"the fit | the silk"'
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (",", ";"),
        (" #2", ""),
        ("done\na,", "done\n,"),
        (" #1", ""),
        ("joy,love #1", "Joy.,“LOVE”"),
        ("the fit | the silk", "The  fit.; the silk"),
        ("the fit | the silk", '"""the fit"", ""the silk"""'),
        ("the fit | the silk,yes", "the fit,yes\n,,joy,love #1,the silk,"),
        (f"yes\na,{TEXT}", "yes\na,"),
        ("A box,,,", "A box,none,box,A"),
        ("A box,,,", "A box,-,-,-"),
        ("b,A box,,,,yes\n", f"b,A box,,,,yes\na,{TEXT},no,too,,x\n"),
    ],
)
def test_as_people_correct_it(saved, old, new):
    assert read(saved("a.csv", SHEET.replace(old, new))) == EXPECTED


def test_a_repeated_cue_with_no_cause_takes_the_next_place(saved):
    sheet = SHEET.replace(" #1,the fit | the silk", ",").replace(" #2,its colour", ",")
    assert [one.cue for one in read(saved("a.csv", sheet))[0].spans] == [(2, 6), (31, 35)]


def test_a_text_counts_only_once_all_its_rows_are_done(saved):
    with pytest.warns(InputWarning) as caught:
        first = read(saved("a.csv", SHEET.replace("its colour,yes", "its colour,")))[0]
    assert (first.spans, first.suggestion.spans) == (None, LABELS)
    assert "1 more row, at line 3" in str(caught[0].message)


def test_every_bad_cell_is_reported_at_once(saved):
    sheet = SHEET.replace("love #1,the fit", "lovee,the hat").replace("joy,love #2", ",love #2")
    sheet = sheet.replace("A box,,", "A box,joy,").replace("Not yet,,,,", "Not yet,,,,soon")
    with pytest.raises(FileError) as caught:
        read(saved("a.csv", sheet + "b,A bag,,,,yes"))
    assert [line.partition("a.csv")[2][:42] for line in str(caught.value).split("\n")] == [
        " has 6 bad cells:",
        ", line 2: the cue 'lovee' is not in the te",
        ", line 2: the cause 'the hat' is not in th",
        ", line 3: 'emotion' is empty: give a categ",
        ", line 4: 'cue' is empty: copy the words t",
        ", line 5: 'done' must be yes, no or empty,",
        ", line 6: document b has another text on l",
    ]


@st.composite
def labelled_texts(draw):
    text = draw(st.text("ab =-,;|\"'#1\r\n好", min_size=1, max_size=10).filter(str.strip))
    marks = st.sampled_from([at for at, character in enumerate(text) if character.strip()])
    spans = st.tuples(marks, marks).map(lambda ends: (min(ends), max(ends) + 1))
    causes = st.lists(spans, max_size=2, unique=True).map(tuple)
    label = st.builds(SpanLabel, spans, causes, st.sampled_from(["joy", "fear&joy", None]))
    labels = draw(st.lists(label, max_size=3, unique_by=lambda one: one.cue))
    return Document.from_text(
        text, labels, "a", unit=draw(st.sampled_from(["clause", "utterance"]))
    )


@given(labelled_texts())
def test_any_labels_read_back_equal(document):
    write([document], file := io.BytesIO(), format="sheet")
    [back] = read(io.BytesIO(file.getvalue()))
    assert (back, back.text) == (document, document.text)
