"""ecpe_fast, through its public API."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import ecpe_fast
from benchmarks.speed.engines import STAGES, Engine, Seconds
from benchmarks.speed.examples import Pairs
from benchmarks.speed.recording import Recording, record
from ecpe_fast import Document, _native


def train_quietly(train: Callable[..., ecpe_fast.Model], **settings: object) -> ecpe_fast.Model:
    """Without the notes on the data, such as pairs out of reach, which every run would repeat."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ecpe_fast.InputWarning)
        return train(progress=False, **settings)


class Predictor(Engine):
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

    def answer(self) -> Pairs:
        return self._timed(warm_on=[])[0]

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


class TextPredictor(Engine):
    """From raw strings to pairs, on a model loaded afresh for each run."""

    def __init__(
        self, model: Path | str, precision: str, threads: int, texts: list[str], others: list[str]
    ) -> None:
        self.load = partial(ecpe_fast.load, model, precision=precision, threads=threads)
        self.texts, self.others = texts, others

    def answer(self) -> dict:
        return {
            (number, pair.emotion_span, pair.cause_span): pair.score
            for number, found in enumerate(self.load().predict_many(self.texts))
            for pair in found.pairs
        }

    def run(self) -> tuple[None, Seconds]:
        """The cold and unread figures come from warming up, scaled to the timed texts' number."""
        model, scale = self.load(), len(self.texts) / len(self.others)
        cold, _ = self._timed(model, self.others)
        total, locked = self._timed(model, self.texts)
        _, unread = self._timed(model, self.others, read=False)
        return None, {
            "total": total,
            "cold": scale * cold,
            "locked": locked,
            "locked, unread": scale * unread,
        }

    @staticmethod
    def _timed(model: ecpe_fast.Model, texts: list[str], read: bool = True) -> tuple[float, float]:
        """The seconds in all, and those that the calling thread spent holding Python's lock."""
        start, unlocked = perf_counter(), _native.seconds_unlocked()
        for found in model.predict_many(texts):
            _ = read and found.pairs
        seconds = perf_counter() - start
        return seconds, seconds - (_native.seconds_unlocked() - unlocked)


class Training(Engine):
    """The last epoch of each step of a short run. It is checked on one without dropout."""

    def __init__(
        self, train: Callable[..., ecpe_fast.Model], undropped: dict, precision: str, threads: int
    ) -> None:
        self.train = partial(train, precision=precision, threads=threads)
        self.undropped = undropped

    def answer(self) -> Recording:
        return record(partial(self.train, **self.undropped))

    def run(self) -> tuple[None, Seconds]:
        seconds = {STAGES[epoch.step - 1]: epoch.seconds for epoch in self.train().history}
        return None, seconds | {"total": sum(seconds.values())}
