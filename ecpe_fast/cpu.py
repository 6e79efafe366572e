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
    return int(threads) if _native.can_use_threads() else 1


def unbind_thread() -> None:
    """Let the calling thread run on any of our cores. Each Python worker thread should call this.

    Under OMP_PLACES or OMP_PROC_BIND, OpenMP binds the first thread to one core, and the threads
    that it starts inherit that.
    """
    if (cores := _native.placed_cores()) and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, cores)


def precision_among(precision: str, allowed: tuple[str, ...]) -> str:
    """The precision that will really run: fp32 where the CPU has no instructions for another."""
    if precision not in allowed:
        raise InputError(f"precision must be one of {', '.join(allowed)}, not {precision!r}")
    if precision == "auto":
        return "bf16" if _native.BF16_IS_FASTER else "fp32"
    return precision if precision in _native.PRECISIONS else "fp32"


def _cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(len(_native.placed_cores()) or allowed or 1, _quota())


@cache
def _quota(
    root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")
) -> int:
    """The cores' worth of time that our control group, and each one above it, allows."""
    groups = {Path()}
    with suppress(OSError):
        for line in membership.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(path.lstrip("/"))
                groups |= {own, *own.parents}
    cores = MAX_THREADS
    for group in groups:
        version_2 = [root / group / "cpu.max"]
        version_1 = [root / "cpu" / group / f"cpu.cfs_{part}_us" for part in ("quota", "period")]
        for files in (version_2, version_1):
            with suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = map(int, " ".join(file.read_text() for file in files).split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores
