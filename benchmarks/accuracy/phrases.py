"""Span scores on real reviews and posts. The dev and probe files only score: they choose nothing.

CORPUS holds en/ and zh/, each with train.jsonl, dev.jsonl and probes.jsonl.
"""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import ecpe_fast
from benchmarks.accuracy.runs import BERT
from ecpe_fast import Scores, cpu

VECTORS = {"en": BERT["ecf"], "zh": BERT["sina"]}
SCORES = ["pair F1", "emotion F1", "category accuracy", "polarity flipped", "false alarms"]

Table = Iterator[list[object]]


def builtin(folder: Path) -> Table:
    """The built-in model."""
    yield ["", *SCORES]
    for file, precision in [("dev", "fp32"), ("dev", "int8"), ("probes", "fp32")]:
        scores = ecpe_fast.load("builtin", precision=precision).evaluate(folder / f"{file}.jsonl")
        yield [f"{file}, {precision}", *_cells(scores)]


def models(folder: Path) -> Table:
    """Each kind of model, trained on train.jsonl alone."""
    yield ["", *SCORES]
    for name in ("phrase", "slsn"):
        model = ecpe_fast.train(folder / "train.jsonl", model=name, vectors=VECTORS[folder.name])
        yield [name, *_cells(model.evaluate(folder / "dev.jsonl"))]


def teaching(folder: Path, draws: int = 5) -> Table:
    """Pair F1 after training on some dev texts, on those that no row trains on."""
    yield ["labels", "built-in", "going on from it", "seconds", "from nothing"]
    start, dev = ecpe_fast.load("builtin"), ecpe_fast.read(folder / "dev.jsonl")
    for count in (50, 100, 300):
        runs = []
        for draw in range(draws):
            shuffled = random.Random(draw).sample(dev, len(dev))
            own, rest = shuffled[:count], shuffled[300:]
            started = time.perf_counter()
            taught = ecpe_fast.train(own, init="builtin")
            seconds = time.perf_counter() - started
            before, after, fresh = (
                model.evaluate(rest).pair.f1 for model in (start, taught, ecpe_fast.train(own))
            )
            runs.append((before, after, seconds, fresh))
        yield [count, *map(fmean, zip(*runs, strict=True))]


def _cells(scores: Scores) -> list[object]:
    shares = scores.category_accuracy, scores.polarity_flipped, scores.false_alarms
    return [scores.pair.f1, scores.emotion.f1, *shares]


def main() -> None:
    tables = {table.__name__: table for table in (builtin, models, teaching)}
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy.phrases", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--languages", nargs="+", choices=VECTORS, default=list(VECTORS))
    options = parser.parse_args()
    for name in options.tables:
        for language in options.languages:
            print(f"\n{name}, {language}, on {cpu.name()}\n")
            for row in tables[name](options.corpus / language):
                cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
