"""DQAN against a PyTorch DQAN that also shares clause vectors and buckets by length."""

from benchmarks.speed.comparison import against_pytorch
from benchmarks.speed.jobs import PredictionJob, training_job
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload


def run() -> Tables:
    workload = Workload(model="dqan", epochs=6)
    job = training_job(workload, 320, epoch=8)
    training = against_pytorch(job, ["fp32", "bf16"], CORES, 3)
    for rate in training.rates.values():  # an epoch's rate over the paper's 15 and 5 epochs
        rate.rates["both"] = 20 / (15 / rate.rates["step one"] + 5 / rate.rates["step two"])
    bulk = against_pytorch(PredictionJob(workload, 600, False), ["fp32", "int8"], CORES, 3)
    parts = {
        "train, 15 + 5 epochs": (training, "both"),
        "train step one": (training, "step one"),
        "train step two": (training, "step two"),
        "predict in bulk": (bulk, "total"),
    }
    rows = [
        {"job": job} | comparison.row(precision, part)
        for job, (comparison, part) in parts.items()
        for precision in comparison.peers
    ]
    return {"DQAN at the paper's size on sina": rows, "Every engine in bulk": bulk.engines()}
