import json
import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import ecpe_fast
from ecpe_fast import Document, FileError, cross_validate
from ecpe_fast.training import cross_validation
from tests.stories import TEST, TRAINING, options, train

OPTIONS = options() | {"folds": 3, "seeds": [5, 1], "epochs": 4, "threshold": 0.1}


@pytest.fixture(scope="module")
def result():
    return cross_validate(TRAINING, **OPTIONS)


@pytest.fixture
def folder(tmp_path):
    for number, start in [(1, 0), (2, 10), (10, 20)]:
        ecpe_fast.write(TRAINING[start:], tmp_path / f"fold{number}_train.jsonl")
        ecpe_fast.write(TEST[start:], tmp_path / f"fold{number}_test.jsonl")
    return tmp_path


def ids(documents):
    return [one.id for one in documents]


def test_each_seed_tests_each_document_once_on_the_same_split(result):
    assert [(run.seed, run.fold) for run in result.runs] == [
        (s, f) for s in (5, 1) for f in (1, 2, 3)
    ]
    tested = [ids(run.predictions) for run in result.runs]
    assert tested[:3] == tested[3:]
    assert sorted(tested[0] + tested[1] + tested[2]) == sorted(ids(TRAINING))


def test_a_run_is_plain_training_on_the_other_folds(result):
    run = result.runs[4]
    test = [one for one in TRAINING if one.id in ids(run.predictions)]
    model = train([one for one in TRAINING if one not in test], seed=1, epochs=4, threshold=0.1)
    assert (run.predictions, run.scores) == (list(model.predict_many(test)), model.evaluate(test))


def test_the_summary(result):
    f1 = [run.scores.pair.f1 for run in result.runs]
    assert result.mean() == statistics.fmean(f1)
    assert result.spread() == statistics.stdev(f1) > 0
    assert result.mean("cause", "recall") == statistics.fmean(
        r.scores.cause.recall for r in result.runs
    )
    assert f"{result.mean():.4f}" in str(result)
    assert "chosen" not in str(result) + json.dumps(result.to_dict())


def test_the_best_test_epoch_is_labelled_and_changes_nothing(result):
    watched = cross_validate(TRAINING, best_test_epoch=True, **OPTIONS)
    assert [run.predictions for run in watched.runs] == [run.predictions for run in result.runs]
    assert "chosen on test data" in str(watched)
    assert "chosen_on_test" in watched.to_dict()["runs"][0]
    run, epochs = watched.runs[0], []
    test = [one for one in TRAINING if one.id in ids(run.predictions)]
    rest = [one for one in TRAINING if one not in test]
    train(rest, seed=5, epochs=4, threshold=0.1, after_epoch=epochs.append)
    assert run.best_test_epoch.pair.f1 == max(one.evaluate(test).pair.f1 for one in epochs)


def test_test_text_reaches_neither_training_nor_its_options(monkeypatch):
    calls = []

    def spy(documents, **given):
        calls.append((documents, given))
        return ecpe_fast.train(documents, **given)

    monkeypatch.setattr(cross_validation, "train", spy)
    extra = Document(["a zebra"], id="extra")
    result = cross_validate([*TEST, extra], folds=2, unlabelled=iter(["a quagga"]), **options())
    for run, (documents, given) in zip(result.runs, calls, strict=True):
        assert sorted(ids(documents) + ids(run.predictions)) == sorted(ids([*TEST, extra]))
        assert extra in documents
        assert given["unlabelled"] == ["a quagga"]
        assert given["validation"] is given["after_epoch"] is None


@pytest.mark.parametrize(("folds", "numbers"), [(None, [1, 2, 10]), (2, [1, 2]), ([10], [10])])
def test_a_folder(folder, folds, numbers):
    result = cross_validate(folder, folds=folds, **options("inter-ec"))
    assert [run.fold for run in result.runs] == numbers
    assert ids(result.runs[-1].predictions) == ids(TEST[10 if folds == 2 else 20 :])
    assert "candidate recall" in str(result)


def test_missing_folds_are_named(folder):
    (folder / "fold2_test.jsonl").unlink()
    with pytest.raises(FileError, match=r"fold ?2"):
        cross_validate(folder, **options())
    (folder / "empty").mkdir()
    with pytest.raises(FileError, match="fold1_train"):
        cross_validate(folder / "empty", **options())


@pytest.mark.parametrize(
    "start",
    [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_an_executor_gives_the_serial_results_and_errors(result, start):
    with start(2) as executor:
        assert cross_validate(TRAINING, executor=executor, **OPTIONS) == result
        with pytest.raises(ecpe_fast.TrainingError):
            cross_validate(TRAINING, executor=executor, **OPTIONS | {"learning_rate": 1e30})
