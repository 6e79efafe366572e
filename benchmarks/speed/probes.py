"""Measurements that need a bare interpreter, with neither peer imported."""

import json
import sys
import time
from collections.abc import Iterator

import ecpe_fast


def megabytes(field: str) -> float:
    """VmHWM is the peak, and VmRSS the present. `getrusage` would include the parent's peak."""
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def ceiling(precision: str, threads: str) -> float:
    return max(ecpe_fast.kernels.ceiling(precision, int(threads)) for _ in range(3))


def train_fold(path: str, precision: str) -> float:
    ecpe_fast.train(path, preset="paper", epochs=2, precision=precision, progress=False)
    return megabytes("VmHWM")


def first_prediction(path: str, precision: str, *clauses: str) -> tuple[float, float]:
    """The time of day at the answer, and the peak memory."""
    model = ecpe_fast.load(path, precision=precision)
    _ = model.predict(ecpe_fast.Document(clauses, segmented=True)).pairs
    return time.time(), megabytes("VmHWM")


def first_answer(text: str) -> tuple[float, float]:
    """The same for the built-in model on raw text."""
    _ = ecpe_fast.load("builtin").predict(text).pairs
    return time.time(), megabytes("VmHWM")


def long_text(path: str, sentence: str, copies: str) -> tuple[float, float]:
    """The seconds to predict one text, and the peak memory."""
    model, text = ecpe_fast.load(path), sentence * int(copies)
    start = time.perf_counter()
    _ = model.predict(text).pairs
    return time.perf_counter() - start, megabytes("VmHWM")


def stream(path: str, count: str) -> list[tuple[int, float, float, float]]:
    """(documents so far, seconds, memory, peak memory) at each tenth of a stream."""
    model, corpus, total = ecpe_fast.load(path), ecpe_fast.datasets.load("sina")["all"], int(count)

    def documents() -> Iterator[ecpe_fast.Document]:
        for number in range(total):
            first, *rest = corpus[number % len(corpus)].clauses[:4]
            yield ecpe_fast.Document([f"{first} {number} 新{number}", *rest], segmented=True)

    marks, start = [], time.perf_counter()
    for done, found in enumerate(model.predict_many(documents()), 1):
        _ = found.pairs
        if done % (total // 10) == 0:
            marks.append(
                (done, time.perf_counter() - start, megabytes("VmRSS"), megabytes("VmHWM"))
            )
    return marks


if __name__ == "__main__":
    every = ceiling, train_fold, first_prediction, first_answer, long_text, stream
    probes = {probe.__name__: probe for probe in every}
    print(json.dumps(probes[sys.argv[1]](*sys.argv[2:])))
