import sys

import numpy as np
import pytest

from ecpe_fast.errors import DependencyError, InputError
from ecpe_fast.vectors import build, builtin
from ecpe_fast.vectors.shipped import BUILTIN_MODEL

COVERED = [
    "i was so annoyed because the courier left my parcel in the rain 😡",
    "the patient was distressed by persistent tachycardia after the angioplasty on 12 05 2021",
    "快递 把 包裹 扔 在 雨里 ， 我 气 坏 了",
    "這間 飯店 的 服務 讓 我 非常 失望",
    "新 买 的 iphone 坏 了 so sad",
]
FOREIGN = [
    "el hotel estaba sucio y no me devolvieron el dinero nunca voy a volver",
    "das zimmer war sehr laut und die dusche war kalt ich bin so enttäuscht",
    "le service a été horrible on a attendu une heure pour une table je suis très déçu",
    "het eten was koud en we moesten lang wachten ik ben boos",
    "я очень расстроен потому что потеряли мой багаж",
    "荷物 が 届か なく て とても 悲しい です",
]


def test_the_vectors_are_read_once():
    assert build("builtin", []) is builtin() is builtin()
    with np.load(BUILTIN_MODEL) as model:
        np.testing.assert_array_equal(builtin().table, model["vectors/table"])
    with pytest.raises(InputError, match="leave it out"):
        build("builtin", [], dimension=8)


@pytest.mark.parametrize("text", COVERED)
def test_auto_is_builtin_for_english_and_chinese(text):
    assert build("auto", [text.split()]) is builtin()
    assert build("auto", [text.split()], dimension=builtin().dimension) is builtin()


@pytest.mark.parametrize("text", FOREIGN)
def test_auto_learns_other_languages_from_the_text(text):
    assert set(build("auto", [text.split()] * 2).words) == set(text.split())


def test_auto_keeps_to_a_given_dimension():
    assert build("auto", [COVERED[0].split()], dimension=8).dimension == 8


def test_only_corpus_vectors_need_gensim(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models.fasttext", None)
    assert build("auto", [COVERED[0].split()]) is builtin()
    with pytest.raises(DependencyError, match=r"Python 3\.14 .* set vectors to 'builtin'"):
        build("auto", [FOREIGN[0].split()])


@pytest.mark.parametrize(
    "words",
    [
        ("luggage", "baggage", "refund"),
        ("bag", "luggage", "angry"),
        ("愤怒", "生气", "公路"),
        ("失望", "disappointed", "delighted"),
        ("😡", "angry", "happy"),
        (":)", "happy", "angry"),
    ],
)
def test_like_words_are_near(words):
    word, similar, unrelated = builtin().lookup(words)
    assert (word @ similar - word @ unrelated) / (word @ word) > 0.15


def test_traditional_forms_share_the_simplified_rows():
    traditional, simplified = builtin().lookup(["憤怒", "開心"]), builtin().lookup(["愤怒", "开心"])
    np.testing.assert_array_equal(traditional, simplified)
