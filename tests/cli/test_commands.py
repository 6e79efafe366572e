import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import ecpe_fast
from ecpe_fast.cli import train as train_command
from ecpe_fast.training.settings import descriptions


def test_train_equals_the_api(cli, sample, tiny):
    result = cli("train", sample, "-o", "m.ecpe", *tiny, "--no-shared-encoder", "--seed", 3)
    saved = ecpe_fast.load("m.ecpe")
    settings = {"hidden": 4, "epochs": 1, "shared_encoder": False}
    direct = ecpe_fast.train(sample, vectors=tiny[1], seed=3, **settings)
    assert all((saved.weights[name] == value).all() for name, value in direct.weights.items())
    assert f"{saved.held_out.pair.f1:.3f} on {saved.held_out.documents} documents" in result.err
    assert (result.status, result.out) == (0, "")


def test_every_setting_is_an_option(cli):
    for verb in ("train", "cv"):
        manual = cli(verb, "--help").out
        assert all(f"--{name.replace('_', '-')}" in manual for name in descriptions())


def test_a_sheet_goes_out_and_comes_back(cli, refused, tiny):
    Path("in.csv").write_text("n,review\n" + "".join(f'{n},"Late {n}, ugh."\n' for n in range(30)))
    cli("convert", "in.csv", "--text-column", "review", "--sample", 5, "-o", "sheet.csv")
    assert "sheet.csv: no labels among 5" in refused("train", "sheet.csv", "-o", "m", *tiny)
    header, *rows = csv.reader(Path("sheet.csv").read_text("utf-8").splitlines())
    for row in rows[1:6:2]:
        row[3:] = "anger", "1", "yes"
    Path("sheet.csv").write_text("\n".join(map(";".join, [header, *rows])), "utf-8")
    result = cli("train", "sheet.csv", "-o", "m", *tiny)
    assert "2 of 5 documents are unlabelled" in result.err
    assert "no documents were held out" in result.err
    assert ecpe_fast.load("m").categories == ["anger"]
    counts = json.loads(cli("info", "--data", "sheet.csv", "--json").out)
    assert (counts["labelled"], counts["unlabelled"], counts["pairs"]) == (3, 2, 3)


def test_convert_keeps_the_labels(cli, sample):
    pairs = [document.pairs for document in ecpe_fast.read(sample)]
    for name in ("out.jsonl", "out.csv", "out.txt"):
        cli("convert", "dataset:sample-en", "-o", name)
        assert [document.pairs for document in ecpe_fast.read(name)] == pairs
    assert cli("convert", "out.csv").out == Path("out.jsonl").read_text("utf-8")


def test_evaluate_equals_the_api(cli, model_path, sample):
    scores = ecpe_fast.load(model_path).evaluate(sample, threshold=0.3, decoding="U")
    command = ["evaluate", model_path, sample, "--threshold", 0.3, "--decoding", "U"]
    assert cli(*command).out == f"{scores}\n"
    assert json.loads(cli(*command, "--json", "--html", "e.html").out) == scores.to_dict()
    assert Path("e.html").read_text("utf-8").count(">right: ") == scores.pair.correct > 0


def test_cv_on_a_file_and_on_a_folder(cli, sample, tiny):
    def runs(*arguments):
        result = json.loads(cli("cv", *arguments, *tiny, "--json").out)
        return [(run["fold"], run["seed"], run["scores"]["documents"]) for run in result["runs"]]

    assert runs(sample, "--folds", 2) == [(1, 0, 120), (2, 0, 120)]
    for name in ("fold1_train", "fold1_test", "fold2_train", "fold2_test"):
        shutil.copy(sample, f"{name}.jsonl")
    assert runs(".", "--folds", "2,", "--seeds", "4,5") == [(2, 4, 240), (2, 5, 240)]


def test_info(cli, model_path):
    assert json.loads(cli("info", model_path, "--json").out)["settings"]["hidden"] == 16
    assert re.search(r"held-out pair F1 +0\.\d+ on \d+ documents", cli("info", model_path).out)
    assert ecpe_fast.kernels.instruction_set() in cli("info").out


def test_bench(cli, monkeypatch):
    command = ["bench", "--preset", "default", "--documents", 8]
    result = json.loads(cli(*command, "--json").out)
    assert {rate["precision"] for rate in result["rates"]} == set(ecpe_fast.kernels.precisions())
    assert all(rate["documents_a_second"] > 0 for rate in result["rates"])
    assert 0 < result["rates"][-1]["p50_ms"] <= result["rates"][-1]["p99_ms"]
    monkeypatch.setattr(ecpe_fast._native, "HAS_OPENMP", False)
    assert "built without OpenMP" in cli(*command).out


