import signal
import threading
import time

import pytest

from ecpe_fast import Interrupted, TrainingError, cpu, cross_validate
from ecpe_fast.training.optimiser import Optimiser
from ecpe_fast.training.workers import MAX_AT_ONCE, raise_if_stopped, run_all
from tests.stories import TEST, TRAINING, options, same_weights, train

needs_threads = pytest.mark.skipif(cpu.thread_count(2) < 2, reason="built without threads")


def until_stopped(_):
    while True:
        raise_if_stopped()
        time.sleep(0.001)


def fail(_):
    raise TrainingError("no good")


@pytest.mark.parametrize(
    ("jobs", "threads", "shares"),
    [(1, 4, [4]), (2, 1, [1, 1]), (2, 5, [2, 2]), (3, 2, [1, 1, 2]), (10, 16, [2] * 8 + [8] * 2)],
)
def test_jobs_share_the_threads(jobs, threads, shares):
    assert run_all([int] * jobs, threads, in_turn=False) == shares
    assert run_all([int] * jobs, threads, in_turn=True) == [threads] * jobs


def test_so_many_run_at_once_and_no_more():
    together = threading.Barrier(MAX_AT_ONCE, timeout=60)

    def job(_):
        together.wait()
        return threading.get_ident()

    assert len(set(run_all([job] * 2 * MAX_AT_ONCE, 64, in_turn=False))) == MAX_AT_ONCE


def test_one_error_stops_every_job_and_the_jobs_within_those():
    def nested(threads):
        return run_all([until_stopped] * 2, threads, in_turn=False)

    before = set(threading.enumerate())
    with pytest.raises(TrainingError, match="no good"):
        run_all([until_stopped, nested, fail], 6, in_turn=False)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("kind", ["slsn", "dqan"])
def test_members_side_by_side_equal_members_in_turn(kind, capfd):
    def record(model):
        return [(e.member, e.step, e.epoch, e.loss, e.validation) for e in model.history]

    serial = train(TRAINING[:50], model=kind, ensemble=3)
    parallel = train(TRAINING[:50], model=kind, ensemble=3, threads=2, progress=True)
    assert same_weights(serial, parallel)
    assert (record(serial), serial.held_out) == (record(parallel), parallel.held_out)
    assert "100%" in capfd.readouterr().err


def test_after_epoch_is_called_in_order_on_the_calling_thread():
    calls = []

    def watch(current):
        calls.append((threading.current_thread(), len(current.history)))

    train(TEST, ensemble=2, threads=2, after_epoch=watch)
    assert calls == [(threading.current_thread(), epochs) for epochs in range(4)]


def test_folds_side_by_side_equal_folds_in_turn():
    given = options() | {"folds": 2, "ensemble": 2, "best_test_epoch": True, "threshold": 0.1}
    assert cross_validate(TEST, **given | {"threads": 4}) == cross_validate(TEST, **given)


@needs_threads
def test_ctrl_c_stops_all_members_and_keeps_the_best_epoch(monkeypatch):
    update, once, workers = Optimiser.update, threading.Lock(), set()

    def interrupting(optimiser, *arguments):
        workers.add(threading.current_thread())
        if len(workers) == 2 and optimiser._updates and once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        update(optimiser, *arguments)

    monkeypatch.setattr(Optimiser, "update", interrupting)
    with pytest.raises(Interrupted) as raised:
        train(TEST, ensemble=3, threads=2, epochs=100_000, batch_size=1000)
    assert not any(worker.is_alive() for worker in workers)
    assert raised.value.model.settings["ensemble"] == 1
    assert raised.value.model.predict(TEST[0]).status == "ok"
