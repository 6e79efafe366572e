import numpy as np
import pytest

from ecpe_fast import _native, kernels


def check(draw, exact, rows, classes, scale):
    logits, d_y = draw.floats(rows, classes, scale=scale), draw.floats(rows, classes)
    tape = kernels.Tape()
    y, expected = kernels.softmax(logits, threads=1, tape=tape), exact(logits).softmax()
    expected.check(y)
    expected.softmax_gradient(exact(d_y)).check(*tape.gradients(y, d_y, [logits]))

    labels, weights = draw.random.integers(-1, classes, rows), np.abs(draw.floats(rows))
    losses, d_logits = _native.cross_entropy(logits, labels, weights, 1)
    counted = weights * (labels >= 0)
    gap = exact(logits.max(1)) - logits[np.arange(rows), labels]
    ((exact(logits).shifted_exp().sum(1).log()[:, 0] + gap) * counted).check(losses)
    ((expected - np.eye(classes)[labels]) * counted[:, None]).check(d_logits)


@pytest.mark.parametrize("scale", [1, 100])
def test_random_shapes(each_draw, exact, scale):
    check(each_draw, exact, each_draw.size(60), each_draw.size(200), scale)


def test_every_tail(draw, exact):
    for classes in range(1, 35):
        check(draw, exact, 3, classes, 3)


def test_two_classes_in_any_number_of_rows(draw, exact):
    for rows in range(35):
        check(draw, exact, rows, 2, 3)


@pytest.mark.parametrize(
    ("logits", "expected"),
    [
        ([1e30, 0, -1e30], [1, 0, 0]),
        ([3e38, -3e38, 3e38], [0.5, 0, 0.5]),
        ([-1e30, -1e30], [0.5, 0.5]),
        ([-np.inf, 5, 5], [0, 0.5, 0.5]),
        ([5, -np.inf], [1, 0]),
        ([1e-45, 0], [0.5, 0.5]),
    ],
)
def test_extreme_logits(logits, expected):
    found = kernels.softmax(np.array([logits], np.float32))
    np.testing.assert_allclose(found, [expected], rtol=0, atol=1e-30)


@pytest.mark.parametrize("poison", [np.nan, np.inf])
@pytest.mark.parametrize("classes", [2, 16, 37])
def test_an_undefined_row_gives_nan_and_spares_the_rest(draw, poison, classes):
    logits = draw.floats(classes + 1, classes)
    np.fill_diagonal(logits, poison)
    labels, weights = np.zeros(len(logits), np.int64), np.ones(len(logits), np.float32)
    for found in (
        kernels.softmax(logits).sum(1),
        _native.cross_entropy(logits, labels, weights, 1)[0],
    ):
        assert np.isnan(found).tolist() == [True] * classes + [False]


def test_a_confidently_wrong_label_has_a_finite_loss():
    logits, one = np.array([[1000, -1000]], np.float32), np.ones(1, np.float32)
    losses, d_logits = _native.cross_entropy(logits, np.array([1]), one, 1)
    assert losses.tolist() == [2000]
    assert d_logits.tolist() == [[1, -1]]
