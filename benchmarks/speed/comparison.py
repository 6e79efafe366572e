"""Ours against the peer that is hardest to beat at each job."""

from dataclasses import dataclass

from benchmarks.speed.jobs import TORCH_PRECISIONS, PredictionJob, TrainingJob, training_job
from benchmarks.speed.race import Rate, Setting, race
from benchmarks.speed.report import Row, Tables
from benchmarks.speed.workload import Workload
from ecpe_fast import kernels

OURS = "ecpe_fast"
EVERY_ENGINE = "Every engine at its best setting"


@dataclass
class Comparison:
    job: TrainingJob | PredictionJob
    rates: dict[str, Rate]  # by "ENGINE PRECISION"
    peers: dict[str, str]  # our precision -> the name of the peer that it is held against

    def row(self, precision: str, part: str = "total") -> Row:
        peer = self.peers[precision]
        ours, theirs = (self.rates[name].rates[part] for name in (f"{OURS} {precision}", peer))
        return {
            "precision": precision,
            "documents/s": ours,
            "peer": peer,
            "peer's documents/s": theirs,
            "times as fast": ours / theirs,
        }

    def engines(self) -> list[Row]:
        return [
            {
                "engine": name,
                "documents/s": rate.total,
                "setting": rate.setting,
                "check": rate.check,
            }
            for name, rate in self.rates.items()
        ]

    def tables(self, title: str) -> Tables:
        return {title: list(map(self.row, self.peers)), EVERY_ENGINE: self.engines()}


def supported(*precisions: str) -> list[str]:
    """Those of the precisions that this CPU has instructions for."""
    return [one for one in precisions if one in kernels.precisions()]


def against_pytorch(
    job: TrainingJob | PredictionJob, precisions: list[str], threads: int, rounds: int
) -> Comparison:
    """Each of our precisions against the faster of PyTorch's."""
    peers, precisions = _pytorch(job, threads), supported(*precisions)
    rates = race(job, _ours(job, precisions, threads) | peers, rounds)
    fastest = max(peers, key=lambda name: rates[name].total)
    return Comparison(job, rates, dict.fromkeys(precisions, fastest))


def against_onnx_runtime(
    job: PredictionJob, threads: int, rounds: int, pytorch_too: bool = False
) -> Comparison:
    """Each of our precisions against the same of ONNX Runtime's."""
    names = {precision: f"ONNX Runtime {precision}" for precision in supported("fp32", "int8")}
    engines = _ours(job, list(names), threads)
    engines |= {name: job.onnx_runtime(precision, threads) for precision, name in names.items()}
    if pytorch_too:
        engines |= _pytorch(job, threads)
    return Comparison(job, race(job, engines, rounds), names)


def against_both(workload: Workload, threads: int, count: int) -> list[Row]:
    """A row for each job and precision, with `count` documents in bulk and fewer for the rest."""
    training = training_job(workload, 32 * (count // 96), epoch=3)
    bulk, single = PredictionJob(workload, count, False), PredictionJob(workload, count // 3, True)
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


def _ours(
    job: TrainingJob | PredictionJob, precisions: list[str], threads: int
) -> dict[str, list[Setting]]:
    return {f"{OURS} {precision}": job.ours(precision, threads) for precision in precisions}


def _pytorch(job: TrainingJob | PredictionJob, threads: int) -> dict[str, list[Setting]]:
    return {f"PyTorch {name}": job.pytorch(name, threads) for name in TORCH_PRECISIONS}
