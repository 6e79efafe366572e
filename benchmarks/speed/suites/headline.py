"""SLSN at the paper's size on `sina`, on all cores, against PyTorch and ONNX Runtime."""

from benchmarks.speed.comparison import OURS, against_onnx_runtime, against_pytorch
from benchmarks.speed.jobs import PredictionJob, TrainingJob
from benchmarks.speed.processes import probe
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import datasets

EVERY_ENGINE = "Every engine at its best setting"


def run() -> Tables:
    workload = Workload()
    training = TrainingJob(workload, 320, epoch=6)
    bulk, single = PredictionJob(workload, 600, False), PredictionJob(workload, 150, True)
    comparisons = {
        "train": against_pytorch(training, ["fp32", "bf16"], CORES, rounds=3),
        "predict in bulk": against_onnx_runtime(bulk, CORES, rounds=4, pytorch_too=True),
        "predict one document a call": against_onnx_runtime(single, CORES, 4, pytorch_too=True),
    }
    ceilings = {name: probe("ceiling", name, CORES) for name in ("fp32", "bf16", "int8")}

    ratios, engines = [], []
    for job, comparison in comparisons.items():
        flops = comparison.job.flops()
        for precision in comparison.peers:
            rate = comparison.rates[f"{OURS} {precision}"]
            ratios.append(
                {"job": job}
                | comparison.row(precision)
                | {
                    "cold documents/s": rate.rates.get("cold"),
                    "MFLOP a document": flops / 1e6,
                    "ceiling, GFLOP/s": ceilings[precision],
                    "% of ceiling": 100 * rate.total * flops / 1e9 / ceilings[precision],
                }
            )
        engines += [
            {"job": job, "engine": name, "documents/s": rate.total}
            | {"setting": rate.setting, "against PyTorch fp32": rate.check}
            for name, rate in comparison.rates.items()
        ]
    fold = datasets.load("sina").splits["fold1_train"]
    memory = [{"precision": "fp32", "peak MB": probe("train_fold", fold, "fp32")}]
    return {
        "SLSN at the paper's size on sina": ratios,
        EVERY_ENGINE: engines,
        "Training a fold for two epochs, its word vectors included": memory,
    }
