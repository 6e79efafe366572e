"""A new process's time and memory to its first answer, and memory over a long stream."""

import time

from benchmarks.speed.processes import probe
from benchmarks.speed.report import Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import datasets

STREAMED = 1_000_000


def run() -> Tables:
    workloads = {"default": Workload(preset="default"), "paper": Workload()}
    starts = []
    for preset, workload in workloads.items():
        path, clauses = workload.path, workload.held_out[0].clauses
        for precision in ("fp32", "int8"):
            runs = []
            for _ in range(5):
                launched = time.time()
                answered, peak = probe("first_prediction", path, precision, *clauses)
                runs.append((answered - launched, peak))
            seconds, peak = min(runs)
            row = {"preset": preset, "precision": precision}
            starts.append(row | {"seconds": seconds, "peak MB": peak})
    marks = probe("stream", workloads["default"].path, STREAMED)
    fold = datasets.load("sina").splits["fold1_train"]
    return {
        "Training a fold at the paper's preset for two epochs, its word vectors included": [
            {"precision": "fp32", "peak MB": probe("train_fold", fold, "fp32")}
        ],
        "Start Python, import, load and predict one document": starts,
        "A stream of four-clause documents with two new words each, at the default preset": [
            dict(zip(("documents", "seconds", "resident MB", "peak MB"), mark, strict=True))
            for mark in marks
        ],
    }
