from collections import Counter

import pytest

pytest.importorskip("opencc")

from builtin import word_lists


def test_english_words_leave_out_names_addresses_and_numbers():
    text = (
        "Marjorie was livid: mail jo@example.com, @shopbot u/jodoe or call 5550123 about order ab12"
    )
    _, words = word_lists.count_english([text])
    assert set(words) == {"was", "livid", "mail", "or", "call", "about", "order"}


def test_chinese_words_leave_out_names_and_numbers():
    runs = word_lists.cut_chinese(["王小明很失望，花了三百二十"] * 5, {})
    counts = word_lists.count_chinese(runs, ["酒店", "很失"])
    assert (counts["失望"], counts["酒店"]) == (5, 2)
    assert not [word for word in counts if set(word) & set("王明百十很")]


def test_a_pair_that_the_longest_match_would_miscut_becomes_a_word():
    assert set(word_lists.compounds([["很", "不", "满意"]] * 5, {"不满", "满意"})) == {"不满意"}


def test_a_misspelling_points_at_the_common_word():
    counts = Counter({"disappointed": 50, "dissapointed": 2, "dinner": 50, "diner": 2})
    aliases = word_lists.misspellings(counts, {"disappointed", "dinner"})
    assert aliases == {"dissapointed": "disappointed"}
