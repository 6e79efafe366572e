"""Whatever state the table is in, a prediction has the same bits."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ecpe_fast import Document
from ecpe_fast.inference import word_table
from ecpe_fast.layers import Run, gather
from tests.stories import KINDS, TEST, reloaded, trained

NEW_WORDS = map("".join, itertools.product("qxzj", repeat=4))
DOCUMENTS = [Document([f"{c} {next(NEW_WORDS)}" for c in one.clauses]) for one in TEST]


def one_by_one(model):
    return [model.predict(one, threshold=0) for one in DOCUMENTS]


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize("kind", KINDS)
def test_hit_miss_overflow_and_renewal_agree(kind, precision, tmp_path, monkeypatch):
    roomy = reloaded(trained(kind), tmp_path, precision)
    missed = list(roomy.predict_many(DOCUMENTS, threshold=0))
    assert any(found.pairs for found in missed)
    assert one_by_one(roomy) == missed

    for room in (0, 3000, 40_000):
        monkeypatch.setattr(word_table, "TABLE_BYTES", room)
        monkeypatch.setattr(word_table, "_OVERFLOW_BYTES", 100 * room)
        model = reloaded(trained(kind), tmp_path, precision)
        assert list(model.predict_many(DOCUMENTS, threshold=0)) == missed
        first = model._predictor._table
        assert first._overflowed
        assert sum(rows.nbytes for rows in first._rows.values()) <= room
        assert one_by_one(model) == missed
        assert (model._predictor._table is not first) == (room < 40_000)


def test_threads_share_a_table_that_keeps_going_stale(tmp_path, monkeypatch):
    expected = one_by_one(trained())
    monkeypatch.setattr(word_table, "TABLE_BYTES", 6000)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(one_by_one, [reloaded(trained(), tmp_path)] * 8)) == [expected] * 8


def test_a_table_that_another_thread_is_adding_to_is_not_waited_for(tmp_path):
    model = reloaded(trained(), tmp_path)
    model.predict("cat")
    with model._predictor._table._adding:
        assert one_by_one(model) == one_by_one(trained())


@pytest.mark.parametrize("room", [0, 3000, 1 << 20])
def test_raw_texts_give_the_rows_of_their_tokens_on_any_thread(room, monkeypatch):
    monkeypatch.setattr(word_table, "TABLE_BYTES", room)
    model, run = trained(), Run(1)
    layer = model._predictor.networks[0].word_layers[0]
    table = word_table.WordTable(model.vectors, model.vocabulary, [layer])

    def check(document):
        texts = [", ".join(document.clauses * 20), " <p> ", "好 的", "Не надо", "好 的"]
        segmented = [False, False, False, False, True]
        found = table.tokens(texts, segmented, run)
        words, spans = zip(*map(model.vectors.tokenize, texts, segmented), strict=True)
        vectors = model.vectors.lookup(list(itertools.chain(*words)))
        assert np.array_equal(gather(found.words.through(layer, run), run), layer(vectors, run))
        assert np.diff(found.offsets).tolist() == list(map(len, words))
        assert np.array_equal(found.spans, np.concatenate(spans))
        statuses = [word_table.STATUSES[code] for code in found.statuses]
        assert statuses[1:] == ["empty", *["unfamiliar"] * 3]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, DOCUMENTS))
