"""The same comparison on other text, sizes and thread counts."""

from benchmarks.speed.comparison import against_onnx_runtime, against_pytorch
from benchmarks.speed.jobs import PredictionJob, TrainingJob
from benchmarks.speed.report import CORES, Row, Tables
from benchmarks.speed.workload import Workload

SHAPES = {
    "ecf": (Workload(corpus="ecf", epochs=4), CORES),
    "48 units": (Workload(hidden=48, epochs=4), CORES),
    "300-d vectors": (Workload(dimension=300, epochs=4), CORES),
    "one thread": (Workload(), 1),
}


def run() -> Tables:
    rows = [{"shape": name} | row for name, shape in SHAPES.items() for row in compare(*shape)]
    return {"SLSN on other shapes": rows}


def compare(workload: Workload, threads: int) -> list[Row]:
    training = TrainingJob(workload, 96, epoch=3)
    bulk, single = PredictionJob(workload, 300, False), PredictionJob(workload, 100, True)
    comparisons = {
        "train": against_pytorch(training, ["fp32", "bf16"], threads, rounds=2),
        "predict in bulk": against_onnx_runtime(bulk, threads, rounds=2),
        "predict one document a call": against_onnx_runtime(single, threads, rounds=2),
    }
    return [
        {"job": job} | comparison.row(precision)
        for job, comparison in comparisons.items()
        for precision in comparison.peers
    ]
