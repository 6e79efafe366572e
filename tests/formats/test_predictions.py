import json

import pytest

from ecpe_fast import Document, write_predictions
from ecpe_fast.errors import FileError, InputWarning
from ecpe_fast.formats import read, read_predictions, stream, write
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.text import TextSettings
from tests.predictions import labelled, predicted

GOLD = [
    labelled("{joy|Wow}, I am {anger|furious}: [it came late]\nand [it broke]. {fear|Wow}"),
    labelled("=A box"),
]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
@pytest.mark.parametrize("column", ["text", "review"])
def test_answers_read_back_as_suggestions_and_as_predictions(tmp_path, name, column):
    path, others = tmp_path / name, [{"id": "x", "status": "new"}, {"id": "y", "status": "old"}]
    write_predictions(map(predicted, GOLD), path, columns=others, text_column=column)
    with pytest.warns(InputWarning, match="1 of 2 documents have labels but are not marked done"):
        documents = read(path)
    assert [(one.id, one.pairs) for one in documents] == [("x", None), ("y", None)]
    assert [one.suggestion.spans for one in documents] == [one.spans for one in GOLD]
    assert [one.spans for one in read_predictions(path)] == [one.spans for one in GOLD]
    assert [one.content for one in stream(path, text_column=column)] == [one.text for one in GOLD]


def test_without_offsets_a_span_is_its_clause(saved, in_words):
    row = {"row": 1, "text": "Late,  so sad", "status": "ok", "clauses": ["Late,", "so sad"]}
    row["pairs"] = [{"emotion": 2, "cause": 1, "category": "sadness"}]
    row["emotions"] = [{"clause": 2, "category": "sadness"}]
    table = "row,text,status,emotion,cause,emotion_text,cause_text,category,score\n"
    table += '1,"Late,  so sad",ok,2,1,so sad,"Late,",sadness,0.9'
    for path in saved("a.jsonl", json.dumps(row)), saved("a.csv", table):
        assert in_words(read_predictions(path)[0]) == [("sadness", "so sad", "Late,")]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_answers_are_laid_on_the_gold_clauses(tmp_path, name):
    gold = Document(["it came late", "so sad"], spans=[{"cue": (16, 19), "causes": [(0, 12)]}])
    found = predicted(gold)
    found.source = ParsedText(gold, TextSettings())
    write_predictions([found], tmp_path / name)
    assert read_predictions(tmp_path / name, [gold])[0].pairs == [(1, 0)]
    with pytest.raises(FileError, match="is not that of gold document"):
        read_predictions(tmp_path / name, [Document(["other"], [])])
    with pytest.raises(FileError, match="1 documents for 2 gold"):
        read_predictions(tmp_path / name, [gold, gold])


def test_any_labelled_file_is_matched_by_id(tmp_path):
    gold = [Document(["a"], [(0, 0)], id="x"), Document(["b"], [], id="y")]
    write(gold[::-1], tmp_path / "a.jsonl")
    assert read_predictions(tmp_path / "a.jsonl", gold) == gold


def test_a_sorted_table_reads_the_same(tmp_path):
    write_predictions(map(predicted, GOLD), path := tmp_path / "a.csv")
    header, first, second, third, _ = path.read_bytes().split(b"\r\n")
    path.write_bytes(b"\r\n".join([header, third, first, second]))
    assert [one.spans for one in read_predictions(path)] == [one.spans for one in GOLD]


def test_a_bare_to_dict_reads_though_it_lacks_the_raw_text(saved, in_words):
    answer = predicted(labelled("  [Late],    so {anger|furious}")).to_dict()
    [found] = read_predictions(saved("a.jsonl", json.dumps(answer)))
    assert in_words(found) == [("anger", "furious", "Late")]
