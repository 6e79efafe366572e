"""What the peers' predictors share."""

from time import perf_counter

from benchmarks.speed.engines import Engine, Seconds
from benchmarks.speed.examples import Chunk, Pairs, Problem, chunks


class PeerPredictor(Engine):
    """Timed from word ids, with buckets and masks prepared beforehand, to pairs of indices."""

    def __init__(self, problem: Problem, documents_a_call: int) -> None:
        self.chunks = chunks(problem.examples, documents_a_call)
        self.prepared = [self.prepare(chunk) for chunk in self.chunks]

    def prepare(self, chunk: Chunk) -> object:
        raise NotImplementedError

    def predict(self, prepared: object) -> dict[tuple[int, int], float]:
        raise NotImplementedError

    def run(self) -> tuple[Pairs, Seconds]:
        start = perf_counter()
        found = [self.predict(prepared) for prepared in self.prepared]
        seconds = perf_counter() - start
        pairs = {}
        for chunk, chunk_pairs in zip(self.chunks, found, strict=True):
            pairs |= chunk.named(chunk_pairs)
        return pairs, {"total": seconds}
