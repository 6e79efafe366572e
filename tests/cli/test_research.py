"""Submissions, `score`, `cv -o` and `--explain`."""

import json
from pathlib import Path

import pytest

import ecpe_fast
from tests.conversations import conversations, trained

GOLD = conversations(12, seed=2)


@pytest.fixture
def files():
    trained().save("m.ecpe")
    ecpe_fast.write(GOLD, "gold.jsonl")
    ecpe_fast.write([one.with_labels() for one in GOLD], "plain.jsonl")


@pytest.mark.parametrize("output", [["found.json", "--to", "semeval"], ["found.jsonl"], ["f.csv"]])
def test_a_file_of_predictions_scores_as_evaluate_does(cli, files, output):
    assert cli("predict", "m.ecpe", "plain.jsonl", "--threshold", 0.01, "-o", *output).status == 0
    direct = json.loads(cli("evaluate", "m.ecpe", "gold.jsonl", "--threshold", 0.01, "--json").out)
    scored = json.loads(cli("score", "gold.jsonl", output[0], "--json").out)
    assert direct["strict_f1"] > 0
    assert all(scored[name] == direct[name] for name in ("pair", "strict_f1", "proportional_f1"))


def test_a_submission(cli, files):
    Path("call.txt").write_text("Ann: late because cat\nBo: glad\n")
    result = cli("predict", "m.ecpe", "call.txt", "--format", "transcript", "--to", "semeval")
    [call] = json.loads(result.out)
    assert call["emotion-cause_pairs"] == [["2_joy", "1_1_3"]]
    assert call["conversation"][1] == {"utterance_ID": 2, "text": "glad", "speaker": "Bo"}
    Path("none.txt").write_text("")
    assert json.loads(cli("predict", "m.ecpe", "none.txt", "--to", "semeval").out) == []


def test_two_systems_are_compared_over_their_folds(cli, refused, files, tiny):
    assert cli("cv", "gold.jsonl", "--folds", 2, "--seeds", "0,5", "-o", "kept", *tiny).status == 0
    rows = list(map(json.loads, Path("kept/seed5.jsonl").read_text().splitlines()))
    assert [row["fold"] for row in rows] == [1] * 6 + [2] * 6
    kept = [f"kept/{name}.jsonl" for name in ("gold", "seed0", "seed5")]
    result = cli("score", *kept, "--resamples", 20, "--json")
    assert json.loads(result.out) == ecpe_fast.compare(*kept, resamples=20).to_dict()
    assert cli("score", "gold.jsonl", kept[1]).out == cli("score", *kept[:2]).out
    assert "give a second file" in refused("score", *kept[:2], "--seed", 1)
    assert "is an input" in refused("cv", kept[0], "-o", "kept", *tiny)


def test_explain(cli, refused, files):
    command = "predict", "m.ecpe", "plain.jsonl", "--explain"
    assert cli(*command).out.count("strongest words: ") == len(GOLD)
    assert cli(*command, "-o", "why.jsonl", "--html", "why.html").status == 0
    assert 'style="--weight' in Path("why.html").read_text("utf-8")
    assert json.loads(Path("why.jsonl").read_text().splitlines()[0])["explanation"]["windows"]
    assert cli("score", "gold.jsonl", "why.jsonl").status == 0
    assert "no place for --explain" in refused(*command, "--to", "csv")
