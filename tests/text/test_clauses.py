import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import InputError
from ecpe_fast.text import TextSettings, limits


def clauses(text, unit="clause"):
    return [text[start:end] for start, end in TextSettings(unit).spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "It came late,| and I was furious.",
        "It cost 3.5,| not 1,000 or $.50;| odd.",
        "Rooms 1,|2 and 3",
        "Mr. Smith met Dr. J. K. Lee,| e.g. at No. 5.",
        "We left at 5 p.m. and ate.| It shut at 9 p.m.| Then we slept.",
        "So do I.| No.| It's Tom's.| Fine",
        "See http://a.example/x?y=1,2;z=3,| or a.example/b?c=1!| Mail a.b@c.example.",
        'He said,| "Stop!"| "Why?!"| (I did.)| Sad',
        "...and then...| nothing . . .| at all",
        "It was late.|Then it broke.|I left",
        "Note: this—all of it—stays",
        "他说：“好。”|我买了苹果、梨，|花了3.5元；|真贵……|唉！！",
        "很好.|3天就到了,|thanks!|谢谢",
        "价格是３．５元．|还行…吧",
        "no mark|  \r\n\n  next line",
    ],
)
def test_cuts(marked):
    assert clauses(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_utterances_are_lines():
    assert clauses(" Hi, you. \r\n\n\t好，好。\u2028Bye", "utterance") == [
        "Hi, you.",
        "好，好。",
        "Bye",
    ]


@pytest.mark.parametrize("unit", ["clause", "utterance"])
@given(st.text("aIM r.,:/?\"')”。…好13 \n\u2003\ud800") | st.text())
def test_spans_are_trimmed_in_order_and_lose_only_blanks(unit, text):
    spans = TextSettings(unit).spans(text)
    parts = [text[start:end] for start, end in spans]
    assert all(part and part == part.strip() for part in parts)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert "".join("".join(parts).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "run", [" ", ". ", " \u2003", "a", "a.", "A. ", "1,", "a'", '"', "://", "www..", "\u0301\u0316"]
)
def test_hostile_text_takes_linear_time(run):
    started = time.process_time()
    for head, tail in [("a", "\n"), (".", "\u2003"), ("é.", "x")]:
        text = head + run * (30_000 // len(run)) + tail
        for unit in ("clause", "utterance"):
            TextSettings(unit).spans(text)
        TextSettings(punctuation=False).words([text], segmented=False)
    assert time.process_time() - started < 1.5  # a quadratic pattern needs many seconds


def test_limits():
    assert len(clauses("a," * limits.DOCUMENT_CLAUSES)) == limits.DOCUMENT_CLAUSES
    with pytest.raises(InputError, match="100,000 clauses"):
        clauses("a," * (limits.DOCUMENT_CLAUSES + 1))
    with pytest.raises(InputError, match="10,000,000 characters"):
        clauses("a" * (limits.TEXT_CHARACTERS + 1))
