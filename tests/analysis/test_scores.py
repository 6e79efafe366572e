import json

import pytest

import ecpe_fast
from ecpe_fast import (
    Document,
    Emotion,
    InputError,
    Pair,
    Prediction,
    Score,
    Scores,
    SpanLabel,
    score,
)
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.text import TextSettings

CLAUSES = list("abcde")
GOLD = [
    Document(CLAUSES, [(1, 0), (1, 1), (4, 2)], {1: "disgust&anger", 4: "fear"}),
    Document(CLAUSES, [], {3: "joy"}),
    Document(CLAUSES),
]


def prediction(pairs, emotions=(), causes=(), candidates=None):
    return Prediction(
        ParsedText(CLAUSES, TextSettings()),
        pairs=[Pair(e, c, "", "", 0.9, None, (0, 0), (0, 0)) for e, c in pairs],
        emotions=[Emotion(at, "", chance, category, (0, 0)) for at, chance, category in emotions],
        causes=list(causes),
        candidates=candidates,
    )


def test_a_worked_example():
    scores = score(GOLD, [[(1, 0), (1, 0), (1, 2), (0, 1)], [(3, 3)], [(0, 0)]])
    assert scores.documents == 2
    assert scores.pair == Score(correct=1, predicted=4, gold=3)
    assert (scores.pair.precision, scores.pair.recall, scores.pair.f1) == (1 / 4, 1 / 3, 2 / 7)
    assert scores.emotion == Score(2, 3, 3)
    assert scores.cause == scores.ece == Score(3, 4, 3)
    assert scores.by_distance == {
        -2: Score(0, 0, 1),
        -1: Score(1, 1, 1),
        0: Score(0, 1, 1),
        1: Score(0, 2, 0),
    }
    assert scores.category_accuracy is scores.candidate_recall is None


def test_clause_scores_come_from_the_classifiers_not_the_pairs():
    emotions = [(1, 0.2, "Anger"), (4, 0.8, "joy")]
    first = prediction([(1, 0)], emotions, causes=[2, 3], candidates=[(1, 0), (4, 2), (4, 4)])
    scores = score(GOLD[:1], [first])
    assert (scores.emotion, scores.cause) == (Score(1, 1, 2), Score(1, 2, 3))
    assert scores.ece == Score(1, 1, 3)
    assert (scores.category_accuracy, scores.candidate_recall) == (1 / 2, 2 / 3)


@pytest.mark.parametrize(
    ("guess", "right"), [("anger", 1), ("Disgust", 1), ("fear", 0), ("ang", 0)]
)
def test_either_part_of_a_category_is_right(guess, right):
    assert score(GOLD[:1], [Document(CLAUSES, [], {1: guess})]).category_accuracy == right


def test_a_worked_example_of_phrases():
    def text(*labels):
        return Document.from_text("x" * 100, [SpanLabel(*label) for label in labels])

    gold = [
        text(((0, 5), [(10, 20), (30, 60)], "anger"), ((70, 75), [(80, 90)], "joy")),
        text(((0, 5), [], "fear"), ((50, 55), [(60, 70)], "fear")),
        text(),
        text(),
    ]
    found = [
        text(
            ((4, 9), [(30, 40)], "anger"),  # touches its cue; Dice is exactly 1/2
            ((0, 2), [(10, 20)], "anger"),  # that cue has been found already
            ((70, 75), [(87, 90), (80, 90)], "anger"),  # Dice is 6/13, and only the first counts
        ),
        text(((0, 5), [], "fear"), ((55, 58), [(60, 70)], "fear")),  # the second only adjoins
        text(((0, 5), [], "joy")),
        text(),
    ]
    scores = score(gold, found)
    assert (scores.pair, scores.emotion) == (Score(1, 4, 3), Score(3, 6, 4))
    assert (scores.category_accuracy, scores.polarity_flipped) == (2 / 3, 1 / 3)
    assert scores.false_alarms == 1 / 2
    assert {name: (of.pair, of.emotion) for name, of in scores.by_category.items()} == {
        "anger": (Score(1, 3, 1), Score(1, 3, 1)),
        "fear": (Score(0, 1, 1), Score(1, 2, 2)),
        "joy": (Score(0, 0, 1), Score(0, 1, 1)),
    }
    assert Scores.from_dict(json.loads(json.dumps(scores.to_dict()))) == scores


def test_gold_scores_one_and_nothing_scores_zero(tmp_path):
    ecpe_fast.write(GOLD, tmp_path / "gold.jsonl")
    perfect = score(tmp_path / "gold.jsonl", iter(GOLD))
    assert perfect.pair.f1 == perfect.emotion.f1 == perfect.cause.f1 == 1
    nothing = score(GOLD[1:2], [[]]).pair
    assert nothing.precision == nothing.recall == nothing.f1 == 0


def test_scores_print_and_pass_through_json():
    scores = score(GOLD, [[(1, 0)], [], []])
    assert Scores.from_dict(json.loads(json.dumps(scores.to_dict()))) == scores
    assert str(scores).splitlines()[1].split() == ["pair", "1.0000", "0.3333", "0.5000"]


@pytest.mark.parametrize(
    ("gold", "predicted", "cause"),
    [
        (GOLD, [[], []], "one prediction for each"),
        (GOLD[:1], [[], []], "one prediction for each"),
        (GOLD[2:], [[]], "no labelled"),
        (GOLD[:1], [[(0, 5)]], "out of range"),
        (GOLD[:1], [Document(["a"], [])], "5 clauses"),
    ],
)
def test_mismatches_are_refused(gold, predicted, cause):
    with pytest.raises(InputError, match=cause):
        score(gold, predicted)
