import json

import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError
from ecpe_fast.formats import read, stream

OURS = {"id": "a", "clauses": ["Late,", "so angry."], "pairs": [[2, 1]], "emotions": {"2": "anger"}}
EXPECTED = Document(["Late,", "so angry."], [(1, 0)], {1: "anger"}, "a")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OURS) + "\r\n\r\n" + json.dumps(OURS),
        json.dumps([OURS, OURS]),
        json.dumps([OURS, OURS], indent=2),
        2 * json.dumps(OURS, indent=2),
        2 * (json.dumps({key.title(): value for key, value in OURS.items()}) + "\n"),
        2 * (json.dumps(OURS | {"pairs": [["2", 1.0]]}) + "\n"),
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a"])
def test_layouts(saved, name, text):
    assert read(saved(name, text)) == [EXPECTED, EXPECTED]


def test_no_pairs_means_unlabelled(saved):
    text = '{"clauses": ["a"]}\n{"clauses": ["a"], "pairs": null}\n{"clauses": ["a"], "pairs": []}'
    assert [document.pairs for document in read(saved("a.jsonl", text))] == [None, None, []]


def test_clause_objects(saved):
    clauses = [
        {"clause_id": "1", "emotion_category": "null", "clause": "Late,"},
        {
            "clause_id": "2",
            "emotion_category": "anger",
            "emotion_token": "x",
            "clause": "so angry.",
        },
    ]
    row = {"doc_id": "a", "doc_len": 2, "pairs": [[2, 1]], "clauses": clauses}
    assert read(saved("a.json", json.dumps([row]))) == [EXPECTED]
    with pytest.raises(FileError, match="wrong clause count"):
        read(saved("a.json", json.dumps([row | {"doc_len": 3}])))


def test_conversations(saved):
    turns = [
        {"utterance_ID": 1, "text": "Shut .", "speaker": "Ann", "emotion": "neutral"},
        {"utterance_ID": 2, "text": "No !", "speaker": "Bo"},
    ]
    row = {"conversation_ID": 5, "conversation": turns}
    pairs = {"emotion-cause_pairs": [["2_anger", "1_Shut"], ["2_anger", "1"]]}
    labelled, unlabelled = read(saved("a.json", json.dumps([row | pairs, row])))
    assert (labelled.pairs, labelled.emotions, labelled.id) == ([(1, 0)], {1: "anger"}, "5")
    assert (labelled.unit, labelled.segmented) == ("utterance", True)
    assert unlabelled.pairs is None


def test_a_text_key_and_the_others(saved):
    path = saved("a.jsonl", '{"Body": "Hi", "n": [1]}\n\n{"Body": null}\n"bare"\n')
    assert list(stream(path, text_column="body")) == [
        ("Hi", {"n": [1]}, 1, 1),
        ("", {}, 3, 2),
        ("bare", {}, 4, 3),
    ]


@pytest.mark.parametrize(
    "table",
    [
        {"id": ["x", "y"], "text": ["Late", "Lost"]},
        {"id": {"0": "x", "1": "y"}, "text": {"0": "Late", "1": "Lost"}},
        {"columns": ["id", "text"], "index": [0, 1], "data": [["x", "Late"], ["y", "Lost"]]},
        {"x": {"text": "Late"}, "y": {"text": "Lost"}},
        {"count": 2, "reviews": [{"id": "x", "text": "Late"}, {"id": "y", "text": "Lost"}]},
    ],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_one_object_may_hold_a_table(saved, table, indent):
    documents = read(saved("a.json", json.dumps(table, indent=indent)))
    assert [(one.id, one.text) for one in documents] == [("x", "Late"), ("y", "Lost")]


def test_a_list_under_the_text_key_of_each_line_is_its_clauses(saved):
    assert read(saved("a.jsonl", '{"text": ["a", "b"]}\n' * 2)) == [Document(["a", "b"])] * 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"clauses": ["a"], "pairs": [[1, 2]]}', r"pair \(1,2\) is out of range"),
        ('{"clauses": ["a"], "pairs": [1, 1]}', "pairs must be a list of"),
        ('{"clauses": ["a"], "pairs": [[true, 1]]}', "expected a clause number"),
        ('{"clauses": ["a"], "emotions": {"0": "joy"}}', "emotion 0 is out of range"),
        ('{"clauses": "a"}', '"clauses" must be a list'),
        ('{"clauses": ["a"], "unit": "word"}', "unit must be"),
        ('{"body": "a"}', "no 'text' key among .'body'.: name one with text_column="),
        ('{"clauses": ["a"}', "not valid JSON"),
        pytest.param('{"a": ' + "[" * 200_000 + "]", "JSON that is nested", id="deep"),
    ],
)
@pytest.mark.parametrize("layout", ['{{"text": ""}}\n{}\n', '[{{"text": ""}},\n{}]'])
def test_faults(saved, layout, line, message):
    with pytest.raises(FileError, match=rf"a\.json, line 2: {message}"):
        read(saved("a.json", layout.format(line)))


@pytest.mark.filterwarnings("ignore:conversation")
def test_the_corpora(corpora):
    from_json = read(corpora / "sina" / "fold1_test.json")
    from_text = read(corpora / "sina" / "fold1_test.txt")
    assert [(d.id, d.pairs, d.emotions) for d in from_json] == [
        (d.id, d.pairs, d.emotions) for d in from_text
    ]
    conversations = read(corpora / "ecf" / "Subtask_1_test.json")
    assert (len(conversations), sum(len(d.pairs) for d in conversations)) == (341, 2_241)
