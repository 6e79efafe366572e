"""The same comparison on other text, sizes and thread counts."""

from benchmarks.speed.comparison import against_both
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload

SHAPES = {
    "ecf": (Workload(corpus="ecf", epochs=4), CORES),
    "48 units": (Workload(hidden=48, epochs=4), CORES),
    "256 units": (Workload(hidden=256, epochs=4), CORES),
    "300-d vectors": (Workload(dimension=300, epochs=4), CORES),
    "one thread": (Workload(), 1),
}


def run() -> Tables:
    rows = [
        {"shape": name} | row for name, shape in SHAPES.items() for row in against_both(*shape, 300)
    ]
    return {"SLSN on other shapes": rows}
