"""Ours alone: all cores against one, and AVX2 against AVX-512, each beside its own ceiling."""

from dataclasses import replace

from benchmarks.speed.jobs import PredictionJob, TrainingJob
from benchmarks.speed.processes import isa_environment, probe
from benchmarks.speed.race import race
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import kernels


def run() -> Tables:
    workload = Workload()
    jobs = {
        "train": TrainingJob(workload, 320, epoch=2),
        "predict in bulk": PredictionJob(workload, 600, False),
    }
    has_avx512 = kernels.instruction_set().startswith("avx512")
    threads, sets = [], []
    for name, job in jobs.items():
        precisions = "fp32", "bf16" if name == "train" else "int8"
        engines = {one: job.ours(one, CORES) for one in precisions}
        engines |= {f"{one}, one thread": job.ours(one, 1) for one in precisions}
        if has_avx512:
            avx2 = isa_environment("avx2")
            engines["fp32, AVX2"] = [replace(one, environment=avx2) for one in engines["fp32"]]
        rates = {engine: rate.total for engine, rate in race(job, engines, rounds=5).items()}
        threads += [
            {
                "job": name,
                "precision": one,
                "one thread": rates[f"{one}, one thread"],
                f"{CORES} threads": rates[one],
                "times as fast": rates[one] / rates[f"{one}, one thread"],
            }
            for one in precisions
        ]
        if has_avx512:
            gigaflops = job.flops() / 1e9
            wide = rates["fp32"] * gigaflops / probe("ceiling", "fp32", CORES)
            narrow = rates["fp32, AVX2"] * gigaflops / probe("ceiling", "fp32", CORES, isa="avx2")
            sets.append(
                {
                    "job": name,
                    "AVX-512": rates["fp32"],
                    "AVX2": rates["fp32, AVX2"],
                    "AVX-512, % of ceiling": 100 * wide,
                    "AVX2, % of ceiling": 100 * narrow,
                    "AVX2's efficiency, % of AVX-512's": 100 * narrow / wide,
                }
            )
    tables = {"Threads, in documents/s": threads}
    return tables | ({"Instruction sets, in fp32 documents/s": sets} if sets else {})
