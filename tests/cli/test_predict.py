import codecs
import csv
import json
import os
import select
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import ecpe_fast
from ecpe_fast.export import writers

ANGRY = "The hotel added a cleaning fee without telling us, so I left angry."


def json_lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_lines_equal_the_api(cli, model_path, sample):
    result = cli("predict", model_path, "--to", "jsonl", sample, "--threshold", 0.1)
    found = ecpe_fast.load(model_path).predict_many(ecpe_fast.read(sample), threshold=0.1)
    expected = [{"row": row, **one.to_dict()} for row, one in enumerate(found, 1)]
    assert json_lines(result.out) == expected
    pairs = sum(len(one["pairs"]) for one in expected)
    assert pairs > 100
    assert f"{pairs:,} pairs in 240 texts" in result.err


def test_csv_has_a_row_for_each_pair_or_pairless_text(cli, model_path, sample):
    assert cli("predict", model_path, sample, "-o", "out.CSV").status == 0
    assert Path("out.CSV").read_bytes().startswith(codecs.BOM_UTF8)
    expected = []
    for found in ecpe_fast.load(model_path).predict_many(ecpe_fast.read(sample)):
        pairs = [(str(p.emotion + 1), str(p.cause + 1), p.cause_text) for p in found.pairs]
        expected += [(found.id, *pair) for pair in pairs or [("", "", "")]]
    rows = csv_rows("out.CSV")
    assert [(r["id"], r["emotion"], r["cause"], r["cause_text"]) for r in rows] == expected
    assert all(None not in row and None not in row.values() for row in rows)


def test_columns_are_carried_and_never_clash(cli, model_path):
    Path("in.csv").write_text(f'id,Score,input_score,status,review\n7,=1+1,x,new,"{ANGRY}"\n')
    cli("predict", model_path, "in.csv", "--text-column", "review", "-o", "out.csv")
    row = csv_rows("out.csv")[0]
    assert (row["input_input_Score"], row["input_score"]) == ("'=1+1", "x")
    assert (row["id"], row["input_status"], row["status"]) == ("7", "new", "ok")
    out = cli("predict", model_path, "in.csv", "--text-column", "review", "--to", "jsonl").out
    [row] = json_lines(out)
    assert (row["id"], row["Score"], row["review"]) == ("7", "=1+1", ANGRY)
    assert (row["input_status"], row["status"]) == ("new", "ok")


def test_a_column_too_late_for_the_header_is_reported(cli, model_path):
    Path("in.jsonl").write_text('{"text": "a"}\n' * 600 + '{"text": "a", "late": 1}\n')
    assert "line 601" in cli("predict", model_path, "in.jsonl", "-o", "out.csv").err


def test_empty_input_gives_a_header(cli, model_path):
    Path("in.txt").touch()
    assert cli("predict", model_path, "in.txt", "--to", "csv").out.startswith("\ufeffrow,text,")


def test_text_is_readable_and_inert(cli, model_path):
    texts = [ANGRY, "I \x1b[2J was \x9b so\n\u202e happy.", "", "今天下雨了，我很难过。"]
    result = cli("predict", model_path, *(f"--text={text}" for text in texts))
    assert result.out.startswith(f"1: {ANGRY}\n  ")
    assert '"so I left angry." <- "The hotel' in result.out
    assert "2: I \\u001b[2J was \\u009b so \\u202e happy.\n" in result.out
    assert result.out.replace("\n", "").isprintable()
    assert "1 text with no answer: empty" in result.err
    assert "1 text with no answer: unfamiliar" in result.err


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
def test_a_text_over_the_limit_costs_no_other(cli, model_path, output):
    Path("in.csv").write_text(f'text,n\n"{ANGRY}",1\n{"a" * 10_000_001},2\n"{ANGRY}",3\n')
    result = cli("predict", model_path, "in.csv", "-o", output, "--html", "out.html")
    assert result.status == 1
    assert "in.csv, line 3: the text is too long" in result.err
    lines = Path(output).read_text("utf-8").splitlines()
    assert ["too long" in line for line in lines].count(True) == 1
    assert "so I left angry" in lines[-1]


def test_a_fault_keeps_the_old_file_and_the_answers_on_stdout(cli, refused, model_path):
    Path("in.jsonl").write_text('{"text": "I am glad."}\n{"text": \n')
    Path("out.csv").write_text("old")
    assert "in.jsonl, line 2" in refused("predict", model_path, "in.jsonl", "-o", "out.csv")
    assert Path("out.csv").read_text() == "old"
    assert sorted(os.listdir()) == ["in.jsonl", "out.csv"]
    assert "I am glad." in cli("predict", model_path, "in.jsonl").out


def test_a_waiting_pipe_is_answered_and_a_closed_one_ends_quietly(start, model_path):
    process = start("predict", model_path, "--to", "jsonl")
    os.write(process.stdin.fileno(), f"{ANGRY}\n".encode())
    assert select.select([process.stdout], [], [], 30)[0]
    assert json.loads(process.stdout.readline())["text"] == ANGRY
    process.stdout.close()
    os.write(process.stdin.fileno(), b"Another.\n")
    assert (process.wait(30), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_no_file(start, model_path, stop):
    process = start("predict", model_path, "-o", "out.csv")
    process.stdin.write(f"{ANGRY}\n".encode() * 2000)  # more than a pipe holds, so it is at work
    assert os.listdir()
    process.send_signal(stop)
    assert (process.wait(30), os.listdir()) == (128 + stop, [])


def test_a_terminal_gets_no_control_characters_in_any_form(cli, model_path, monkeypatch):
    monkeypatch.setattr(os, "isatty", lambda descriptor: descriptor == sys.__stdout__.fileno())
    for form in writers.WRITERS:
        out = cli("predict", model_path, "--text", "a\x1b\x9bb", "--to", form).out
        assert "a\\u001b\\u009bb" in out


def test_memory_is_flat(cli, model_path):
    peaks = []
    for count in (4000, 12_000):  # each fills several batches
        Path("in.txt").write_text(f"{ANGRY}\n" * count)
        tracemalloc.start()
        cli("predict", model_path, "in.txt", "-o", "out.jsonl", "--threads", 1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 500_000


def test_the_page_is_whole_though_the_reader_of_stdout_leaves(start, model_path):
    Path("in.txt").write_text(f"{ANGRY}\n" * 2000)
    process = start("predict", model_path, "in.txt", "--html", "page.html")
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(30) == 0
    assert "2,000" in Path("page.html").read_text("utf-8")


def test_predicting_imports_neither_training_nor_the_report():
    command = [sys.executable, "-X", "importtime", "-m", "ecpe_fast", "predict", "builtin"]
    done = subprocess.run([*command, "--text", ANGRY], capture_output=True, text=True)
    assert ("anger" in done.stdout, "ecpe_fast.model" in done.stderr) == (True, True)
    for unwanted in ("ecpe_fast.training", "ecpe_fast.report", "analysis.themes", "pandas"):
        assert unwanted not in done.stderr
