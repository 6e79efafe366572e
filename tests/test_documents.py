import numpy as np
import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError


def test_pairs_are_distinct_sorted_and_plain():
    document = Document(("a", "b"), np.array([[1, 1], [1, 0], [1, 1]]), id=7)
    assert (document.clauses, document.pairs, document.id) == (["a", "b"], [(1, 0), (1, 1)], "7")
    assert type(document.pairs[0][0]) is int


def test_unlabelled_differs_from_pairless():
    assert Document(["a"]).pairs is None
    assert Document(["a"], []).pairs == []


def test_emotion_and_cause_clauses():
    document = Document(["a", "b", "c"], [(1, 0)], {2: "joy"})
    assert (document.emotion_clauses, document.cause_clauses) == ({1, 2}, {0})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clauses": "a, b"}, "list of strings"),
        ({"clauses": ["a", 1]}, "must be a string"),
        ({"pairs": [(0, 1)]}, "index 1 is out of range"),
        ({"pairs": [(-1, 0)]}, "out of range"),
        ({"pairs": [(0.0, 0)]}, "pairs must be"),
        ({"pairs": [0, 0]}, "pairs must be"),
        ({"emotions": ["joy"]}, "a map"),
        ({"emotions": {0: 3}}, "must be a string"),
        ({"unit": "word"}, "unit must be"),
    ],
)
def test_faults_name_the_document(options, message):
    with pytest.raises(InputError, match=f"document x: .*{message}"):
        Document(**{"clauses": ["a"], "id": "x"} | options)
