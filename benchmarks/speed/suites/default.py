"""SLSN at the default preset on `sina`, against the same network and recipe on the peers."""

from benchmarks.speed.comparison import against_both
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload


def run() -> Tables:
    return {"SLSN at the default preset": against_both(Workload(preset="default"), CORES, 600)}
