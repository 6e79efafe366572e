from dataclasses import replace

import pytest

import ecpe_fast
from ecpe_fast import Document
from ecpe_fast.training.examples import ordinary_forms
from tests import stories
from tests.conversations import conversations, trained

SETTINGS = ("speakers", "category_context", "cause_spans")
TEST = conversations(40, seed=1)


def test_speakers_context_and_spans_are_learned_unasked(tmp_path):
    model = stories.reloaded(trained(), tmp_path)
    scores = model.evaluate(TEST)
    assert model.name == "slsn"
    assert min(scores.pair.f1, scores.category_accuracy, scores.strict_f1) > 0.9
    assert model.evaluate([replace(one, speakers=None) for one in TEST]).pair.f1 < 0.8


def test_with_speakers_off_they_change_no_answer():
    model = stories.train(TEST, epochs=1, speakers=False)
    named, unnamed = (
        [found.pairs for found in model.predict_many(some, threshold=0)]
        for some in (TEST, [replace(one, speakers=None) for one in TEST])
    )
    assert any(named)
    assert named == unnamed


def test_only_who_is_the_same_matters_and_not_names_or_the_batch():
    names = {"Ann": "Bo", "Bo": "Cy"}
    for one, found in zip(TEST, trained().predict_many(TEST), strict=True):
        renamed = replace(one, speakers=[names[name] for name in one.speakers])
        assert trained().predict(renamed).to_dict() == found.to_dict()


def test_a_span_is_in_the_words_as_they_were_typed():
    turns = ["Late <b>Because</b>  CAT", "Glad", ""]
    call = Document(turns, unit="utterance", speakers=["Ann", "Bo", ""])
    assert trained().predict(call).pairs[0].cause_text == "Because</b>  CAT"
    found = trained().predict(call, threshold=0)
    assert 2 in {pair.cause for pair in found.pairs}
    assert all(found.text[slice(*pair.cause_span)] == pair.cause_text for pair in found.pairs)


@pytest.mark.parametrize(
    ("documents", "options", "expected"),
    [
        (stories.TEST, {}, [False, False, False]),
        (TEST, {"preset": "paper"}, [False, False, False]),
        (TEST, {"speakers": False, "ensemble": 2}, [False, True, True]),
        (TEST, {"model": "dqan"}, [True, True, None]),
        ([replace(one, spans=None, speakers=None) for one in TEST], {}, [False, True, False]),
    ],
)
def test_the_settings_follow_the_documents(documents, options, expected):
    model = stories.train(documents, epochs=1, **options)
    assert [model.settings.get(name) for name in SETTINGS] == expected
    assert model.predict(documents[0], threshold=0).emotions


def test_going_on_keeps_them_and_gains_a_category():
    more = [one.with_labels(spans=[s._replace(category="awe") for s in one.spans]) for one in TEST]
    model = ecpe_fast.train(more, init=trained(), epochs=1, threads=1)
    assert model.categories == ["fear", "joy", "awe"]
    assert all(model.settings[name] for name in SETTINGS)
    with pytest.raises(ecpe_fast.InputError, match="speakers must stay"):
        ecpe_fast.train(more, init=trained(), speakers=False)


def test_joined_conversations_share_no_speaker():
    _, [joined], _ = ordinary_forms(TEST[:2], trained().text)
    assert len(set(joined.speakers)) == sum(len(set(one.speakers)) for one in TEST[:2])
