"""Each public kernel beside its PyTorch operator."""

from functools import partial

import numpy as np

from benchmarks.speed.engines import our_kernels, pytorch_kernels
from benchmarks.speed.processes import KEEP_FREED_MEMORY
from benchmarks.speed.race import Setting, race
from benchmarks.speed.report import CORES, Tables

TOLERANCE = 1e-4  # of the largest value, on a sample of the output or the first input's gradient


class KernelJob:
    count = 1

    def __init__(self) -> None:
        self.expected, _ = pytorch_kernels.Kernels(1).run()

    def __str__(self) -> str:
        return "kernels"

    def check(self, name: str, results: list[dict[str, np.ndarray]]) -> str:
        for case, expected in self.expected.items():
            if not abs(results[0][case] - expected).max() <= TOLERANCE * abs(expected).max():
                raise SystemExit(f"{name} is too far from the reference on {case}")
        return f"within {TOLERANCE}"


def run() -> Tables:
    job = KernelJob()
    engines = {"ours": [Setting("", [partial(our_kernels.Kernels, CORES)])]}
    for threads in sorted({1, CORES}):
        build = partial(pytorch_kernels.Kernels, threads)
        engines[f"PyTorch, threads={threads}"] = [Setting("", [build], KEEP_FREED_MEMORY)]
    ours, *peers = race(job, engines, rounds=3).values()
    rows = []
    for case in sorted(job.expected, key=lambda case: case.split("|")[0]):
        theirs = max(peer.rates[case] for peer in peers)
        rows.append(
            dict(zip(("kernel", "first input", "passes"), case.split("|"), strict=True))
            | {"µs": 1e6 / ours.rates[case], "PyTorch's µs": 1e6 / theirs}
            | {"times as fast": ours.rates[case] / theirs}
        )
    return {"Kernels in fp32, against PyTorch at its better thread count": rows}
