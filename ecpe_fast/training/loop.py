"""Training one network, stage by stage."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.networks import Network
from ecpe_fast.networks.network import Schedule
from ecpe_fast.training.corpus import Corpus
from ecpe_fast.training.gradients import backpropagate
from ecpe_fast.training.optimiser import Optimiser
from ecpe_fast.training.settings import TrainingSettings
from ecpe_fast.training.workers import raise_if_stopped


class Checkpoint(NamedTuple):
    """The end of an epoch. Only the last stage's have `weights`: before it no model is whole."""

    stage: int
    epoch: int
    loss: float
    seconds: float
    weights: dict[str, Floats] | None


def schedules(network: Network, settings: TrainingSettings) -> list[Schedule]:
    """Of each stage."""
    usual = Schedule(settings["epochs"], settings["batch_size"], settings["learning_rate"])
    return [stage.schedule or usual for stage in network.stages]


def fit(
    network: Network,
    start: Mapping[str, Floats],
    corpus: Corpus,
    settings: TrainingSettings,
    random: np.random.Generator,
    precision: str,
    threads: int,
    advance: Callable[[float], None],
) -> Iterator[Checkpoint]:
    """Train the network, from the weights in `start` and from random ones for the rest.

    `advance` is told of each share of an epoch that is done.
    """
    finished: dict[str, Floats] = {}
    plan = zip(network.stages, schedules(network, settings), strict=True)
    for number, (stage, (epochs, batch_size, learning_rate)) in enumerate(plan, 1):
        started = time.perf_counter()
        stage.parameters.initialise(random, precision, start)
        noise = settings["adversarial"] if number == 1 else 0
        usual_count, every_epoch = corpus.epochs(stage, batch_size, random, threads)
        optimiser = Optimiser(stage.parameters, learning_rate, settings, epochs * usual_count)
        for epoch, batches in zip(range(1, epochs + 1), every_epoch, strict=False):
            total = 0.0
            for examples in batches:
                raise_if_stopped()
                minibatch = corpus.minibatch(examples)
                with np.errstate(all="ignore"):  # the optimiser raises on NaN and infinity
                    loss = backpropagate(stage.loss, minibatch, noise, random, threads)
                optimiser.update(loss, threads)
                total += loss
                advance(1 / len(batches))
            seconds = time.perf_counter() - started
            weights = finished | optimiser.weights() if stage is network.stages[-1] else None
            yield Checkpoint(number, epoch, total / len(batches), seconds, weights)
            started = time.perf_counter()
        finished |= optimiser.weights()
        stage.parameters.bind(finished, precision)
