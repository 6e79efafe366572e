from itertools import pairwise

import numpy as np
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
        "Moreno et al. [2011] found that the delay upset riders.",
        "I went to the Dept. of Health and was ignored.",
        "They lost my bag again. 😡",
        "They refunded me today! 😊| The next order ships Monday.",
        "They gave us room no. 7 by the bins.",
        "the bus never came.|i was furious",
        "I paid $40.|They never refunded it.",
        "THE BUS NEVER CAME.|WE WERE FURIOUS",
        "My son got an F.| I was furious.",
        "I ordered size M.| It was far too tight.",
        "We moved to the U.S.| I was thrilled.",
        "1. The screen cracked after a day.|\n2. I am furious.",
        "The fish &amp; chips were cold.",
        "I don&#39;t like it",
        "1.仓库的灯整夜亮着，|大家都很累。",
        '她说："我太难过了。"|然后走了。',
        "快递终于到了～|我非常开心～",
        "快递等了十天| 客服也不理人| 我非常生气",
        "They lost my bag -| I am furious",
        "I got an A.| I was so happy.",
        "We went with plan B.| Mom was furious.",
        "J. A. Smith got E. coli in the U.S. Army.",
        "I saw the Dr.| He left.| mr. lee stayed",
        "i am 120 lbs. and tall.| i weigh 130 lbs.| the dress fits",
        "I said no.| 5 minutes later he left",
        "Open notes.txt on amazon.com.|Then wait.|3 days passed",
        "Pens,| ink etc.,| all lost",
        "Faults: 1. it is late| 2. it is cold| 3) it is wet",
        "a) late|\nb. cold|\n1、太慢|\n2．太贵",
        "It broke 😡| I am furious :(| we left",
        "I ❤️ New York",
        "😡😡\nSo late.\n😡😡\n---|\n- and cold",
        "太慢了😡|再也不买了",
        "太慢了。[怒]|再也不买了",
        "我 很 高兴 因为 下雨 了",
        "买了 iPhone 15 很好用",
        "等了3~5天，|他——我哥——来了",
        "Note: it came late—|I cried --| a lot",
        "5 - 10 days of pre- and post-war e-mail",
        "He left.| \"Why?\"| she said.| 'Go.'| Fine",
        "“好。”|“走吧。”",
        '他说。|"走吧。"|我走了',
        "&quot;Late!&quot;| I said &lt;3",
        "他说：“好。”|我买了苹果、梨，|花了3.5元；|真贵……|唉！！",
        "很好.|3天就到了,|thanks!|谢谢",
        "价格是３．５元．|还行…吧",
        "no mark|  \r\n\n  next line",
    ],
)
def test_cuts(marked):
    assert clauses(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_tags_are_left_out_and_may_end_a_clause():
    assert clauses("<p>快递太慢了。<br />我<b>很</b>生气</p>Bad") == [
        "快递太慢了。",
        "我<b>很</b>生气",
        "Bad",
    ]


def test_the_clause_that_holds_most_of_each_span():
    texts, offsets = [" a, b. c", "unread", "d"], np.array([0, 4, 4, 5])
    found = TextSettings().clauses_at(
        texts, offsets, np.array([[0, 1], [2, 4], [2, 6], [7, 8], [0, 1]])
    )
    assert found.tolist() == [0, 0, 1, 2, 0]


def test_utterances_are_lines():
    assert clauses(" Hi, you. \r\n\n\t好，好。\u2028Bye", "utterance") == [
        "Hi, you.",
        "好，好。",
        "Bye",
    ]


@pytest.mark.parametrize("unit", ["clause", "utterance"])
@given(st.text("aIM r.,:/?\"')”。…好123 \n\u2003\ud800-~[]😡—"))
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
    """Quadratic time would be minutes."""
    for head, tail in [("a", "\n"), (".", "\u2003"), ("é.", "x")]:
        text = head + run * (90_000 // len(run)) + tail
        for unit in ("clause", "utterance"):
            assert TextSettings(unit).spans(text)[0][0] == 0
        assert len(TextSettings(punctuation=False).words([text], segmented=False)) == 1


def test_limits():
    assert len(clauses("a," * limits.DOCUMENT_CLAUSES)) == limits.DOCUMENT_CLAUSES
    assert len(TextSettings().spans("a," * 100_001, any_number=True)) == 100_001
    with pytest.raises(InputError, match="100,000 clauses"):
        clauses("a," * (limits.DOCUMENT_CLAUSES + 1))
    with pytest.raises(InputError, match="10,000,000 characters"):
        clauses("a" * (limits.TEXT_CHARACTERS + 1))
