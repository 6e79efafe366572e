"""Ensemble members and folds, trained side by side: one batch is too small to fill many cores."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from ecpe_fast import cpu

Result = TypeVar("Result")

# Each job has its own memory, and more than this would mostly wait for Python's lock.
MAX_AT_ONCE = 8


class _Worker(threading.local):
    stops: tuple[threading.Event, ...] = ()  # of its own call, and of each call around that


_worker = _Worker()


def raise_if_stopped() -> None:
    """A job calls this often, since only the main thread hears Ctrl-C."""
    if any(stop.is_set() for stop in _worker.stops):
        raise CancelledError


def run_all(jobs: Sequence[Callable[[int], Result]], threads: int, in_turn: bool) -> list[Result]:
    """Each job's result. A job is told how many of the threads are its own.

    After Ctrl-C or one job's error, this raises only when all the jobs have stopped.
    """
    at_once = 1 if in_turn else min(len(jobs), threads, MAX_AT_ONCE)
    if at_once == 1:
        return [job(threads) for job in jobs]
    stop, submitted = threading.Event(), threading.Event()
    stops = (*_worker.stops, stop)

    def start_worker() -> None:
        cpu.unbind_thread()
        _worker.stops = stops
        submitted.wait()  # Ctrl-C in `submit` can leave a thread that the pool will not wait for

    pool = ThreadPoolExecutor(at_once, "ecpe_fast", start_worker)
    try:
        futures = []
        for first in range(0, len(jobs), at_once):
            together = jobs[first : first + at_once]  # the last few share all the threads
            futures += [pool.submit(job, threads // len(together)) for job in together]
        submitted.set()
        pending = set(futures)
        while pending:  # in short waits, which Ctrl-C can end on every system
            done, pending = wait(pending, 0.2, FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
        submitted.set()
        pool.shutdown()
