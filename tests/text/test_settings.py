import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats import read
from ecpe_fast.text import TextSettings, limits


def test_infer():
    bare = Document(["很 好 3.5"] * 99 + ["很 — 好"], segmented=True)
    assert TextSettings.infer([bare]) == TextSettings(punctuation=False)
    assert TextSettings.infer([Document(["it's 3.5"])]) == TextSettings(punctuation=False)
    assert TextSettings.infer([Document(["很好，", "是"])]) == TextSettings()
    turns = Document(["Hi !"], unit="utterance", segmented=True)
    assert TextSettings.infer([turns]) == TextSettings("utterance")
    assert TextSettings.infer([]) == TextSettings()
    with pytest.raises(InputError, match="mix"):
        TextSettings.infer([bare, turns])


def test_infer_on_the_corpora(corpora):
    sina, ecf = read(corpora / "sina" / "fold1_test.txt"), read(corpora / "ecf" / "dev.txt")
    assert TextSettings.infer(sina) == TextSettings(punctuation=False)
    assert TextSettings.infer(ecf) == TextSettings("utterance")


def test_unknown_unit():
    with pytest.raises(InputError, match="unit"):
        TextSettings("sentence")


def test_large_input_is_handled_whole():
    words = TextSettings().words
    assert (
        words(["It came very late,"] * 10_000, False)
        == words(["It came very late,"], False) * 10_000
    )
    assert words(["a b " * 2_500], False) == [["a", "b"] * 2_500]


@pytest.mark.parametrize("segmented", [False, True])
def test_a_huge_word_is_known_by_its_start(segmented):
    found = TextSettings().words(["b " + "ab" * 50_000], segmented)
    assert found == [["b", "ab" * (limits.WORD_CHARACTERS // 2 if segmented else 50)]]


@pytest.mark.parametrize(
    ("clause", "count", "message"),
    [
        pytest.param("", 100_001, "100,000 clauses", id="clauses"),
        pytest.param("a " * 100_001, 1, "100,000 words a clause", id="clause words"),
        pytest.param("a " * 100_000, 11, "1,000,000 words a document", id="document words"),
        pytest.param("a" * 1_001, 10_000, "10,000,000 characters", id="characters"),
    ],
)
def test_limits(clause, count, message):
    with pytest.raises(InputError, match=message):
        TextSettings().words([clause] * count, segmented=True)
