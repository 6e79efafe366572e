"""Dropout, and picking and summing rows."""

import numpy as np
import pytest

from ecpe_fast import _native, layers


def mask(rate, key, shape=(300, 203)):
    return _native.dropout(np.ones(shape, np.float32), None, None, rate, key, 1)


def assert_share(happened, chance):
    assert abs(happened.mean() - chance) < 5 * (chance * (1 - chance) / happened.size) ** 0.5


@pytest.mark.parametrize("rate", [0.01, 0.2, 0.5, 0.99])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    y = mask(rate, 7)
    assert_share(y == 0, rate)
    np.testing.assert_allclose(y[y != 0], 1 / (1 - float(np.float32(rate))), rtol=2e-7)


def test_dropped_elements_are_independent(draw):
    key, *others = draw.random.bit_generator.random_raw(9).tolist()
    kept = mask(0.5, key) > 0
    for line in [*kept, *kept.T]:
        assert_share(line, 0.5)
    for lag in (1, 2, 4, 8, 16, 203):
        assert_share(kept.flat[lag:] == kept.flat[:-lag], 0.5)
    for other in others:
        assert_share(kept == (mask(0.5, other) > 0), 0.5)


def test_the_backward_pass_draws_the_same_mask(each_draw):
    draw, tape = each_draw, layers.Tape()
    x, d_y = draw.floats(2, draw.size(40) + 9, draw.size(70))
    tape.watch(x)
    y = layers.dropout(x, 0.5, layers.Run(1, tape, draw.random))
    assert 0 < np.count_nonzero(y) < y.size
    assert np.array_equal(y, 2 * x * (y != 0))
    assert np.array_equal(*tape.gradients(y, d_y, [x]), 2 * d_y * (y != 0))


def test_rows_are_picked_from_the_table_and_its_overflow(draw):
    for width in range(1, 35):
        rows, ids = draw.floats(9, width), draw.random.integers(0, 9, 20)
        for rate in (0, 0.5):
            found = _native.dropout(rows[:6].copy(), rows[6:].copy(), ids, rate, 3, 1)
            assert np.array_equal(found, rows[ids] * mask(rate, 3, found.shape))


def test_add_rows(draw):
    for width in range(1, 35):
        rows, sums, ids = draw.floats(20, width), draw.floats(6, width), np.arange(20) % 5
        expected = sums.copy()
        np.add.at(expected, ids, rows)
        _native.add_rows(rows, ids, sums, 1)
        assert np.array_equal(sums, expected)


def test_compose_rows(each_draw, exact):
    draw = each_draw
    table, lengths = draw.floats(30, draw.size(70)).astype(np.float16), draw.lengths(12, 8)
    ids, offsets = draw.random.integers(0, 30, sum(lengths)), np.cumsum([0, *lengths])
    found = _native.compose_rows(table.view(np.uint16), ids, offsets, 0.25, 1)
    for row, start, end in zip(found, offsets[:-1], offsets[1:], strict=True):
        total = exact(table[ids[start:end]]).sum(0)
        if start < end:
            total = total * ((total * total).sum(1) * (16 / len(row))) ** -0.5
        total[0].check(row)


def test_int8_rows_compose_as_their_values_do(each_draw):
    random = each_draw.random
    table = random.integers(-128, 128, (9, each_draw.size(70)), np.int8)
    scales = 2 ** random.integers(-4, 3, 9).astype(np.float32)  # so that fp16 holds the products
    halves = (table * scales[:, None]).astype(np.float16).view(np.uint16)
    words = random.integers(0, 9, 12), np.array([0, 1, 1, 5, 12]), 0.25, 1
    found = _native.compose_int8_rows(table, scales, *words)
    assert np.array_equal(found, _native.compose_rows(halves, *words))


def test_compose_rows_reads_every_finite_half():
    halves = np.arange(0x7C00, dtype=np.uint16).reshape(-1, 31)
    table = np.concatenate([halves, halves | 0x8000])
    found = _native.compose_rows(table, np.arange(len(table)), np.arange(len(table) + 1), 1, 1)
    values = table.view(np.float16).astype(np.float64)
    np.testing.assert_allclose(found, values / np.sqrt((values**2).mean(1))[:, None], rtol=1e-6)
