"""Training the PyTorch reference models."""

from time import perf_counter

import numpy as np
import torch

from benchmarks import reference
from benchmarks.speed.engines import STAGES, Engine, Seconds
from benchmarks.speed.engines.pytorch import set_up_torch
from benchmarks.speed.recording import RecordedEpoch, Recording
from ecpe_fast.layers import Run
from ecpe_fast.training.corpus import Minibatch


class Replay:
    """A recorded epoch of each stage: from our weights and Adam's state, on our batches, which are
    gathered and bucketed beforehand."""

    def __init__(self, recording: Recording, precision: str, slack: int) -> None:
        self.recording, self.precision = recording, precision
        self.batches = [
            [_batch(one, recording.settings, slack) for one in epoch.minibatches]
            for epoch in recording.epochs
        ]

    def run(self) -> tuple[list[float], Seconds]:
        """Each stage's mean loss."""
        means, seconds = [], {}
        for stage, epoch in enumerate(self.recording.epochs):
            trainer, losses = self._trainer(epoch, stage + 1), []
            sources = [torch.tensor(one.sources) for one in epoch.minibatches]
            start = perf_counter()
            for batch, own, rate in zip(self.batches[stage], sources, epoch.rates, strict=True):
                trainer.adam.param_groups[0]["lr"] = rate
                losses.append(trainer.step(batch, own))
            seconds[STAGES[stage]] = perf_counter() - start
            means.append(float(np.mean(losses)))
        return means, seconds | {"total": sum(seconds.values())}

    def _trainer(self, epoch: RecordedEpoch, stage: int) -> reference.Trainer:
        model, settings = self.recording.model, self.recording.settings
        network, *moments = (
            reference.network_for(model, settings, arrays, stage)
            for arrays in (epoch.weights, *epoch.moments)
        )
        network.bf16 = self.precision == "bf16"
        trainer = reference.Trainer(
            network,
            clip=settings["clip_norm"],
            weight_decay=settings["weight_decay"],
            average=0.99 if settings["average"] else 0,  # only its cost matters here
            adversarial=settings["adversarial"] if stage == 1 else 0,
        )
        trainer.resume(*moments, epoch.earlier_updates)
        return trainer


class Training(Engine):
    """Checked on a recording without dropout, and timed on one with it."""

    def __init__(
        self, checked: Recording, timed: Recording, precision: str, threads: int, slack: int
    ) -> None:
        set_up_torch(threads)
        self.checked, self.timed = (Replay(one, precision, slack) for one in (checked, timed))

    def answer(self) -> list[float]:
        return self.checked.run()[0]

    def run(self) -> tuple[list[float], Seconds]:
        return self.timed.run()


def _batch(
    minibatch: Minibatch, settings: dict, slack: int
) -> reference.Batch | reference.TokenBatch:
    batch, labels, _ = minibatch
    vectors = batch.words.vectors(Run(1))
    if hasattr(batch, "texts"):
        spans = labels.cues, labels.categories, labels.causes, labels.owners
        ready = reference.TokenBatch(
            vectors, np.diff(batch.texts), *spans, settings["window"], slack
        )
        _ = ready.windows, ready.tags
        return ready
    lengths = np.diff(batch.clauses), np.diff(batch.documents)
    gold = labels.emotion, labels.cause, labels.pairs, labels.candidates
    ready = reference.Batch(vectors, *lengths, *gold, slack=slack)
    _ = ready.words, ready.clauses
    return ready
