import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.categories import categories_in, standard_label
from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import InputError


@pytest.mark.parametrize(
    "label",
    ["", " ", "Neutral", "no", "No emotion.", "no_emotion", "N/A", "-", "(none)", "无", "0"],
)
def test_words_for_no_emotion(label):
    assert categories_in(label) == ()
    assert Document(["a"], [], {0: label}).emotion_clauses == set()


@pytest.mark.parametrize("label", ["Anger", " anger.", "ＡＮＧＥＲ", '"anger"', "anger/none"])
def test_spellings_of_one_category(label):
    assert Document(["a"], [], {0: label}).emotions == {0: "anger"}


@pytest.mark.parametrize("joiner", ["&", ", ", "/", ";", " and ", " + ", "|", "、", "，", "\n"])
def test_joined_categories(joiner):
    assert categories_in(f"Anger{joiner}fear.") == ("anger", "fear")
    assert Document.from_text("Grr", [SpanLabel((0, 3), (), f"Anger{joiner}fear")]).spans == [
        SpanLabel((0, 3), (), "anger&fear")
    ]


def test_accents_typed_apart_name_the_same_category():
    assert categories_in("cole\u0300re & colère") == ("colère",)


def test_a_name_may_have_several_words():
    assert categories_in("Mild  anger (at staff)") == ("mild anger (at staff)",)


def test_a_neutral_cue_is_no_emotion():
    assert Document.from_text("Fine, ok", [SpanLabel((0, 4), (), "neutral")]).spans == []
    with pytest.raises(InputError, match="means no emotion, but it has a cause"):
        Document.from_text("Fine, ok", [SpanLabel((0, 4), ((6, 8),), "neutral")])


@given(st.text("aNno/&,.'[]() \n_-0"))
def test_a_standard_label_stays_as_it_is(typed):
    label = standard_label(typed)
    assert label is None or standard_label(label) == label
