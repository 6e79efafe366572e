import itertools
import json
import tracemalloc

import pytest

import ecpe_fast
from ecpe_fast import Document, InputError
from ecpe_fast.text import limits
from tests.stories import FILLER, KINDS, TEST, reloaded, stories, train, trained

TEXT = "  The dog ran home.\nThe old cat sat GLAD, because the rain lost,  a red door."
LONG_CLAUSE = (FILLER * 400)[:4999]
ODD = [Document([]), Document([""]), Document(["", "cat glad", "", "because"]), Document(["glad"])]


def ends(found):
    return [pair[:2] for pair in found.pairs]


@pytest.mark.parametrize("kind", KINDS)
def test_raw_text_gives_pairs_with_offsets(kind):
    found = trained(kind).predict(TEXT)
    assert (found.status, found.coverage, found.text, found.id) == ("ok", 1, TEXT, None)
    assert [TEXT[one.start : one.end] for one in found.clauses] == [c.text for c in found.clauses]
    assert found.clauses[1].words == ["the", "old", "cat", "sat", "glad"]
    (pair,) = found.pairs
    assert pair[:4] == (1, 2, "The old cat sat GLAD,", "because the rain lost,")
    assert 0 < pair.score <= 1
    assert pair.category == "joy"
    assert ([one.clause for one in found.emotions], found.causes) == ([1], [2])
    assert found.candidates is None if kind == "slsn" else (1, 2) in found.candidates


def test_a_string_a_list_and_a_document_agree():
    model = trained()
    raw = model.predict(TEXT)
    clauses = [one.text for one in raw.clauses]
    listed, document = model.predict(clauses), model.predict(Document(clauses, id=7))
    assert listed.pairs == document.pairs
    for found in (raw, listed):  # each has spans in its own text
        (pair,) = found.pairs
        assert pair[:6] == raw.pairs[0][:6]
        assert found.text[slice(*pair.cause_span)] == pair.cause_text
    assert document.id == "7"
    assert [listed.text[one.start : one.end] for one in listed.clauses] == clauses


def test_labels_are_not_input():
    for one in TEST[:5]:
        assert trained().predict(one) == trained().predict(Document(one.clauses, id=one.id))


def test_to_dict_is_json_that_counts_from_one():
    saved = json.loads(json.dumps(trained("dqan").predict(TEXT).to_dict(), allow_nan=False))
    assert [(pair["emotion"], pair["cause"]) for pair in saved["pairs"]] == [(2, 3)]
    assert saved["emotions"][0]["clause"] == 2


@pytest.mark.parametrize("kind", KINDS)
def test_no_pair_is_forced_and_an_emotion_needs_no_cause(kind):
    calm, lone = trained(kind).predict_many([["the cat", "a dog"], ["the cat afraid", "a dog"]])
    assert calm.pairs == calm.emotions == lone.pairs == []
    assert [(one.clause, one.category) for one in lone.emotions] == [(0, "fear")]


@pytest.mark.parametrize("kind", KINDS)
def test_a_higher_threshold_keeps_exactly_the_pairs_above_it(kind):
    every = [
        pair for found in trained(kind).predict_many(TEST, threshold=0) for pair in found.pairs
    ]
    scores = sorted(pair.score for pair in every)
    assert 0 < scores[0] < scores[-1] <= 1
    for threshold in (*scores[:: len(scores) // 8], 1):
        found = trained(kind).predict_many(TEST, threshold=threshold)
        kept = [pair for one in found for pair in one.pairs]
        assert kept == [pair for pair in every if pair.score > threshold]


@pytest.mark.parametrize("threshold", [0.01, 0.5])
def test_intersection_and_union_are_those_of_the_two_subnetworks(threshold):
    def pairs(decoding):
        found = trained().predict_many(TEST, decoding=decoding, threshold=threshold)
        return {(one.id, *pair) for one in found for pair in ends(one)}

    assert pairs("i") == pairs("E") & pairs("C") != set()
    assert pairs("u") == pairs("E") | pairs("C")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ([], "empty"),
        (["", ""], "empty"),
        ("我很高兴，因为下雨了。", "unfamiliar"),
        ("Der Hund ist sehr glad, because es heute den ganzen Tag regnet.", "unfamiliar"),
        ("cat \0 \ud800 glad", "ok"),
    ],
    ids=ascii,
)
def test_status(kind, text, status):
    found = trained(kind).predict(text, threshold=0)
    assert found.status == status
    assert status == "ok" or not (found.pairs or found.emotions or found.causes or found.candidates)


def test_coverage_leaves_out_numbers_and_punctuation():
    assert trained().predict("The cat, 12 zebras, a dog!").coverage == 4 / 5


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_result_depends_on_neither_batch_nor_threads(kind, precision, tmp_path):
    documents = [*TEST, *ODD, Document(["zebra glad", "because quagga"] * 20), *TEST[:3]]
    model = reloaded(trained(kind), tmp_path, precision)
    alone = [model.predict(one, threshold=0) for one in documents]
    assert any(found.pairs for found in alone)
    fresh = reloaded(trained(kind), tmp_path, precision, threads=2)
    assert list(fresh.predict_many(documents[::-1], threshold=0))[::-1] == alone


