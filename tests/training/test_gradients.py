from dataclasses import replace

import numpy as np
import pytest

from ecpe_fast.layers import Run, WordsAsVectors
from ecpe_fast.networks import network_class
from ecpe_fast.training.clause_corpus import ClauseCorpus
from ecpe_fast.training.examples import join
from ecpe_fast.training.gradients import backpropagate
from ecpe_fast.training.settings import settings_for
from tests.networks.cases import draw
from tests.stories import TRAINING, VECTORS, same_weights, train

DOCUMENTS = TRAINING[:3]
WORDS = [[clause.split() for clause in one.clauses] for one in DOCUMENTS]
CORPUS = ClauseCorpus(DOCUMENTS, WORDS, VECTORS, [])
MINIBATCH = CORPUS.minibatch([join(CORPUS.examples[:0:-1]), CORPUS.examples[0]])


def first_stage(model, **changes):
    sizes = {"dimension": VECTORS.dimension, "hidden": 5}
    network = network_class(model)(model, settings_for(model, "default", sizes | changes, 1), 0)
    draw(network.stages[0].parameters, 0)
    return network.stages[0]


def passes(stage, noise):
    """The word vectors of each pass, and the loss."""
    seen = []

    def loss(batch, labels, run):
        seen.append(batch.words.vectors(run).copy())
        return stage.loss(batch, labels, run)

    return seen, backpropagate(loss, MINIBATCH, noise, np.random.default_rng(0), 1)


def minibatch_on(vectors):
    return MINIBATCH._replace(batch=replace(MINIBATCH.batch, words=WordsAsVectors(vectors)))


def test_joined_documents_stay_apart_as_sources():
    counts = [sum(map(len, clauses)) for clauses in WORDS]
    assert MINIBATCH.sources.tolist() == np.repeat([2, 1, 0], counts[::-1]).tolist()


@pytest.mark.parametrize("model", ["slsn", "dqan"])
@pytest.mark.parametrize("changes", [{}, {"word_dropout": 0}, {"shared_encoder": False}])
def test_each_document_moves_the_set_length_up_the_steepest_slope(model, changes):
    stage = first_stage(model, **changes)
    (clean, noisy), _ = passes(stage, 0.25)
    own = noisy - clean
    lengths = np.sqrt(np.bincount(MINIBATCH.sources, np.square(own).sum(1)))
    np.testing.assert_allclose(lengths, 0.25 * np.linalg.norm(clean[0]), rtol=1e-4)

    def slope(direction):
        """By finite differences, under the same dropout masks."""
        up, down = (
            stage.loss(
                minibatch_on(clean + step * direction).batch,
                MINIBATCH.labels,
                Run(1, random=np.random.default_rng(0)),
            )
            for step in (0.02, -0.02)
        )
        return up - down

    # Along the gradient, the slope of any part is in proportion to its squared length.
    first = own * (MINIBATCH.sources == 0)[:, None]
    part = first * (np.arange(VECTORS.dimension) % 2 == 0)
    assert slope(first) > 0
    share = np.square(part).sum() / np.square(first).sum()
    assert slope(part) / slope(first) == pytest.approx(share, abs=0.02)


def test_the_gradient_is_the_sum_of_both_passes_under_one_mask():
    together, apart = first_stage("slsn"), first_stage("slsn")
    seen, loss = passes(together, 0.25)
    losses = [
        backpropagate(apart.loss, minibatch_on(vectors), 0, np.random.default_rng(0), 1)
        for vectors in seen
    ]
    assert np.array_equal(together.parameters.gradients, apart.parameters.gradients)
    assert loss == losses[0] < losses[1]


def test_the_corpus_keeps_its_vectors():
    before = MINIBATCH.batch.words.table.copy()
    passes(first_stage("slsn"), 1)
    assert np.array_equal(MINIBATCH.batch.words.table, before)


def test_only_the_default_preset_adds_noise():
    assert len(passes(first_stage("slsn"), 0)[0]) == 1
    assert not same_weights(train(), train(adversarial=0))
    assert same_weights(train(preset="paper"), train(preset="paper", adversarial=0))
