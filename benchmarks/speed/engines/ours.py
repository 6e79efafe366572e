"""ecpe_fast, through its public API."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import ecpe_fast
from benchmarks.speed.engines import Seconds
from benchmarks.speed.examples import Pairs
from ecpe_fast import Document


class Predictor:
    """From `Document`s to pairs, on a model loaded afresh, so that no run warms the next."""

    def __init__(
        self,
        path: Path,
        precision: str,
        threads: int,
        documents: list[Document],
        others: list[Document],
        one_a_call: bool,
    ) -> None:
        self.path, self.precision, self.threads = path, precision, threads
        self.documents, self.others, self.one_a_call = documents, others, one_a_call

    def run(self) -> tuple[Pairs, Seconds]:
        _, cold = self._timed(warm_on=[])
        pairs, warm = self._timed(warm_on=self.others)
        return pairs, {"total": warm, "cold": cold}

    def _timed(self, warm_on: list[Document]) -> tuple[Pairs, float]:
        model = ecpe_fast.load(self.path, precision=self.precision, threads=self.threads)
        for _ in model.predict_many(warm_on):
            pass
        start = perf_counter()
        if self.one_a_call:
            found = [model.predict(document).pairs for document in self.documents]
        else:
            found = [prediction.pairs for prediction in model.predict_many(self.documents)]
        seconds = perf_counter() - start
        return {
            (number, pair.emotion, pair.cause): pair.score
            for number, pairs in enumerate(found)
            for pair in pairs
        }, seconds


class Training:
    """The last epoch of each step of a short run."""

    def __init__(self, train: Callable[..., ecpe_fast.Model], precision: str, threads: int):
        self.train, self.precision, self.threads = train, precision, threads

    def run(self) -> tuple[float, Seconds]:
        history = self.train(precision=self.precision, threads=self.threads).history
        last = {epoch.step: epoch for epoch in history}
        steps = dict(zip(("step one", "step two"), last.values(), strict=False))
        seconds = {step: epoch.seconds for step, epoch in steps.items()}
        return steps["step one"].loss, seconds | {"total": sum(seconds.values())}