@pytest.mark.parametrize("kind", KINDS)
def test_int8_is_close_to_fp32(kind, tmp_path):
    model = reloaded(trained(kind), tmp_path, "int8")
    assert model.precision == ("int8" if "int8" in ecpe_fast.kernels.precisions() else "fp32")
    rough, fine = (
        [pair.score for found in one.predict_many(TEST, threshold=0.5) for pair in found.pairs]
        for one in (model, trained(kind))
    )
    assert rough == pytest.approx(fine, abs=0.03)
    assert (rough == fine) == (model.precision == "fp32")


def test_predict_many_streams_an_endless_source_in_order():
    taken = itertools.count()
    found = trained().predict_many(Document(["a cat"], id=number) for number in taken)
    assert next(taken) == 0
    assert [one.id for one in itertools.islice(found, 5000)] == list(map(str, range(1, 5001)))
    assert next(taken) < 20_000
    assert list(trained().predict_many([])) == []


def test_texts_before_a_faulty_one_get_their_results():
    found = trained().predict_many([TEXT, "", 7, TEXT])
    assert [next(found).status, next(found).status] == ["ok", "empty"]
    with pytest.raises(InputError):
        next(found)


@pytest.mark.parametrize("kind", KINDS)
def test_an_ensemble_averages_its_members_scores(kind):
    members = []
    model = train(model=kind, ensemble=2, epochs=6, after_epoch=members.append)
    first, second = members[len(members) // 2 - 1], members[-1]
    assert {name[:2] for name in model.weights} == {"0/", "1/"}
    decoding = "U" if kind == "slsn" else "pair"

    def scores(one, threshold=0):
        found = one.predict_many(TEST, threshold=threshold, decoding=decoding)
        return {(each.id, *pair[:2]): pair.score for each in found for pair in each.pairs}

    a, b = scores(first), scores(second)
    assert a != b
    mean = {key: (a.get(key, 0) + b.get(key, 0)) / 2 for key in a | b}
    assert scores(model) == pytest.approx(mean, abs=1e-6)
    assert scores(model, 0.3).keys() == {key for key in mean if mean[key] > 0.3} != set()


def peak_bytes(call, *arguments):
    tracemalloc.start()
    try:
        call(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", ["slsn", "dqan"])
class TestLongInput:
    def test_ten_thousand_clauses(self, kind):
        clauses = [clause for one in stories(20, seed=2) for clause in one.clauses]
        document = [*(clauses + FILLER * 100)[:998], "cat glad", "because rain"]
        model = trained(kind)
        assert (998, 999) in ends(model.predict(document))
        large = model.predict(document * 10)
        assert len(large.clauses) == 10_000
        assert (9998, 9999) in ends(large)
        # Both are read in sections, and the word table is warm by now.
        small_peak, large_peak = (peak_bytes(model.predict, document * n) for n in (3, 30))
        assert large_peak < 11 * small_peak

    def test_the_last_of_five_thousand_words_counts(self, kind):
        # Barely trained, so that no score has saturated, and with every clause a candidate.
        model = train(
            model=kind, epochs=1, **({"candidate_threshold": 0} if kind == "dqan" else {})
        )
        glad, calm = (
            model.predict([" ".join([*LONG_CLAUSE, last]), "because"], threshold=0)
            for last in ("glad", "cat")
        )
        assert len(glad.clauses[0].words) == 5000
        assert [pair.score for pair in glad.pairs] != [pair.score for pair in calm.pairs]

    def test_training(self, kind):
        long = Document([*(FILLER * 625)[:9998], "cat glad", "because rain"], [(9998, 9999)])
        wide = Document([" ".join([*LONG_CLAUSE, "glad"]), "because"], [(0, 1)])
        near = {"candidate_threshold": 0, "reach": 1, "heads": 1} if kind == "dqan" else {}
        near |= {"pair_epochs": 1, "pair_batch_size": 4000} if near else {}
        model = train([long, wide], model=kind, emotion_free=0, **near)
        assert model.history[1].loss < model.history[0].loss


def test_text_past_a_limit_is_refused():
    with pytest.raises(InputError, match="limit"):
        trained().predict(["a"] * (limits.DOCUMENT_CLAUSES + 1))


def test_weights_are_copies():
    trained().weights["emotion.label.bias"][:] = 99
    assert trained().weights["emotion.label.bias"].max() < 99


def test_new_chinese_words_of_familiar_characters_are_not_another_language():
    documents = [ecpe_fast.Document(["天气 晴朗", "心情 高兴"], [(1, 0)], segmented=True)]
    model = ecpe_fast.train(documents, epochs=1, hidden=2, dimension=4)
    found, foreign = model.predict_many(
        ecpe_fast.Document([text], segmented=True) for text in ("晴天 高人", "これは 猫 です")
    )
    assert (found.coverage, found.status, foreign.status) == (0, "ok", "unfamiliar")
