"""Batches on worker threads: in order, in flat memory, and with faults in their place."""

import itertools
import threading

import pytest

from ecpe_fast import InputError
from ecpe_fast.inference.batching import batches, side_by_side


def numbered(count):
    """Batches of one text each."""
    return [[f"{number:02}"] for number in range(count)]


def echo(job, run):
    return job, run.threads


def test_results_keep_their_order_when_later_batches_finish_first():
    second_is_done = threading.Event()

    def work(job, run):
        assert job != ["00"] or second_is_done.wait(60)
        second_is_done.set()
        return job

    assert list(side_by_side(work, iter(numbered(50)), 3)) == numbered(50)


@pytest.mark.parametrize(("jobs", "threads", "share"), [(0, 2, 0), (2, 3, 3), (3, 3, 1), (5, 1, 1)])
def test_few_batches_share_the_threads_and_many_take_one_each(jobs, threads, share):
    found = list(side_by_side(echo, iter(numbered(jobs)), threads))
    assert found == [(job, share) for job in numbered(jobs)]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("sound", [0, 1, 20])
@pytest.mark.parametrize("in_reading", [False, True])
def test_a_fault_comes_after_the_results_before_it(threads, sound, in_reading):
    def checked(job, run=None):
        if job == [f"{sound:02}"]:
            raise InputError("faulty")
        return job

    found = side_by_side(checked, map(checked if in_reading else list, numbered(40)), threads)
    assert list(itertools.islice(found, sound)) == numbered(sound)
    with pytest.raises(InputError, match="faulty"):
        next(found)


def test_an_abandoned_iterator_has_read_little_ahead_and_leaves_no_thread():
    before, source = set(threading.enumerate()), itertools.count()
    found = side_by_side(echo, ([number] for number in source), 3)
    assert next(found) == ([0], 1)
    workers = set(threading.enumerate()) - before
    del found
    for worker in workers:
        worker.join(60)
    assert workers
    assert not any(worker.is_alive() for worker in workers)
    assert next(source) <= 10


def test_a_text_past_a_limit_raises_after_the_batch_before_it():
    def check(text):
        raise InputError("too long")

    found = batches(["a", "b", "c" * 100_000, "d"], 60_000, check)
    assert next(found) == ["a", "b"]
    with pytest.raises(InputError, match="too long"):
        next(found)


def test_endless_empty_texts_still_fill_batches():
    assert 1 < len(next(batches(itertools.repeat(""), 60_000, print))) < 10_000


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        (["ab", "cd", "efg"], ["ab", "cd", "ef", "g"]),
        (["ab", "cd", "efgh"], ["ab", "cd", "ef", "gh"]),
        (["abcde", "f"], ["abc", "def"]),
        ([["a" * 900], ["b" * 800]], ["a" * 900, "b" * 800]),
        ([["a" * 900], "bcd"], ["a" * 900, "bcd"]),
    ],
)
def test_the_last_round_is_shared_evenly_among_the_workers_in_order(jobs, expected):
    assert list(side_by_side(lambda batch, run: "".join(batch), map(list, jobs), 2)) == expected
