"""On a real cluster of two worker processes, results equal the serial ones."""

import json
import os
import subprocess
import sys

import pytest
from dask.distributed import Client, LocalCluster

import ecpe_fast
from examples import dask_scoring
from tests.stories import TEST, TRAINING, options, trained


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its health checks, on any port
        local_directory=tmp_path_factory.mktemp("dask"),
    )
    with cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        yield client


@pytest.fixture
def parts(tmp_path):
    trained().save(tmp_path / "model.ecpe")
    paths = [tmp_path / f"part-{number}.jsonl" for number in range(8)]
    for number, path in enumerate(paths):
        ecpe_fast.write(TEST[5 * number : 5 * number + 5], path)
    return paths


def serial():
    return [found.to_dict() for found in trained().predict_many(TEST)]


def test_cross_validation(client):
    given = options("dqan", epochs=3) | {"folds": 2, "seeds": [0, 1], "best_test_epoch": True}
    spread = ecpe_fast.cross_validate(TRAINING, executor=client.get_executor(), **given)
    assert spread == ecpe_fast.cross_validate(TRAINING, **given)


def test_the_example_loads_the_model_before_any_task(client, parts, tmp_path):
    client.register_plugin(dask_scoring.LoadedModel(tmp_path / "model.ecpe"))
    (tmp_path / "model.ecpe").unlink()
    assert list(dask_scoring.predict_files(client, parts)) == serial()
    client.unregister_worker_plugin(dask_scoring.LoadedModel.name)


def test_the_example_as_a_command(client, parts, tmp_path):
    command = [
        sys.executable,
        dask_scoring.__file__,
        client.scheduler.address,
        "model.ecpe",
        *parts,
    ]
    printed = subprocess.check_output(command, cwd=tmp_path, timeout=300)
    assert list(map(json.loads, printed.splitlines())) == serial()
