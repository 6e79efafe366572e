import pytest

from ecpe_fast import FileError, InputError
from ecpe_fast.export.answers import answered
from ecpe_fast.formats import Record


def reading_ahead(texts):
    """As `predict_many` on several threads: later texts are read before an earlier one fails."""
    for text in list(texts):
        if text == "long":
            raise InputError("too long")
        yield text.upper()


def test_no_text_or_fault_is_lost_behind_a_refused_text():
    def records():
        for number, text in enumerate(["a", "long", "b", "long", "c"], 1):
            yield Record(text, {}, number, number)
        raise FileError("a broken row")

    answers = []
    with pytest.raises(FileError, match="a broken row"):
        for record, found in answered(records(), reading_ahead):
            answers.append((record.number, found))
    assert answers == [(1, "A"), (2, None), (3, "B"), (4, None), (5, "C")]
