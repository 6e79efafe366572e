"""`ecpe_fast.kernels`, with their checks and the packing of their weights in every call."""

from functools import partial

import numpy as np

from benchmarks.speed.engines.kernel_cases import RADIUS, Call, Case, KernelEngine
from ecpe_fast import kernels


class Kernels(KernelEngine):
    def calls_of(self, case: Case) -> tuple[Call, Call]:
        first, *rest = case.inputs
        lengths = np.full(case.sequences, case.length)
        arguments = {
            "softmax": [first],
            "question_attention": [*case.inputs, lengths],
            "window_attention": [*case.inputs, lengths, case.anchors, RADIUS],
        }.get(case.kernel, [first, lengths, *rest])
        kernel = partial(getattr(kernels, case.kernel), *arguments, threads=self.threads)

        def both() -> list:
            tape = kernels.Tape()
            return tape.gradients(kernel(tape=tape), case.d_output, case.inputs)

        return lambda: [kernel()], both
