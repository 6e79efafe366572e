import pickle
from dataclasses import replace

import numpy as np
import pytest

import ecpe_fast
from ecpe_fast import Document, Interrupted, Model, TrainingError, kernels
from ecpe_fast.networks import MODELS
from ecpe_fast.training.optimiser import Optimiser
from tests.stories import KINDS, TEST, TRAINING, options, reloaded, same_weights, train, trained


@pytest.mark.parametrize("model", [name for name in MODELS if name != "phrase"])
def test_every_clause_model_learns_at_the_paper_preset(model):
    learned = train(**options(model, epochs=6), preset="paper")
    scores = learned.evaluate(TEST)
    assert min(scores.pair.f1, scores.emotion.f1, scores.cause.f1, scores.category_accuracy) > 0.8
    assert (scores.candidate_recall is None) == (model == "slsn")
    assert (learned.held_out, learned.settings["threshold"]) == (None, 0.5)


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_preset_learns(kind):
    assert trained(kind).evaluate(TEST).pair.f1 > 0.9


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_gives_one_file_on_any_threads(kind, precision, tmp_path):
    def file(threads, seed=3):
        sizes = {"hidden": 24, "batch_size": 40}  # large enough for the kernels to start a team
        model = train(
            TRAINING[:50], model=kind, precision=precision, threads=threads, seed=seed, **sizes
        )
        untimed = [replace(epoch, seconds=0.0) for epoch in model.history]
        Model(replace(model.contents, history=untimed)).save(tmp_path / "model.ecpe")
        return (tmp_path / "model.ecpe").read_bytes()

    assert file(1) == file(2) != file(1, seed=4)


def test_the_paper_preset_trains_in_fp32_and_the_default_in_the_fastest():
    fast = "bf16" in kernels.precisions()
    assert same_weights(train(preset="paper"), train(preset="paper", precision="fp32"))
    assert same_weights(train(), train(precision="bf16"))
    assert same_weights(train(), train(precision="fp32")) != fast


def test_history():
    model = train(model="dqan", epochs=3, pair_epochs=2, ensemble=2, validation=TEST, threshold=0.2)
    steps = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)]
    numbers = [(one.member, one.step, one.epoch) for one in model.history]
    assert numbers == [(member, *at) for member in (1, 2) for at in steps]
    assert all(one.seconds > 0 and bool(one.validation) == (one.step == 2) for one in model.history)
    assert model.history[0].loss > model.history[2].loss > 0
    assert model.held_out == model.evaluate(TEST)


def test_the_average_is_of_the_weights_after_each_step():
    one_step = {"batch_size": 1000, "epochs": 3, "held_out": 0}
    steps = []
    train(average=0, after_epoch=steps.append, **one_step)
    for name, found in train(average=2 / 3, **one_step).weights.items():  # a decay of 1/2
        expected = np.average([one.weights[name] for one in steps], 0, [1, 2, 4])
        np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_table_of_distances_stays_fixed_under_weight_decay():
    plain, decayed = (train(model="inter-ec", weight_decay=decay).weights for decay in (0, 1))
    assert np.array_equal(plain["pairs.distances"], decayed["pairs.distances"])


def test_categories_are_whatever_the_data_has():
    assert trained().categories == ["disgust", "fear", "joy"]
    bare = [Document(one.clauses, one.pairs) for one in TRAINING]
    model = train(bare, epochs=6)
    assert {pair.category for found in model.predict_many(TEST) for pair in found.pairs} == {None}
    assert model.evaluate(TEST).category_accuracy is None
    lone = Document(["glad"], [], {0: "Awe"})
    assert train([lone, *bare], held_out=0).categories == ["awe"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_smallest_and_oddest_documents_train(kind, tmp_path):
    documents = [Document(["glad"], [(0, 0)]), Document(["", ""], [(0, 1)], {0: "joy"})]
    documents += [Document([], []), Document([""], [])]
    gate = {} if kind == "slsn" else {"candidate_threshold": 0}
    model = train(documents, model=kind, batch_size=1, validation=documents, **gate)
    assert reloaded(model, tmp_path).predict("glad", threshold=0).pairs


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("error")
def test_divergence_raises(kind):
    with pytest.raises(TrainingError, match="learning_rate"):
        train(model=kind, learning_rate=1e30)


@pytest.mark.filterwarnings("error")
def test_divergence_in_step_two_raises():
    with pytest.raises(TrainingError, match="learning_rate"):
        train(model="dqan", pair_learning_rate=1e30)


def test_no_candidates_is_explained():
    with pytest.raises(TrainingError, match="no candidate"):
        train(model="dqan", candidate_threshold=1)


def test_progress_is_on_stderr_and_only_if_asked(capfd):
    train()
    assert capfd.readouterr() == ("", "")
    train([*TRAINING, Document(["a"])], held_out=0.2, progress=True)
    out, shown = capfd.readouterr()
    assert not out
    for fact in ("80 to train on", "1 unlabelled", "100%", "on 20 documents"):
        assert fact in shown


class TestInterruption:
    @pytest.fixture
    def interrupted(self, monkeypatch):
        def at_step(number, **changes):
            steps, step = iter(range(number - 1)), Optimiser.update

            def counted(*arguments):
                if next(steps, None) is None:
                    raise KeyboardInterrupt
                step(*arguments)

            with monkeypatch.context() as patch, pytest.raises(Interrupted) as raised:
                patch.setattr(Optimiser, "update", counted)
                train(batch_size=1000, **changes)  # one step an epoch
            return raised.value.model

        return at_step

    def test_before_any_model_is_whole(self, interrupted):
        assert interrupted(1) is None
        assert interrupted(3, model="dqan") is None

    def test_without_validation_it_is_the_last_epoch(self, interrupted, tmp_path):
        model = reloaded(interrupted(3, epochs=9, held_out=0, average=0), tmp_path)
        assert same_weights(model, train(batch_size=1000, epochs=2, held_out=0, average=0))

    def test_with_validation_it_is_the_best_epoch(self, interrupted):
        # Learning makes the model worse at these, where every cause is marked wrongly.
        wrong = [Document(one.clauses, [(0, 0)]) for one in TEST]
        model = interrupted(25, epochs=30, validation=wrong, threshold=0.1)
        scores = [epoch.validation.pair.f1 for epoch in model.history]
        assert model.evaluate(wrong).pair.f1 == max(scores) > scores[-1]

    def test_an_ensemble_keeps_its_finished_members(self, interrupted, tmp_path):
        model = reloaded(interrupted(6, ensemble=4), tmp_path)
        assert same_weights(model, train(batch_size=1000, ensemble=2))


def test_vectors_learned_from_the_sample_work_after_pickling():
    sample = ecpe_fast.datasets.load("sample-zh")["all"]
    model = train(sample[:30], vectors="corpus", dimension=8, epochs=1)
    text = "".join(sample[0].clauses + sample[40].clauses)
    found = model.predict(text, threshold=0)
    assert found.pairs
    assert 0 < found.coverage < 1
    assert pickle.loads(pickle.dumps(model)).predict(text, threshold=0) == found


def test_a_brief_run_learns_sina(corpora):
    documents = ecpe_fast.read(corpora / "sina" / "fold1_train.txt")
    random_rows = ecpe_fast.vectors.WordVectors([], None, np.zeros((0, 64), np.float16))
    model = train(
        documents, vectors=random_rows, hidden=24, epochs=6, learning_rate=0.01, average=0.95
    )
    scores = model.evaluate(corpora / "sina" / "fold1_test.txt")
    assert scores.pair.f1 > 0.2
