"""Training and prediction on the PyTorch reference models, at the paper's settings."""

import copy
from time import perf_counter

import numpy as np
import torch

from benchmarks.buckets import starts_of
from benchmarks.reference import SLSN, Batch, DualQuestioning, Network, StepOne, Trainer
from benchmarks.reference.layers import Weights
from benchmarks.speed.engines import Seconds
from benchmarks.speed.engines.peer import PeerPredictor
from benchmarks.speed.examples import SIDES, Chunk, Example, Problem, chunks, union


def networks_of(weights: Weights, precision: str) -> list[Network]:
    if "emotion.search.recurrent" in weights:
        networks = [SLSN(weights, word_dropout=0.5, clause_dropout=0.5)]
    else:
        networks = [
            StepOne(weights, wiring="inter-ec", class_weights=(1, 3), word_dropout=0.2),
            DualQuestioning(weights, class_weights=(2.5, 1), word_dropout=0.5, label_dropout=0.2),
        ]
    for network in networks:
        network.bf16 = precision == "bf16"
    return networks


def batch_of(chunk: Chunk, table: np.ndarray, slack: int) -> Batch:
    starts = starts_of(chunk.document_lengths)
    emotions, causes = np.vstack([example.labels for example in chunk.examples]).T
    pairs = np.vstack(
        [one.pairs.reshape(-1, 2) + at for one, at in zip(chunk.examples, starts, strict=True)]
    )
    lengths = chunk.clause_lengths, chunk.document_lengths
    return Batch(table[chunk.words], *lengths, emotions, causes, pairs, slack=slack)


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
        torch.set_num_threads(threads)
        self.networks, self.table, self.slack = (
            networks_of(problem.weights, precision),
            problem.table,
            slack,
        )
        super().__init__(problem, documents_a_call)

    def prepare(self, chunk: Chunk) -> Batch:
        return batch_of(chunk, self.table, self.slack)

    def predict(self, batch: Batch) -> dict[tuple[int, int], float]:
        return self._slsn(batch) if len(self.networks) == 1 else self._dqan(batch)

    def _slsn(self, batch: Batch) -> dict[tuple[int, int], float]:
        found, searches = self.networks[0].predict(batch), []
        for side in SIDES:
            at = np.flatnonzero(found[side][:, 1] > 0.5)
            searches.append((side, at, found[side][at, 1], found[f"{side}.partners"][at]))
        return union(searches)

    def _dqan(self, batch: Batch) -> dict[tuple[int, int], float]:
        step_one, step_two = self.networks
        batch.candidates = candidates_of(step_one, batch, step_two.reach)
        scores = step_two.predict(batch)["pairs"][:, 1].tolist()
        pairs = zip(map(tuple, batch.candidates.tolist()), scores, strict=True)
        return {pair: score for pair, score in pairs if score > 0.5}


class Training:
    """One epoch of each step, from the problem's weights, on batches prepared beforehand.

    Step two's candidates are those that step one proposes with the weights `proposer`.
    """

    def __init__(
        self, problem: Problem, proposer: Weights, precision: str, threads: int, slack: int = 400
    ) -> None:
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        self.problem, self.slack = problem, slack
        self.networks = networks_of(problem.weights, precision)
        self.clip = 10 if len(self.networks) == 1 else None
        self.epochs = {"step one": [self._batch(chunk) for chunk in chunks(problem.examples, 32)]}
        if len(self.networks) == 2:
            self.epochs["step two"] = self._candidate_batches(proposer, 128)

    def run(self) -> tuple[float, Seconds]:
        losses, seconds = {}, {}
        for network, (step, batches) in zip(self.networks, self.epochs.items(), strict=True):
            trainer = Trainer(copy.deepcopy(network), clip=self.clip)
            start = perf_counter()
            losses[step] = [trainer.step(batch) for batch in batches]
            seconds[step] = perf_counter() - start
        return float(np.mean(losses["step one"])), seconds | {"total": sum(seconds.values())}

    def _batch(self, chunk: Chunk) -> Batch:
        return batch_of(chunk, self.problem.table, self.slack)

    def _candidate_batches(self, proposer: Weights, size: int) -> list[Batch]:
        """Whole documents, until a batch has `size` candidates."""
        step_one, step_two = networks_of(proposer, "fp32")

        def proposed(examples: list[Example]) -> Batch:
            batch = self._batch(Chunk(examples))
            batch.candidates = candidates_of(step_one, batch, step_two.reach)
            return batch

        examples = self.problem.examples
        whole = proposed(examples)
        counts = np.bincount(whole.clauses.owner.numpy()[whole.candidates[:, 0]])
        groups, held = [], size
        for at in np.flatnonzero(counts):
            if held >= size:
                groups.append([])
                held = 0
            groups[-1].append(examples[at])
            held += counts[at]
        return [proposed(group) for group in groups]
