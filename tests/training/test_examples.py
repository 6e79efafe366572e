import numpy as np
import pytest

from ecpe_fast.training.examples import MAX_JOINED, Example, cut, epoch_of, join


def test_joining_moves_every_label_along():
    first = Example(["a", "b"], [(1, 0)], {1: "joy"}, [(1, 1)])
    second = Example(["c"], [(0, 0)], {0: "fear"}, [(0, 0)])
    whole = Example(list("abc"), [(1, 0), (2, 2)], {1: "joy", 2: "fear"}, [(1, 1), (2, 2)], 2)
    assert join([first, second]) == whole
    assert first.clauses == ["a", "b"]


def test_cutting_removes_causes_and_all_emotions():
    assert cut(Example(list("abcde"), [(1, 0)], {3: "joy"})) == Example(["c", "e"], [], {})


@pytest.mark.parametrize(("joined", "emotion_free"), [(0, 0), (0.75, 0.25), (1, 1)])
def test_an_epoch_has_each_document_once(joined, emotion_free):
    examples = [Example([f"calm{n}", f"glad{n}", f"why{n}"], [(1, 2)], {}) for n in range(100)]
    epoch = epoch_of(examples, joined, emotion_free, np.random.default_rng(0))
    whole = join(epoch)
    calm = [clause for clause in whole.clauses if clause.startswith("calm")]
    assert sorted(calm) == sorted(one.clauses[0] for one in examples)
    assert len(whole.pairs) == 100 * (1 - emotion_free)
    assert all(whole.clauses[e] == whole.clauses[c].replace("why", "glad") for e, c in whole.pairs)
    assert 0 <= 100 * joined - sum(one.documents for one in epoch if one.documents > 1) <= 1
    assert max(one.documents for one in epoch) <= MAX_JOINED
