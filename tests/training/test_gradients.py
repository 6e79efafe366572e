from dataclasses import replace

import numpy as np
import pytest

from ecpe_fast.layers import Run, WordsAsVectors
from ecpe_fast.networks import MODELS, settings_for
from ecpe_fast.training.corpus import Corpus
from ecpe_fast.training.examples import join
from ecpe_fast.training.gradients import backpropagate
from tests.networks.cases import draw
from tests.stories import TRAINING, VECTORS, same_weights, train

DOCUMENTS = TRAINING[:3]
WORDS = [[clause.split() for clause in one.clauses] for one in DOCUMENTS]
CORPUS = Corpus(DOCUMENTS, WORDS, VECTORS, [])
LESSON = CORPUS.lesson([join(CORPUS.examples[:0:-1]), CORPUS.examples[0]])


def first_stage(model, **changes):
    sizes = {"dimension": VECTORS.dimension, "hidden": 5}
    network = MODELS[model](model, settings_for(model, "default", sizes | changes, documents=1))
    draw(network.stages[0].parameters, 0)
    return network.stages[0]


def passes(stage, nudge):
    """The word vectors of each pass, and the loss."""
    seen = []

    def loss(batch, labels, run):
        seen.append(batch.words.vectors(run).copy())
        return stage.loss(batch, labels, run)

    return seen, backpropagate(loss, LESSON, nudge, np.random.default_rng(0), 1)


def lesson_on(vectors):
    return LESSON._replace(batch=replace(LESSON.batch, words=WordsAsVectors(vectors)))


def test_joined_documents_stay_apart_as_sources():
    counts = [sum(map(len, clauses)) for clauses in WORDS]
    assert LESSON.sources.tolist() == np.repeat([2, 1, 0], counts[::-1]).tolist()


@pytest.mark.parametrize("model", ["slsn", "dqan"])
@pytest.mark.parametrize("changes", [{}, {"word_dropout": 0}, {"shared_encoder": False}])
def test_each_document_moves_the_set_length_up_the_steepest_slope(model, changes):
    stage = first_stage(model, **changes)
    (clean, nudged), _ = passes(stage, 0.25)
    own = nudged - clean
    lengths = np.sqrt(np.bincount(LESSON.sources, np.square(own).sum(1)))
    np.testing.assert_allclose(lengths, 0.25 * np.linalg.norm(clean[0]), rtol=1e-4)

    def slope(direction):
        """By finite differences, under the same dropout masks."""
        up, down = (
            stage.loss(
                lesson_on(clean + step * direction).batch,
                LESSON.labels,
                Run(1, random=np.random.default_rng(0)),
            )
            for step in (0.02, -0.02)
        )
        return up - down

    # Along the gradient, the slope of any part is in proportion to its squared length.
    first = own * (LESSON.sources == 0)[:, None]
    part = first * (np.arange(VECTORS.dimension) % 2 == 0)
    assert slope(first) > 0
    share = np.square(part).sum() / np.square(first).sum()
    assert slope(part) / slope(first) == pytest.approx(share, abs=0.02)


def test_the_gradient_is_the_sum_of_both_passes_under_one_mask():
    together, apart = first_stage("slsn"), first_stage("slsn")
    seen, loss = passes(together, 0.25)
    losses = [
        backpropagate(apart.loss, lesson_on(vectors), 0, np.random.default_rng(0), 1)
        for vectors in seen
    ]
    assert np.array_equal(together.parameters.gradients, apart.parameters.gradients)
    assert loss == losses[0] < losses[1]


def test_the_corpus_keeps_its_vectors():
    before = LESSON.batch.words.table.copy()
    passes(first_stage("slsn"), 1)
    assert np.array_equal(LESSON.batch.words.table, before)


def test_only_the_default_preset_nudges():
    assert len(passes(first_stage("slsn"), 0)[0]) == 1
    assert not same_weights(train(), train(adversarial=0))
    assert same_weights(train(preset="paper"), train(preset="paper", adversarial=0))
