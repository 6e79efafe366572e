"""Ours alone, as users meet it: the two presets, raw text, the command line, long documents."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

import ecpe_fast
from benchmarks.raw_text import typed
from benchmarks.speed.report import Row, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import Document

STREAMED = 100_000


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = perf_counter()
        call()
        times.append(perf_counter() - start)
    return min(times)


def command(*arguments: object) -> None:
    program = [sys.executable, "-m", "ecpe_fast", *map(str, arguments)]
    subprocess.run(program, check=True, capture_output=True)


def drain(model: ecpe_fast.Model, texts: Iterable) -> None:
    for found in model.predict_many(texts):
        _ = found.pairs


def run() -> Tables:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return {
            "The presets, on sina": _presets(folder),
            f"{STREAMED:,} documents at the default preset": _raw_text(folder),
            "One long document, in ms": _long_documents(folder),
        }


def _presets(folder: Path) -> list[Row]:
    """Trained in full on one fold's number of documents, with ready vectors."""
    workload, rows, rates = Workload(), [], {}
    documents = workload.known + workload.held_out[195:]
    for preset in ("paper", "default"):
        start = perf_counter()
        model = ecpe_fast.train(documents, preset=preset, vectors=workload.vectors, progress=False)
        rows.append({"preset": preset, "seconds to train": perf_counter() - start})
        model.save(folder / f"{preset}.ecpe")
    for _ in range(5):
        for row in rows:
            model = ecpe_fast.load(folder / f"{row['preset']}.ecpe")
            drain(model, workload.known)
            rate = len(workload.held_out) / seconds(partial(drain, model, workload.held_out))
            rates[row["preset"]] = max(rate, rates.get(row["preset"], 0))
    return [row | {"documents/s in bulk, fp32": rates[row["preset"]]} for row in rows]


def _raw_text(folder: Path) -> list[Row]:
    path, texts, output = folder / "default.ecpe", folder / "texts.txt", folder / "found.jsonl"
    documents = list(islice(cycle(ecpe_fast.datasets.load("sina")["all"]), STREAMED))
    raw = list(map(typed, documents))
    texts.write_text("\n".join(raw), "utf-8")
    ways = {
        "`Document`s through `predict_many`": lambda: drain(ecpe_fast.load(path), documents),
        "raw text through `predict_many`": lambda: drain(ecpe_fast.load(path), raw),
        "raw text through the CLI, to JSON Lines": lambda: command(
            "predict", path, texts, "-o", output
        ),
    }
    rates = {way: STREAMED / seconds(call) for way, call in ways.items()}
    ready = next(iter(rates.values()))
    return [{"input": way, "documents/s": r, "share": r / ready} for way, r in rates.items()]


def _long_documents(folder: Path) -> list[Row]:
    clauses = [clause for one in Workload().known for clause in one.clauses]
    words = " ".join(clauses).split()
    documents = {f"{count:,} clauses": clauses[:count] for count in (1000, 10_000)}
    documents |= {f"a clause of {n:,} words": [" ".join(words[:n])] for n in (500, 5000)}
    paths = {"SLSN": folder / "default.ecpe", "DQAN": Workload(model="dqan", epochs=6).path}
    models = {name: ecpe_fast.load(path) for name, path in paths.items()}
    return [
        {"document": size}
        | {
            name: 1000 * seconds(partial(model.predict, Document(texts, segmented=True)), 3)
            for name, model in models.items()
        }
        for size, texts in documents.items()
    ]
