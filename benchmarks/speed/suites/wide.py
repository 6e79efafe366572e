"""Training SLSN at 256 units, where matrix products are nearly all of any engine's work."""

from benchmarks.speed.comparison import against_pytorch
from benchmarks.speed.jobs import training_job
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload


def run() -> Tables:
    job = training_job(Workload(hidden=256), 96, epoch=3)
    return against_pytorch(job, ["fp32", "bf16"], CORES, 3).tables("Training SLSN at 256 units")
