"""Tables, as JSON under results/ and as Markdown."""

import json
from importlib import metadata
from pathlib import Path

from ecpe_fast import cpu, kernels

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "results" / "speed"
CORES = cpu.thread_count(None)

Row = dict[str, str | float | None]
Tables = dict[str, list[Row]]  # by title


def machine() -> dict[str, str | int]:
    versions = {name: metadata.version(name) for name in ("torch", "onnxruntime")}
    return {
        "CPU": cpu.name(),
        "cores": CORES,
        "instruction set": kernels.instruction_set(),
    } | versions


def publish(suite: str, tables: Tables) -> None:
    facts = machine()
    RESULTS.mkdir(parents=True, exist_ok=True)
    report = json.dumps({"machine": facts, "tables": tables}, indent=1)
    (RESULTS / f"{suite}.json").write_text(report + "\n")
    print(f"## {suite}\n\n" + "; ".join(f"{name}: {fact}" for name, fact in facts.items()) + "\n")
    for title, rows in tables.items():
        print(f"### {title}\n\n{markdown(rows)}\n", flush=True)


def markdown(rows: list[Row]) -> str:
    columns = list(rows[0])
    cells = [[_cell(row[column]) for column in columns] for row in rows]
    lines = [columns, ["---"] * len(columns), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
