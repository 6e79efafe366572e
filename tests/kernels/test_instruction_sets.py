"""The instruction set is chosen at import, so each of the others needs a process of its own.

Leave this file out where a process cannot start another, as under an emulator.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ecpe_fast import kernels

OTHERS = [name for name in kernels.instruction_sets() if name != kernels.instruction_set()]
DESCRIBE = """
import zlib, numpy
from ecpe_fast import _native, kernels
mask = _native.dropout(numpy.ones((9, 37), numpy.float32), None, None, 0.5, 12345 << 20, 1)
print(kernels.instruction_set(), zlib.crc32(mask))
"""


def python(name, *arguments):
    environment = os.environ | {"ECPE_FAST_ISA": name, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", OTHERS)
def test_this_folder_passes_on(name):
    # The checks of arguments come before any instruction set's code.
    left_out = [
        f"--ignore={Path(__file__).with_name('test_bad_arguments.py')}",
        f"--ignore={__file__}",
    ]
    run = python(
        name, "-m", "pytest", "-qx", "-pno:cacheprovider", Path(__file__).parent, *left_out
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_no_team_is_cut_short_on_the_default_either():
    """This process may have loaded the kernels before conftest.py could set OMP_DYNAMIC."""
    tests = Path(__file__).with_name("test_bit_identity.py")
    run = python("", "-m", "pytest", "-qx", "-pno:cacheprovider", tests, "-k", "threads")
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_best_is_the_default_and_any_draws_the_same_masks():
    best, generic = (python(name, "-c", DESCRIBE).stdout.split() for name in ("", "Generic"))
    assert (best[0], generic[0]) == (kernels.instruction_sets()[0], "generic")
    assert best[1] == generic[1]


def test_an_unknown_name_is_refused_with_the_choices():
    message = python("avx9", "-c", DESCRIBE).stderr.splitlines()[-1]
    assert "avx9" in message
    assert all(name in message for name in kernels.instruction_sets())
