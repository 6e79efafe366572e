"""The speed benchmark's peers give the package's answers, and its checks can fail."""

import pytest

from benchmarks.speed import workload
from benchmarks.speed.engines import onnx_runtime
from benchmarks.speed.jobs import PredictionJob
from benchmarks.speed.race import race


@pytest.fixture(scope="module")
def job_of(tmp_path_factory):
    def job(model):
        small = workload.Workload("sample-en", model, hidden=12, dimension=16, epochs=25)
        return PredictionJob(small, 40, one_a_call=False)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workload, "RESULTS", tmp_path_factory.mktemp("results"))
        patch.setattr(workload, "HELD_OUT", 40)
        yield job


@pytest.mark.parametrize("model", ["slsn", "dqan"])
def test_pytorch_finds_our_pairs(job_of, model):
    job = job_of(model)
    (setting,) = job.ours("fp32", 1)
    pairs, _ = setting.builders[0]().run()
    assert pairs == pytest.approx(job.pairs, abs=1e-4)


@pytest.mark.parametrize("documents_a_call", [1, 40])
def test_onnx_runtime_finds_pytorchs_pairs(job_of, documents_a_call):
    job = job_of("slsn")
    pairs, _ = onnx_runtime.Predictor(job.problem, "fp32", 1, documents_a_call, slack=20).run()
    assert pairs == pytest.approx(job.pairs, abs=1e-4)


def test_a_race_times_a_right_engine_and_refuses_a_wrong_one(job_of):
    job = job_of("slsn")
    assert race(job, {"fp32": job.ours("fp32", 1)}, rounds=1)["fp32"].total > 0
    job.pairs = {pair: score + 0.01 for pair, score in job.pairs.items()}
    with pytest.raises(SystemExit, match="too far"):
        race(job, {"fp32": job.ours("fp32", 1)}, rounds=1)
