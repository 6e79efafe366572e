"""A bad argument to a public function raises an `ecpe_fast.Error`, before any long work."""

import numpy as np
import pytest

import ecpe_fast
from ecpe_fast import Document, InputError
from ecpe_fast.training.optimiser import Optimiser
from ecpe_fast.training.settings import descriptions
from tests.stories import TEST, TRAINING, options, same_weights, train, trained

DOCUMENTS = [None, 7, b"bytes", "absent.txt", "a\0b", ["a clause"], [None], {"a": 1}, []]
PATHS = [None, 7.5, 999, ["model.ecpe"], "", "a\0b", "absent/model.ecpe"]
THREADS = [0, -1, 1.5, "2", 10**6]
RULES = {"threshold": [-0.1, 1.1, np.nan, "0.5", True, [0.5]], "decoding": ["pair", "", 1, []]}
TRAIN = RULES | {
    "documents": DOCUMENTS,
    "model": ["bert", 7, ["slsn"]],
    "preset": ["best", 7, ["paper"]],
    "init": [7, "absent.ecpe", TRAINING],
    "vectors": [7, "absent.vec", np.ones((2, 2))],
    "unlabelled": [7, [7], b"bytes", "absent.txt"],
    "validation": [*DOCUMENTS[1:], [Document(["a"])]],
    "threads": THREADS,
    "precision": ["int8", "fp16", 16],
    "dimension": [21],
    "heads": [2],
    "epoch": [3],
}
BAD = {
    "train": TRAIN | {"seed": [-1, 2**32, 0.5, None, "0"], "after_epoch": [7]},
    "cross_validate": TRAIN
    | {
        "folds": [0, 1, 101, 2.5, "3", [1, 2]],
        "seeds": [3, [], "01", [-1], [0, None]],
        "seed": [3],
        "executor": [2, "dask"],
    },
    "cross_validate_folder": {"folds": [0, -1, 2, 1.5, "1", [], [2], [None], [[1]]]},
    "load": {"path": PATHS, "precision": ["bf16", "auto", None], "threads": THREADS},
    "save": {"path": PATHS},
    "predict": RULES | {"text": [None, 7, b"bytes", [7], [["a"]], {"a": 1}, [TEST[0]]]},
    "predict_many": RULES | {"texts": [None, 7, "text", b"bytes", TEST[0], [7], {"a": 1}]},
    "evaluate": RULES | {"documents": [*DOCUMENTS, [Document(["a"])]]},
    "score": {"gold": DOCUMENTS, "predicted": [None, 7, "x", [7], [None], [[1, 2]], [[(0.5, 1)]]]},
}


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Each function, and arguments with which it works."""
    model, folder = trained(), tmp_path_factory.mktemp("arguments")
    model.save(folder / "model.ecpe")
    for part in ("train", "test"):
        ecpe_fast.write(TEST, folder / f"fold1_{part}.jsonl")
    training = options() | {"documents": TRAINING}
    calls = {
        "train": (ecpe_fast.train, training),
        "cross_validate": (ecpe_fast.cross_validate, training | {"folds": 2}),
        "cross_validate_folder": (ecpe_fast.cross_validate, training | {"documents": folder}),
        "load": (ecpe_fast.load, {"path": folder / "model.ecpe"}),
        "save": (model.save, {"path": folder / "other.ecpe"}),
        "predict": (model.predict, {"text": "a"}),
        "predict_many": (lambda **given: list(model.predict_many(**given)), {"texts": ["a"]}),
        "evaluate": (model.evaluate, {"documents": TEST}),
        "score": (ecpe_fast.score, {"gold": TEST[:1], "predicted": [[]]}),
    }
    for function, arguments in calls.values():
        function(**arguments)
    return calls


@pytest.mark.parametrize(("name", "argument"), [(name, one) for name in BAD for one in BAD[name]])
def test_each_argument(calls, name, argument, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Optimiser, "update", lambda *_: pytest.fail("training began"))
    (function, good), faults = calls[name], []
    for value in BAD[name][argument]:
        try:
            function(**good | {argument: value})
            faults.append((value, "accepted"))
        except ecpe_fast.Error:
            pass
        except (Exception, pytest.fail.Exception) as error:
            faults.append((value, error))
    assert not faults, faults


@pytest.mark.parametrize("name", descriptions())
def test_each_setting_has_a_type_and_a_range(name):
    kind, about = descriptions()[name]
    wrong = [None, [1], about.lowest - 1, about.highest * 2, np.nan, np.inf, "1"]
    for value in wrong + {int: [2.5, True], float: [True]}.get(kind, []):
        with pytest.raises(InputError, match=f"{name} must be"):
            train(**{name: value})


def test_a_misspelt_setting_gets_a_hint():
    with pytest.raises(InputError, match="did you mean learning_rate"):
        train(learningrate=0.1)


def test_numpy_numbers_are_taken_and_saved(tmp_path):
    model = train(epochs=np.int64(2), average=np.float32(0.5), seed=np.uint8(0), threads=np.int8(1))
    model.save(tmp_path / "model.ecpe")
    assert same_weights(model, train())
