"""DQAN against a PyTorch DQAN that also shares clause vectors and buckets by length."""

from benchmarks.speed.comparison import against_pytorch
from benchmarks.speed.jobs import PredictionJob, TrainingJob
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload


def run() -> Tables:
    workload = Workload(model="dqan", epochs=6)
    # Only fp32: in bf16 our step one would propose other candidates than the peer is given.
    training = against_pytorch(TrainingJob(workload, 320, epoch=8), ["fp32"], CORES, 3)
    bulk = against_pytorch(PredictionJob(workload, 600, False), ["fp32", "int8"], CORES, 3)
    parts = {
        "train, an epoch of each step": (training, "total"),
        "train step one": (training, "step one"),
        "train step two": (training, "step two"),
        "predict in bulk": (bulk, "total"),
    }
    rows = [
        {"job": job} | comparison.row(precision, part)
        for job, (comparison, part) in parts.items()
        for precision in comparison.peers
    ]
    return {"DQAN at the paper's size on sina": rows}
