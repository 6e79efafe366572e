"""Ours alone, held to plain AVX2 as on most laptops: int8 against fp32."""

from dataclasses import replace

from benchmarks.speed.jobs import PredictionJob
from benchmarks.speed.race import race
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import kernels


def run() -> Tables:
    if "avx2" not in kernels.instruction_sets():
        return {}
    job = PredictionJob(Workload(), 600, False)
    engines = {
        precision: [
            replace(setting, environment={"ECPE_FAST_ISA": "avx2"})
            for setting in job.ours(precision, CORES)
        ]
        for precision in ("fp32", "int8")
    }
    rates = race(job, engines, rounds=4)
    return {
        "SLSN at the paper's size in bulk, under ECPE_FAST_ISA=avx2": [
            {"precision": name, "documents/s": rate.total}
            | {"times fp32's": rate.total / rates["fp32"].total, "check": rate.check}
            for name, rate in rates.items()
        ]
    }
