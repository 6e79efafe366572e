"""Outputs, losses and gradients against PyTorch in float64, on every instruction set."""

import os
import subprocess
import sys
from collections import defaultdict
from functools import cache, partial

import numpy as np
import pytest
import torch

from benchmarks import reference
from ecpe_fast import kernels
from tests.networks import cases
from tests.networks.cases import CASES, CURVES, data_for, network_for
from tests.networks.tolerances import assert_matches, assert_near_in_bf16, needs_bf16

# For bf16, which layers under 16 columns do not use.
WIDE_ENOUGH = ["slsn-anchored", "slsn-paper-size", "inter-ec", "dqan-short-reach"]
OUTPUTS = [(n, d) for n, case in CASES.items() for d in cases.network_class(case.model).DECODINGS]


def steps_of(named):
    return [(n, step) for n, case in named.items() for step in (1, 2)[: 1 + (case.model != "slsn")]]


@pytest.fixture(scope="module", params=kernels.instruction_sets())
def ours(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("parity") / "results.npz"
    subprocess.run(
        [sys.executable, "-m", "tests.networks.cases", path],
        cwd=request.config.rootpath,
        env=os.environ | {"ECPE_FAST_ISA": request.param},
        check=True,
    )
    groups = defaultdict(dict)
    with np.load(path) as saved:
        assert saved["instruction_set"] == request.param
        for key in saved:
            group, _, name = key.partition(":")
            groups[group][name] = saved[key]
    return groups


@pytest.fixture(scope="module", autouse=True)
def one_torch_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def peer_of(case, step, dtype, gate=cases.THRESHOLD):
    weights = {name: value.astype(dtype) for name, value in network_for(case).weights.items()}
    undropped = {name: 0 if "dropout" in name else value for name, value in case.settings.items()}
    peer = reference.network_for(case.model, undropped, weights, step)
    peer.gate = gate
    return peer


def batch_of(data, candidates=None):
    labels = data.labels
    return reference.Batch(
        data.vectors,
        data.clause_lengths,
        data.document_lengths,
        emotions=labels.emotion,
        causes=labels.cause,
        pairs=labels.pairs,
        candidates=labels.candidates if candidates is None else candidates,
        speakers=data.speakers,
        categories=labels.category,
        spans=labels.spans,
    )


@cache
def outputs(name, decoding, dtype):
    case = CASES[name]
    gate = case.settings["candidate_threshold"] if decoding == "mean" else cases.THRESHOLD
    found = peer_of(case, 1, dtype, gate).predict(batch_of(data_for(case)))
    clauses = {side: found[side][:, 1] for side in ("emotion", "cause")}
    if case.model == "slsn":
        return clauses | {"pairs": searched_pairs(found, decoding)}
    return clauses | {"pairs": judged_pairs(case, *clauses.values(), decoding, dtype)}


def searched_pairs(found, decoding):
    combine = np.multiply if decoding == "mean" else np.minimum
    e, c = (
        cases.square(combine(found[side][:, 1:], found[f"{side}.partners"]))
        for side in ("emotion", "cause")
    )
    c = c.T
    scores = {"E": e, "C": c, "I": np.minimum(e, c), "U": np.maximum(e, c), "mean": (e + c) / 2}
    return scores[decoding]


def judged_pairs(case, emotion, cause, decoding, dtype):
    possible = cases.possible_pairs(case.documents, case.settings["reach"])
    likely = np.minimum(emotion[possible[:, 0]], cause[possible[:, 1]])
    candidates = possible[likely > case.settings["candidate_threshold"]]
    judged = peer_of(case, 2, dtype).predict(batch_of(data_for(case), candidates))["pairs"]
    scores = np.zeros((len(emotion), len(emotion)))
    scores[tuple(candidates.T)] = judged[:, 1]
    return scores * np.outer(emotion, cause) if decoding == "joint" else scores


@cache
def gradients(name, step, dtype):
    peer = peer_of(CASES[name], step, dtype)
    loss = peer.backward(batch_of(data_for(CASES[name])))
    return {"loss": loss} | peer.gradients()


@cache
def curve(name, step, dtype, clipped=True):
    case = CURVES[name]
    clip = case.settings["clip_norm"] if clipped else None
    trainer = reference.Trainer(peer_of(case, step, dtype), case.settings["learning_rate"], clip)
    batches = [batch_of(data_for(case, seed)) for seed in range(cases.CURVE_STEPS)]
    return {"losses": np.array([trainer.step(batch) for batch in batches])}


@pytest.mark.parametrize(("name", "decoding"), OUTPUTS)
def test_outputs(ours, name, decoding):
    assert_matches(ours[f"{name} {decoding}"], partial(outputs, name, decoding))


@pytest.mark.parametrize(("name", "step"), steps_of(CASES))
def test_loss_and_every_gradient(ours, name, step):
    assert_matches(ours[f"{name} {step}"], partial(gradients, name, step))


@needs_bf16
@pytest.mark.parametrize(("name", "step"), steps_of({name: CASES[name] for name in WIDE_ENOUGH}))
def test_loss_and_every_gradient_in_bf16(name, step):
    stage = network_for(CASES[name], "bf16").stages[step - 1]
    found = cases.loss_and_gradients(stage.loss, stage.parameters, data_for(CASES[name]))
    assert_near_in_bf16(found, gradients(name, step, np.float64))


@pytest.mark.parametrize(("name", "step"), steps_of(CURVES))
def test_ten_steps_with_clipping(ours, name, step):
    assert_matches(ours[f"{name} curve {step}"], partial(curve, name, step))
    with pytest.raises(AssertionError):
        assert_matches(ours[f"{name} curve {step}"], partial(curve, name, step, clipped=False))


@pytest.mark.parametrize("name", CASES)
def test_each_case_is_what_it_claims(name):
    case = CASES[name]
    found = outputs(name, case.settings["decoding"], np.float64)
    for side in ("emotion", "cause"):
        picked = found[side] > cases.THRESHOLD
        assert picked.any() == (side not in case.silent)
        assert not picked.all()
    assert case.silent or found["pairs"].any()
