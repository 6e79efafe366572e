import numpy as np
import pytest

from ecpe_fast import _native, kernels

PRECISIONS = kernels.precisions()
TRAINING = [one for one in PRECISIONS if one != "int8"]

# (rows, depth, columns): every tail of a tile, vector, panel and cell; then the edges of a pass
# (48 rows), a task (96), a slab (128 or 256), and weights too large for one task (384 kB).
SHAPES = [
    *((rows, 5, 19) for rows in range(15)),
    *((7, depth, 17) for depth in range(1, 68)),
    *((7, 3, columns) for columns in range(1, 132)),
    *((edge + by, 9, 33) for edge in (48, 96, 128, 256, 512) for by in (-1, 0, 1)),
    (3, 700, 601),
    (50, 1601, 70),
]


def dense(x, weight, bias=None, precision="fp32", out=None):
    return _native.dense(x, _native.Packed(weight, precision, False, 1), bias, out, 1)


def whole_numbers(draw, *shape):
    return draw.random.integers(-9, 10, shape).astype(np.float32)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_whole_numbers_multiply_exactly_at_every_edge(draw, largest_weight, precision):
    for rows, depth, columns in SHAPES:
        x, weight = whole_numbers(draw, rows, depth), whole_numbers(draw, depth, columns)
        x[:, 0], weight[-1] = 127, -largest_weight  # int8's scales are then 1
        bias = whole_numbers(draw, columns)
        found = dense(x, weight, bias, precision)
        assert np.array_equal(found, x @ weight + bias), (rows, depth, columns)


@pytest.mark.parametrize("rows", [1, 20])
def test_the_largest_int8_products_do_not_saturate(largest_weight, rows):
    signs = np.array([[1, -1]], np.float32)
    x, weight = np.tile(127 * signs.T, (rows, 400)), np.tile(largest_weight * signs, (400, 9))
    assert np.array_equal(dense(x, weight, None, "int8"), x @ weight)


@pytest.mark.parametrize("precision", TRAINING)
def test_whole_numbers_have_exact_gradients_at_every_edge(draw, precision):
    for shape in SHAPES:
        rows, depth, columns = shape
        x, d_y = whole_numbers(draw, rows, depth), whole_numbers(draw, rows, columns)
        weight = whole_numbers(draw, depth, columns)
        d_weight, d_bias = weight.copy(), np.ones(columns, np.float32)
        _native.dense_backward(x, d_y, d_weight, d_bias, precision, 1)
        d_x = _native.dense(d_y, _native.Packed(weight, precision, True, 1), None, None, 1)
        assert np.array_equal(d_weight, weight + x.T @ d_y), shape
        assert np.array_equal(d_bias, 1 + d_y.sum(0)), shape
        assert np.array_equal(d_x, d_y @ weight.T), shape


@pytest.mark.parametrize("precision", PRECISIONS)
def test_random_shapes(each_draw, exact, precision):
    draw = each_draw
    rows, depth, columns = draw.size(300), draw.size(200), draw.size(200)
    # Rows and columns of very different sizes show up any scale that they share.
    x = draw.floats(rows, depth) * np.exp(draw.floats(rows, 1, scale=3))
    weight = draw.floats(depth, columns) * np.exp(draw.floats(columns, scale=3))
    bias, d_y = draw.floats(columns), draw.floats(rows, columns)
    (exact(x).dot(weight, precision) + bias).check(dense(x, weight, bias, precision))
    if precision in TRAINING:
        d_weight, d_bias = np.zeros_like(weight), np.zeros_like(bias)
        _native.dense_backward(x, d_y, d_weight, d_bias, precision, 1)
        exact(x.T).dot(d_y, precision).check(d_weight)
        exact(d_y).sum(0)[0].check(d_bias)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_view_is_read_and_written_within_its_edges(draw, precision):
    def framed(inner):
        frame = np.pad(inner, 2, constant_values=np.nan)
        return frame, frame[2:-2, 2:-2]

    for width in range(1, 20):
        x, weight = draw.floats(7, width), draw.floats(width, width)
        frame, out = framed(np.zeros_like(x))
        dense(framed(x)[1], framed(weight)[1], None, precision, out)
        assert np.array_equal(frame, framed(dense(x, weight, None, precision))[0], equal_nan=True)

        (frame, d_weight), plain = framed(np.zeros_like(weight)), np.zeros_like(weight)
        _native.dense_backward(framed(x)[1], out, d_weight, None, TRAINING[-1], 1)
        _native.dense_backward(x, out.copy(), plain, None, TRAINING[-1], 1)
        assert np.array_equal(frame, framed(plain)[0], equal_nan=True)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_zero_rows_and_columns_give_the_bias(draw, precision):
    x, weight, bias = draw.floats(4, 20), draw.floats(20, 20), draw.floats(20)
    x[1] = weight[:, 2] = 0
    y = dense(x, weight, bias, precision)
    assert np.array_equal(y[1], bias)
    assert (y[:, 2] == bias[2]).all()


@pytest.mark.parametrize("precision", ["bf16", "int8"])
def test_a_precision_rounds_only_where_the_cpu_has_it(draw, precision):
    x, weight = draw.floats(4, 20), draw.floats(20, 20)
    same = np.array_equal(dense(x, weight, None, precision), dense(x, weight))
    assert same == (precision not in PRECISIONS)


def test_the_ceiling_counts_the_work_done():
    for precision in PRECISIONS:
        assert (
            _native.run_at_peak(precision, 200, 1) == 2 * _native.run_at_peak(precision, 100, 1) > 0
        )