def test_demo_in_chinese(cli):
    out = cli("demo", "--language", "zh").out
    assert float(re.search(r"pair F1 (\S+)", out)[1]) > 0.5
    assert "on 48 test documents" in out
    assert "model-labelled" in out
    assert out.index('"furious" <- "they lost my bag"') < out.index("气死") < out.index("pair F1")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_under_a_free_name(cli, sample, tiny, monkeypatch, stop):
    def interrupt(_):
        signal.raise_signal(stop)

    monkeypatch.setattr(train_command, "train", partial(ecpe_fast.train, after_epoch=interrupt))
    Path("m.ecpe").write_text("old")
    for name in ("m.interrupted.ecpe", "m.interrupted-2.ecpe"):
        result = cli("train", sample, "-o", "m.ecpe", *tiny)
        assert (result.status, name in result.err) == (128 + stop, True)
        assert ecpe_fast.load(name).name == "slsn"
    assert Path("m.ecpe").read_text() == "old"


def test_ctrl_c_before_any_model(refused, sample, monkeypatch):
    def interrupt(*_, **__):
        raise ecpe_fast.Interrupted

    monkeypatch.setattr(train_command, "train", interrupt)
    assert "no model yet" in refused("train", sample, "-o", "m.ecpe", status=130)
    assert not os.listdir()


@pytest.mark.parametrize("output", ["missing/m.ecpe", ".", "new/", "-", "", "x" * 300])
def test_an_unwritable_output_is_refused_before_training(refused, sample, output, monkeypatch):
    monkeypatch.delattr(train_command, "train")
    assert output in refused("train", sample, "-o", output)


@pytest.mark.parametrize("name", ["in.jsonl", "soft.jsonl", "hard.jsonl", "folder/../in.jsonl"])
def test_no_input_is_overwritten(refused, sample, model_path, name):
    shutil.copy(sample, "in.jsonl")
    os.symlink("in.jsonl", "soft.jsonl")
    os.link("in.jsonl", "hard.jsonl")
    os.mkdir("folder")
    for command in (
        ["train", "in.jsonl", "-o"],
        *(["train", sample, f"--{x}", "in.jsonl", "-o"] for x in ("validation", "unlabelled")),
        *(["train", sample, "--vectors", x, "-o"] for x in ("in.jsonl", "hf:.")),
        ["predict", model_path, "in.jsonl", "-o"],
        ["predict", "in.jsonl", sample, "--html"],
        ["evaluate", model_path, "in.jsonl", "--html"],
        ["convert", "in.jsonl", "-o"],
    ):
        assert "this is an input" in refused(*command, name)
    assert Path("in.jsonl").read_bytes() == sample.read_bytes()


@pytest.mark.parametrize("rest", ["-o in.txt < in.txt", "in.txt >> in.txt"])
def test_nor_through_the_shell(model_path, rest):
    Path("in.txt").write_text("Hello.\n")
    script = f'"$0" -m ecpe_fast predict "$1" {rest}'
    done = subprocess.run(["sh", "-c", script, sys.executable, model_path], capture_output=True)
    assert (done.returncode, b"input" in done.stderr) == (1, True)
    assert Path("in.txt").read_text() == "Hello.\n"


def test_errors_are_one_line_in_the_command_lines_words(refused, model_path, sample):
    Path("in.csv").write_text("a,b\n1,2\n")
    Path("gb.txt").write_bytes("我很难过".encode("gb18030"))
    predict = partial(refused, "predict", model_path)
    assert predict("in.csv").endswith("name one with text_column= (--text-column)\n")
    assert "(--encoding): cp1252 for" in predict("gb.txt")
    assert "no\\u001b file: cannot read" in predict("no\x1b\nfile")
    assert "threshold must be" in predict("in.csv", "--threshold", 2)
    assert "give --to" in predict(sample, "-o", "out.xlsx")
    assert "two outputs" in predict(sample, "-o", "a.csv", "--html", "./a.csv")
    assert "--help" in predict("--nonsense", status=2)
    assert "in.csv" in refused("info", "in.csv")
    assert "one of all" in refused("convert", "dataset:sample-en/dev")
    assert "only one input" in refused("train", "-", "--validation", "-", "-o", "m")


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "cli.md").read_text("utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    script = "\n".join(['ecpe-fast() { "$0" -m ecpe_fast "$@"; }', *blocks])
    command = ["bash", "-e", "-o", "pipefail", "-c", script, sys.executable]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr
    assert {"found.csv", "found.html", "my.ecpe", "errors.html"} <= set(os.listdir())
