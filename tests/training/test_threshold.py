from ecpe_fast import Document, Pair, Prediction, Score
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.text import TextSettings
from ecpe_fast.training.threshold import (
    UNTUNED,
    carried_threshold,
    choose_threshold,
    cross_fitted_scores,
)
from tests.stories import TEST, train


class Reader:
    """A model that reads each clause's score, in hundredths, off its text."""

    name, text = "slsn", TextSettings()

    def predict_many(self, documents, threshold):
        for document in documents:
            found = Prediction(ParsedText(document, self.text))
            scores = enumerate(int(clause) / 100 for clause in document.clauses)
            found.pairs = [
                Pair(at, at, "", "", s, None, (0, 0), (0, 0)) for at, s in scores if s > threshold
            ]
            yield found


def test_it_falls_between_the_right_pairs_and_the_wrong_ones():
    for wrong, right in [(15, 35), (55, 75)]:
        validation = [Document([str(right), str(wrong)], [(0, 0)])] * 12
        assert wrong < 100 * choose_threshold(Reader(), validation) < right


def test_many_pairs_a_document_do_not_outvote_an_invented_one():
    """Taking the pairs that score 0.3 gains 2 of 10, but every cut document then gets a pair."""
    clauses = ["90"] * 8 + ["30"] * 2 + ["40"]
    validation = [Document(clauses, [(at, at) for at in range(10)])] * 12
    assert choose_threshold(Reader(), validation) > 0.4


def test_with_no_right_pair_nothing_is_chosen():
    assert choose_threshold(Reader(), [Document(["0", "70"], [(0, 0)])]) == UNTUNED


def test_no_document_is_scored_at_a_threshold_that_it_helped_to_choose():
    """Each needs a threshold of its own, so only one that it chose can get it wholly right."""
    low, high = Document(["30", "20"], [(0, 0)]), Document(["80", "70"], [(0, 0)])
    for copies in (1, 3):
        scores = cross_fitted_scores(Reader(), [low, high] * copies)
        assert scores.pair == Score(correct=copies, predicted=2 * copies, gold=2 * copies)
        assert scores.documents == 2 * copies


def test_training_chooses_on_validation_data_unless_told():
    model = train(epochs=4, validation=TEST)
    assert model.settings["threshold"] == choose_threshold(model, TEST) != UNTUNED
    assert model.held_out == cross_fitted_scores(model, TEST)
    assert train(validation=TEST, threshold=0.123).settings["threshold"] == 0.123
    assert train(held_out=0).settings["threshold"] == UNTUNED


def test_a_carried_threshold_falls_with_the_scores_within_bounds():
    class Scaled(Reader):
        def __init__(self, share):
            self.share, self.settings = share, {"threshold": 0.5}

        def predict_many(self, documents, threshold):
            for found in super().predict_many(documents, threshold):
                found.pairs = [pair._replace(score=self.share * pair.score) for pair in found.pairs]
                yield found

    documents = [Document(["60", "30"])]
    carried = [carried_threshold(Scaled(1), Scaled(share), documents) for share in (1.2, 0.8, 0.1)]
    assert carried == [0.5, 0.4, 0.35]
    assert carried_threshold(Scaled(0), Scaled(1), documents) == 0.5
