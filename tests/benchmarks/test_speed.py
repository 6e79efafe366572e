"""The speed benchmark's peers give the package's answers, and its checks can fail."""

from copy import copy
from functools import cache

import pytest
import torch

from benchmarks.speed import workload
from benchmarks.speed.engines import onnx_phrase, onnx_runtime, pytorch_training
from benchmarks.speed.jobs import PredictionJob, training_job
from benchmarks.speed.race import race
from benchmarks.speed.text_job import TextJob


@pytest.fixture(autouse=True)
def denormals_back():
    """Both peers leave this thread flushing them."""
    yield
    torch.set_flush_denormal(False)


@pytest.fixture(scope="module")
def job_of(tmp_path_factory):
    @cache
    def job(model, preset="paper"):
        small = workload.Workload("sample-en", model, 12, 16, epochs=25, preset=preset)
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
    job = copy(job_of("slsn"))
    assert race(job, {"fp32": job.ours("fp32", 1)}, rounds=1)["fp32"].total > 0
    job.pairs = {pair: score + 0.01 for pair, score in job.pairs.items()}
    with pytest.raises(SystemExit, match="too far"):
        race(job, {"fp32": job.ours("fp32", 1)}, rounds=1)


def test_the_peers_find_our_pairs_at_the_default_preset(job_of):
    job = job_of("slsn", "default")
    assert job.ours("fp32", 1)[0].builders[0]().answer() == pytest.approx(job.pairs, abs=1e-4)
    pairs = onnx_runtime.Predictor(job.problem, "fp32", 1, 40, slack=20).answer()
    assert pairs == pytest.approx(job.pairs, abs=1e-4)


def test_pytorch_replays_our_epoch_and_another_is_refused(job_of):
    job = training_job(job_of("slsn").workload, 100, epoch=2)
    losses, _ = pytorch_training.Replay(job.checked, "fp32", slack=400).run()
    assert losses == pytest.approx(job.checked.losses, rel=1e-5)
    job.checked.epochs[0].rates = [1.0] * len(job.checked.epochs[0].rates)
    with pytest.raises(SystemExit, match="too far"):
        job.check("ours", [job.checked])


def test_onnx_runtime_finds_the_built_in_models_phrases():
    texts = ["I am furious because they lost my bag", "", "So happy that it fits! Sad it tore."]
    job = TextJob("builtin", texts, texts, sample=3)
    pairs = onnx_phrase.Predictor(job.problem, "fp32", 1, 2, slack=20).answer()
    assert pairs == pytest.approx(job.pairs, abs=1e-4)
    assert pairs
