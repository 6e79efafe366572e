"""Prediction on the PyTorch reference models."""

import numpy as np
import torch

from benchmarks.reference import Batch, Network, network_for
from benchmarks.speed.engines.peer import PeerPredictor
from benchmarks.speed.examples import SIDES, Chunk, Problem, decode


def set_up_torch(threads: int) -> None:
    torch.set_flush_denormal(True)  # as we do; the threads that it starts later inherit this
    torch.set_num_threads(threads)


def networks_of(problem: Problem, precision: str) -> list[Network]:
    networks = [
        network_for(problem.model, problem.settings, problem.weights, stage)
        for stage in ([1] if problem.model == "slsn" else [1, 2])
    ]
    for network in networks:
        network.bf16, network.gate = precision == "bf16", problem.gate
    return networks


def batch_of(chunk: Chunk, table: np.ndarray, slack: int) -> Batch:
    return Batch(table[chunk.words], chunk.clause_lengths, chunk.document_lengths, slack=slack)


def candidates_of(step_one: Network, batch: Batch, reach: int) -> np.ndarray:
    found = step_one.predict(batch)
    emotions, causes = (np.flatnonzero(found[side][:, 1] > 0.5) for side in SIDES)
    document = batch.clauses.owner.numpy()
    together = document[emotions, None] == document[causes]
    e, c = np.nonzero(together & (abs(emotions[:, None] - causes) <= reach))
    return np.column_stack([emotions[e], causes[c]])


class Predictor(PeerPredictor):
    def __init__(
        self, problem: Problem, precision: str, threads: int, documents_a_call: int, slack: int
    ) -> None:
        set_up_torch(threads)
        self.networks, self.problem, self.slack = networks_of(problem, precision), problem, slack
        super().__init__(problem, documents_a_call)

    def prepare(self, chunk: Chunk) -> Batch:
        return batch_of(chunk, self.problem.table, self.slack)

    def predict(self, batch: Batch) -> dict[tuple[int, int], float]:
        return self._slsn(batch) if len(self.networks) == 1 else self._dqan(batch)

    def _slsn(self, batch: Batch) -> dict[tuple[int, int], float]:
        found, searches = self.networks[0].predict(batch), []
        for side in SIDES:
            at = np.flatnonzero(found[side][:, 1] > self.problem.gate)
            searches.append((side, at, found[side][at, 1], found[f"{side}.partners"][at]))
        return decode(searches, self.problem.settings)

    def _dqan(self, batch: Batch) -> dict[tuple[int, int], float]:
        step_one, step_two = self.networks
        batch.candidates = candidates_of(step_one, batch, step_two.reach)
        scores = step_two.predict(batch)["pairs"][:, 1].tolist()
        pairs = zip(map(tuple, batch.candidates.tolist()), scores, strict=True)
        return {pair: score for pair, score in pairs if score > 0.5}
