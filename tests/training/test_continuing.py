"""`init=`: going on from a trained model."""

from dataclasses import replace

import numpy as np
import pytest

import ecpe_fast
from ecpe_fast import InputError
from ecpe_fast.networks import MODELS
from tests.stories import KINDS, TEST, VECTORS, phrased, same_weights, stories, train, trained


def awed(documents):
    """With a new category in place of joy, and a new word."""
    return [
        replace(
            one,
            clauses=[*one.clauses, "zebra"],
            emotions={at: name.replace("joy", "awe") for at, name in one.emotions.items()},
        )
        for one in documents
    ]


@pytest.mark.parametrize("name", MODELS)
def test_every_network_starts_from_its_own_weights(name, tmp_path):
    gate = {} if name in ("slsn", "phrase") else {"candidate_threshold": 0}
    start = train(TEST[:10], model=name, epochs=1, ensemble=2, **gate)
    start.save(tmp_path / "start.ecpe")
    still = {"epochs": 1, "learning_rate": 0, "average": 0, "threads": 1}
    still |= {"pair_epochs": 1, "pair_learning_rate": 0} if gate else {}
    assert same_weights(ecpe_fast.train(TEST[10:20], init=tmp_path / "start.ecpe", **still), start)


@pytest.mark.parametrize("kind", [*KINDS, "phrase"])
def test_a_few_labels_add_a_category_and_words_and_wreck_nothing(kind):
    form = phrased if kind == "phrase" else list
    start, before = trained(kind), trained(kind).weights
    short = {"epochs": 4} | ({"pair_epochs": 2} if kind in ("dqan", "inter-ec") else {})
    model = ecpe_fast.train(form(awed(stories(10, seed=3))), init=start, threads=1, **short)
    assert model.categories == [*start.categories, "awe"]
    assert model.vocabulary >= start.vocabulary | {"zebra"}
    assert 0.7 <= model.settings["threshold"] / start.settings["threshold"] <= 1
    assert model.evaluate(form(TEST)).pair.f1 > 0.85
    assert not same_weights(model, start)
    assert all((weight == before[name]).all() for name, weight in start.weights.items())


def test_a_phrase_model_keeps_half_of_its_old_weights_but_all_of_a_new_category():
    start, documents = trained("phrase"), phrased(awed(stories(10, seed=3)))
    averaged, plain = (
        ecpe_fast.train(documents, init=start, epochs=2, threads=1, **settings).weights
        for settings in ({}, {"init_share": 0})
    )
    for name, old in start.weights.items():
        width = old.shape[-1]
        halfway = (old + plain[name][..., :width]) / 2
        assert not np.array_equal(halfway, old)
        np.testing.assert_allclose(averaged[name][..., :width], halfway, atol=1e-6)
        np.testing.assert_array_equal(averaged[name][..., width:], plain[name][..., width:])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "dqan"}, "init is a slsn model"),
        ({"preset": "paper"}, "default preset"),
        ({"vectors": VECTORS}, "its own vectors"),
        ({"hidden": 9}, "hidden must stay 8"),
        ({"ensemble": 2}, "ensemble must stay 1"),
    ],
)
def test_its_shape_cannot_change(change, cause):
    with pytest.raises(InputError, match=cause):
        ecpe_fast.train(TEST, init=trained(), **change)
