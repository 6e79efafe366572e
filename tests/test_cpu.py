"""Thread counts, and threads across a fork."""

import os
import subprocess
import sys

import pytest

from ecpe_fast import _native, cpu

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not _native.HAS_OPENMP, reason="these read /proc, and need threads"
)

PRELUDE = """
import os, signal, numpy as np

def ours(threads=3, rows=500):
    from ecpe_fast import cpu, kernels
    kernels.softmax(np.zeros((rows, 500), np.float32), threads=threads)
    return cpu.thread_count(threads)

def theirs():
    import torch
    torch.set_num_threads(2)
    assert torch.ones(1 << 20).exp().sum() > 0

def running():
    return len(os.listdir("/proc/self/task"))

def in_child(work):
    if os.fork() == 0:
        signal.alarm(40)
        work()
        os._exit(0)
    assert os.wait()[1] == 0
"""


def output(program, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    settings = kept | {"OMP_WAIT_POLICY": "passive", "OPENBLAS_NUM_THREADS": "1"} | variables
    command = [sys.executable, "-u", "-c", PRELUDE + program]
    run = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=90)
    assert run.returncode == 0, run.stderr
    return list(map(int, run.stdout.split()))


@pytest.mark.parametrize(("dynamic", "threads"), [("", 3), ("false", 16)])
def test_a_team_is_sized_by_its_work_unless_told_not_to_be(dynamic, threads):
    variables = {"OMP_DYNAMIC": dynamic} if dynamic else {}
    assert output("ours(16, rows=20); print(running())", **variables) == [threads]


def test_forks_beside_pytorch():
    program = """
def late_import():
    print(ours(), running())
    in_child(lambda: print(ours()))

def ours_then_theirs():
    print(ours(), running())
    theirs()

in_child(lambda: print(ours(), running()))  # before any OpenMP
theirs()
in_child(late_import)  # PyTorch's threads were lost before we could end them
ours()
in_child(ours_then_theirs)
theirs()
in_child(lambda: in_child(ours_then_theirs))
print(ours())
"""
    assert output(program) == [3, 3, 1, 1, 1, 3, 3, 3, 3, 3]


def test_pytorch_imported_only_in_the_child():
    assert output("ours(); in_child(theirs); print(ours())") == [3]


def test_places_bind_the_first_thread_but_leave_every_core_in_use():
    program = """
from ecpe_fast import cpu
print(cpu.thread_count(None), len(os.sched_getaffinity(0)))
cpu.unbind_thread()
print(len(os.sched_getaffinity(0)))
"""
    cores = os.sched_getaffinity(0)
    usable = min(len(cores), cpu._quota())
    assert output(program, OMP_PLACES="threads") == [usable, 1, len(cores)]
    assert output(program, OMP_PLACES=f"{{{min(cores)}}}") == [1, 1, 1]


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/a/b", {"cpu.max": "800000 100000", "a/b/cpu.max": "50000 100000"}, 1),
        ("0::/a", {"other/cpu.max": "100000 100000"}, cpu.MAX_THREADS),
        (
            "5:cpuset:/b\n4:cpu,cpuacct:/a/b",
            {"cpu/a/cpu.cfs_quota_us": "400000", "cpu/a/cpu.cfs_period_us": "100000"}
            | {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"},
            4,
        ),
    ],
)
def test_the_tightest_of_nested_quotas_holds(tmp_path, membership, files, cores):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cpu._quota(tmp_path, tmp_path / "membership") == cores


@pytest.mark.parametrize("faster", [True, False])
def test_auto_picks_bf16_only_where_it_is_faster(monkeypatch, faster):
    monkeypatch.setattr(_native, "BF16_IS_FASTER", faster)
    assert cpu.precision_among("auto", ("auto",)) == ("bf16" if faster else "fp32")
