"""Cues, their windows and the softmax over spans, against brute force."""

import numpy as np
import pytest

from ecpe_fast import InputError, _native

LENGTHS = [3, 1, 7, 2, 6]
OFFSETS = np.cumsum([0, *LENGTHS])
SEEDS = range(8)


def ints(values, *shape):
    return np.array(values, np.int64).reshape(shape or np.shape(values))


def sequences(offsets):
    return [range(offsets[at], offsets[at + 1]) for at in range(len(offsets) - 1)]


@pytest.mark.parametrize("seed", SEEDS)
def test_cues_are_runs_above_the_gate_without_their_weak_ends(seed):
    offsets, gate, floor = ints([0, 0, 9, 10, 30, 30, 55]), 0.2, 0.5
    tags = np.random.default_rng(seed).dirichlet([0.8, 0.2, 0.2, 0.2], 55).astype(np.float32)
    chance, cues, categories, scores = 1 - tags[:, 0], [], [], []
    for text in sequences(offsets):
        for run in np.split(np.array(text, int), np.flatnonzero(chance[text] <= gate)):
            run = run[chance[run] > gate]
            if len(run) and (peak := chance[run].max()) > floor:
                strong = run[chance[run] >= peak / 2]
                votes = tags[strong[0] : strong[-1] + 1, 1:].sum(0)
                cues.append([strong[0], strong[-1] + 1])
                categories.append(votes.argmax())
                scores.append([peak, votes.max() / votes.sum()])
    found = _native.find_cues(tags, offsets, gate, floor)
    assert found[0].tolist() == cues != []
    assert found[1].tolist() == categories
    np.testing.assert_allclose(found[2], scores, rtol=1e-5)


def test_an_endless_cue_is_cut_and_nan_is_no_cue():
    tags = np.tile(np.float32([0, 1]), (70, 1))
    assert _native.find_cues(tags, ints([0, 70]), 0.2, 0)[0].tolist() == [
        [0, 32],
        [32, 64],
        [64, 70],
    ]
    assert _native.find_cues(tags * np.nan, ints([0, 70]), 0.2, 0)[0].shape == (0, 2)


@pytest.mark.parametrize("radius", [0, 1, 3, 100])
def test_a_window_stays_within_its_text(radius):
    offsets, cues = ints([0, 0, 4, 4, 5, 15]), [(0, 1), (2, 4), (4, 5), (5, 6), (9, 12), (14, 15)]
    rows, ends, anchors = [], [0], []
    for number, (start, end) in enumerate(cues):
        (text,) = (text for text in sequences(offsets) if start in text)
        for token in text:
            distance = min(token - start, 0) + max(token - end + 1, 0)
            anchors += [len(rows)] * (token == start)
            rows += [[token, number, distance + radius]] * (abs(distance) <= radius)
        ends.append(len(rows))
    found = _native.cue_windows(ints(cues), offsets, 15, radius)
    assert np.transpose(found[:3]).tolist() == rows
    assert (found[3].tolist(), found[4].tolist()) == (ends, anchors)


def drawn(seed, spread):
    random = np.random.default_rng(seed)
    logits = random.normal(0, spread, (OFFSETS[-1], 4)).astype(np.float32)
    return random, logits, OFFSETS[:-1] + random.integers(LENGTHS)


def every_choice(logits, rows, anchor):
    """Each span and then None, with the cells that its score adds up, and its log probability."""
    spans = [(start, end + 1) for start in rows for end in rows if start <= end]
    cells = np.zeros((len(spans) + 1, *logits.shape))
    for cell, (start, end) in zip(cells, spans, strict=False):
        cell[start, 0] = cell[end - 1, 1] = cell[start:end, 2] = 1
    cells[-1, anchor, 3] = 1
    scores = (cells * logits).sum((1, 2))
    return [*spans, None], cells, scores - np.logaddexp.reduce(scores)


