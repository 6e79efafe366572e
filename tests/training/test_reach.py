"""No label is passed over in silence."""

from dataclasses import replace

import pytest

import ecpe_fast
from ecpe_fast import Document, InputWarning
from ecpe_fast.training.reach import fitted_reach
from tests.stories import TEST, TRAINING, options, train

pytestmark = pytest.mark.filterwarnings("error::ecpe_fast.InputWarning")


def apart(distance, count=1):
    return [Document(["glad", *["the cat"] * (distance - 1), "because"], [(0, distance)])] * count


def stretched(documents):
    """With five more clauses between each emotion and its cause."""
    return [
        replace(d, clauses=[*d.clauses[:c], *["bus"] * 5, *d.clauses[c:]], pairs=[(e, c + 5)])
        for d in documents
        for e, c in d.pairs
    ]


def test_the_default_radius_follows_the_labels():
    model = train(stretched(TRAINING), epochs=8)
    assert model.settings["radius"] == 6
    assert model.evaluate(stretched(TEST)).pair.f1 > 0.8


@pytest.mark.parametrize(
    ("name", "preset", "far", "needed"),
    [("radius", 4, 9, 9), ("reach", 10, 40, 40), ("window", 48, 21, 62)],  # a line end is a token
)
def test_each_kind_of_reach_widens_and_never_narrows(name, preset, far, needed):
    assert fitted_reach({name: preset}, apart(1, 9) + apart(far), set()) == {name: needed}
    assert fitted_reach({name: preset}, apart(1, 9), set()) == {name: preset}


@pytest.mark.parametrize(
    ("documents", "radius", "lost"),
    [
        (apart(1, 96) + apart(9, 4), 4, 4),
        (apart(1, 50) + apart(6, 49) + apart(20), 6, 1),
        (apart(1, 50) + apart(200, 50), 4, 50),
    ],
)
def test_a_few_far_or_hopeless_pairs_are_counted_instead(documents, radius, lost):
    with pytest.warns(InputWarning, match=f"in {lost} of 100 training pairs.*--radius"):
        assert fitted_reach({"radius": 4}, documents, set()) == {"radius": radius}


@pytest.mark.parametrize(("given", "radius"), [({"radius": 3}, 3), ({"preset": "paper"}, 2)])
def test_a_given_radius_and_the_papers_stay(given, radius):
    with pytest.warns(InputWarning, match=f"6 of 6 training pairs.* {radius} clauses"):
        assert train(stretched(TEST[:10]), epochs=1, **given).settings["radius"] == radius


def test_emotions_without_a_list_of_pairs_are_reported():
    idle = [Document(["cat glad"], emotions={0: "joy"}), Document(["a dog"])]
    with pytest.warns(InputWarning, match="1 of 12 documents have emotions but no list of pairs"):
        model = train(TEST[:10] + idle, epochs=1)
    with pytest.warns(InputWarning, match="1 of 12 documents have emotions"):
        model.evaluate(TRAINING[:10] + idle)


def test_emotions_without_any_cause_are_learned():
    lone = [replace(one, pairs=[]) for one in TRAINING]
    with pytest.warns(InputWarning, match="no emotion has a cause"):
        scores = ecpe_fast.train(lone, **options(epochs=12)).evaluate(TEST)
    assert scores.emotion.f1 > 0.9
    assert not scores.pair.predicted
