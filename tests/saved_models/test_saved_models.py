"""Files from each format version must open with the same predictions in every later release.

They were trained on the bundled sample, or on the tests' made-up conversations. Never make them
again: add a folder for a new version.
"""

import json
from pathlib import Path

import pytest

import ecpe_fast
from ecpe_fast.model.file import FORMAT_VERSION
from ecpe_fast.networks import MODELS
from tests.stories import reloaded

FOLDER = Path(__file__).parent


@pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("v*/*.ecpe")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_saved_model_predicts_as_it_did(path, saved_again, tmp_path):
    expected = json.loads(path.with_name("expected.json").read_bytes())[path.stem]
    model = ecpe_fast.load(path)
    if saved_again:
        model = reloaded(model, tmp_path)
    assert (model.name, len(model.history)) == (path.stem, expected["epochs"])
    assert any(one["pairs"] for one in expected["texts"])
    for one in expected["texts"]:
        text = one.get("text") or ecpe_fast.Document(unit="utterance", **one["conversation"])
        pairs = model.predict(text).pairs
        found = [[p.emotion, p.cause, p.category, p.score] for p in pairs]
        assert found == [[*pair, pytest.approx(score, abs=1e-4)] for *pair, score in one["pairs"]]
        if "words" in one:
            assert [[p.emotion_text, p.cause_text] for p in pairs] == one["words"]


def test_version_1_gets_the_settings_that_it_ran_by():
    slsn, dqan = (ecpe_fast.load(FOLDER / f"v1/{name}.ecpe").settings for name in ("slsn", "dqan"))
    assert (slsn["adversarial"], slsn["candidate_threshold"], slsn["radius"]) == (0, 0.1, 2)
    assert (dqan["adversarial"], dqan["pair_weight"]) == (0, 1)


def test_this_version_has_a_file_of_each_model():
    assert {path.stem for path in FOLDER.glob(f"v{FORMAT_VERSION}/*.ecpe")} == set(MODELS)
