"""Running things in processes of their own: two thread pools in one process slow each other."""

import json
import multiprocessing
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any
from unittest import mock

from benchmarks.speed.report import ROOT

# By default glibc hands large blocks back, and PyTorch faults them in again at every step.
KEEP_FREED_MEMORY = dict.fromkeys(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"], str(2**31))

_held: Any = None


class Worker:
    """A new process that holds what `build` returns."""

    def __init__(self, build: Callable[[], Any], environment: Mapping[str, str]) -> None:
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        with mock.patch.dict(os.environ, environment):
            self._built = self._pool.submit(_hold, build)

    def wait(self) -> None:
        self._built.result()

    def call(self, method: str, *arguments: object) -> Future:
        self.wait()
        return self._pool.submit(_call, method, *arguments)

    def close(self) -> None:
        self._pool.shutdown()


def _hold(build: Callable[[], Any]) -> None:
    global _held
    _held = build()


def _call(method: str, *arguments: object) -> Any:
    return getattr(_held, method)(*arguments)


def probe(name: str, *arguments: object) -> Any:
    """Run one of `probes` in a bare interpreter, and give back the JSON that it prints."""
    command = [sys.executable, "-m", "benchmarks.speed.probes", name, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, cwd=ROOT))
