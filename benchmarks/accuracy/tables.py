"""The tables: each row names the runs that it averages, and which of their measurements to show."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.accuracy.runs import Run


@dataclass(frozen=True)
class Row:
    name: str
    runs: list[Run]
    published: str = ""
    only: str = ""  # show this measurement as the pair F1, and no other


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    columns: list[str] = field(default_factory=list)


def folds(run: Run, count: int = 10, seeds: int = 1) -> list[Run]:
    return [replace(run, fold=f, seed=s) for s in range(seeds) for f in range(1, count + 1)]


def paper(model: str, vectors: str = "hf", count: int = 10) -> list[Run]:
    return folds(Run(model, "paper", vectors), count)


# † derived from the relative gains that the DQAN paper states.
_TWO_STEP = {
    "Indep": "0.5818",
    "Inter-CE": "0.5901",
    "Inter-EC": "0.6128",
    "Indep-W": "0.594†",
    "Inter-CE-W": "0.605†",
    "Inter-EC-W": "0.621†",
}
_DECODINGS = {"E": "0.6529", "C": "0.6465", "I": "0.6454"}

TABLES = {
    "paper": Table(
        [Row("SLSN-U", paper("slsn"), "0.6545")]
        + [Row(f"SLSN-{name}", paper("slsn"), f1, only=name) for name, f1 in _DECODINGS.items()]
        + [Row("DQAN, 3 seeds", folds(Run("dqan", "paper"), seeds=3), "0.636†")]
        + [Row(name, paper(name.lower()), f1) for name, f1 in _TWO_STEP.items()],
        ["best test epoch", "published", "emotion F1", "cause F1", "ECE F1", "candidate recall"],
    ),
    "paper-offline": Table(
        [Row("SLSN-U, folds 1-3", paper("slsn", "corpus", 3))]
        + [Row(f"{m}, folds 1-5", paper(m.lower(), "corpus", 5)) for m in ("DQAN", "Inter-EC")]
    ),
    "default": Table(
        [
            Row("SLSN, built-in vectors (the default)", folds(Run(vectors="builtin"))),
            Row("SLSN, corpus vectors", folds(Run(vectors="corpus"))),
            Row("SLSN, `hf:`, 3 seeds", folds(Run(), seeds=3)),
            Row("SLSN, distilled, `ensemble=4`", folds(Run(vectors="distilled", ensemble=4))),
            Row("DQAN, `hf:`", folds(Run("dqan"))),
        ],
        ["lowest run", "joined by ten", "cut with a pair", "category accuracy", "file, MB"],
    ),
    "phrase": Table(
        [Row("phrase, folds 1-3", folds(Run("phrase"), 3))], ["emotion F1", "category accuracy"]
    ),
    "conversations": Table(
        [
            Row("`ecf`", folds(Run(corpus="ecf"), 1, seeds=3)),
            Row("`ecf`, `speakers=False`", folds(Run(corpus="ecf", without="speakers"), 1, 3)),
            Row("SemEval", folds(Run(corpus="semeval"), 1, seeds=3)),
        ],
        ["category accuracy", "cut with a pair", "strict F1", "proportional F1", "CPU seconds"],
    ),
    "folds": Table(
        [Row(f"fold {fold}", [Run(fold=fold, seed=s) for s in range(3)]) for fold in range(1, 11)],
        ["lowest run", "precision", "recall"],
    ),
    "labels": Table(
        [
            Row(f"{count:,} documents, {vectors}", folds(Run(vectors=vectors, documents=count), 5))
            for vectors in ("builtin", "corpus", "hf")
            for count in ((100,) if vectors == "builtin" else (100, 300, 1000))
        ]
    ),
    "raw-text": Table(
        [
            Row("`sina` fold 1", folds(Run(vectors="builtin"), 1)),
            Row("`ecf`", folds(Run(corpus="ecf"), 1, seeds=3)),
        ],
        ["as raw text", "as unsegmented JSON"],
    ),
    "precision": Table(
        [
            Row("trained in bf16", folds(Run(), seeds=3)),
            Row("trained in fp32", folds(Run(precision="fp32"))),
            Row("paper preset, trained in fp32", paper("slsn")),
        ],
        ["between seeds", "in int8"],
    ),
}

_MEANS = {
    "best test epoch": "best_test_epoch",
    "precision": "precision",
    "recall": "recall",
    "emotion F1": "emotion",
    "cause F1": "cause",
    "ECE F1": "ece",
    "candidate recall": "candidates",
    "joined by ten": "joined",
    "cut with a pair": "cut",
    "category accuracy": "category",
    "in int8": "int8",
    "as raw text": "raw",
    "as unsegmented JSON": "json",
    "strict F1": "strict",
    "proportional F1": "proportional",
    "CPU seconds": "seconds",
    "file, MB": "megabytes",
}


def markdown(table: Table, folder: Path) -> str:
    header = ["", "pair F1", "± over runs", *table.columns]
    lines = [header, ["---"] * len(header)]
    for row in table.rows:
        records = [json.loads(run.path(folder).read_bytes()) for run in row.runs]
        f1 = [record[row.only or "pair"] for record in records]
        cells = [_cell(column, row, records) for column in table.columns]
        spread = f"{stdev(f1):.3f}" if len(f1) > 1 else ""
        lines.append([row.name, f"{fmean(f1):.4f}", spread, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(column: str, row: Row, records: list[dict]) -> str:
    if column == "published":
        return row.published
    if column == "lowest run":
        return f"{min(record['pair'] for record in records):.3f}"
    if column == "between seeds":
        seeds = {run.seed: [] for run in row.runs}
        for run, record in zip(row.runs, records, strict=True):
            seeds[run.seed].append(record["pair"])
        return f"{stdev(map(fmean, seeds.values())):.4f}" if len(seeds) > 1 else ""
    values = [record.get(_MEANS[column]) for record in records]
    if row.only or None in values:
        return ""
    return f"{fmean(values):.{1 if fmean(values) > 1 else 4}f}"
