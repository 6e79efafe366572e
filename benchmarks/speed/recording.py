"""What our optimiser met in the last epoch of a run, so that a peer can do the same epoch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from unittest import mock

import numpy as np

import ecpe_fast
from ecpe_fast import _native
from ecpe_fast.training import loop
from ecpe_fast.training.corpus import Minibatch

Arrays = dict[str, np.ndarray]


@dataclass
class RecordedEpoch:
    weights: Arrays  # at its start, as are the next two
    moments: tuple[Arrays, Arrays]
    earlier_updates: int
    minibatches: list[Minibatch] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)


@dataclass
class Recording:
    model: str
    settings: dict
    epochs: list[RecordedEpoch]  # the last of each stage
    losses: list[float]  # our mean loss in each of those


def record(train: Callable[[], ecpe_fast.Model]) -> Recording:
    epochs: list[RecordedEpoch] = []
    adam, checkpoint, optimiser = _native.adam, loop.Checkpoint, loop.Optimiser
    backpropagate = loop.backpropagate
    parameters = minibatch = None
    starting = True

    def on_stage(own, *rest):
        nonlocal parameters
        parameters = own
        epochs.append(None)
        return optimiser(own, *rest)

    def on_minibatch(loss, given, *rest):
        nonlocal minibatch
        minibatch = given
        return backpropagate(loss, given, *rest)

    def on_update(values, gradients, first, second, average, update, rate, *rest):
        nonlocal starting
        if starting:
            fixed = {name: weight.value for name, weight in parameters.weights.items()}
            weights, *moments = (
                fixed | parameters.views(x.copy()) for x in (values, first, second)
            )
            epochs[-1], starting = RecordedEpoch(weights, tuple(moments), update - 1), False
        epochs[-1].minibatches.append(minibatch)
        epochs[-1].rates.append(rate)
        return adam(values, gradients, first, second, average, update, rate, *rest)

    def on_epoch(*parts):
        nonlocal starting
        starting = True
        return checkpoint(*parts)

    spies = {"Optimiser": on_stage, "backpropagate": on_minibatch, "Checkpoint": on_epoch}
    with mock.patch.multiple(loop, **spies), mock.patch.object(_native, "adam", on_update):
        model = train()
    losses = {epoch.step: epoch.loss for epoch in model.history}
    return Recording(model.name, dict(model.settings), epochs, list(losses.values()))
