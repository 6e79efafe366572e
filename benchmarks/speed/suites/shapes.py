"""The same comparison on other text, sizes and thread counts."""

from benchmarks.speed.comparison import against_onnx_runtime, against_pytorch
from benchmarks.speed.jobs import PredictionJob, TrainingJob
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
    rows = []
    for shape, (workload, threads) in SHAPES.items():
        training = TrainingJob(workload, 96, epoch=3)
        bulk, single = PredictionJob(workload, 300, False), PredictionJob(workload, 100, True)
        comparisons = {
            "train": against_pytorch(training, ["fp32", "bf16"], threads, rounds=2),
            "predict in bulk": against_onnx_runtime(bulk, threads, rounds=2),
            "predict one document a call": against_onnx_runtime(single, threads, rounds=2),
        }
        for job, comparison in comparisons.items():
            rows += [{"shape": shape, "job": job} | comparison.row(p) for p in comparison.peers]
    return {"SLSN on other shapes": rows}
