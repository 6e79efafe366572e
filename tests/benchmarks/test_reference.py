"""The bucketed reference models against plain loops over one sequence at a time."""

import numpy as np
import pytest
import torch

from benchmarks.reference import SLSN, Batch, DualQuestioning, PlainStepTwo, StepOne, Trainer
from benchmarks.reference.layers import BiLSTM

D, H, P, HEADS, REACH = 7, 3, 4, 2, 3
X = 2 * H + 2 * P
SIDES = ("emotion", "cause")


def dense(name, inputs, outputs):
    return {f"{name}.weight": (inputs, outputs), f"{name}.bias": (outputs,)}


def lstm(name, inputs):
    return dense(f"{name}.input", inputs, 8 * H) | {f"{name}.recurrent": (2, H, 4 * H)}


def pool(name):
    return dense(name, 2 * H, 2 * H) | {f"{name}.query": (2 * H,)}


def encoder(name):
    return lstm(f"{name}.lstm", D) | pool(f"{name}.pool")


def norm(name):
    return {f"{name}.scale": (X,), f"{name}.shift": (X,)}


def drawn(shapes):
    rng = np.random.default_rng(0)
    return {name: rng.normal(0, 0.6, shape) for name, shape in shapes.items()}


def clause_shapes(linked=None):
    shapes = {}
    for side in SIDES:
        shapes |= encoder(f"{side}.encoder") | dense(f"{side}.label", 2 * H, 2)
        shapes |= lstm(f"{side}.context", 2 * H + 2 * (side == linked))
    return shapes


def slsn_weights():
    shapes = clause_shapes()
    for side in SIDES:
        shapes |= lstm(f"{side}.search", 2 * H) | dense(f"{side}.partner", 2 * H, 2)
    return drawn(shapes)


def dqan_weights():
    shapes = dense("pairs.words", D, 2 * H) | pool("pairs.pool") | norm("pairs.norm")
    shapes |= dense("pairs.label", 2 * X, 2) | {"pairs.distances": (2 * REACH + 1, P)}
    for name in (f"pairs.{side}" for side in SIDES):
        shapes |= dense(f"{name}.query", X, HEADS * X) | dense(f"{name}.output", HEADS * X, X)
        shapes |= {f"{name}.{part}.weight": (HEADS, X, X) for part in ("key", "value")}
        shapes |= norm(f"{name}.norm") | {f"{name}.value.bias": (HEADS, X)}
    return drawn(shapes)


def plain_weights():
    shapes = encoder("pairs.encoder") | dense("pairs.label", 4 * H + P, 2)
    return drawn(shapes | {"pairs.distances": (2 * REACH + 1, P)})


NETWORKS = {
    "slsn": (slsn_weights, lambda weights: SLSN(weights, gate=0.0)),
    "slsn without anchors": (slsn_weights, lambda weights: SLSN(weights, gate=1.0)),
    "inter-ec": (lambda: drawn(clause_shapes("cause")), lambda w: StepOne(w, wiring="inter-ec")),
    "inter-ce": (lambda: drawn(clause_shapes("emotion")), lambda w: StepOne(w, wiring="inter-ce")),
    "plain": (plain_weights, PlainStepTwo),
    "dqan": (dqan_weights, DualQuestioning),
}


