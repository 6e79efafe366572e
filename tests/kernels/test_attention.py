"""Pooling, window attention and question attention, one sequence at a time in float64."""

from itertools import pairwise

import numpy as np
import pytest

from ecpe_fast import _native, kernels


def spans(lengths):
    return [slice(*ends) for ends in pairwise(np.cumsum([0, *lengths]))]


def check_all(expected, tape, output, d_output, inputs):
    found = [output, *tape.gradients(output, d_output, inputs)]
    for estimate, array in zip(expected, found, strict=True):
        estimate.check(array)


def check_pool(draw, exact, lengths, width, precision):
    x, d_y = draw.floats(sum(lengths), width), draw.floats(len(lengths), width)
    weight, bias, query = draw.weight(width, width), draw.floats(width), draw.weight(width, 1)[:, 0]
    keys = (exact(x).dot(weight, precision) + bias).tanh(precision)
    scores = keys.dot(query[:, None]).T
    y, d_x, d_scores = exact(0 * d_y), exact(0 * x), exact(np.zeros((1, len(x))))
    for s, rows in enumerate(spans(lengths)):
        shares = scores[:, rows].softmax()
        y[s] = shares.dot(x[rows])[0]
        d_x[rows] = shares.T * d_y[s]
        d_scores[:, rows] = shares.softmax_gradient(exact(d_y[[s]]).dot(x[rows].T))
    d_keys = d_scores.T * query * (1 - keys * keys)
    d_x, d_weight = d_x + d_keys.dot(weight.T, precision), exact(x.T).dot(d_keys, precision)

    arguments = x, lengths, weight, bias, query
    predicted = kernels.attention_pool(*arguments, precision=precision, threads=1)
    y.check(predicted)
    if precision != "int8":
        tape = kernels.Tape()
        pooled = kernels.attention_pool(*arguments, precision=precision, threads=1, tape=tape)
        assert np.array_equal(pooled, predicted)
        expected = y, d_x, d_weight, d_keys.sum(0)[0], d_scores.dot(keys)[0]
        check_all(expected, tape, pooled, d_y, [x, weight, bias, query])


@pytest.mark.parametrize("precision", kernels.precisions())
class TestPooling:
    def test_random_shapes(self, each_draw, exact, precision):
        check_pool(each_draw, exact, each_draw.lengths(12, 40), each_draw.size(140), precision)

    def test_every_tail(self, draw, exact, precision):
        for size in range(1, 34) if precision == "fp32" else range(16, 34):
            check_pool(draw, exact, [size], size, precision)

    @pytest.mark.parametrize("lengths", [[], [0, 0], [0, 97, 0], [1, 300, 2, 0], [48, 48, 49]])
    def test_edges(self, draw, exact, precision, lengths):
        check_pool(draw, exact, lengths, 18, precision)


def check_window(draw, exact, lengths, width, radius, anchors):
    size = 2 * radius + 1
    queries, keys = draw.floats(sum(lengths), width, scale=0.3), draw.floats(sum(lengths), width)
    d_y = draw.floats(len(anchors) * size, width)
    y, d_queries, d_keys = exact(0 * d_y), exact(0 * queries), exact(0 * keys)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    places = np.full(len(d_y), -1)
    for a, i in enumerate(anchors):
        (j,) = ((owner == owner[i]) & (abs(np.arange(len(owner)) - i) <= radius)).nonzero()
        at = a * size + j - i + radius
        shares = exact(queries[[i]]).dot(keys[j].T).softmax()
        y[at], places[at] = shares.T * keys[j], j
        d_scores = shares.softmax_gradient((exact(d_y[at]) * keys[j]).sum(1).T)
        d_queries[[i]] += d_scores.dot(keys[j])
        d_keys[j] += shares.T * d_y[at] + d_scores.T * queries[i]

    tape = kernels.Tape()
    found = kernels.window_attention(queries, keys, lengths, anchors, radius, threads=1, tape=tape)
    check_all([y, d_queries, d_keys], tape, found, d_y, [queries, keys])
    offsets, centres = np.cumsum([0, *lengths]), np.array(anchors, np.int64)
    assert np.array_equal(
        _native.window(queries, keys, offsets, centres, radius, 1)[2].flat, places
    )


class TestWindows:
    def test_random_shapes(self, each_draw, exact):
        draw = each_draw
        lengths = [*draw.lengths(8, 30), 1]
        anchors = draw.random.integers(0, sum(lengths), draw.size(20))  # unsorted, with repeats
        check_window(draw, exact, lengths, draw.size(140), draw.size(12) - 1, anchors)

    def test_every_tail(self, draw, exact):
        for size in range(1, 34):
            check_window(draw, exact, [size], size, size // 2, [size // 2])

    @pytest.mark.parametrize("anchors", [[], range(7)])
    def test_beside_empty_sequences(self, draw, exact, anchors):
        check_window(draw, exact, [0, 1, 0, 0, 4, 2, 0], 5, 2, anchors)


def check_questions(draw, exact, lengths, width, heads):
    queries, d_y = (draw.floats(len(lengths), heads * width) for _ in range(2))
    keys, scale = draw.floats(sum(lengths), width), exact(width) ** -0.5
    y, d_queries = (exact(np.zeros((len(lengths), heads, width))) for _ in range(2))
    d_keys = exact(0 * keys)
    for s, rows in enumerate(spans(lengths)):
        asked, d_answers = queries[s].reshape(heads, width), d_y[s].reshape(heads, width)
        shares = (exact(asked).dot(keys[rows].T) * scale).softmax()
        d_scores = shares.softmax_gradient(exact(d_answers).dot(keys[rows].T) * scale)
        y[s], d_queries[s] = shares.dot(keys[rows]), d_scores.dot(keys[rows])
        d_keys[rows] = shares.T.dot(d_answers) + d_scores.T.dot(asked)

    tape = kernels.Tape()
    answers = kernels.question_attention(queries, keys, lengths, threads=1, tape=tape)
    found = tape.gradients(answers, d_y, [queries, keys])
    y.check(answers.reshape(-1, heads, width))
    d_queries.check(found[0].reshape(-1, heads, width))
    d_keys.check(found[1])


class TestQuestions:
    def test_random_shapes(self, each_draw, exact):
        draw = each_draw
        check_questions(draw, exact, draw.lengths(8, 80), draw.size(300), draw.size(6))

    def test_every_tail(self, draw, exact):
        for size in range(1, 34):
            check_questions(draw, exact, [size], size, 1 + size % 5)

    @pytest.mark.parametrize("lengths", [[], [0], [0, 3, 0, 1]])
    def test_empty_sequences(self, draw, exact, lengths):
        check_questions(draw, exact, lengths, 5, 2)


def test_huge_scores_pick_one_key():
    keys = np.array([[1, 0], [0, 1], [-1, 0]], np.float32)
    queries = keys * np.float32(1e30)
    assert np.array_equal(kernels.question_attention(queries[:1], keys, [3]), keys[:1])
    attended = kernels.window_attention(queries, keys, [3], [1], 1)
    np.testing.assert_allclose(attended, [[0, 0], [0, 1], [0, 0]], rtol=0, atol=1e-30)
    pooled = kernels.attention_pool(keys, [3], queries[:2], np.zeros(2, np.float32), queries[0])
    assert np.array_equal(pooled, keys[:1])
