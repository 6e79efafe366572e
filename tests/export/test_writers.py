import csv
import datetime
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast import InputError, write_predictions
from tests.predictions import marked

BAG = marked("I am {anger|furious} because [they lost my bag], and {sadness|sad}")


def written(predictions, **options):
    write_predictions(predictions, stream := io.BytesIO(), **options)
    return stream.getvalue().decode("utf-8-sig")


def strict_json(line):
    return json.loads(line, parse_constant=pytest.fail)


def test_csv_has_offsets_and_keeps_the_emotions_without_a_cause(tmp_path):
    columns = [{"stars": np.int64(1), "day": datetime.date(2026, 3, 1), "note": np.nan}]
    write_predictions([BAG], tmp_path / "found.csv", columns=columns, text_column="review")
    [row] = csv.DictReader((tmp_path / "found.csv").read_text("utf-8-sig").splitlines())
    assert (row["stars"], row["day"], row["note"]) == ("1", "2026-03-01", "")
    for part, words in (("emotion", "furious"), ("cause", "they lost my bag")):
        start, end = int(row[f"{part}_start"]), int(row[f"{part}_end"])
        assert row["review"][start:end] == row[f"{part}_text"] == words
    assert (row["category"], row["category_score"]) == ("anger", "0.8")
    assert (row["emotions_without_cause"], row["categories_without_cause"]) == ("sad", "sadness")


def test_text_names_the_phrases():
    lines = written([BAG], format="text").splitlines()
    assert lines[1:] == [
        '  anger 0.75  "furious" <- "they lost my bag"',
        '  sadness 0.90  "sad" (no cause found)',
    ]


_VALUES = st.none() | st.booleans() | st.integers() | st.text() | st.lists(st.text(), max_size=2)


@given(st.text(), st.dictionaries(st.sampled_from(["a", "b\n", '"']), _VALUES))
def test_any_text_is_valid_json(text, columns):
    found = marked("{joy|glad} of [it] ", text)
    expected = {"row": 1, "text": found.text, **columns, **found.to_dict()}
    assert strict_json(written([found], columns=[columns])) == expected


def test_numbers_that_json_lacks_become_null():
    row = strict_json(written([BAG], columns=[{"a": 1e999, "b": [{"c": np.nan}], "d": "NaN"}]))
    assert (row["a"], row["b"], row["d"]) == (None, [{"c": None}], "NaN")


def test_a_long_text_is_not_repeated_for_each_pair():
    found = marked("{joy|glad} of [it], {joy|glad} " * 3000)
    lines = written([found], format="csv")
    assert (lines.count("\n"), lines.count(found.text)) == (3001, 1)
    assert len(lines) < 20 * len(found.text)


@pytest.mark.parametrize(
    ("predictions", "name", "options"),
    [
        (["a text"], "found.csv", {}),
        (BAG, "found.csv", {}),
        ([BAG], "found.pdf", {}),
        ([BAG], "found.csv", {"columns": []}),
        ([BAG], "found.csv", {"columns": [{}, {}]}),
    ],
)
def test_a_bad_call_writes_nothing(tmp_path, predictions, name, options):
    with pytest.raises(InputError):
        write_predictions(predictions, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
