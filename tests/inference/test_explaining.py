"""Explanations, from the text to the numbers, against the PyTorch reference."""

import json
import pickle
from functools import cache

import numpy as np
import pytest
import torch

import ecpe_fast
from benchmarks import reference
from benchmarks.reference.layers import Pooling
from ecpe_fast.inference import phrases
from tests import stories
from tests.stories import TEST, VECTORS

TEXTS = TEST[:6]
MODELS = {
    "slsn": {"anchored": False, "shared_encoder": False},
    "anchored": {},
    "ensemble": {"ensemble": 2},
    "dqan": {"model": "dqan", "heads": 3},
}


@cache
def trained(name):
    if name == "phrase":
        sizes = {"hidden": 4, "layers": 1, "window": 8, "epochs": 2, "threads": 1}
        return ecpe_fast.train(TEST, model="phrase", vectors=VECTORS, **sizes)
    return stories.train(TEST, **MODELS[name])


def near(values):
    return pytest.approx(np.asarray(values), abs=1e-5)


def peer_of(model, found, stage=1, member=0, candidates=()):
    clauses = [clause.words for clause in found.clauses]
    vectors = VECTORS.lookup([word for words in clauses for word in words])
    batch = reference.Batch(vectors, list(map(len, clauses)), [len(clauses)], candidates=candidates)
    weights = model.contents.members[member]
    return reference.network_for(model.name, model.settings, weights, stage).eval(), batch


@pytest.mark.parametrize("name", MODELS)
def test_words_and_clauses(name):
    model = trained(name)
    for found in model.predict_many(TEXTS, explain=True):
        members = []
        for member in range(model.settings["ensemble"]):
            (peer, batch), shares = peer_of(model, found, member=member), []
            for pool in (one for one in peer.modules() if isinstance(one, Pooling)):
                pool.register_forward_pre_hook(lambda p, on, to=shares: to.append(p.shares(*on)))
            scores = peer.predict(batch)
            members.append([shares[0], shares[-1], scores["emotion"][:, 1], scores["cause"][:, 1]])
        expected = [np.mean(column, 0) for column in zip(*members, strict=True)]
        why = found.explanation
        assert [word.weight for word in why.words] == near(expected[0])
        assert [word.cause_weight for word in why.words] == near(expected[1])
        assert (why.emotion_scores, why.cause_scores) == (near(expected[2]), near(expected[3]))
        assert [found.text[slice(*word.span)] for word in why.words] == found.text.split()


@pytest.mark.parametrize("name", ["slsn", "anchored"])
def test_windows(name):
    model, seen = trained(name), 0
    for found in model.predict_many(TEXTS, explain=True):
        peer, batch = peer_of(model, found)
        peer.gate = model.settings["candidate_threshold"]
        with torch.no_grad():
            outputs = peer(batch)
        for side in ("emotion", "cause"):
            windows = [window for window in found.explanation.windows if window.side == side]
            assert [window.anchor for window in windows] == outputs[f"{side}.anchors"].tolist()
            for at, window in enumerate(windows):
                inside, seen = outputs[f"{side}.inside"][:, at], seen + 1
                assert window.clauses == (window.anchor + peer.offsets[inside, 0]).tolist()
                assert window.partners == near(
                    outputs[f"{side}.partners"][inside, at].softmax(1)[:, 1]
                )
                if name == "slsn":
                    assert window.attention == near(outputs[f"{side}.attention"][inside, at])
                else:
                    assert window.attention is None
    assert seen


def test_questions():
    model, seen = trained("dqan"), 0
    for found in model.predict_many(TEXTS, explain=True):
        peer, batch = peer_of(model, found, 2, candidates=found.candidates)
        peer.attention = {}
        peer.predict(batch)
        assert len(found.explanation.questions) == 2 * len(found.candidates)
        for question in found.explanation.questions:
            both = peer.attention[found.candidates.index((question.emotion, question.cause))]
            own, seen = both.chunk(2)[question.side == "cause"], seen + 1
            assert np.array(question.attention) == near(own[:, : len(question.clauses)])
            assert {question.emotion, question.cause} <= set(question.clauses)
    assert seen


def test_cue_probabilities(monkeypatch):
    model, text = trained("phrase"), "The old dog was GLAD, because the bus ran late"
    words = list(model.predict_many(["", "home", text], explain=True))[2].explanation.words
    none = np.empty((0, 2), np.int64)
    vectors, lengths = VECTORS.lookup([word.text for word in words]), np.array([len(words)])
    batch = reference.TokenBatch(vectors, lengths, none, none[:, 0], none, none[:, 0], 8)
    tags = reference.network_for("phrase", model.settings, model.weights).predict(batch)["tags"]
    assert [word.weight for word in words] == near(1 - tags[:, 0])
    assert (words[4].text, words[4].span, words[-1].clause) == ("glad", (16, 20), 1)
    monkeypatch.setattr(phrases, "SECTION_TOKENS", 4)
    assert model.predict(text, explain=True).explanation.words == words


@pytest.mark.parametrize("name", [*MODELS, "phrase"])
def test_it_changes_no_answer_and_is_absent_unless_asked_for(name):
    model, texts = trained(name), [*TEXTS, "", [], ["", "glad"], "I can't, the dog's <b>glad</b>!"]
    odd = "a\x1cdog\x85ran\u200bhome\xa0late\u2028glad\ufeffcat\x00key \ud800"
    texts += [odd, ecpe_fast.Document([odd, "a\nb"], segmented=True)]
    for text, found in zip(texts, model.predict_many(texts, explain=True), strict=True):
        plain, answer = model.predict(text), json.loads(json.dumps(found.to_dict()))
        assert pickle.loads(pickle.dumps(found)) == found == model.predict(text, explain=True)
        words = answer.pop("explanation")["words"]
        assert [word["clause"] - 1 for word in words] == [w.clause for w in found.explanation.words]
        assert (plain.explanation, plain.to_dict()) == (None, answer)
        assert "ecpe-shade" not in plain.highlighted()
        assert all(0 <= strength <= 1 for strength in found.explanation.strengths())
    assert "ecpe-shade" in model.predict(TEXTS[0], explain=True).highlighted()