@pytest.mark.parametrize("spread", [1, 100])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_loss_and_its_gradient(seed, spread):
    random, logits, anchors = drawn(seed, spread)
    gold, loss, gradient = [], 0, 0
    for rows, anchor in zip(sequences(OFFSETS), anchors, strict=True):
        spans, cells, logs = every_choice(logits, rows, anchor)
        right = random.permutation(len(spans) - 1)[: random.integers(3)].tolist()
        gold += [spans[at] for at in right]
        right = right or [-1]
        total = np.logaddexp.reduce(logs[right])
        loss -= total
        gradient += np.tensordot(np.exp(logs), cells, 1)
        gradient -= np.tensordot(np.exp(logs[right] - total), cells[right], 1)
    found = _native.span_cross_entropy(logits, OFFSETS, anchors, ints(gold, -1, 2), 0.5)
    assert found[0] == pytest.approx(0.5 * loss, rel=1e-5)
    np.testing.assert_allclose(found[1], 0.5 * gradient, atol=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_span_has_the_best_expected_overlap(seed):
    random, logits, anchors = drawn(seed, 1)
    ends = random.integers(2, 9, len(logits) + 5).cumsum()
    places = np.stack([np.append(0, ends[:-1] + 1), ends], 1)
    tokens = np.arange(len(logits)) + 5
    chosen, chances = _native.best_spans(logits, OFFSETS, anchors, tokens, places)
    for at, rows in enumerate(sequences(OFFSETS)):
        spans, _, logs = every_choice(logits, rows, anchors[at])
        weights = np.exp(logs) * np.append(logs[:-1] > logs[:-1].max() - 6, True)
        first, last = np.transpose([(places[s + 5, 0], places[e + 4, 1]) for s, e in spans[:-1]])
        shared = np.minimum.outer(last, last) - np.maximum.outer(first, first)
        dice = 2 * shared / np.add.outer(last - first, last - first)
        hits = (dice >= 0.5) * weights[:-1]
        best = (hits * (1 + dice)).sum(1).argmax()
        assert chosen[at].tolist() == [first[best], last[best]]
        assert chances[at] == pytest.approx(hits[best].sum() / weights.sum(), rel=1e-4)


@pytest.mark.parametrize("width", [1, 17, 64])
def test_sum_rows(width):
    random = np.random.default_rng(width)
    tables = [random.integers(-9, 9, (rows, width)).astype(np.float32) for rows in (1, 4, 30)]
    ids = [random.integers(-1, len(table), 700) for table in tables]
    expected = sum(table[at] * (at >= 0)[:, None] for table, at in zip(tables, ids, strict=True))
    for threads in (1, 3):
        assert np.array_equal(_native.sum_rows(tables, ids, threads), expected)


FLOATS, TWO, ANCHORS = np.zeros((5, 4), np.float32), ints([0, 2, 5]), ints([0, 2])
BAD_FLOATS = [FLOATS[:4], FLOATS.astype(float), FLOATS[0], FLOATS[:, :1].copy(), None]
BAD_OFFSETS = [ints([0, 2, 6]), ints([1, 2, 5]), ints([0, 6, 5]), ints([]), TWO.astype(np.int32)]
BAD_ANCHORS = [ints([0]), ints([2, 2]), ints([-1, 2]), ints([0, 5])]
BAD_SPANS = [ints([s]) for s in [(1, 3), (2, 2), (3, 2), (-1, 1), (4, 6), (5, 6), (0, 1, 2)]]
BAD_SPANS.append(ints([(2, 3), (0, 1)]))
# Each argument: a good value, then bad ones.
CALLS = {
    "find_cues": [[FLOATS, *BAD_FLOATS], [TWO, *BAD_OFFSETS], [0.2, -1, np.nan], [0.5]],
    "cue_windows": [[ints([(0, 1)]), *BAD_SPANS], [TWO, *BAD_OFFSETS], [5, 4], [1, -1, 10**9]],
    "span_cross_entropy": [
        [FLOATS, *BAD_FLOATS],
        [TWO, *BAD_OFFSETS],
        [ANCHORS, *BAD_ANCHORS],
        [ints([(0, 1)]), *BAD_SPANS],
        [1.0],
    ],
    "best_spans": [
        [FLOATS, *BAD_FLOATS],
        [TWO, *BAD_OFFSETS],
        [ANCHORS, *BAD_ANCHORS],
        [np.arange(5), np.arange(4), np.arange(1, 6), np.arange(-1, 4)],
        [np.arange(10).reshape(5, 2), np.arange(8).reshape(4, 2), np.arange(5)],
    ],
    "sum_rows": [
        [[FLOATS] * 2, [], [FLOATS], [FLOATS, FLOATS[:, :3]], [FLOATS, FLOATS[:2]], [FLOATS, None]],
        [[ANCHORS] * 2, [], [ANCHORS, TWO], [ANCHORS, ints([0, 5])], [ints([0, -2]), ANCHORS]],
        [1, 0],
    ],
}


@pytest.mark.parametrize("name", CALLS)
def test_bad_arguments_are_refused(name):
    function, good = getattr(_native, name), [values[0] for values in CALLS[name]]
    function(*good)
    for at, values in enumerate(CALLS[name]):
        for bad in values[1:]:
            with pytest.raises(InputError):
                function(*good[:at], bad, *good[at + 1 :])
