import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ecpe_fast.errors import InputError
from ecpe_fast.formats.quotes import Quotable

TEXT = "A crusade!  I’m SAD, so\nsad :( and disappointed by the café; 很失望，真失望"


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("sad", ["SAD", "sad"]),
        ("Sad #2", ["sad"]),
        ('"sad"#1', ["SAD"]),
        ("“i'm  sad”", ["I’m SAD"]),
        ("im sad so sad.", ["I’m SAD, so\nsad"]),
        ('":("', [":("]),
        ("the cafe", ["the café"]),
        ("disappoint", ["disappointed"]),
        ("and ... café", ["and disappointed by the café"]),
        ("失望, 真", ["失望，真"]),
        ("失望＃2", ["失望"]),
        ("rus @3-6", ["rus"]),
        ("crusade @3-6", ["crusade"]),
    ],
)
def test_typed_words_are_found(typed, found):
    assert [TEXT[start:end] for start, end in Quotable(TEXT).places(typed, "it")] == found


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("dissapointed", "is not in the text, which has 'disappointed'"),
        ("sad #3", "stands only 2 times"),
        ("rus", "is not in the text"),
    ],
)
def test_faults(typed, message):
    with pytest.raises(InputError, match=message):
        Quotable(TEXT).places(typed, "it")


@given(st.text("aA b#12@-|\"'.\n好ßé\ufe0f", min_size=1, max_size=12), st.data())
def test_any_span_is_found_from_its_quotation(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assume(text[start:end].strip())
    quotable = Quotable(text)
    assert quotable.places(quotable.quote((start, end)), "it") == [(start, end)]
