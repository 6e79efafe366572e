"""One forward pass serves training and prediction: with a tape, layers record how to go back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.errors import InputError

Notes = dict[str, list[Any]]  # what layers saw, in order, by what it is

_NO_NUMPY = "NumPy arithmetic or indexing between two layers stops the gradient"


class Tape:
    """The backward passes of a chain of layers, to be run once, last to first.

    Arrays are known by identity, and NumPy arithmetic or indexing makes a new one, at which the
    gradient would stop. So the tape refuses an array that is not a layer's output, `watch`ed, or
    declared `constant`. Nothing recorded may be changed before going back.
    """

    def __init__(self) -> None:
        self._steps: list[tuple[Floats, Callable[[Floats], object]]] = []
        # By id. The arrays are held so that their ids are not reused.
        self._watched: dict[int, tuple[Floats, list[Floats]]] = {}  # with their gradient's terms
        self._constants: dict[int, Floats] = {}

    def gradients(self, output: Floats, d_output: Floats, inputs: Sequence[Floats]) -> list[Floats]:
        """The gradient of each of `inputs`, given that of a recorded `output`."""
        if not all(id(x) in self._watched for x in [output, *inputs]):
            raise InputError("the tape did not record these arrays, or has been used already")
        if np.shape(d_output) != output.shape or np.asarray(d_output).dtype != np.float32:
            raise InputError(f"the gradient must be float32 of shape {output.shape}")
        self.give(output, np.ascontiguousarray(d_output))
        terms = [self._watched[id(x)][1] for x in inputs]
        self.backward()
        if not all(terms):
            raise InputError(f"no gradient reaches input {terms.index([])}: {_NO_NUMPY}")
        return list(map(_total, terms))

    def watch(self, x: Floats) -> None:
        """Collect the gradient of an input."""
        self._watched.setdefault(id(x), (x, []))

    def constant(self, x: Floats) -> None:
        """Let `x` be an input that needs no gradient, as frozen word vectors are."""
        self._constants[id(x)] = x

    def needs_gradient(self, x: Floats) -> bool:
        if id(x) in self._watched or id(x) in self._constants:
            return id(x) in self._watched
        raise InputError(f"the tape does not know an array of shape {x.shape}: {_NO_NUMPY}")

    def record(self, output: Floats, backward: Callable[[Floats], object]) -> None:
        self.watch(output)
        self._steps.append((output, backward))

    def give(self, x: Floats, gradient: Floats) -> None:
        """Add a term to the gradient of `x`."""
        if self.needs_gradient(x):
            self._watched[id(x)][1].append(gradient)

    def backward(self, *inputs: Floats) -> list[Floats]:
        """Go back from the gradients given so far. Returns those of the watched `inputs`."""
        wanted = [self._watched[id(x)] for x in inputs]
        while self._steps:
            output, step = self._steps.pop()
            if terms := self._watched.pop(id(output))[1]:
                step(_total(terms))
        self._watched.clear()
        self._constants.clear()
        return [_total(terms) if terms else np.zeros_like(x) for x, terms in wanted]


def _total(terms: list[Floats]) -> Floats:
    return sum(terms[1:], terms[0])


@dataclass(frozen=True, slots=True)
class Run:
    """How one forward pass runs."""

    threads: int
    tape: Tape | None = None  # without one, no state is kept
    random: np.random.Generator | None = None  # without one, there is no dropout
    notes: Notes | None = None  # only when a prediction is to be explained

    def note(self, name: str, seen: object) -> None:
        if self.notes is not None:
            self.notes.setdefault(name, []).append(seen)
