"""Every verb of the API and the command line, on a tiny input and on ten times a usual one."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ecpe_fast
from benchmarks.speed.report import Row, Tables
from benchmarks.speed.suites.interfaces import command, drain, seconds
from benchmarks.speed.texts import repeated
from benchmarks.speed.workload import Workload

SIZES = 20, 17_500  # documents; a training fold of sina has 1,750


def run() -> Tables:
    fold = ecpe_fast.datasets.load("sina").splits["fold1_train"]
    return {
        "Seconds, at the default preset with one epoch and ready vectors": by_size(_verbs, SIZES),
        "Reading a training fold": [{"seconds": seconds(partial(ecpe_fast.read, fold), 3)}],
    }


def by_size(verbs: Callable[[int], dict[str, float]], sizes: tuple[int, ...]) -> list[Row]:
    times = {f"{size:,} documents": verbs(size) for size in sizes}
    return [
        {"verb": f"`{verb}`"} | {size: taken[verb] for size, taken in times.items()}
        for verb in next(iter(times.values()))
    ]


def _verbs(size: int) -> dict[str, float]:
    workload = Workload(preset="default")
    documents, path = repeated(workload.known, size), workload.path
    model = ecpe_fast.load(path)
    found = list(model.predict_many(documents))
    with tempfile.TemporaryDirectory() as name:
        data, vectors, out = (Path(name, file) for file in ("data.jsonl", "table.vectors", "out"))
        workload.vectors.save(vectors)
        options = {"vectors": vectors, "epochs": 1, "progress": False}
        flags = "--vectors", vectors, "--epochs", 1
        sentences = [" ".join(document.clauses).split() for document in documents]
        calls = {
            "write": partial(ecpe_fast.write, documents, data),
            "read": partial(ecpe_fast.read, data),
            'vectors.build("corpus")': partial(ecpe_fast.vectors.build, "corpus", sentences),
            "train": partial(ecpe_fast.train, documents, **options),
            "cross_validate, 2 folds": partial(
                ecpe_fast.cross_validate, documents, folds=2, **options
            ),
            "save": partial(model.save, out),
            "load": partial(ecpe_fast.load, path),
            "predict": lambda: list(map(model.predict, documents)),
            "predict_many": partial(drain, model, documents),
            "evaluate": partial(model.evaluate, documents),
            "score": partial(ecpe_fast.score, documents, found),
            "Report": lambda: ecpe_fast.Report(found, documents).save(out),
            "ecpe-fast train": partial(command, "train", data, "-o", out, *flags),
            "ecpe-fast cv": partial(command, "cv", data, "--folds", 2, *flags),
            "ecpe-fast predict": partial(command, "predict", path, data, "-o", f"{out}.csv"),
            "ecpe-fast evaluate": partial(command, "evaluate", path, data),
            "ecpe-fast convert": partial(command, "convert", data, "-o", f"{out}.txt"),
            "ecpe-fast info": partial(command, "info", "--data", data),
        }
        return {verb: seconds(call) for verb, call in calls.items()}
