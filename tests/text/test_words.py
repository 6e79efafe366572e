import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.documents import Document
from ecpe_fast.formats import read
from ecpe_fast.text import TextSettings
from ecpe_fast.text.words import space_raw


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("I can't, won't and don’t!", "i can not , will not and do not !"),
        ("It's Ann's; we're sure you'd've gone", "it is ann ; we are sure you would have gone"),
        ("Let's go at ten o'clock", "let go at ten o clock"),
        ("“Well…” my ex-boss said ‘no’?!", '" well ... " my ex ... boss said no ? !'),
        ("$1,200 or 3.5% and/or Mr. Lee", "$ 1200 or 3.5 % and / or mr . lee"),
        ("Ｈｉ，cafe\u0301\xa0ﬁne\u200b！😀", "hi , café fine ! 😀"),
        ("See https://a.example/b-c?d=1.", "see <url> ."),
        ("我很高兴，真的。", "我 很 高兴 ， 真的 。"),
        ("我的ＱＱ坏了 I don’t know", "我 的 qq 坏 了 i do not know"),
        ("好\ud800的", "好 \ufffd 的"),
        ("I dont, I do n't, I cannot, I ain't", "i do not , i do not , i can not , i am not"),
        ("sooo <b>bad</b> &amp; late :-(", "so bad & late :("),
        ("太慢了T_T😡见www.a.cn吧", "太慢 了 t_t 😡 见 <url> 吧"),
        ("two\nlines", "two lines"),
    ],
)
def test_raw_words(clause, expected):
    assert TextSettings().words([clause], segmented=False) == [expected.split()]


def test_case_can_be_kept():
    assert space_raw(["I CAN'T, Won't É"], True, keep_case=True) == "I CAN NOT , Will not É"


def test_punctuation_can_be_dropped():
    settings = TextSettings(punctuation=False)
    raw = ["I CAN'T pay 3.5...", "他说：“好！”", "……"]
    expected = [["i", "can", "not", "pay", "3.5"], ["他", "说好"], []]
    assert settings.words(raw, segmented=False) == expected
    assert settings.words(["A , can't — — 3.5 ..."], segmented=True) == [["a", "can't", "3.5"]]
    assert TextSettings().words(["A  ， b\nC", ""], segmented=True) == [["a", "，", "b", "c"], []]


@pytest.mark.parametrize("punctuation", [False, True])
@given(st.lists(st.text("我很高兴12，。“、", max_size=8).map("好".__add__), min_size=1, max_size=4))
def test_a_clauses_words_do_not_depend_on_its_neighbours(punctuation, clauses):
    words = TextSettings(punctuation=punctuation).words
    english = "A well-known café!"
    assert words([*clauses, english], False) == words(clauses, False) + words([english], False)


@given(
    st.lists(st.text("aÉn't,.-1好，’ \r\n\0\ud800") | st.text(), max_size=5),
    *[st.booleans()] * 2,
)
def test_any_clauses_give_clean_words(clauses, segmented, punctuation):
    found = TextSettings("clause", punctuation).words(clauses, segmented)
    assert len(found) == len(clauses)
    assert all(word.encode().decode().split() == [word] for words in found for word in words)


def test_rjieba_is_needed_only_for_raw_chinese():
    script = """
import sys
sys.modules["rjieba"] = None
from ecpe_fast.errors import DependencyError
from ecpe_fast.text import TextSettings
TextSettings().words(["\\u597d \\uff0c"], True)
TextSettings().words(["caf\\xe9\\uff0c", "12"], False)
assert TextSettings().words(["Great \\u706b\\u9505"], False) == [["great", "\\u706b", "\\u9505"]]
try:
    TextSettings().words(["\\u597d"], False)
except DependencyError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "pip install rjieba" in run.stdout


def share_reproduced(documents, rewrite):
    settings = TextSettings.infer(documents)
    same = []
    for document in documents:
        text = rewrite(document.clauses)
        found = settings.words([text[a:b] for a, b in settings.spans(text)], segmented=False)
        expected = settings.words(document.clauses, segmented=True)
        same += [a == b for a, b in zip(found, expected, strict=True)]
    return sum(same) / len(same)


def test_raw_chinese_gives_the_words_of_sina(corpora):
    documents = read(corpora / "sina" / "fold1_test.txt")
    assert share_reproduced(documents, lambda c: "，".join(c).replace(" ", "") + "。") > 0.998


def test_ordinary_english_gives_the_words_of_ecf(corpora):
    def rewrite(utterances):
        text = re.sub(r" (?=[,.!?;:])", "", "\n".join(utterances))
        text = re.sub(r"\b(do|did|is|are|would) not\b", r"\1n't", text)
        return re.sub(r"\b([Ii]t|[Tt]hat) is\b", r"\1’s", text).replace("I am ", "I'm ")

    documents = read(corpora / "ecf" / "test.txt")
    respelled = re.compile(r"(?i)([a-z])\1\1|cannot").search  # these differ on purpose
    lines = [[line for line in one.clauses if not respelled(line)] for one in documents]
    kept = [Document(one, unit="utterance", segmented=True) for one in lines if one]
    assert share_reproduced(kept, rewrite) > 0.99
