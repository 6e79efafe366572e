import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats import read, segment, write

AWKWARD = st.text("a好1=-',;|\"\t\r\n \u2028", max_size=6)
WORDS = st.lists(st.text('a好1=,|"(', min_size=1, max_size=3), max_size=3).map(" ".join)


@st.composite
def corpora_of(draw, text, benchmark=False):
    documents = []
    for number in range(draw(st.integers(0, 3))):
        clauses = draw(st.lists(text, min_size=benchmark, max_size=3))
        index = st.integers(0, len(clauses) - 1) if clauses else None
        pairs = emotions = None
        if benchmark or draw(st.booleans()):
            pairs = draw(st.lists(st.tuples(index, index), max_size=3)) if clauses else []
            names = st.sampled_from(["joy", "Fear&anger", "喜"])
            emotions = draw(st.dictionaries(index, names, max_size=2)) if clauses else {}
        unit = draw(st.sampled_from(["clause", "utterance"]))
        segmented = benchmark or draw(st.booleans())
        documents.append(
            Document(clauses, pairs, emotions, f"={number}", unit=unit, segmented=segmented)
        )
    return documents


def read_back(documents, format):
    file = io.BytesIO()
    write(documents, file, format=format)
    file.seek(0)
    return read(file)


@given(corpora_of(AWKWARD | st.text() | st.just("\ud800")))
def test_json_lines_read_back_equal(documents):
    assert read_back(documents, "jsonl") == documents


@given(corpora_of(AWKWARD))
def test_sheets_read_back_equal(documents):
    assert read_back(documents, "sheet") == documents


@given(corpora_of(WORDS, benchmark=True))
def test_benchmark_files_read_back_equal(documents):
    assert read_back(documents, "benchmark") == documents


def test_the_suffix_chooses_the_format_and_ids_are_numbered(tmp_path):
    write([segment(Document(["Late,", "我很生气"], [(1, 0)], {1: "anger"}))], tmp_path / "a.txt")
    expected = "1 2\n (2,1)\n1,null,null,Late ,\n2,anger,null,我 很 生气\n"
    assert (tmp_path / "a.txt").read_text("utf-8") == expected


@pytest.mark.parametrize(
    ("name", "documents", "message"),
    [
        ("a.txt", [Document(["a"], segmented=True)], "document 1 is unlabelled"),
        ("a.txt", [Document(["a"], [])], "not segmented"),
        ("a.txt", [Document(["a\nb"], [], segmented=True)], "clauses of document 1 would change"),
        ("a.txt", [Document(["a"], [], id="x y", segmented=True)], "would not read back"),
        ("a.csv", [Document(["a"], id=2), Document(["b"])], "2 documents have the id '2'"),
        ("a.csv", [Document(["a"], None, {0: "joy"})], "emotions of document 1 would change"),
        ("a.pdf", [], "give format="),
        ("a.jsonl", ["a"], "list of Documents"),
    ],
)
def test_a_refusal_leaves_the_old_file(saved, name, documents, message):
    path = saved(name, "old")
    with pytest.raises(InputError, match=message):
        write(documents, path)
    assert path.read_text() == "old"
