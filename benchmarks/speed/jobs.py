"""Training and prediction: the settings that each engine tries, and the check of its results."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch

import ecpe_fast
from benchmarks.speed.engines import onnx_runtime, ours, pytorch
from benchmarks.speed.examples import SIDES, Chunk, Pairs, Problem
from benchmarks.speed.flops import slsn_flops
from benchmarks.speed.processes import KEEP_FREED_MEMORY
from benchmarks.speed.race import Setting
from benchmarks.speed.report import CORES
from benchmarks.speed.workload import Workload
from ecpe_fast import Settings

TORCH_PRECISIONS = ["fp32", "bf16"] if torch.ops.mkldnn._is_mkldnn_bf16_supported() else ["fp32"]

# Against PyTorch in fp32: the least share of pairs in common, and their scores' largest mean gap.
FP32_TOLERANCE = 0.99, 1e-4
REDUCED_TOLERANCE = 0.97, 0.02
# Of an epoch's mean loss. Loose, since each engine has its own masks, batches and Adam moments;
# the tests compare gradients exactly.
LOSS_TOLERANCE = 0.25


class TrainingJob:
    """Epoch number `epoch` on `count` documents.

    The searcher's work grows as a model learns, so PyTorch starts from the weights that ours has
    one epoch earlier.
    """

    def __init__(self, workload: Workload, count: int, epoch: int) -> None:
        self.workload, self.count = workload, count
        documents = [  # without their categories, which neither the papers nor the peer learn
            ecpe_fast.Document(one.clauses, one.pairs, unit=one.unit, segmented=one.segmented)
            for one in workload.known[:count]
        ]
        settings = Settings(epochs=epoch)
        if workload.model == "dqan":
            settings["pair_epochs"] = 2  # the first one's time includes proposing the candidates
        self.train = partial(workload.train, documents, settings)
        earlier = workload.train(documents, settings | {"epochs": epoch - 1}, "fp32", None)
        self.problem = workload.problem(earlier, documents)
        proposer = self.train("fp32", None).weights if workload.model == "dqan" else {}
        self.peer = partial(pytorch.Training, self.problem, proposer)
        self.loss, _ = self.peer("fp32", CORES).run()

    def __str__(self) -> str:
        return f"training: {self.workload}"

    def flops(self) -> float:
        return slsn_flops(self.problem, anchors(self.problem), training=True)

    def ours(self, precision: str, threads: int) -> list[Setting]:
        build = partial(ours.Training, self.train, precision, threads)
        return [Setting(f"threads={threads}", [build])]

    def pytorch(self, precision: str, threads: int) -> list[Setting]:
        build = partial(self.peer, precision, threads)
        return [Setting(f"threads={threads}", [build], KEEP_FREED_MEMORY)]

    def check(self, name: str, results: list[float]) -> str:
        (loss,) = results
        verdict = f"loss {loss:.3f} against {self.loss:.3f}"
        if not abs(loss / self.loss - 1) <= LOSS_TOLERANCE:
            raise SystemExit(f"{name} is too far from the reference: {verdict}")
        return verdict


class PredictionJob:
    """`count` held-out documents, in bulk or one a call."""

    def __init__(self, workload: Workload, count: int, one_a_call: bool) -> None:
        self.workload, self.count, self.one_a_call = workload, count, one_a_call
        self.documents = workload.held_out[:count]
        self.problem = workload.problem(ecpe_fast.load(workload.path), self.documents)
        self.pairs, _ = pytorch.Predictor(self.problem, "fp32", 1, count, 150).run()
        if not self.pairs:
            raise SystemExit(f"{workload.path} finds no pairs, so nothing could be checked")

    def __str__(self) -> str:
        return f"{'one a call' if self.one_a_call else 'bulk'}: {self.workload}"

    def flops(self) -> float:
        return slsn_flops(self.problem, anchors(self.problem), training=False)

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
        common = found.keys() & self.pairs.keys()
        share = len(common) / len(found.keys() | self.pairs.keys())
        gap = sum(abs(found[pair] - self.pairs[pair]) for pair in common) / max(len(common), 1)
        least_share, largest_gap = FP32_TOLERANCE if "fp32" in name else REDUCED_TOLERANCE
        verdict = f"{share:.1%} of {len(self.pairs)} pairs, scores off by {gap:.0e}"
        if not (share >= least_share and gap <= largest_gap):
            raise SystemExit(f"{name} is too far from the reference: {verdict}")
        return verdict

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


def anchors(problem: Problem) -> int:
    """How many windows SLSN searches in all the problem's documents."""
    (network,) = pytorch.networks_of(problem.weights, "fp32")
    found = network.predict(pytorch.batch_of(Chunk(problem.examples), problem.table, 150))
    return sum(np.count_nonzero(found[side][:, 1] > 0.5) for side in SIDES)
