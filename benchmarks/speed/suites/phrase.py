"""Training the phrase model at its default recipe, against its PyTorch reference."""

from functools import partial

import ecpe_fast
from benchmarks.speed.comparison import against_pytorch
from benchmarks.speed.jobs import TrainingJob
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.texts import span_labelled


def run() -> Tables:
    # One pool of the batches that training sorts by length.
    documents = span_labelled("en")[:256]
    train = partial(ecpe_fast.train, documents, model="phrase", vectors="builtin", batch_size=32)
    job = TrainingJob(train, len(documents), epoch=2, slacks=(150, 1000))
    comparison = against_pytorch(job, ["fp32", "bf16"], CORES, rounds=3)
    return comparison.tables("Training the phrase model on English")
