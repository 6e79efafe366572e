"""What `ecpe-fast bench` measures: the public API's speed on synthetic documents."""

import os
import sys
import time
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecpe_fast import _native, cpu, kernels
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.model import Model, load
from ecpe_fast.training import train
from ecpe_fast.training.settings import Settings, settings_for
from ecpe_fast.vectors import WordVectors
from ecpe_fast.vectors.word_vectors import DEFAULT_DIMENSION

DOCUMENTS = 384
_FEWEST_DOCUMENTS, _MOST_DOCUMENTS = 8, 100_000
_EPOCHS = 3

# The shape of the `sina` corpus.
_MEAN_CLAUSES, _MEAN_WORDS, _VOCABULARY = 14.8, 5.9, 24_000
_CAUSE_DISTANCES = {-2: 0.10, -1: 0.58, 0: 0.28, 1: 0.04}


@dataclass(frozen=True)
class Rate:
    """The latencies are for the job with one document a call."""

    job: str
    precision: str
    documents_a_second: float
    p50_ms: float | None = None
    p99_ms: float | None = None


@dataclass(frozen=True)
class Throughput:
    """`pairs_a_document` counts those found. Near 1, the pair search has a realistic load."""

    model: str
    preset: str
    clauses_a_document: float
    words_a_document: float
    pairs_a_document: float
    peak_megabytes: float
    rates: list[Rate]


def machine(threads: int | None = None) -> dict[str, Any]:
    """What the speed depends on."""
    return {
        "cpu": cpu.name(),
        "instruction_set": kernels.instruction_set(),
        "precisions": list(kernels.precisions()),
        "threads": cpu.thread_count(threads),
        "openmp": _native.HAS_OPENMP,
    }


def measure(
    model: str = "slsn",
    preset: str = "paper",
    documents: int = DOCUMENTS,
    threads: int | None = None,
) -> Throughput:
    """Train on this many documents, then predict on others, in each precision that the CPU has."""
    import tempfile

    if not _FEWEST_DOCUMENTS <= documents <= _MOST_DOCUMENTS:
        raise InputError(f"documents must be from {_FEWEST_DOCUMENTS} to {_MOST_DOCUMENTS:,}")
    random = np.random.default_rng(0)
    training, warming, bulk, single = (synthetic(documents * n, random) for n in (1, 2, 4, 2))
    words = [*map(_word, range(_VOCABULARY)), "emotion", "cause"]
    table = random.standard_normal((len(words), DEFAULT_DIMENSION), np.float32).astype(np.float16)
    vectors = WordVectors(words, None, table)
    # So short a run would end before an average of the weights had caught up.
    brief = Settings(epochs=_EPOCHS, held_out=0, average=0, threshold=0.5)
    if "pair_epochs" in settings_for(model, preset, {}, documents):
        brief["pair_epochs"] = _EPOCHS

    rates = []
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "bench.ecpe")
        for precision in _offered("fp32", "bf16"):
            trained = train(
                training,
                model=model,
                preset=preset,
                vectors=vectors,
                threads=threads,
                precision=precision,
                progress=False,
                **brief,
            )
            # Each step's last epoch: by then the model proposes a realistic number of clauses.
            seconds = sum({epoch.step: epoch.seconds for epoch in trained.history}.values())
            rates.append(Rate("train", precision, documents / seconds))
            if precision == "fp32":
                trained.save(path)
            del trained  # the peak memory should be that of one model
        for precision in _offered("fp32", "int8"):
            loaded = load(path, precision=precision, threads=threads)
            deque(loaded.predict_many(warming), maxlen=0)
            rate, pairs = _in_bulk(loaded, bulk)
            rates += [rate, _one_a_call(loaded, single)]

    clauses = [clause for document in bulk for clause in document.clauses]
    totals = len(clauses), sum(len(clause.split()) for clause in clauses), pairs
    mean_clauses, mean_words, mean_pairs = (total / len(bulk) for total in totals)
    return Throughput(model, preset, mean_clauses, mean_words, mean_pairs, _peak_megabytes(), rates)


def synthetic(count: int, random: np.random.Generator) -> list[Document]:
    """Documents of Zipf-distributed words, each with one pair that marker words give away."""
    sizes = 4 + random.negative_binomial(5, 5 / (5 + _MEAN_CLAUSES - 4), count)
    lengths = 1 + random.negative_binomial(5, 5 / (5 + _MEAN_WORDS - 1), sizes.sum())
    shares = 1 / np.arange(1, _VOCABULARY + 1)
    ranks = random.choice(_VOCABULARY, lengths.sum(), p=shares / shares.sum())
    words, ends = list(map(_word, ranks.tolist())), lengths.cumsum().tolist()
    rows = (words[start:end] for start, end in zip([0, *ends], ends, strict=False))
    distances = random.choice(list(_CAUSE_DISTANCES), count, p=list(_CAUSE_DISTANCES.values()))
    documents = []
    for size, distance in zip(sizes.tolist(), distances.tolist(), strict=True):
        clauses = [next(rows) for _ in range(size)]
        emotion = int(random.integers(2, size - 1))
        clauses[emotion + distance][:2] = ["cause"] * 2
        clauses[emotion][2:4] = ["emotion"] * 2
        pairs = [(emotion, emotion + distance)]
        documents.append(Document(map(" ".join, clauses), pairs, segmented=True))
    return documents


def _word(rank: int) -> str:
    return f"w{rank}"


def _offered(*precisions: str) -> list[str]:
    return [precision for precision in precisions if precision in kernels.precisions()]


def _in_bulk(model: Model, documents: list[Document]) -> tuple[Rate, int]:
    start = time.perf_counter()
    pairs = sum(len(found.pairs) for found in model.predict_many(documents))
    seconds = time.perf_counter() - start
    return Rate("predict, bulk", model.precision, len(documents) / seconds), pairs


def _one_a_call(model: Model, documents: list[Document]) -> Rate:
    times = [time.perf_counter()]
    for document in documents:
        model.predict(document)
        times.append(time.perf_counter())
    p50, p99 = np.percentile(1000 * np.diff(times), [50, 99]).tolist()
    rate = len(documents) / (times[-1] - times[0])
    return Rate("predict, one a call", model.precision, rate, p50, p99)


def _peak_megabytes() -> float:
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
