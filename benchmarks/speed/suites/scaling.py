"""Ours alone: all cores against one, and two processes that want the same cores."""

from dataclasses import replace

from benchmarks.speed.comparison import supported
from benchmarks.speed.jobs import PredictionJob, training_job
from benchmarks.speed.race import race
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload


def run() -> Tables:
    workload = Workload()
    jobs = {
        "train": (training_job(workload, 160, epoch=2), "bf16"),
        "predict in bulk": (PredictionJob(workload, 600, False), "int8"),
        "predict one document a call": (PredictionJob(workload, 300, True), "int8"),
    }
    rows = []
    for name, (job, reduced) in jobs.items():
        for precision in supported("fp32", reduced):
            (alone,) = job.ours(precision, CORES)
            settings = [
                job.ours(precision, 1),
                [alone],
                [replace(alone, builders=alone.builders * 2)],
            ]
            engines = {f"{precision} {at}": tried for at, tried in enumerate(settings)}
            one, every, shared = (rate.total for rate in race(job, engines, rounds=2).values())
            rows.append(
                {
                    "job": name,
                    "precision": precision,
                    "one thread": one,
                    "all cores": every,
                    "times as fast": every / one,
                    "the slower of two processes, each on all cores": shared,
                }
            )
    return {"SLSN at the paper's size, in documents/s": rows}
