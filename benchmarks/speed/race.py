"""Timing engines side by side: checked first, then interleaved, and the best run kept."""

import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any, Protocol

from benchmarks.speed.engines import Seconds
from benchmarks.speed.processes import Worker

_SETTLE_SECONDS = 0.05  # for the last engine's threads to stop spinning
_WORTH_REPEATING = 1.2  # a setting this much slower than its engine's best is dropped


@dataclass
class Setting:
    """One way to run an engine: in one process, or in several that share the documents."""

    description: str
    builders: list[Callable[[], Any]]
    environment: Mapping[str, str] = field(default_factory=dict)
    count: int | None = None  # of documents, if not the job's


@dataclass
class Rate:
    rates: dict[str, float]  # documents a second, under the names of the engine's `Seconds`
    setting: str
    check: str

    @property
    def total(self) -> float:
        return self.rates["total"]


class Job(Protocol):
    count: int

    def check(self, name: str, results: list) -> str:
        """Say how near the processes' results are to the reference; raise if too far."""


class _Runner:
    def __init__(self, name: str, setting: Setting, stack: ExitStack) -> None:
        self.name, self.setting = name, setting
        self.workers = [
            stack.enter_context(closing(Worker(build, setting.environment)))
            for build in setting.builders
        ]
        self.runs: list[Seconds] = []

    def call(self, method: str) -> list:
        time.sleep(_SETTLE_SECONDS)
        futures = [worker.call(method) for worker in self.workers]
        return [future.result() for future in futures]

    def run(self) -> None:
        seconds = [own for _, own in self.call("run")]
        self.runs.append(max(seconds, key=lambda part: part["total"]))

    def best(self, name: str = "total") -> float:
        return min(run[name] for run in self.runs)


def race(job: Job, engines: Mapping[str, list[Setting]], rounds: int) -> dict[str, Rate]:
    """Each engine's rate at its best setting."""
    print(f"timing {job}", file=sys.stderr)
    with ExitStack() as stack:
        runners = [_Runner(name, one, stack) for name, tried in engines.items() for one in tried]
        for runner in runners:
            for worker in runner.workers:
                worker.wait()
        checks = {runner: job.check(runner.name, runner.call("answer")) for runner in runners}
        for _ in range(rounds):
            for runner in runners:
                runner.run()
            best = {
                name: min((one for one in runners if one.name == name), key=_Runner.best)
                for name in engines
            }
            runners = [r for r in runners if r.best() <= _WORTH_REPEATING * best[r.name].best()]
    return {
        name: Rate(
            {
                part: (runner.setting.count or job.count) / runner.best(part)
                for part in runner.runs[0]
            },
            runner.setting.description,
            checks[runner],
        )
        for name, runner in best.items()
    }
