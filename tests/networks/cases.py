"""Small networks and batches, and what the package computes for them.

It imports no PyTorch, so that a process for each instruction set is cheap:

    ECPE_FAST_ISA=avx2 python -m tests.networks.cases results.npz
"""

import sys
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ecpe_fast import kernels
from ecpe_fast.arrays import offsets_of
from ecpe_fast.layers import Run, Tape, WordsAsVectors
from ecpe_fast.networks import network_class
from ecpe_fast.networks.batches import Batch, Labels
from ecpe_fast.training.optimiser import Optimiser
from ecpe_fast.training.settings import settings_for

CATEGORIES = 3
CURVE_STEPS = 10
THRESHOLD = 0.5
CONVERSATION = {"speakers": True, "category_context": True}


@dataclass(frozen=True)
class Case:
    model: str
    overrides: dict = field(default_factory=dict)
    documents: tuple = (1, 7, 2, 12, 1, 4)  # clauses in each
    silent: tuple = ()  # sides that predict no clause
    categories: int = 0

    @property
    def settings(self):
        sizes = {"dimension": 7, "hidden": 5}
        return settings_for(self.model, "paper", sizes | self.overrides, documents=1)


CASES = {
    "slsn": Case("slsn"),
    "slsn-shared": Case("slsn", {"shared_encoder": True, "alpha": 0.3, "beta": 0.5}),
    "slsn-anchored": Case("slsn", {"shared_encoder": True, "anchored": True}),
    "slsn-high-gate": Case("slsn", {"anchored": True, "radius": 4, "candidate_threshold": 0.5}),
    "slsn-odd-sizes": Case("slsn", {"dimension": 35, "hidden": 19, "radius": 3}),
    "slsn-paper-size": Case("slsn", {"dimension": 200, "hidden": 100}, (5, 1, 9)),
    "slsn-one-unit": Case("slsn", {"dimension": 2, "hidden": 1, "radius": 0}),
    "slsn-one-clause-documents": Case("slsn", documents=(1,) * 9),
    "slsn-no-emotion": Case("slsn", silent=("emotion",)),
    "slsn-no-anchor": Case("slsn", silent=("emotion", "cause")),
    "slsn-teacher-forcing": Case("slsn", {"anchored": True, "teacher_forcing": True}),
    "slsn-categories": Case("slsn", categories=CATEGORIES),
    "slsn-conversation": Case("slsn", CONVERSATION | {"cause_spans": True}, categories=CATEGORIES),
    "slsn-anchored-speakers": Case(
        "slsn", CONVERSATION | {"anchored": True, "shared_encoder": True}
    ),
    "dqan-conversation": Case("dqan", CONVERSATION | {"reach": 3}, categories=CATEGORIES),
    "indep": Case("indep", {"l2": 0.01}),
    "inter-ce": Case("inter-ce", {"shared_encoder": True}),
    "inter-ec": Case("inter-ec", {"dimension": 18, "hidden": 17}),
    "indep-w": Case("indep-w", documents=(1,) * 9),
    "inter-ce-w": Case("inter-ce-w", {"reach": 2, "pair_weight": 2}),
    "inter-ec-w-no-emotion": Case("inter-ec-w", silent=("emotion",)),
    "dqan": Case("dqan", {"l2": 0.01}),
    "dqan-short-reach": Case("dqan", {"reach": 3, "heads": 3, "hidden": 9}),
    "dqan-one-clause-documents": Case("dqan", {"heads": 1}, (1,) * 9),
    "dqan-many-candidates": Case("dqan", {"heads": 1, "candidate_threshold": 0}, (18, 2)),
}
CURVES = {
    model: Case(model, {"clip_norm": 0.05, "learning_rate": 0.02})
    for model in ("slsn", "inter-ec-w", "dqan")
}


@dataclass
class Data:
    vectors: np.ndarray
    clause_lengths: np.ndarray
    document_lengths: tuple
    labels: Labels
    speakers: np.ndarray

    @property
    def batch(self):
        offsets = offsets_of(self.clause_lengths), offsets_of(self.document_lengths)
        return Batch(WordsAsVectors(self.vectors), *offsets, self.speakers)


