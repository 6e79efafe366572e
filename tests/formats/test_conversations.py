import json

import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputWarning
from ecpe_fast.formats import read, write

TURNS = [
    {
        "utterance_ID": 1,
        "text": "The bags , my bag , is lost .",
        "speaker": "Ann",
        "emotion": "sad",
    },
    {"utterance_ID": 2, "text": "No !", "speaker": "Bo", "emotion": "anger"},
]


def semeval(*pairs, turns=TURNS):
    return {"conversation_ID": 5, "conversation": turns, "emotion-cause_pairs": pairs}


@pytest.fixture
def read_json(saved):
    return lambda value: read(saved("a.json", json.dumps(value)))


def test_a_cause_stands_at_its_first_whole_words(read_json, in_words):
    pairless, document = read_json(
        [semeval(), semeval(["2_anger", "1_bag ,"], ["2_anger", "1_bag"], ["2_anger", "2"])]
    )
    assert (document.speakers, document.pairs) == (["Ann", "Bo"], [(1, 0), (1, 1)])
    assert in_words(document) == [("sad", TURNS[0]["text"]), ("anger", "No !", "bag", "No !")]
    assert document.spans[1].causes[0] == (14, 17)
    assert len(pairless.spans) == 2


def test_a_cause_that_is_not_there_keeps_its_pair(read_json):
    with pytest.warns(InputWarning, match="conversation 5: the cause 'is los'"):
        [document] = read_json([semeval(["2_anger", "1_is los"])])
    assert (document.pairs, document.spans[1].causes) == ([(1, 0)], ())


def test_without_spans_or_labels(read_json):
    assert [one.spans for one in read_json([semeval(), semeval(["2_anger", "1"])])] == [None, None]
    [document] = read_json([{"conversation": [{"text": "Hi", "speaker": "Ann"}]}])
    assert document == Document(["Hi"], unit="utterance", speakers=["Ann"])


def test_a_submission_takes_no_gold_label_from_its_turns(read_json, in_words):
    pairless, document = read_json([semeval(), semeval(["2_joy", "1_3_5"], ["2_joy", "2_0_0"])])
    assert (pairless.spans, pairless.emotions) == ([], {})
    assert in_words(document) == [("joy", "No !", "my bag")]
    assert (document.pairs, document.emotions) == ([(1, 0), (1, 1)], {1: "joy"})
    with pytest.raises(FileError, match="record 2: words 0_3 are not within the 2"):
        read_json([semeval(), semeval(["2_joy", "2_0_3"])])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("They lost my bag, can't they look?", "my bag"), ("快递还是没到。", "没到")],
)
def test_people_s_own_conversations_are_not_segmented(read_json, in_words, text, cause):
    [document] = read_json([semeval(["1_anger", f"1_{cause}"], turns=[{"text": text}])])
    assert not document.segmented
    assert in_words(document) == [("anger", text, cause)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.txt", "a.csv"])
def test_every_writer_keeps_the_speakers(read_json, tmp_path, name):
    documents = read_json([semeval(["2_anger", "1"])])
    write(documents, tmp_path / name)
    assert read(tmp_path / name) == documents


def test_a_format_without_spans_says_so(read_json, tmp_path):
    with pytest.warns(InputWarning, match="not their spans"):
        write(read_json([semeval(["2_anger", "1_my bag"])]), tmp_path / "a.txt")
    assert read(tmp_path / "a.txt")[0].pairs == [(1, 0)]


@pytest.mark.parametrize(
    ("label", "category"), [("happines", "happiness"), ("sad", "sadness"), ("Anger", "anger")]
)
def test_reccon(read_json, in_words, label, category):
    first = {"turn": 1, "speaker": "A", "utterance": "They lost my bag .", "emotion": "neutral"}
    second = {"turn": 2, "speaker": "B", "utterance": "Oh !", "emotion": label}
    second["expanded emotion cause evidence"] = ["b", 1]
    [document] = read_json({"d1": [[first, second]]})
    assert (document.id, document.speakers, document.spans) == ("d1", ["A", "B"], None)
    assert (document.pairs, document.emotions) == ([(1, 0)], {1: category})
    second["expanded emotion cause span"] = ["b", "lost my bag"]
    assert in_words(read_json({"d1": [[first, second]]})[0]) == [(category, "Oh !", "lost my bag")]
    second["expanded emotion cause evidence"] = ["b", 3]
    with pytest.raises(FileError, match=r"dialogue d1: pair \(2,3\) is out of range"):
        read_json({"d1": [[first, second]]})


def test_a_transcript_is_one_conversation_when_asked(saved):
    text = "Dr. Lee: Note: it is lost.\nSee you at 10:30\n\n[00:01] 小王：唉\nDr. Lee (0:02): Yes\n"
    assert read(saved("a.txt", text), format="transcript") == [
        Document(
            ["Note: it is lost. See you at 10:30", "唉", "Yes"],
            unit="utterance",
            speakers=["Dr. Lee", "小王", "Dr. Lee"],
        )
    ]
    with pytest.raises(FileError, match="line 1: expected 'Name: words'"):
        read(saved("a.txt", "Hello"), format="transcript")
    with pytest.warns(InputWarning, match="--format transcript"):
        assert len(read(saved("a.txt", "Pros: light\nCons: dear\n" * 2))) == 4


@pytest.mark.filterwarnings("ignore:conversation")
def test_the_task_s_files(corpora):
    documents = read(corpora / "ecf" / "Subtask_1_test.json")
    assert all(one.segmented and one.speakers and one.spans is not None for one in documents)
    assert 2_241 <= sum(len(label.causes) for one in documents for label in one.spans) < 2_256
