"""Picking and placing values, and the anchored window, against plain Python."""

from itertools import pairwise, product

import numpy as np
import pytest

from ecpe_fast import InputError, _native
from ecpe_fast.layers import Run, Tape, anchored_window


def ints(values):
    return np.array(values, np.int64)


def floats(*shape):
    return np.zeros(shape, np.float32)


def test_values_above_a_threshold(each_draw):
    grid = each_draw.floats(each_draw.size(60), each_draw.size(9))
    threshold = float(grid[-1, 0])  # a value that equals it is not above it
    grid.flat[1::5], grid.flat[2::7] = np.nan, np.inf
    for view in grid, grid[::-2], grid[:0], grid[:, 0], grid[::-1, -1], grid[:0, 0]:
        rows = (view if view.ndim == 2 else view[:, None]).tolist()
        cells = [(i, j, x) for i, row in enumerate(rows) for j, x in enumerate(row)]
        above = [cell for cell in cells if cell[2] > threshold]
        assert _native.cells_above(view, threshold) == above
        assert _native.rows_above(view, threshold).tolist() == [i for i, j, _ in above if j == 0]


def test_take_sequences(each_draw):
    draw = each_draw
    offsets = np.cumsum([0, *draw.lengths(30, 900)])
    values = draw.random.integers(-(2**62), 2**62, offsets[-1])
    sequences = [values[first:end].tolist() for first, end in pairwise(offsets)]
    for count in 0, draw.size(60):
        chosen = draw.random.integers(0, len(sequences), count)
        taken, bounds = _native.take_sequences(values, offsets, chosen)
        assert (bounds[0], bounds[-1]) == (0, len(taken))
        found = [taken[first:end].tolist() for first, end in pairwise(bounds)]
        assert found == [sequences[at] for at in chosen]


def draw_windows(draw):
    """Offsets, anchors (unsorted, with repeats), a radius, and the row at each place or -1."""
    lengths, radius = [*draw.lengths(8, 30), 1], draw.size(12) - 1
    owner = np.repeat(np.arange(len(lengths)), lengths)
    anchors = draw.random.integers(0, len(owner), draw.size(40))
    places = [
        [
            j if 0 <= j < len(owner) and owner[j] == owner[i] else -1
            for j in range(i - radius, i + radius + 1)
        ]
        for i in anchors
    ]
    return np.cumsum([0, *lengths]), anchors, radius, ints(places)


@pytest.mark.parametrize(("multiplied", "mirrored"), list(product([False, True], repeat=2)))
def test_window_band(each_draw, multiplied, mirrored):
    offsets, anchors, radius, places = draw_windows(each_draw)
    # Each is a column of a softmax's output.
    own, others = (each_draw.floats(rows, 2)[:, 1] for rows in (offsets[-1], places.size))
    expected = floats(len(own), 2 * radius + 1)
    for i, partners, scores in zip(anchors, places, others.reshape(places.shape), strict=True):
        for j, other in zip(partners[partners >= 0], scores[partners >= 0], strict=True):
            cell = (j, radius + i - j) if mirrored else (i, radius + j - i)
            expected[cell] = own[i] * other if multiplied else min(own[i], other)
    assert np.array_equal(_native.window_band(own, others, places, multiplied, mirrored), expected)


def test_a_band_without_anchors_is_zero():
    band = _native.window_band(floats(2) + 1, floats(0), ints([]).reshape(0, 3), True, False)
    assert np.array_equal(band, floats(2, 3))


@pytest.mark.parametrize("threads", [1, 3])
def test_an_anchored_window_holds_its_keys_and_at_the_centre_its_query(each_draw, threads):
    draw = each_draw
    offsets, anchors, radius, places = draw_windows(draw)
    rows, width = offsets[-1], draw.size(300)
    # Whole numbers add up exactly, in any order.
    queries, keys, d_y = (
        draw.floats(count, width, scale=99).round() for count in (rows, rows, places.size)
    )
    y, d_queries, d_keys = 0 * d_y, 0 * queries, 0 * keys
    for at, j in enumerate(places.flat):
        if j >= 0:
            y[at] = keys[j]
            d_keys[j] += d_y[at]
        if at % places.shape[1] == radius:
            y[at] += queries[j]
            d_queries[j] += d_y[at]

    tape = Tape()
    tape.watch(queries), tape.watch(keys)
    found = anchored_window(queries, keys, offsets, anchors, radius, Run(threads, tape))
    found += tuple(tape.gradients(found[0], d_y, [queries, keys]))
    for array, expected in zip(found, [y, places, d_queries, d_keys], strict=True):
        assert np.array_equal(array, expected)


@pytest.mark.parametrize("kernel", [_native.rows_above, _native.cells_above])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([0.5], "NumPy array"),
        (np.zeros(3), "float32"),
        (np.zeros(3, ">f4"), "float32"),
        (floats(), "axes"),
        (floats(2, 2, 2), "axes"),
        (floats(2, 0), "column"),
        (floats(2, 4)[:, ::2], "contiguous"),
        (np.zeros(13, np.uint8)[1:].view(np.float32), "aligned"),
        (np.zeros(3, "f4,u1")["f0"], "aligned"),
    ],
)
def test_bad_values_are_refused(kernel, values, message):
    with pytest.raises(InputError, match=message):
        kernel(values, 0.5)


@pytest.mark.parametrize(
    ("offsets", "chosen"),
    [([0, 3], 1), ([0, 3], -1), ([], 0), ([0, 4], 0), ([-1, 3], 0), ([2, 1], 0), ([0, 2**62], 0)],
)
def test_sequences_out_of_range_are_refused(offsets, chosen):
    with pytest.raises(InputError, match=r"out of range|do not match"):
        _native.take_sequences(ints([7, 8, 9]), ints(offsets), ints([chosen]))


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("scores", "places"), [(3, [0, 1, 2]), (3, [0, -1, 1]), (3, [0, 2, 1]), (2, [-1, 0, 1])]
)
def test_places_out_of_range_are_refused(scores, places, mirrored):
    with pytest.raises(InputError, match=r"out of range|do not match"):
        _native.window_band(floats(2), floats(scores), ints([places]), True, mirrored)
