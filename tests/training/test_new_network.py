import pytest

import ecpe_fast
from ecpe_fast import InputError
from ecpe_fast.networks import MODELS
from tests.stories import TEST, TRAINING, options, reloaded, train


def test_one_file_and_one_line_add_a_network(monkeypatch, tmp_path):
    monkeypatch.setitem(MODELS, "toy", "tests.training.toy_network:Toy")

    given = options(epochs=8) | {"model": "toy"}
    model = ecpe_fast.train(TRAINING, gap=1, **given)
    again = reloaded(model, tmp_path)
    assert (again.name, again.settings["gap"]) == ("toy", 1)
    assert list(again.predict_many(TEST)) == list(model.predict_many(TEST))
    scores = again.evaluate(TEST)
    assert min(scores.pair.f1, scores.category_accuracy) > 0.9
    with pytest.raises(InputError, match="gap must be a whole number from 0 to 9"):
        ecpe_fast.train(TRAINING, gap=10, **given)
    with pytest.raises(InputError, match="slsn has no setting 'gap'"):
        train(gap=1)
