import csv
import tracemalloc
from pathlib import Path

import pytest

import ecpe_fast
from ecpe_fast import formats

TEXTS = ["The parcel came late, so I was furious.", "=The box holds twelve pencils."]


@pytest.fixture(scope="module")
def model(model_path):
    return ecpe_fast.load(model_path, threads=1)


@pytest.fixture(scope="module")
def texts(sample):
    return [" ".join(document.clauses) for document in ecpe_fast.read(sample)]


@pytest.mark.parametrize("sheet", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_holds_the_model_s_answers_unconfirmed(cli, model, model_path, texts, sheet):
    Path("in.txt").write_text("\n".join(texts))
    result = cli("convert", "in.txt", "--model", model_path, "--sample", 20, "-o", sheet)
    assert "Wrote 20 documents, 20 of them unlabelled" in result.err
    answers = formats.read_predictions(sheet)
    assert any(one.pairs for one in answers)
    for one in answers:
        found = model.predict(texts[int(one.id) - 1])
        assert {
            (label.cue, why, label.category) for label in one.spans for why in label.causes
        } == {(pair.emotion_span, pair.cause_span, pair.category) for pair in found.pairs}
    result = cli("train", sheet, "-o", "model.ecpe")
    assert result.status == 1 and "not marked done" in result.err


def test_corrections_are_trained_on_and_bad_cells_listed(cli, model_path, tiny):
    Path("in.txt").write_text("\n".join(TEXTS))
    cli("convert", "in.txt", "--model", model_path, "-o", "sheet.csv")
    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        header, first, *_, last = csv.reader(file)
    assert last[1] == f"'{TEXTS[1]}"

    def train(cue, cause):
        with open("sheet.csv", "w", newline="") as file:
            csv.writer(file).writerows([header, [*first[:2], "rage", cue, cause, "x"], [*last[:2]]])
        return cli("train", "sheet.csv", "-o", "m.ecpe", "--model", "slsn", *tiny)

    assert train("furios", "the box").err.splitlines() == [
        "ecpe-fast: sheet.csv has 2 bad cells:",
        "sheet.csv, line 2: the cue 'furios' is not in the text, which has 'furious'",
        "sheet.csv, line 2: the cause 'the box' is not in the text",
    ]
    assert train("Furious", "the parcel came late").status == 0
    assert list(ecpe_fast.load("m.ecpe").categories) == ["rage"]


def test_labels_that_people_gave_are_not_replaced(model):
    given = ecpe_fast.Document(["Late,", "so I was furious."], [], id="a")
    typed = given.with_labels([(0, 0)]).unconfirmed()
    first, second, third = ecpe_fast.suggest(model, [given, typed, given.clauses])
    assert (first, first.suggestion, second.suggestion.pairs) == (given, None, [(0, 0)])
    assert third.pairs is None and third.suggestion.pairs is not None


def test_uncertain_texts_are_those_nearest_the_threshold(model, texts):
    threshold = model.settings["threshold"]

    def margin(text):
        found = model.predict(text, threshold=threshold / 4)
        pairs = [abs(pair.score - threshold) for pair in found.pairs]
        return min(pairs + [abs(one.score - 0.5) for one in found.emotions], default=1)

    chosen = ecpe_fast.suggest(model, ["", *texts, *texts], sample=5, uncertain=True)
    assert sorted(one.text for one in chosen) == sorted(sorted(texts, key=margin)[:5])


def test_choosing_keeps_only_the_chosen(model, texts):
    def peak(count):
        tracemalloc.start()
        padded = (f"{texts[n % len(texts)]}{' ' * 2_000}{n}" for n in range(count))
        ecpe_fast.suggest(model, padded, sample=3, uncertain=True)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4_000) < peak(2_000) + 2_000_000


def test_uncertain_needs_a_model_and_a_sample(refused, model_path, sample):
    assert "--model" in refused("convert", sample, "--uncertain", "--sample", 5)
    assert "--sample" in refused("convert", sample, "--uncertain", "--model", model_path)


def test_what_is_passed_over_is_a_note(cli):
    Path("in.txt").write_text("Ann: Hi\nBo: Hello\n" * 2)
    assert cli("convert", "in.txt").err.startswith("in.txt: each line is read as a text of its own")
