"""A copy of a text never lies across a split of ours, and is reported across anybody else's."""

from dataclasses import replace

import pytest

import ecpe_fast
from ecpe_fast import Document, InputWarning, cross_validate
from ecpe_fast.analysis.copies import groups_of
from ecpe_fast.training import cross_validation
from ecpe_fast.training.data import TrainingData
from tests.stories import TEST, TRAINING, options, reloaded, train, trained

pytestmark = pytest.mark.filterwarnings("error::ecpe_fast.InputWarning")


def retyped(documents):
    return [replace(d, clauses=[f" {one.upper()}!" for one in d.clauses]) for d in documents]


def ids(documents):
    return {one.id for one in documents}


@pytest.fixture
def folds(monkeypatch):
    """The training and validation documents of each fold. Nothing is trained."""
    calls = []

    def spy(documents, validation, **_):
        calls.append((documents, validation))
        return trained()

    monkeypatch.setattr(cross_validation, "train", spy)
    return calls


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (["I'm sad, it broke."], ["im SAD", "it  broke!!"], True),
        (["我 很 高兴"], ["我很高兴。"], True),
        (["Ｓtraße"], ["STRASSE"], True),
        (["I am sad"], ["I am not sad"], False),
        (["It came 😡"], ["It came 😀"], False),
        (["काम"], ["कम"], False),
        ([":)"], [":("], False),
        (["a \ud800"], ["a"], True),
    ],
    ids=ascii,
)
def test_what_counts_as_a_copy(one, other, same):
    assert groups_of([Document(one), Document(other)]) == ([[0, 1]] if same else [[0], [1]])


def test_copies_are_held_out_together_and_change_no_choice():
    unlabelled = [one.with_labels() for one in TRAINING]
    once = TrainingData(TRAINING, None, 0.2, seed=0)
    thrice = TrainingData(TRAINING * 2 + retyped(TRAINING) + unlabelled, None, 0.2, seed=0)
    assert ids(thrice.validation) == ids(once.validation)
    assert len(thrice.validation) == 60
    assert ids(thrice.training) == ids(thrice.unlabelled) == ids(once.training)


@pytest.mark.parametrize("splitter", [False, True])
def test_copies_share_a_fold(folds, splitter):
    documents = TEST + retyped(TEST) + [one.with_labels() for one in TEST]
    how = pytest.importorskip("sklearn.model_selection").KFold(4) if splitter else 4
    result = cross_validate(documents, folds=how, threads=1)
    for run, (training, _) in zip(result.runs, folds, strict=True):
        assert (len(run.predictions), len(training)) == (20, 90)
        assert not ids(run.predictions) & ids(training)


def test_given_validation_data_that_overlaps_is_reported_once():
    with pytest.warns(InputWarning, match="3 of the 13 validation documents") as warned:
        train(TEST, validation=retyped(TEST[:3]) + TRAINING[:10])
    assert len(warned) == 1


def test_a_saved_model_knows_its_training_texts_without_holding_them(tmp_path):
    model = reloaded(train(TEST, held_out=0, epochs=1), tmp_path)
    model.evaluate(TRAINING[:10])
    with pytest.warns(InputWarning, match="2 of the 12 test documents"):
        model.evaluate(TRAINING[:10] + retyped(TEST[:2]))
    assert model.contents.fingerprints.nbytes == 8 * len(TEST)


def test_going_on_from_a_model_holds_out_nothing_that_it_has_seen():
    start = train(TEST, held_out=0, epochs=1)
    data = TrainingData(TEST + TRAINING[:50], None, 0.5, 0, start=start.contents)
    assert len(data.validation) == 25
    assert not ids(data.validation) & ids(TEST)


def test_a_folder_gives_each_fold_its_validation_data_and_reports_overlap(folds, tmp_path):
    parts = {"1_train": TRAINING, "1_valid": TEST[:10], "1_test": TEST[8:]}
    parts |= {"2_train": TRAINING, "2_test": retyped(TRAINING[:1]) + TEST[:7]}
    for name, documents in parts.items():
        ecpe_fast.write(documents, tmp_path / f"fold{name}.jsonl")
    with pytest.warns(InputWarning, match="3 of the 40 test documents"):
        cross_validate(tmp_path, **options())
    cross_validate(tmp_path, folds=1, validation=TEST[:5], **options())
    assert [validation for _, validation in folds] == [TEST[:10], None, TEST[:5]]
