"""The command line on a CSV against `predict_many`, with the built-in model."""

import csv
import tempfile
from functools import partial
from pathlib import Path

import ecpe_fast
from benchmarks.speed.comparison import supported
from benchmarks.speed.report import Tables
from benchmarks.speed.suites.interfaces import command, drain, seconds
from benchmarks.speed.texts import LANGUAGES, raw_texts, repeated

COUNTS = {"fp32": 20_000, "int8": 100_000}  # a few seconds of each


def write_csv(texts: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


def load_and_drain(precision: str, texts: list[str]) -> None:
    drain(ecpe_fast.load("builtin", precision=precision), texts)


def run() -> Tables:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "texts.csv"), Path(folder, "found.csv")
        for language in LANGUAGES:
            for precision in supported(*COUNTS):
                texts = repeated(raw_texts(language), COUNTS[precision])
                write_csv(texts, given)
                calls = [
                    partial(load_and_drain, precision, texts),
                    partial(
                        command, "predict", "builtin", given, "-o", found, "--precision", precision
                    ),
                ]
                api, cli = map(min, zip(*(map(seconds, calls) for _ in range(2)), strict=True))
                rows.append(
                    {"language": language, "precision": precision, "texts": f"{len(texts):,}"}
                    | {"`predict_many`": len(texts) / api, "CSV to CSV": len(texts) / cli}
                    | {"share": api / cli}
                )
    return {"Texts a second, with loading the model and starting the command": rows}
