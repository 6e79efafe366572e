"""The phrase model, through the API."""

import copy
import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecpe_fast
from ecpe_fast import Document, InputError
from ecpe_fast.inference import phrases
from ecpe_fast.text import limits
from tests.stories import (
    PHRASED_TEST,
    PHRASED_TRAINING,
    TEST,
    TRAINING,
    WORDS,
    options,
    reloaded,
    same_weights,
    train,
    trained,
)

TEXT = "The <b>old</b> cat &amp; dog ＧＬＡＤ, because the rain, a red door."
TEXTS = [one.text for one in PHRASED_TEST]


@pytest.fixture
def model():
    return trained("phrase")


def test_it_learns_from_spans(model):
    scores = model.evaluate(PHRASED_TEST)
    assert min(scores.pair.f1, scores.emotion.f1, scores.category_accuracy) > 0.9
    (pair,) = model.predict(TEXT).pairs
    assert (*pair[:3], pair.category) == (0, 1, "ＧＬＡＤ", "joy")
    assert pair.cause_text in ("the rain", "the rain,")


def test_span_labels_choose_it():
    given = options("phrase", epochs=1) | {"model": None}
    assert ecpe_fast.train(PHRASED_TEST, **given).name == "phrase"


def test_it_learns_from_clause_labels():
    assert train(TRAINING, model="phrase", epochs=24).evaluate(TEST).pair.f1 > 0.8


def test_a_clause_model_learns_from_spans_as_from_their_clauses():
    clauses = [Document(one.clauses, one.pairs, one.emotions) for one in PHRASED_TRAINING]
    assert [one.pairs for one in clauses] == [one.pairs for one in TRAINING]
    assert same_weights(train(PHRASED_TRAINING), train(clauses))


def test_round_trip(model, tmp_path):
    again = reloaded(model, tmp_path)
    assert (again.settings, again.held_out) == (model.settings, model.held_out)
    assert list(again.predict_many(TEXTS)) == list(model.predict_many(TEXTS))


def test_an_ensemble_is_its_members_mean(model, tmp_path):
    pair = train(PHRASED_TEST, model="phrase", ensemble=2, threads=2)
    assert same_weights(pair, train(PHRASED_TEST, model="phrase", ensemble=2))

    def chance(*members):
        contents = replace(model.contents, members=list(members))
        return ecpe_fast.Model(contents).predict("cat glad", threshold=0).emotions[0].score

    (sure,) = model.contents.members
    unsure = sure | {"tags.weight": 0.8 * sure["tags.weight"]}
    assert chance(sure) != chance(unsure)
    assert chance(sure, unsure) == pytest.approx((chance(sure) + chance(unsure)) / 2, abs=1e-6)
    assert same_weights(reloaded(pair, tmp_path), pair)


@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_a_result_depends_on_neither_batch_nor_threads(model, precision, tmp_path):
    texts = [*TEXTS, "", "zebra glad, because quagga. " * 1500, ["cat glad", "because"], *TEST[:3]]
    one = reloaded(model, tmp_path, precision)
    alone = [one.predict(text, threshold=0) for text in texts]
    several = reloaded(model, tmp_path, precision, threads=2)
    assert list(several.predict_many(texts[::-1], threshold=0))[::-1] == alone
    assert list(several.predict_many(texts[:40] * 60, threshold=0)) == alone[:40] * 60


def test_sections_lose_and_repeat_nothing(model, monkeypatch):
    text = " ".join(TEXTS)
    whole = model.predict(text)
    monkeypatch.setattr(phrases, "SECTION_TOKENS", 37)
    cut = model.predict(text)
    assert [pair[:4] + pair[5:8] for pair in cut.pairs] == [p[:4] + p[5:8] for p in whole.pairs]
    assert [one.span for one in cut.emotions] == [one.span for one in whole.emotions] != []


@pytest.mark.parametrize("text", [" ".join(TEXTS), TEXTS], ids=["string", "clauses"])
def test_a_text_full_of_cues_reads_as_any_other(model, monkeypatch, text):
    plain = list(model.predict_many([TEXT, text]))
    monkeypatch.setattr(phrases, "_MANY_CUES", 5)
    lazy = list(model.predict_many([TEXT, text]))
    assert lazy == plain == pickle.loads(pickle.dumps(lazy))
    ours, theirs = lazy[1].pairs, plain[1].pairs
    assert not isinstance(ours, list)
    assert (len(ours), ours[-1], ours[1:4]) == (len(theirs), theirs[-1], theirs[1:4])
    assert lazy[1].to_dict() == plain[1].to_dict()


def test_too_many_tokens_are_refused_after_the_texts_before(model, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_TOKENS", 20_000)
    found = model.predict_many([TEXT, "cat " * 20_001])
    assert next(found).pairs
    for call in (lambda: next(found), lambda: model.predict("cat " * 20_001)):
        with pytest.raises(InputError, match="20,000 tokens"):
            call()


def test_an_unread_result_pickles_and_copies_without_its_batch(model):
    alone = model.predict(TEXT)
    for duplicate in (copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))):
        assert duplicate(next(model.predict_many([TEXT, *TEXTS]))) == alone
    assert TEXTS[0].encode() not in pickle.dumps(next(model.predict_many([TEXT, *TEXTS])))
    assert not hasattr(model.predict(TEXT), "pears")


ODD = ["&amp;", "<br>", "İ", "ﬁ", "㍿", "👩‍👩‍👧", "高兴", "\ud800", "\r\n", ", ", "n't", ":)"]
STRINGS = st.lists(st.sampled_from([f" {w} " for w in WORDS] + ODD) | st.text(max_size=3)).map(
    "".join
)


@pytest.mark.parametrize("kind", ["phrase", "slsn"])
@settings(max_examples=100)
@given(before=STRINGS, after=STRINGS)
def test_every_span_lies_within_any_string_and_slices_to_its_text(kind, before, after):
    text = f"{before} the cat glad {after}"
    found = trained(kind).predict(text, threshold=0)
    spans = [(one.span, one.text, one.clause) for one in found.emotions]
    for pair in found.pairs:
        spans.append((pair.emotion_span, pair.emotion_text, pair.emotion))
        spans.append((pair.cause_span, pair.cause_text, pair.cause))
    assert found.text == text
    for (start, end), words, clause in spans:
        assert 0 <= start < end <= len(text)
        assert text[start:end] == words
        assert 0 <= clause < len(found.clause_texts)
