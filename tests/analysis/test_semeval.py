import json

import pytest

import ecpe_fast
from ecpe_fast import Document, Scores

TURNS = ["They lost my bag , and my coat .", "That is awful !", "I won a prize ."]
GOLD = [
    ["2_anger", "1_They lost my bag ,"],
    ["2_anger", "1_my coat ."],
    ["3_joy", "3_I won a prize ."],
]


@pytest.fixture
def scored(tmp_path):
    def conversation(name, pairs):
        turns = [{"utterance_ID": n, "text": text} for n, text in enumerate(TURNS, 1)]
        row = {"conversation_ID": 1, "conversation": turns, "emotion-cause_pairs": pairs}
        (tmp_path / name).write_text(json.dumps([row]))
        return tmp_path / name

    def run(found, gold=GOLD):
        scores = ecpe_fast.score(conversation("gold.json", gold), conversation("found.json", found))
        assert Scores.from_dict(scores.to_dict()) == scores
        return pytest.approx((scores.strict_f1, scores.proportional_f1))

    return run


def test_the_gold_spans_less_their_punctuation_are_perfect(scored):
    found = [["2_anger", "1_0_4"], ["2_anger", "1_6_8"], ["3_joy", "3_0_4"], ["3_joy", "3_0_4"]]
    assert scored(found) == (1, 1)


def test_categories_weigh_as_their_gold_pairs(scored):
    assert scored([["3_joy", "3_0_4"], ["2_fear", "1_0_4"]]) == (1 / 3, 1 / 3)
    assert scored([]) == (0, 0)


def test_a_guess_goes_with_the_span_that_it_covers_most_of(scored):
    # It has 3 of the first span's 4 words, and both of the second's: 2 right of 7, and of 6.
    assert scored([["2_anger", "1_1_8"]]) == (0, 2 / 3 * (2 * 2 / (7 + 6)))


def test_a_gold_span_counts_once_for_each_guess(scored):
    assert scored([["3_joy", "3_0_2"], ["3_joy", "3_2_4"]]) == (0, 1 / 3 * (2 * 4 / (4 + 8)))


def test_words_that_are_not_in_the_turn_stand_at_zero(scored):
    with pytest.warns(ecpe_fast.InputWarning):
        assert scored([["3_joy", "3_0_0"]], [["3_joy", "3_a medal"]]) == (1, 0)


def test_other_labels_have_neither_score():
    turns = Document(TURNS, [(1, 0)], unit="utterance")
    assert ecpe_fast.score([turns], [turns]).strict_f1 is None
