import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import ecpe_fast
from ecpe_fast.cli import main
from ecpe_fast.vectors import WordVectors


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture
def cli(capfd):
    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capfd.readouterr())

    return run


@pytest.fixture
def refused(cli):
    """Runs a command that must fail, and gives its one line."""

    def run(*arguments, status=1):
        result = cli(*arguments)
        assert (result.status, result.out, result.err.count("\n")) == (status, "", 1), result
        return result.err

    return run


@pytest.fixture
def start():
    """Starts the command as a process, with pipes."""
    started = []

    def run(*arguments):
        pipe = subprocess.PIPE
        command = [sys.executable, "-m", "ecpe_fast", *map(str, arguments)]
        started.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def sample():
    return ecpe_fast.datasets.load("sample-en").splits["all"]


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Options that train in an instant."""
    path = tmp_path_factory.mktemp("vectors") / "vectors.npz"
    WordVectors(["the"], None, np.ones((1, 16), np.float16)).save(path)
    return ["--vectors", path, "--hidden", 4, "--epochs", 1]


@pytest.fixture(scope="session")
def model_path(tmp_path_factory, sample):
    path = tmp_path_factory.mktemp("model") / "sample.ecpe"
    settings = {"dimension": 32, "hidden": 16, "epochs": 40, "average": 0, "threshold": 0.2}
    ecpe_fast.train(sample, threads=1, **settings).save(path)
    return Path(path)
