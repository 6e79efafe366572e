import random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecpe_fast import InputError, themes
from ecpe_fast.vectors import WordVectors
from tests.predictions import marked

FLIGHTS = [
    ["they lost my bag", "my luggage never came", "lost baggage"],
    ["the flight was delayed", "the plane left three hours late"],
    ["the staff were rude", "an unfriendly crew"],
    ["他们弄丢了我的快递", "快递丢了"],
    ["服务员态度很差", "客服态度不好"],
]
LONERS = ["my cat died", "the wifi dropped", "it is what it is", "?!", "房间太脏"]


def angry(causes, category="anger"):
    return [marked(f"{{{category}|Ugh}}: [{cause}]") for cause in causes]


def groups(found):
    return sorted(sorted({cause.text for cause in theme.causes}) for theme in found)


def many_reviews():
    """Too many distinct causes for each to be a key of its own."""
    things = "dress skirt shirt jacket sweater".split()  # noqa: SIM905
    where = ["", " on me", " today", " this time", " again", " for her"]
    faults = ["too big", "huge", "too small", "tiny", "itchy", "scratchy"]
    return [f"this {a} is {b}{c}" for a in things for b in faults for c in where]


@pytest.mark.parametrize("language", [slice(3), slice(3, None)])
def test_a_few_causes_group_by_meaning(language):
    found = themes(angry([cause for group in FLIGHTS[language] for cause in group] + LONERS))
    assert groups(found) == sorted(map(sorted, FLIGHTS[language]))
    assert found.ungrouped == {"anger": len(LONERS)}
    assert all(any(theme.name in cause for cause in theme.examples) for theme in found)


def test_many_causes_group_by_the_fault_and_opposites_stay_apart():
    found = themes(angry(many_reviews()))
    names = sorted(sorted(theme.name.split(", ")) for theme in found)
    assert names == [["huge", "too big"], ["itchy", "scratchy"], ["tiny", "too small"]]
    assert [theme.count for theme in found] == [60] * 3


def test_like_causes_meet_among_many_others():
    [theme] = [one for one in themes(angry(FLIGHTS[0] + many_reviews())) if one.count < 10]
    assert sorted(theme.examples) == sorted(FLIGHTS[0])


def test_the_thing_under_review_is_no_reason_for_joy():
    found = themes(angry(["this dress"] * 6 + ["the pockets"] * 2, "joy") + angry(["this fee"] * 6))
    assert [theme.name for theme in found] == ["fee", "pockets"]
    assert found.ungrouped["joy"] == 6


def test_categories_are_apart_and_the_largest_theme_is_first():
    found = themes(angry(["the soup"] * 2, "joy") + angry(["it didn't work"] * 3 + ["the soup"]))
    assert [(one.name, one.category, one.count) for one in found] == [
        ("didn't work", "anger", 3),
        ("soup", "joy", 2),
    ]
    assert [cause.prediction for cause in found[0].causes] == [2, 3, 4]


def test_order_makes_no_difference():
    causes = many_reviews() + LONERS
    shuffled = random.Random(0).sample(causes, len(causes))
    one, other = (themes(angry(order)) for order in (causes, shuffled))
    assert [(t.name, t.examples) for t in one] == [(t.name, t.examples) for t in other]


@settings(max_examples=25)
@given(st.lists(st.text("ab 的快it'n\t\ud800😡", min_size=1).filter(str.strip), max_size=6))
def test_every_cause_is_counted_once(causes):
    found = themes(angry(causes * 2))
    assert sum(theme.count for theme in found) + found.ungrouped.total() == 2 * len(causes)
    assert all(theme.name and theme.examples for theme in found)


def test_another_language_takes_the_models_vectors():
    words = ["gepäck", "koffer", "verspätung", "kälte"]
    vectors = WordVectors.rounded(words, None, np.eye(4)[[0, 0, 1, 2]])
    found = themes(angry(words), SimpleNamespace(vectors=vectors))
    assert groups(found) == [["gepäck", "koffer"]]


def test_what_is_not_predictions_is_refused():
    assert themes([]) == []
    for given_ in (["a text"], angry(["rain"])[0], pd.DataFrame({"cause_text": ["rain"]})):
        with pytest.raises(InputError, match="predict_many"):
            themes(given_)
    with pytest.raises(InputError, match="Model"):
        themes([], "builtin")
