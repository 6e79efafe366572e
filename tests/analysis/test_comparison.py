import json

import numpy as np
import pytest

import ecpe_fast
from ecpe_fast import Document, InputError
from tests.conversations import conversations

GOLD = [Document(["a", "b"], [(0, 1)]) for _ in range(400)]


def system(right):
    return [[(0, 1)] if one else [(0, 0)] for one in right]


def test_the_interval_is_that_of_a_paired_difference():
    """With one guess a document, F1 is a mean, whose interval is known in closed form."""
    first = np.arange(400) < 240
    second = (np.arange(400) >= 40) & (np.arange(400) < 250)
    found = ecpe_fast.compare(GOLD, system(first), system(second)).pair
    gaps = first.astype(float) - second
    margin = 1.96 * gaps.std() / 20
    assert found[:3] == pytest.approx((0.6, 0.525, 0.075))
    assert found[3:5] == pytest.approx((0.075 - margin, 0.075 + margin), abs=0.004)
    assert found.p_value < 0.001


def test_a_system_does_not_differ_from_itself():
    found = system(np.arange(400) % 3)
    result = ecpe_fast.compare(
        [*GOLD, Document(["x"])], [*found, []], iter([*found, []]), resamples=50
    )
    assert result.pair[2:] == (0, 0, 0, 1)
    assert (result.documents, result.strict) == (400, None)


def test_it_agrees_with_score_and_repeats():
    gold = conversations(30)
    halved = [one if n % 2 else one.with_labels(spans=[]) for n, one in enumerate(gold)]
    result, scores = (
        ecpe_fast.compare(gold, halved, gold, resamples=99),
        ecpe_fast.score(gold, halved),
    )
    firsts = result.pair.first, result.strict.first, result.proportional.first
    assert firsts == pytest.approx((scores.pair.f1, scores.strict_f1, scores.proportional_f1))
    assert result.strict.low < result.strict.difference < result.strict.high < 0
    assert result == ecpe_fast.compare(gold, halved, gold, resamples=99)
    assert result != ecpe_fast.compare(gold, halved, gold, resamples=99, seed=1)
    assert json.loads(json.dumps(result.to_dict()))["strict"]["second"] == 1
    assert "proportional F1" in str(result)


@pytest.mark.parametrize("bad", [{"resamples": 0}, {"confidence": 95}, {"seed": -1}, {"seed": "a"}])
def test_bad_options_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        ecpe_fast.compare(GOLD, GOLD, GOLD, **bad)
