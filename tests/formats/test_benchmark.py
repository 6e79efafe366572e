import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError
from ecpe_fast.formats import read

CLAUSES = """\
a7 2
 (2,1), (2,2)
1,null,null,包裹 迟到 , 3
2,anger&fear,生气&怕,我 很 生气
8 1

1,null,null,late 2
"""
EXPECTED = [
    Document(
        ["包裹 迟到 , 3", "我 很 生气"], [(1, 0), (1, 1)], {1: "anger&fear"}, "a7", segmented=True
    ),
    Document(["late 2"], [], id=8, segmented=True),
]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("\n", "\r\n"),
        ("\n", " \n\n"),
        ("\n\n", "\n"),
        ("a7", "\ufeffa7"),
        ("(2,1), (2,2)", "( 2, 1 ),(2,2), (2,1),"),
        ("null", "NULL"),
    ],
)
def test_variations(saved, old, new):
    assert read(saved("a.txt", CLAUSES.replace(old, new))) == EXPECTED


def test_utterances(saved):
    text = "1 2\n\n1 | Ann | neutral | a | b | 0:01\n2 | Bo | joy | Yes ! | 0:02\n"
    assert read(saved("a.txt", text)) == [
        Document(
            ["a | b", "Yes !"],
            [],
            {1: "joy"},
            1,
            unit="utterance",
            segmented=True,
            speakers=["Ann", "Bo"],
        )
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a7 2", "a7 3", "line 1: wrong clause count: document a7 should have 3, but has 2"),
        ("8 1", "8 2", "line 5: wrong clause count"),
        ("late 2\n", "late\n2,null,null,x 2", "line 8: wrong clause count: document 8 has more"),
        ("(2,2)", "(2,3)", r"line 2: pair \(2,3\) is out of range"),
        ("(2,2)", "(0,1)", "line 2: .* out of range"),
        ("(2,2)", "print(1)", "line 2: expected pairs"),
        ("2,anger", "3,anger", "line 4: expected clause 2 of document a7"),
        ("a7 2", "My corpus\na7 2", "line 1: expected 'ID CLAUSE_COUNT'"),
    ],
)
def test_faults(saved, old, new, message):
    with pytest.raises(FileError, match=rf"a\.txt, {message}"):
        read(saved("a.txt", CLAUSES.replace(old, new)))


def test_the_corpora_have_their_published_counts(corpora):
    sina = read(corpora / "sina" / "all_data_pair.txt")
    assert len(sina) == 1_945
    assert sum(len(document.clauses) for document in sina) == 28_727
    assert sum(len(document.pairs) for document in sina) == 2_147
    ecf = read(corpora / "ecf" / "train.txt")
    assert len(ecf) == 1_001
    assert sum(len(document.emotions) for document in ecf) == 5_577
