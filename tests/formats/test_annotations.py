import csv
import io
import json

import pytest

from ecpe_fast.errors import FileError, InputWarning
from ecpe_fast.formats import read, stream

TEXT = "The parcel came late, and I was furious."
CAUSE, CUE = (0, 20, "cause"), (32, 39, "anger")
EXPECTED = [("anger", "furious", "The parcel came late")]


def doccano(*marks, links=((2, 1),)):
    entities = [
        {"id": id, "label": label, "start_offset": start, "end_offset": end}
        for id, (start, end, label) in enumerate(marks, 1)
    ]
    relations = [{"from_id": first, "to_id": second, "type": "why"} for first, second in links]
    return {"id": 7, "text": TEXT, "entities": entities, "relations": relations}


def value(start, end, label, words=None):
    return {"start": start, "end": end, "text": words or TEXT[start:end], "labels": [label]}


def annotation(*values, **more):
    results = [{"id": f"r{n}", "type": "labels", "value": one} for n, one in enumerate(values)]
    return {"result": [*results, {"type": "relation", "from_id": "r1", "to_id": "r0"}], **more}


def task(*annotations, key="text", text=TEXT):
    return {"id": 7, "data": {key: text}, "annotations": annotations}


GOOD = annotation(value(*CAUSE), value(*CUE))
OTHER = annotation(value(*CAUSE), value(32, 39, "fear"))
CHOSEN = annotation(value(*CAUSE), value(32, 39, "Emotion"))
CHOSEN["result"].append({"id": "r1", "value": {"start": 32, "end": 39, "choices": ["Anger"]}})


@pytest.fixture
def read_records(saved):
    return lambda *records: read(saved("a.json", json.dumps(records)))


@pytest.mark.parametrize(
    "record",
    [
        doccano(CAUSE, CUE),
        doccano(CAUSE, CUE, links=[(1, 2)]),
        doccano((0, 20, "CAUSE"), (31, 39, "Anger"), links=[]),
        {"id": 7, "text": TEXT, "label": [CAUSE, CUE]},
        {"id": 7, "data": TEXT, "label": [CUE, (0, 20, "anger_cause"), (0, 3, "neutral")]},
        task(GOOD),
        task(CHOSEN, key="review"),
        task(GOOD, OTHER | {"was_cancelled": True}),
        task(GOOD | {"ground_truth": True}, OTHER),
        {"id": 7, "text": TEXT, "feelings": [value(*CAUSE), value(*CUE)], "annotator": 1},
    ],
)
def test_exports(read_records, in_words, record):
    [document] = read_records(record)
    assert (document.id, document.text, in_words(document)) == ("7", TEXT, EXPECTED)


def test_label_studio_s_csv(saved, in_words):
    rows = [["text", "label"], [TEXT, json.dumps([value(*CAUSE), value(*CUE)])], ["Fine", ""]]
    csv.writer(file := io.StringIO()).writerows(rows)
    assert list(map(in_words, read(saved("a.csv", file.getvalue())))) == [EXPECTED, []]


def test_a_browser_s_offsets_are_taken_where_the_words_confirm_them(read_records, in_words):
    marks = annotation(value(3, 23, "cause", TEXT[:20]), value(35, 42, "anger", "furious"))
    assert in_words(read_records(task(marks, text=f"😡 {TEXT}"))[0]) == EXPECTED


def test_no_marks_differs_from_no_annotation(read_records):
    documents = read_records(
        task(GOOD), task({"result": []}), task(), task(GOOD | {"was_cancelled": True})
    )
    assert [one.spans for one in documents[1:]] == [[], None, None]


def test_annotations_that_differ_are_pointed_out(read_records, in_words):
    with pytest.warns(InputWarning, match="document 7: its annotations differ"):
        assert in_words(read_records(task(OTHER, GOOD))[0]) == EXPECTED


@pytest.mark.parametrize("key", ["label", "emotions"])
def test_labels_of_whole_texts_are_not_spans(read_records, key):
    documents = read_records({"text": "a", key: []}, {"text": "b", key: ["joy"]})
    assert [one.pairs for one in documents] == [None, None]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (doccano(CAUSE, (32, 99, "anger")), r"\[32, 99\] is not a span of the text"),
        (doccano(CAUSE, (32, 39, 4)), "label must be its name"),
        (doccano(CAUSE, CUE, links=[(2, 5)]), "joins a span that is not there"),
        (doccano((0, 3, "joy"), CUE), "one must be labelled cause"),
        (doccano(CAUSE, CUE, (22, 25, "joy"), links=[]), "has no relation, and the text has 2"),
        (doccano(CAUSE, links=[]), "the text has no emotions"),
        (task(annotation(value(*CAUSE), value(30, 37, "anger", "furious"))), "not 'furious'"),
        (
            {
                "id": 7,
                "text": TEXT,
                "pairs": [[2, 1]],
                "label": None,
                "entities": None,
                "relations": [],
            },
            "needs its",
        ),
    ],
)
def test_faults_name_the_record_and_stop_no_prediction(saved, record, message):
    path = saved("a.jsonl", json.dumps(record))
    with pytest.raises(FileError, match=f"line 1: document 7: .*{message}"):
        read(path)
    assert [one.content for one in stream(path)] == [TEXT]
