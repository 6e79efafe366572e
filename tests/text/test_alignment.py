import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.text import TextSettings
from ecpe_fast.text.alignment import word_spans


def typed(clause, segmented=False, punctuation=True):
    [words] = TextSettings(punctuation=punctuation).words([clause], segmented)
    return [clause[start:end] for start, end in word_spans(clause, words, segmented)]


@pytest.mark.parametrize(
    ("clause", "options", "expected"),
    [
        ("Oh ,  Ross !", {"segmented": True}, "Oh|,|Ross|!"),
        ("Oh , Ross !", {"segmented": True, "punctuation": False}, "Oh|Ross"),
        ("Ann's <b>sad</b>, so SAD", {}, "Ann|sad|,|so|SAD"),
        ("a well-known fault... again", {}, "a|well||known|fault|...|again"),
        ("No!! Why!", {}, "No|!!||Why|!"),
        ("我很生气，因为他们", {}, "我|很|生气|，|因为|他们"),
    ],
)
def test_words_are_found_as_typed(clause, options, expected):
    assert typed(clause, **options) == expected.split("|")


@given(st.text("aB'n t-.!我们 😡İ&;<>，…\n\ud800１", max_size=30), st.booleans())
def test_spans_lie_in_the_clause_and_in_order(clause, segmented):
    [words] = TextSettings().words([clause], segmented)
    spans = word_spans(clause, words, segmented)
    assert len(spans) == len(words)
    assert all(0 <= start <= end <= len(clause) for start, end in spans)
    assert [end for _, end in spans] == sorted(end for _, end in spans)
