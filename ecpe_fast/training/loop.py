"""Training one network, stage by stage."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.errors import TrainingError
from ecpe_fast.layers import Run
from ecpe_fast.networks import Network
from ecpe_fast.networks.batches import Batch
from ecpe_fast.settings import Settings
from ecpe_fast.training.corpus import Corpus
from ecpe_fast.training.examples import Example, epoch_of
from ecpe_fast.training.gradients import backpropagate
from ecpe_fast.training.optimiser import Optimiser

Examples = Sequence[Example[int]]


class Checkpoint(NamedTuple):
    """The end of an epoch. Only the last stage's have `weights`: before it no model is whole."""

    step: int
    epoch: int
    loss: float
    seconds: float
    weights: dict[str, Floats] | None


def fit(
    network: Network,
    corpus: Corpus,
    settings: Settings,
    random: np.random.Generator,
    precision: str,
    threads: int,
    advance: Callable[[float], None],
) -> Iterator[Checkpoint]:
    """Train the network. `advance` is told of each share of an epoch that is done."""
    finished: dict[str, Floats] = {}
    for step, stage in enumerate(network.stages, 1):
        started = time.perf_counter()
        stage.parameters.initialise(random, precision)
        examples: Examples = corpus.examples
        shares = settings["joined"], settings["emotion_free"]
        nudge = settings["adversarial"] if step == 1 else 0
        if stage.propose:
            examples = epoch_of(examples, *shares, random)
            examples = _proposed(stage.propose, corpus, examples, stage.batch_size, Run(threads))
            shares = 0, 0
        steps = stage.epochs * len(_batches(examples, stage.batch_size))
        optimiser = Optimiser(stage.parameters, stage.learning_rate, settings, steps)
        for epoch in range(1, stage.epochs + 1):
            batches = _batches(epoch_of(examples, *shares, random), stage.batch_size)
            total = 0.0
            for batch in batches:
                with np.errstate(all="ignore"):  # the optimiser raises on NaN and infinity
                    loss = backpropagate(stage.loss, corpus.lesson(batch), nudge, random, threads)
                optimiser.step(loss, threads)
                total += loss
                advance(1 / len(batches))
            seconds = time.perf_counter() - started
            weights = finished | optimiser.weights() if stage is network.stages[-1] else None
            yield Checkpoint(step, epoch, total / len(batches), seconds, weights)
            started = time.perf_counter()
        finished |= optimiser.weights()
        stage.parameters.bind(finished, precision)


def _batches(examples: Examples, size: int) -> list[Examples]:
    """Runs of examples with `size` candidates between them or, without candidates, documents."""
    batches: list[list[Example[int]]] = []
    room = 0
    for example in examples:
        if room <= 0:
            batches.append([])
            room = size
        batches[-1].append(example)
        room -= len(example.candidates) or example.documents
    return list(batches)


def _proposed(
    propose: Callable[[Batch, Run], Ints], corpus: Corpus, examples: Examples, most: int, run: Run
) -> Examples:
    """The examples that get candidates, with them. One with over `most` appears in parts."""
    parts = []
    for group in _batches(examples, 64):
        batch = corpus.lesson(group).batch
        candidates = propose(batch, run)
        cuts = candidates[:, 0].searchsorted(batch.documents)
        for example, start, first, end in zip(group, batch.documents, cuts, cuts[1:], strict=False):
            own = [(e, c) for e, c in (candidates[first:end] - start).tolist()]
            parts += [
                replace(example, candidates=own[i : i + most]) for i in range(0, len(own), most)
            ]
    if not parts:
        raise TrainingError(
            "step one found no candidate pairs in the training documents, so step two has nothing "
            "to learn from: use more documents or epochs, or a lower candidate_threshold"
        )
    return parts
