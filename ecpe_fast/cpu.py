"""What this machine offers: its name, how many threads to use, and which precisions pay."""

import math
import os
from contextlib import suppress
from functools import cache
from numbers import Integral
from pathlib import Path

from ecpe_fast import _native
from ecpe_fast.errors import InputError

MAX_THREADS = 1024


def name() -> str:
    """The CPU's model, with the family where the model alone is vague, as in virtual machines."""
    import platform

    with suppress(OSError, KeyError):
        lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
        facts = {key.strip(): value.strip() for key, _, value in lines}
        return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    return platform.processor() or platform.machine()


def thread_count(threads: int | None) -> int:
    """`threads` checked, or the default: OMP_NUM_THREADS, else the cores that we may use."""
    if threads is None:
        asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
        threads = min(int(asked) if asked.isdecimal() and int(asked) else _cores(), MAX_THREADS)
    if not isinstance(threads, Integral) or not 1 <= threads <= MAX_THREADS:
        raise InputError(f"threads must be a whole number from 1 to {MAX_THREADS}, not {threads!r}")
    return int(threads) if _native.HAS_OPENMP else 1


def precision_among(precision: str, allowed: tuple[str, ...]) -> str:
    """The precision that will really run: fp32 where the CPU has no instructions for another."""
    if precision not in allowed:
        raise InputError(f"precision must be one of {', '.join(allowed)}, not {precision!r}")
    if precision == "auto":
        return "bf16" if _native.BF16_IS_FASTER else "fp32"
    return precision if precision in _native.PRECISIONS else "fp32"


def _cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, _container_quota())


@cache
def _container_quota() -> int:
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup 2, 1
        with suppress(OSError, ValueError):
            text = " ".join(Path("/sys/fs/cgroup", file).read_text() for file in files)
            quota, period = map(int, text.split())
            if quota > 0:
                return math.ceil(quota / period)
    return MAX_THREADS
