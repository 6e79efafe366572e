"""Training and prediction: the settings that each engine tries, and the check of its results."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch

import ecpe_fast
from benchmarks.speed.checks import check_losses, check_pairs
from benchmarks.speed.engines import onnx_runtime, ours, pytorch, pytorch_training
from benchmarks.speed.examples import Pairs
from benchmarks.speed.processes import KEEP_FREED_MEMORY
from benchmarks.speed.race import Setting
from benchmarks.speed.recording import Recording, record
from benchmarks.speed.workload import Workload

TORCH_PRECISIONS = ["fp32", "bf16"] if torch.ops.mkldnn._is_mkldnn_bf16_supported() else ["fp32"]


class TrainingJob:
    """Epoch number `epoch` of `train`, which has `count` documents.

    PyTorch replays that epoch of ours, so it has the same batches and as much to search. With no
    dropout, whose masks would differ, its loss must then be ours.
    """

    def __init__(
        self,
        train: Callable[..., ecpe_fast.Model],
        count: int,
        epoch: int,
        slacks: tuple[int, ...] = (400,),
    ) -> None:
        self.count, self.slacks = count, slacks
        self.train = partial(ours.train_quietly, train, epochs=epoch, held_out=0, threshold=0.5)
        self.timed = record(partial(self.train, precision="fp32"))
        self.undropped = {name: 0 for name in self.timed.settings if "dropout" in name}
        self.checked = record(partial(self.train, precision="fp32", **self.undropped))

    def __str__(self) -> str:
        return f"training: {self.timed.model}, {self.timed.settings['hidden']} units"

    def ours(self, precision: str, threads: int) -> list[Setting]:
        build = partial(ours.Training, self.train, self.undropped, precision, threads)
        return [Setting(f"threads={threads}", [build])]

    def pytorch(self, precision: str, threads: int) -> list[Setting]:
        build = partial(pytorch_training.Training, self.checked, self.timed, precision, threads)
        return [
            Setting(f"threads={threads}, slack={slack}", [partial(build, slack)], KEEP_FREED_MEMORY)
            for slack in self.slacks
        ]

    def check(self, name: str, results: list[Recording | list[float]]) -> str:
        own = results[0]
        if isinstance(own, Recording):  # ours, which in bf16 has taken a path of its own
            replayed, _ = pytorch_training.Replay(own, "fp32", self.slacks[0]).run()
            return check_losses(name, own.losses, replayed)
        return check_losses(name, own, self.checked.losses)


def training_job(workload: Workload, count: int, epoch: int) -> TrainingJob:
    documents = [  # without their categories, which neither the papers nor the peer learn
        ecpe_fast.Document(one.clauses, one.pairs, unit=one.unit, segmented=one.segmented)
        for one in workload.known[:count]
    ]
    # Step two's first epoch includes proposing the candidates.
    second_step = {"pair_epochs": 2} if workload.model == "dqan" else {}
    return TrainingJob(partial(workload.trainer(documents), **second_step), count, epoch)


class PredictionJob:
    """`count` held-out documents, in bulk or one a call."""

    def __init__(self, workload: Workload, count: int, one_a_call: bool) -> None:
        self.workload, self.count, self.one_a_call = workload, count, one_a_call
        self.documents = workload.held_out[:count]
        self.problem = workload.problem(ecpe_fast.load(workload.path), self.documents)
        self.pairs, _ = pytorch.Predictor(self.problem, "fp32", 1, count, 150).run()

    def __str__(self) -> str:
        return f"{'one a call' if self.one_a_call else 'bulk'}: {self.workload}"

    def ours(self, precision: str, threads: int) -> list[Setting]:
        work = self.documents, self.workload.known, self.one_a_call
        build = partial(ours.Predictor, self.workload.path, precision, threads, *work)
        return [Setting(f"threads={threads}", [build])]

    def pytorch(self, precision: str, threads: int) -> list[Setting]:
        peer = partial(self._peer, pytorch.Predictor, precision, slack=150)
        if self.one_a_call:
            return [peer(1, used, 1) for used in sorted({1, threads})]
        return [peer(processes, threads // processes, 300) for processes in sorted({1, threads})]

    def onnx_runtime(self, precision: str, threads: int) -> list[Setting]:
        peer = partial(self._peer, onnx_runtime.Predictor, precision)
        if self.one_a_call:
            return [peer(1, used, 1, slack=12) for used in sorted({1, threads})]
        return [peer(threads, 1, 100, slack=20), peer(threads, 1, 300, slack=10)]

    def check(self, name: str, results: list[Pairs]) -> str:
        found = {pair: score for part in results for pair, score in part.items()}
        return check_pairs(name, found, self.pairs)

    def _peer(
        self, engine: type, precision: str, processes: int, threads: int, size: int, slack: int
    ) -> Setting:
        # Dealt out by size, so that no process waits for another.
        dealt = sorted(self.problem.examples, key=lambda example: len(example.words))
        shares = [sorted(dealt[at::processes], key=lambda e: e.number) for at in range(processes)]
        builders = [
            partial(engine, replace(self.problem, examples=share), precision, threads, size, slack)
            for share in shares
        ]
        description = f"processes={processes}, threads={threads}, batch={size}"
        return Setting(description, builders, KEEP_FREED_MEMORY)
