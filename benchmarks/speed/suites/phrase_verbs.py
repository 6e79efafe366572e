"""Every verb on raw text and span labels, on a tiny input and on ten times a usual one."""

import tempfile
from functools import partial
from pathlib import Path

import ecpe_fast
from benchmarks.speed.report import Tables
from benchmarks.speed.suites.cli import write_csv
from benchmarks.speed.suites.interfaces import command, drain, seconds
from benchmarks.speed.suites.verbs import by_size
from benchmarks.speed.texts import raw_texts, repeated, span_labelled

TEXTS, LABELLED = (20, 50_000), (20, 5000)  # usual: 5,000 texts to read, and 500 labelled


def run() -> Tables:
    return {
        "Seconds, with the built-in model in int8 on English": by_size(_on_raw_text, TEXTS),
        "Seconds, on span labels, with one epoch": by_size(_on_labels, LABELLED),
    }


def _on_raw_text(size: int) -> dict[str, float]:
    import pandas

    texts = repeated(raw_texts("en"), size)
    load = partial(ecpe_fast.load, "builtin", precision="int8")
    model = load()
    found = list(model.predict_many(texts))
    with tempfile.TemporaryDirectory() as name:
        data, out = Path(name, "texts.csv"), Path(name, "out")
        write_csv(texts, data)
        given = "builtin", data, "--precision", "int8"
        calls = {
            "load": load,
            "predict": lambda: [model.predict(text).pairs for text in texts],
            "predict_many": partial(drain, model, texts),
            "predict_frame": partial(model.predict_frame, pandas.DataFrame({"text": texts})),
            "write_predictions": partial(ecpe_fast.write_predictions, found, f"{out}.jsonl"),
            "themes": partial(ecpe_fast.themes, found),
            "Report": lambda: ecpe_fast.Report(found).save(out),
            "suggest": partial(ecpe_fast.suggest, model, texts, sample=20, uncertain=True),
            "ecpe-fast predict": partial(command, "predict", *given, "-o", f"{out}.csv"),
            "ecpe-fast themes": partial(command, "themes", *given),
        }
        return {verb: seconds(call) for verb, call in calls.items()}


def _on_labels(size: int) -> dict[str, float]:
    documents, model = repeated(span_labelled("en"), size), ecpe_fast.load("builtin")
    found = list(model.predict_many(documents))
    with tempfile.TemporaryDirectory() as name:
        data, sheet, out = (Path(name, file) for file in ("data.jsonl", "data.xlsx", "found.jsonl"))
        ecpe_fast.write_predictions(found, out)
        calls = {
            "write": partial(ecpe_fast.write, documents, data),
            "read": partial(ecpe_fast.read, data),
            "write, a workbook": partial(ecpe_fast.write, documents, sheet),
            "read, a workbook": partial(ecpe_fast.read, sheet),
            "train": partial(ecpe_fast.train, documents, epochs=1, progress=False),
            'train(init="builtin")': partial(
                ecpe_fast.train, documents, init="builtin", epochs=1, progress=False
            ),
            "evaluate": partial(model.evaluate, documents),
            "score": partial(ecpe_fast.score, documents, found),
            "compare": partial(ecpe_fast.compare, documents, found, found),
            "ecpe-fast score": partial(command, "score", data, out),
        }
        return {verb: seconds(call) for verb, call in calls.items()}