def data_for(case, seed=0):
    """Every fifth clause is empty, among them a whole one-clause document."""
    random, settings = np.random.default_rng(seed), case.settings
    count = sum(case.documents)
    lengths = random.integers(1, 9, count) * (np.arange(count) % 5 > 0)
    vectors = random.normal(0, 1, (lengths.sum(), settings["dimension"])).astype(np.float32)
    possible = possible_pairs(case.documents, settings.get("reach", 3))
    pairs = possible[random.random(len(possible)) < 0.25]
    emotion, cause = (np.isin(np.arange(count), side).astype(np.int64) for side in pairs.T)
    category = np.where(emotion, random.integers(0, CATEGORIES, count), -1)
    candidates = possible[random.random(len(possible)) < 0.6]
    # Three speakers a document, and some turns whose speaker is not known.
    speakers = 3 * np.arange(len(case.documents)).repeat(case.documents) + random.integers(
        0, 3, count
    )
    speakers[random.random(count) < 0.15] = -1
    spans = {
        (e, c, *np.sort(random.choice(lengths[c] + 1, 2, replace=False)))
        for e, c in [*pairs, *pairs[::2]]
        if lengths[c]
    }
    spans = np.array(sorted(spans), np.int64).reshape(-1, 4)
    labels = Labels(emotion, cause, category, pairs, candidates, spans)
    return Data(vectors, lengths, case.documents, labels, speakers)


def possible_pairs(document_lengths, reach):
    owner = np.repeat(np.arange(len(document_lengths)), document_lengths)
    every = product(range(len(owner)), repeat=2)
    return np.array([(e, c) for e, c in every if owner[e] == owner[c] and abs(e - c) <= reach])


def draw(parameters, seed, precision="fp32"):
    """Weights large enough that attention is uneven and that every gradient counts."""
    random = np.random.default_rng(seed)
    parameters.initialise(random, precision)
    for name, weight in parameters.weights.items():
        shape = weight.value.shape
        spread = 1.5 * shape[-2] ** -0.5 if name.endswith(("weight", "recurrent")) else 0.3
        weight.value[...] = random.normal(name.endswith("scale"), spread, shape)
        if name.endswith("label.bias"):
            weight.value[...] = 0
    parameters.changed()


def network_for(case, precision="fp32"):
    """Its classifiers pick about half of `data_for(case)`'s clauses, unless they are silent."""
    network = network_class(case.model)(case.model, case.settings, case.categories)
    for seed, stage in enumerate(network.stages):
        draw(stage.parameters, seed)
    for side in ("emotion", "cause")[:: -1 if case.model.startswith("inter-ce") else 1]:
        evidence, _ = network.predict(data_for(case).batch, Run(1), case.settings["decoding"], 1)
        shares = np.unique(getattr(evidence, side).astype(np.float64).round(4))
        middle = shares[len(shares) // 2 - 1 : len(shares) // 2 + 1].mean()
        # Rounded, so that every instruction set gets the same weights.
        logit = np.round(np.log(middle / (1 - middle)), 2)
        network.weights[f"{side}.label.bias"][1] = -6 if side in case.silent else -logit
    for stage in network.stages:
        stage.parameters.bind(network.weights, precision)
    return network


def backward(loss, data):
    tape = Tape()
    value = loss(data.batch, data.labels, Run(1, tape))
    tape.backward()
    return value


def loss_and_gradients(loss, parameters, data):
    value = backward(loss, data)
    return {"loss": value} | parameters.views(parameters.gradients)


def results():
    """(group, arrays by name) for everything that is compared with PyTorch."""
    for name, case in CASES.items():
        network, data = network_for(case), data_for(case)
        for decoding in network.DECODINGS:
            evidence, _ = network.predict(data.batch, Run(1), decoding, THRESHOLD)
            outputs = {"emotion": evidence.emotion, "cause": evidence.cause}
            yield f"{name} {decoding}", outputs | {"pairs": square(evidence.pairs)}
        for step, stage in enumerate(network.stages, 1):
            yield f"{name} {step}", loss_and_gradients(stage.loss, stage.parameters, data)
    for name, case in CURVES.items():
        for step, stage in enumerate(network_for(case).stages, 1):
            optimiser = Optimiser(
                stage.parameters, case.settings["learning_rate"], case.settings, CURVE_STEPS
            )
            losses = []
            for seed in range(CURVE_STEPS):
                losses.append(backward(stage.loss, data_for(case, seed)))
                optimiser.update(losses[-1], 1)
            yield f"{name} curve {step}", {"losses": losses}


def square(band):
    """[clauses, 2 * reach + 1] as [emotion clause, cause clause]."""
    scores = np.zeros((len(band), len(band)))
    emotions, places = band.nonzero()
    causes = emotions + places - band.shape[1] // 2
    assert (causes >= 0).all()
    scores[emotions, causes] = band[emotions, places]
    return scores


if __name__ == "__main__":
    arrays = {f"{group}:{name}": x for group, named in results() for name, x in named.items()}
    np.savez(sys.argv[1], instruction_set=kernels.instruction_set(), **arrays)
