from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import InputError
from ecpe_fast.text import limits, tokenize
from ecpe_fast.vectors import WordVectors

FRAGMENTS = [
    *"aInNt's.,:;()_^<>3@/&-=1好發头发，。…\n\r ﬃ😡🏽🇫\u200d\ufe0f\u0301\ud800\0",
    *["&amp;", "&#39;", "&lt;", "<b>", "<br />", "don", "can", "n't", "www.", ".com", "ooo"],
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join) | st.text()


def vectors_of(words, aliases=None):
    return WordVectors(words, None, np.ones((len(words), 2), np.float16), aliases)


def slices(text, tokenize=tokenize, segmented=False):
    return [text[start:end] for start, end in tokenize(text, segmented)[1]]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I was SO angry!!! Why?!", "i|was|so|angry|!|why|?|!"),
        ("Ｈｉ，cafe\u0301 ﬁ\u200bne 𝐒𝐚𝐝 “ÉTÉ”", 'hi|,|café|fine|sad|"|été|"'),
        ("well... 好……嗯。。。no..", "well|...|好|...|嗯|...|no|..."),
        ("$1,200.50 or 1,2", "$|1200.50|or|1|,|2"),
        ("fish &amp; chips &amp;quot;caf&eacute;&#x22; AT&T;", 'fish|&|chips|"|café|"|at|&|t|;'),
        ("<p>a <a href='x'>b</a></p>\n<P>c<br/>d&lt;br&gt;e</p>", "a|b|\n|c|\n|d|\n|e"),
        ("<sigh> a <b and c> d", "<|sigh|>|a|<|b|and|c|>|d"),
        ("👍🏽😡😡 👩‍❤️‍👨❤️🇫🇷🇩🇪", "👍|😡|😡|👩|❤|🇫🇷|🇩🇪"),
        ("ok:) :-((( ;) <3 T_T ^_^ >.< :D -__-", "ok|:)|:(|;)|<3|t_t|^_^|>_<|:d|-_-"),
        ("note:(see) <30 re:Pat 他说：（好）", "note|:|(|see|)|<|30|re|:|pat|他|说|:|(|好|)"),
        ("can't cant cannot ca n't won't", "can|not|can|not|can|not|can|not|will|not"),
        ("I ain't, they aint, it ain't", "i|am|not|,|they|are|not|,|it|is|not"),
        ("im sure it's Ann's; he's been", "i|am|sure|it|is|ann|'s|;|he|has|been"),
        ("you'd've, shouldn't've, its well", "you|would|have|,|should|not|have|,|its|well"),
        ("size 'M' o'clock", "size|'|m|'|o|'|clock"),
        (
            "https://a.example/b?c=1, a.b@c.example. @Ann_1 a.com!",
            "<url>|,|<email>|.|<user>|<url>|!",
        ),
        ("看www.a.cn，好 late.it @5", "看|<url>|,|好|late|.|it|@|5"),
        ("sooooo goooood, happyyyy reallly 1000 www", "so|good|,|happy|really|1000|www"),
        ("太慢了 生气 a 好\r\n \n好", "太|慢|了| |生|气|a|好|\n|好"),
        ("a\ud800b", "a|\ufffd|b"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text)[0] == tokens.split("|")


@pytest.mark.parametrize(
    "typed",
    [
        "don't",
        "dont",
        "don’t",
        "DON`T",
        "donʼt",
        "don ' t",
        "do n't",
        "don t",
        "don;t",
        "don&#39;t",
        "ｄｏｎ＇ｔ",
        "do'nt",
    ],
)
def test_a_contraction_however_typed(typed):
    assert tokenize(f"I {typed} like it")[0] == ["i", "do", "not", "like", "it"]


def test_spans_hold_what_was_typed():
    text = "<b>Don&#39;t</b> ＧＯ\u200b 👩‍❤️‍👨 &amp; cafe\u0301 sooo<br>好  的"
    expected = ["Do", "n&#39;t", "ＧＯ", "👩‍❤️‍👨", "&amp;", "cafe\u0301", "sooo", "<br>", "好", "  "]
    assert slices(text) == [*expected, "的"]


@given(TEXTS, st.booleans())
def test_any_string_gives_tokens_in_order_within_it(text, segmented):
    tokens, spans = vectors_of(["头发"], {"發": "头发"}).tokenize(text, segmented)
    assert spans.shape == (len(tokens), 2)
    assert all(token.encode() for token in tokens)
    assert all(start < end for start, end in spans)
    assert all(a <= b for a, b in pairwise([0, *spans.ravel(), len(text)]))


def test_characters_are_joined_into_the_longest_words_with_rows():
    vectors = vectors_of(
        ["头发", "发", "生气", "生气勃勃", "出租车"], {"髮": "发", "的士": "出租车"}
    )
    text = "头髮生气勃 的士生气勃勃"
    assert vectors.tokenize(text)[0] == ["头发", "生气", "勃", " ", "出租车", "生气勃勃"]
    assert slices(text, vectors.tokenize) == ["头髮", "生气", "勃", " ", "的士", "生气勃勃"]
    assert slices("头 发 生气 了", vectors.tokenize, segmented=True) == ["头 发", "生气", "了"]


@pytest.mark.parametrize(
    "run", ["a.", "a-", "<b ", "&amp;", "<!--", "www.!", ":(", "@", "a'", "\n "]
)
def test_long_runs_end(run):
    text = run * 100_000 + "x"  # quadratic time would be minutes
    assert tokenize(text)[1][-1, 1] == len(text)


def test_limits():
    assert tokenize("ab" * 1000)[0] == ["ab" * 50]
    with pytest.raises(InputError, match="10,000,000 characters"):
        tokenize("a" * (limits.TEXT_CHARACTERS + 1))