def batch_of(slack):
    lengths = [3, 0, 5, 1, 2, 2, 0, 4, 1, 6, 3, 2]
    return Batch(
        vectors=np.random.default_rng(1).normal(size=(sum(lengths), D)),
        clause_lengths=lengths,
        document_lengths=[3, 1, 8],
        emotions=np.isin(range(12), [2, 3, 8]),
        causes=np.isin(range(12), [0, 3, 7]),
        pairs=[(2, 0), (3, 3), (8, 7)],
        candidates=[(2, 0), (8, 7), (3, 3), (4, 7), (11, 11)],
        slack=slack,
    )


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def test_bilstm_follows_the_equations():
    weights, batch = drawn(lstm("x", D)), batch_of(slack=100)
    expected = []
    for x in np.split(batch.vectors, np.cumsum(batch.clause_lengths)[:-1]):
        gates = (x @ weights["x.input.weight"] + weights["x.input.bias"]).reshape(-1, 2, 4 * H)
        states = np.zeros((len(x), 2, H))
        for direction, steps in enumerate((range(len(x)), reversed(range(len(x))))):
            h = c = np.zeros(H)
            for t in steps:
                z = (gates[t, direction] + h @ weights["x.recurrent"][direction]).reshape(4, H)
                i, f, _, o = 1 / (1 + np.exp(-z))
                c = f * c + i * np.tanh(z[2])
                h = states[t, direction] = o * np.tanh(c)
        expected.append(states.reshape(-1, 2 * H))
    found = BiLSTM(weights, "x")(torch.tensor(batch.vectors), batch.words)
    np.testing.assert_allclose(found.detach(), np.vstack(expected), atol=1e-12)


def test_folded_questions_equal_attention_with_keys_and_values():
    w, batch = dqan_weights(), batch_of(slack=100)

    def linear(name, x):
        return x @ w[f"pairs.{name}.weight"] + w[f"pairs.{name}.bias"]

    def scaled(name, x):
        return x * w[f"pairs.{name}.scale"] + w[f"pairs.{name}.shift"]

    words = np.split(linear("words", batch.vectors), np.cumsum(batch.clause_lengths)[:-1])
    clauses = [softmax(np.tanh(linear("pool", r)) @ w["pairs.pool.query"]) @ r for r in words]
    document, table = np.repeat(range(3), batch.document_lengths), w["pairs.distances"]
    expected = []
    for e, c in batch.candidates:
        near = [i for i in range(12) if max(abs(i - e), abs(i - c)) <= REACH]
        near = [i for i in near if document[i] == document[e]]
        rows = [np.hstack([clauses[i], table[REACH + i - e], table[REACH + i - c]]) for i in near]
        x, answers = scaled("norm", np.array(rows)), []
        for side, question in zip(SIDES, x[[near.index(e), near.index(c)]], strict=True):
            queries = linear(f"{side}.query", question).reshape(HEADS, 1, X)
            keys = w[f"pairs.{side}.key.weight"] @ x.T
            values = x @ w[f"pairs.{side}.value.weight"] + w[f"pairs.{side}.value.bias"][:, None]
            heads = softmax(queries @ keys / np.sqrt(X)) @ values
            answer = linear(f"{side}.output", heads.ravel()) + question
            answers.append(scaled(f"{side}.norm", answer))
        expected.append(softmax(linear("label", np.hstack(answers))))
    np.testing.assert_allclose(DualQuestioning(w).predict(batch)["pairs"], expected, atol=1e-12)


@pytest.mark.parametrize("name", NETWORKS)
def test_padding_reaches_no_output_or_gradient(name):
    draw, build = NETWORKS[name]
    exact, padded = build(draw()), build(draw())
    assert exact.backward(batch_of(0)) == pytest.approx(padded.backward(batch_of(100)), abs=1e-12)
    expected = exact.predict(batch_of(0)) | exact.gradients()
    found = padded.predict(batch_of(100)) | padded.gradients()
    for key, value in expected.items():
        np.testing.assert_allclose(found[key], value, atol=1e-12, equal_nan=False, err_msg=key)


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("bf16", [False, True])
def test_weights_come_back_and_training_lowers_the_loss(name, bf16):
    draw, build = NETWORKS[name]
    if bf16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("oneDNN has no bf16 on this CPU")
    weights = {key: value.astype(np.float32) for key, value in draw().items()}
    network = build(weights)
    network.bf16 = bf16
    np.testing.assert_equal(network.weights(), weights)
    trainer = Trainer(network, clip=10)
    network.predict(batch := batch_of(100))
    losses = [trainer.step(batch) for _ in range(4)]
    assert losses[-1] < losses[0]
