"""A new process's time and memory to its first answer, on a long text, and over a long stream."""

import time

from benchmarks.speed.processes import probe
from benchmarks.speed.report import Row, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import datasets

STREAMED = 1_000_000
SENTENCE = "We came on Monday. I was furious because they lost my bag, and nobody called back. "


def run() -> Tables:
    workloads = {"default": Workload(preset="default"), "paper": Workload()}
    starts = []
    for preset, workload in workloads.items():
        path, clauses = workload.path, workload.held_out[0].clauses
        for precision in ("fp32", "int8"):
            row = {"model": f"SLSN, {preset} preset", "precision": precision}
            starts.append(row | _start("first_prediction", path, precision, *clauses))
    for language, text in ("English", SENTENCE), ("Chinese", "等了一个小时外卖还没到，气死我了"):
        row = {"model": f"built-in, on raw {language}", "precision": "fp32"}
        starts.append(row | _start("first_answer", text))
    long_texts = []
    for words in 100_000, 1_000_000:
        seconds, peak = probe("long_text", "builtin", SENTENCE, words // len(SENTENCE.split()))
        long_texts.append({"words": f"{words:,}", "seconds": seconds, "peak MB": peak})
    marks = probe("stream", workloads["default"].path, STREAMED)
    fold = datasets.load("sina").splits["fold1_train"]
    return {
        "Training a fold at the paper's preset for two epochs, its word vectors included": [
            {"precision": "fp32", "peak MB": probe("train_fold", fold, "fp32")}
        ],
        "Start Python, import, load and predict one document": starts,
        "The built-in model on one long text": long_texts,
        "A stream of four-clause documents with two new words each, at the default preset": [
            dict(zip(("documents", "seconds", "resident MB", "peak MB"), mark, strict=True))
            for mark in marks
        ],
    }


def _start(name: str, *arguments: object) -> Row:
    """The best of five launches."""
    runs = []
    for _ in range(5):
        launched = time.time()
        answered, peak = probe(name, *arguments)
        runs.append((answered - launched, peak))
    return dict(zip(("seconds", "peak MB"), min(runs), strict=True))
