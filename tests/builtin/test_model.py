"""The shipped model does what its card says."""

import pytest

import ecpe_fast
from ecpe_fast.vectors.shipped import BUILTIN_MODEL


@pytest.fixture(scope="module", params=["fp32", "int8"])
def model(request):
    return ecpe_fast.load("builtin", precision=request.param)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("I am furious because they lost my bag", ("anger", "furious", "they lost my bag")),
        ("They lost my bag, and I am not happy", ("anger", "not happy", "They lost my bag")),
        ("孩子发烧三天了，我很担心", ("fear", "担心", "孩子发烧三天了")),
        ("這家店的服務態度太差了，讓我很失望", ("sadness", "失望", "這家店的服務態度太差了")),
        ("今天 meeting 又被 cancel 了，好烦", ("anger", "好烦", "今天 meeting 又被 cancel 了")),
    ],
)
def test_it_finds_a_stated_feeling_and_its_cause(model, text, answer):
    pairs = model.predict(text).pairs
    assert [(pair.category, pair.emotion_text, pair.cause_text) for pair in pairs] == [answer]


@pytest.mark.parametrize(
    "text",
    [
        "The room was dirty and the staff were rude",
        "I wasn't worried",
        "You will love this blender",
        "Nobody was hurt",
        "Works fine",
        "我一点也不担心考试",
    ],
)
def test_judgements_and_denied_feelings_are_no_emotion(model, text):
    found = model.predict(text)
    assert (found.status, found.emotions) == ("ok", [])


def test_another_language_is_unfamiliar(model):
    assert model.predict("Estoy muy enfadado porque perdieron mi maleta").status == "unfamiliar"


def test_it_is_small_and_holds_no_handle_or_number(model):
    assert BUILTIN_MODEL.stat().st_size < 15e6
    assert all(map(str.isalpha, model.vocabulary))
