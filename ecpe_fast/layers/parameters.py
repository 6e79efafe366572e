"""Named weights. Layers declare them by shape; memory comes later, from training or a file."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, aligned_zeros, offsets_of
from ecpe_fast.errors import InputError
from ecpe_fast.layers.initial import Initial, Scheme

_ALIGNMENT = 16  # floats in a cache line


class Weight:
    """One array of weights. It packs itself for the GEMM, once for each change of its value."""

    value: Floats
    gradient: Floats  # only in training; layers add to it
    precision: str

    def __init__(self, shape: tuple[int, ...], initial: Initial) -> None:
        self.shape = shape
        self.initial = initial
        self._packed: dict[bool, list[_native.Packed]] = {}
        self._halves: list[_native.Packed] = []

    def bind(self, value: Floats, precision: str) -> None:
        self.value = value
        # An output layer costs next to nothing, and its rounding would fall straight on a score.
        self.precision = precision if self.shape[-1] >= _ALIGNMENT else "fp32"
        self.changed()

    def changed(self) -> None:
        self._packed, self._halves = {}, []

    def packed(self, threads: int, transposed: bool = False) -> list[_native.Packed]:
        """Each matrix of the weight: one, or as many as its first of three axes has."""
        packed = self._packed.get(transposed)
        if packed is None:
            packed = self._packed[transposed] = [
                _native.Packed(matrix, self.precision, transposed, threads)
                for matrix in (self.value if self.value.ndim == 3 else [self.value])
            ]
        return packed

    def packed_halves(self, threads: int) -> list[_native.Packed]:
        """The left and right halves of a matrix."""
        if not self._halves:
            halves = np.hsplit(self.value, 2)
            self._halves = [_native.Packed(half, self.precision, False, threads) for half in halves]
        return self._halves


class Parameters:
    """The weights that one optimiser trains."""

    values: Floats  # in training, one flat buffer of which each weight is a view
    gradients: Floats
    added: list[Floats]  # views of the weights that a model to go on from did not have

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.weights: dict[str, Weight] = {}
        self._trained: dict[str, Weight] = {}

    def add(
        self, name: str, shape: tuple[int, ...], initial: Initial, fixed: bool = False
    ) -> Weight:
        weight = self.weights[name] = Weight(shape, initial)
        if not fixed:
            self._trained[name] = weight
        return weight

    def bind(self, arrays: Mapping[str, Floats], precision: str) -> None:
        """Use these arrays as the weights."""
        for name, weight in self.weights.items():
            value = arrays.get(name)
            if value is None or value.shape != weight.shape or value.dtype != np.float32:
                found = "missing" if value is None else f"{value.dtype} of shape {value.shape}"
                raise InputError(f"{name} must be float32 of shape {weight.shape}, but is {found}")
            weight.bind(value, precision)

    def initialise(
        self, random: np.random.Generator, precision: str, start: Mapping[str, Floats] = {}
    ) -> None:
        """Make the buffers for training, and draw the starting values.

        Those in `start` are taken instead. They may lack the last columns, as of new categories.
        """
        size = int(self._offsets()[-1])
        self.values, self.gradients = aligned_zeros(size), aligned_zeros(size)
        values, gradients = self.views(self.values), self.views(self.gradients)
        self.added = []
        for name, weight in self.weights.items():
            value = values[name] if name in values else np.empty(weight.shape, np.float32)
            value[...] = weight.initial(random, weight.shape)
            known = start[name].shape[-1] if name in start else 0
            if known:
                value[..., :known] = start[name]
            if start and known < weight.shape[-1]:
                self.added.append(value[..., known:])
            weight.bind(value, precision)
            if name in gradients:
                weight.gradient = gradients[name]

    def views(self, flat: Floats) -> dict[str, Floats]:
        """A buffer laid out like `values`, as named arrays. Fixed weights are not in it."""
        return {
            name: flat[start : start + math.prod(weight.shape)].reshape(weight.shape)
            for (name, weight), start in zip(self._trained.items(), self._offsets(), strict=False)
        }

    def changed(self) -> None:
        for weight in self.weights.values():
            weight.changed()

    def _offsets(self) -> list[int]:
        lines = (math.ceil(math.prod(w.shape) / _ALIGNMENT) for w in self._trained.values())
        return list(offsets_of(lines) * _ALIGNMENT)
