"""The values at which weights start."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

# Quoted, because importing numpy.random would slow every program that only predicts.
Initial = Callable[["np.random.Generator", tuple[int, ...]], ArrayLike]


def constant(value: float) -> Initial:
    return lambda random, shape: value


def uniform(bound: float, draws: int = 1) -> Initial:
    return lambda random, shape: random.uniform(-bound, bound, (draws, *shape)).sum(0)


def normal(deviation: float) -> Initial:
    return lambda random, shape: random.normal(0, deviation, shape)


def glorot(inputs: int, outputs: int) -> Initial:
    return uniform((6 / (inputs + outputs)) ** 0.5)


def open_forget_gates(hidden: int) -> Initial:
    return lambda random, shape: np.tile(np.repeat([0, 1, 0, 0], hidden), 2)


@dataclass(frozen=True)
class Scheme:
    """The starting values for each kind of layer, from its sizes."""

    lstm_weight: Callable[[int, int], Initial]  # (inputs, hidden)
    lstm_bias: Callable[[int], Initial]  # (hidden)
    head: Callable[[int], Initial]  # (inputs), for pooling and softmax layers


# PyTorch's LSTM has two biases, which act as their sum.
PYTORCH = Scheme(
    lstm_weight=lambda inputs, hidden: uniform(hidden**-0.5),
    lstm_bias=lambda hidden: uniform(hidden**-0.5, draws=2),
    head=lambda inputs: uniform(inputs**-0.5),
)
GLOROT = Scheme(
    lstm_weight=lambda inputs, hidden: glorot(inputs + hidden, 4 * hidden),
    lstm_bias=open_forget_gates,
    head=lambda inputs: uniform(0.01),
)
