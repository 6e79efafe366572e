"""SLSN at the paper's size on `sina`, on all cores, against PyTorch and ONNX Runtime."""

from dataclasses import replace

from benchmarks.speed.comparison import EVERY_ENGINE, OURS, against_onnx_runtime, against_pytorch
from benchmarks.speed.flops import slsn_flops
from benchmarks.speed.jobs import PredictionJob, training_job
from benchmarks.speed.processes import probe
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import kernels, load


def run() -> Tables:
    workload = Workload()
    training = training_job(workload, 320, epoch=6)
    bulk, single = PredictionJob(workload, 600, False), PredictionJob(workload, 150, True)
    comparisons = {
        "train": against_pytorch(training, ["fp32", "bf16"], CORES, rounds=3),
        "predict in bulk": against_onnx_runtime(bulk, CORES, rounds=4, pytorch_too=True),
        "predict one document a call": against_onnx_runtime(single, CORES, 4, pytorch_too=True),
    }
    ceilings = {name: probe("ceiling", name, CORES) for name in kernels.precisions()}

    trained = replace(
        workload.problem(load(workload.path), workload.known[:320]),
        weights=training.timed.epochs[0].weights,
    )
    ratios, engines = [], []
    for job, comparison in comparisons.items():
        flops = slsn_flops(trained if job == "train" else comparison.job.problem, job == "train")
        for precision in comparison.peers:
            rate = comparison.rates[f"{OURS} {precision}"]
            row, cold = comparison.row(precision), rate.rates.get("cold")
            ratios.append(
                {"job": job}
                | row
                | {
                    "cold documents/s": cold,
                    "cold, times as fast": cold and cold / row["peer's documents/s"],
                    "MFLOP a document": flops / 1e6,
                    "ceiling, GFLOP/s": ceilings[precision],
                    "% of ceiling": 100 * rate.total * flops / 1e9 / ceilings[precision],
                }
            )
        engines += [{"job": job} | row for row in comparison.engines()]
    return {"SLSN at the paper's size on sina": ratios, EVERY_ENGINE: engines}
