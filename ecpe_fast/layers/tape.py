"""One forward pass serves training and prediction: with a tape, layers record how to go back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.errors import InputError


class Tape:
    """The backward passes of a chain of kernels, to be run once, last to first.

    Arrays are known by identity: NumPy arithmetic or slicing between two kernels makes a new
    array, at which the gradient stops. Nothing recorded may be changed before going back.
    """

    def __init__(self) -> None:
        self._steps: list[tuple[Floats, Callable[[Floats], None]]] = []
        # id -> the array, held so that its id is not reused, and the terms of its gradient
        self._watched: dict[int, tuple[Floats, list[Floats]]] = {}

    def gradients(self, output: Floats, d_output: Floats, inputs: Sequence[Floats]) -> list[Floats]:
        """The gradient of each of `inputs`, given that of a recorded `output`."""
        if not all(map(self.watches, [output, *inputs])):
            raise InputError("the tape did not record these arrays, or has been used already")
        if np.shape(d_output) != output.shape or np.asarray(d_output).dtype != np.float32:
            raise InputError(f"the gradient must be float32 of shape {output.shape}")
        self.give(output, np.ascontiguousarray(d_output))
        return self.backward(*inputs)

    def watch(self, x: Floats) -> None:
        self._watched.setdefault(id(x), (x, []))

    def watches(self, x: Floats) -> bool:
        """False for constants such as word vectors, whose gradient need not be computed."""
        return id(x) in self._watched

    def record(self, output: Floats, backward: Callable[[Floats], None]) -> None:
        self.watch(output)
        self._steps.append((output, backward))

    def give(self, x: Floats, gradient: Floats) -> None:
        if self.watches(x):
            self._watched[id(x)][1].append(gradient)

    def backward(self, *inputs: Floats) -> list[Floats]:
        """Go back from the gradients given so far. Returns those of the watched `inputs`."""
        wanted = [self._watched[id(x)] for x in inputs]
        while self._steps:
            output, step = self._steps.pop()
            if terms := self._watched.pop(id(output))[1]:
                step(_total(terms))
        self._watched.clear()
        return [_total(terms) if terms else np.zeros_like(x) for x, terms in wanted]


def _total(terms: list[Floats]) -> Floats:
    return sum(terms[1:], terms[0])


@dataclass(frozen=True, slots=True)
class Run:
    """How one forward pass runs."""

    threads: int
    tape: Tape | None = None  # without one, no state is kept
    random: np.random.Generator | None = None  # without one, there is no dropout
