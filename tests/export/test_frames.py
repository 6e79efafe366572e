import io

import numpy as np
import pandas as pd
import pytest

import ecpe_fast
from ecpe_fast import InputError
from tests.stories import TEST, train, trained

TEXTS = [", ".join(document.clauses) for document in TEST[:8]]


@pytest.fixture
def frame():
    stars = pd.Categorical([1, 5] * 4)
    return pd.DataFrame({"score": stars, "review": TEXTS}, index=list("aabcdefg"))


def test_a_frame_gives_the_csv_files_table(frame):
    found = trained().predict_frame(frame, "review", threshold=0.01)
    predictions = trained().predict_many(frame.review, threshold=0.01)
    options = {"columns": frame[["score"]].to_dict("records"), "text_column": "review"}
    ecpe_fast.write_predictions(predictions, file := io.BytesIO(), format="csv", **options)
    ours, files = (
        pd.read_csv(io.BytesIO(one))
        for one in (found.to_csv(index=False).encode(), file.getvalue())
    )
    pd.testing.assert_frame_equal(ours, files)
    assert len(found) > len(frame)
    assert list(found.index) == list(frame.index[found.row - 1])
    assert (found.input_score.dtype, found.cause_start.dtype) == ("category", "Int64")
    assert list(frame.columns) == ["score", "review"]


def test_every_cell_is_answered():
    cells = [None, np.nan, pd.NA, pd.NaT, np.float32("nan"), "a" * 10_000_001, 7, TEXTS[0]]
    found = trained().predict_frame(pd.DataFrame({0: cells}), 0)
    assert list(found.status[:6]) == ["empty"] * 5 + ["too long"]
    assert list(found.row.unique()) == list(range(1, 9))
    assert found.cause_text.iloc[-1] == trained().predict(TEXTS[0]).pairs[-1].cause_text
    assert [one.status for one in trained().predict_many(cells[:5])] == ["empty"] * 5


def test_an_empty_frame_has_the_columns(frame):
    empty, full = (trained().predict_frame(one, "review") for one in (frame[:0], frame))
    assert (len(empty), list(empty.columns)) == (0, list(full.columns))


def test_what_would_be_misread_names_the_right_call(frame):
    model = trained()
    for call, given, advice in (
        (model.predict, frame, "predict_frame"),
        (model.predict, frame.review, "predict_many"),
        (model.predict_many, frame, "predict_frame"),
        (model.predict_frame, frame.review, "predict_many"),
        (lambda given: train(unlabelled=given), frame, "COLUMN"),
        (model.predict_frame, TEXTS, "predict_many"),
        (model.predict_frame, frame, "'score', 'review'"),
    ):
        with pytest.raises(InputError, match=advice):
            call(given)


def test_a_model_loads_from_a_stream(tmp_path):
    trained().save(tmp_path / "model.ecpe")
    data = (tmp_path / "model.ecpe").read_bytes()
    assert ecpe_fast.load(io.BytesIO(data)).predict(TEXTS[0]) == trained().predict(TEXTS[0])
    with pytest.raises(ecpe_fast.FileError, match="<stream>"):
        ecpe_fast.load(io.BytesIO(data[:-50]))
    with pytest.raises(InputError, match="binary stream"):
        ecpe_fast.load(io.StringIO("text"))
