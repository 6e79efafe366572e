"""The inputs on which each public kernel is timed, and the loop that times it.

All sequences of a case have one length: PyTorch's best case, since it then needs no padding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from benchmarks.speed.engines import Engine, Seconds

RADIUS = 2

WINDOW = 2 * RADIUS + 1
_SECONDS_A_CASE = 0.04

Call = Callable[[], list]  # gives the output, or the gradient of each input


@dataclass
class Case:
    kernel: str
    sequences: int
    length: int
    inputs: list[np.ndarray]
    d_output: np.ndarray

    @property
    def anchors(self) -> np.ndarray:
        """The second row of each sequence, so that each window sticks out of it."""
        return np.arange(self.sequences) * self.length + 1


def cases() -> list[Case]:
    rng, found = np.random.default_rng(0), []
    for sequences, length in ((15, 6), (512, 15)):
        rows = sequences * length
        shapes = {  # of each input, and then of the output
            "lstm": [(rows, 200), (200, 800), (800,), (2, 100, 400), (rows, 200)],
            "attention_pool": [(rows, 200), (200, 200), (200,), (200,), (sequences, 200)],
            "window_attention": [(rows, 200), (rows, 200), (sequences * WINDOW, 200)],
            "question_attention": [(sequences, 1200), (rows, 300), (sequences, 1200)],
        }
        shapes = [*shapes.items(), *(("softmax", [(rows, width)] * 2) for width in (2, 200))]
        for kernel, its_shapes in shapes:
            *inputs, d_output = (rng.standard_normal(one, np.float32) / 10 for one in its_shapes)
            found.append(Case(kernel, sequences, length, inputs, d_output))
    return found


class KernelEngine(Engine):
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.calls = {
            f"{case.kernel}|{' x '.join(map(str, case.inputs[0].shape))}|{passes}": call
            for case in cases()
            for passes, call in zip(("forward", "both"), self.calls_of(case), strict=True)
        }

    def calls_of(self, case: Case) -> tuple[Call, Call]:
        """The forward pass alone, and both passes."""
        raise NotImplementedError

    def run(self) -> tuple[dict[str, np.ndarray], Seconds]:
        samples, seconds = {}, {}
        for name, call in self.calls.items():
            samples[name] = np.asarray(call()[0]).ravel()[::7][:100_000].copy()
            start, calls = perf_counter(), 0
            while (elapsed := perf_counter() - start) < _SECONDS_A_CASE:
                call()
                calls += 1
            seconds[name] = elapsed / calls
        return samples, seconds | {"total": sum(seconds.values())}
