"""One rule gives `unfamiliar`, whatever the model and the size of its vocabulary."""

from functools import cache
from itertools import product

import pytest

import ecpe_fast
from ecpe_fast import _native
from ecpe_fast.inference.word_table import STATUSES
from ecpe_fast.text import TextSettings, tokenize

FOREIGN = [
    "El hotel estaba sucio y no me devolvieron el dinero. Nunca voy a volver.",
    "Das Zimmer war sehr laut und die Dusche war kalt. Ich bin so enttäuscht.",
    "Le service a été horrible, on a attendu une heure pour une table. Je suis très déçu.",
    "La camera era sporca e non hanno risposto. Sono molto deluso.",
    "Het eten was koud en we moesten lang wachten. Ik ben boos.",
    "Não gostei",
    "Saya kecewa",
    "Muy malo",
    "Schreckliches Hotel",
    "Gwesty budr iawn gyda gwasanaeth ofnadwy, fydda byth eto",  # no list has Welsh
    "接客態度が最悪",
    "정말 화가 나요",
    "Ужасно",
]
ENGLISH = [
    "Lovely.",
    "Fantastic value, highly recommend!",
    "Superb quality",
    "ngl dis slaps fr fr",
    "Thsi prodcut is relly terible",
    "Las Vegas rocks",
    "Great 火锅 at the café",
    "😡😡",
    "¯\\_(ツ)_/¯",
]
CHINESE = ["差评", "這個產品真的很爛", "这个app真的很nice", "好の", "iPhone 15 Pro 好用", "😡 T_T"]
STRAYS = "el la de que y es muy und das ist ich le je est très het een sono 最 の да"


@cache
def vocabulary(name):
    if name == "large":
        filler = map("".join, product("bcdfgkpqz", repeat=4))
        return {*vocabulary("en"), *vocabulary("zh"), *STRAYS.split(), *filler}
    documents = ecpe_fast.datasets.load(f"sample-{name}")["all"]
    return {word for one in documents for word in tokenize(" ".join(one.clauses))[0]}


def unfamiliar(seen, texts):
    index = _native.WordIndex(seen, 0)
    by_tokens = index.look_up_raw(texts, bytes(len(texts)), None, 0)[-1]
    by_clauses = index.look_up_spaced([TextSettings().spaced([one], False) for one in texts], 0)[-1]
    assert by_tokens.tolist() == by_clauses.tolist()
    return [one for one, code in zip(texts, by_tokens, strict=True) if STATUSES[code] != "ok"]


@pytest.mark.parametrize(
    ("name", "familiar", "others"),
    [
        ("en", ENGLISH, [*FOREIGN, *CHINESE[:2]]),
        ("zh", CHINESE, [*FOREIGN, *ENGLISH[:3]]),
        ("large", ENGLISH + CHINESE, FOREIGN),
    ],
)
def test_only_other_languages_are_unfamiliar(name, familiar, others):
    assert unfamiliar(vocabulary(name), familiar + others) == others


@pytest.mark.parametrize(
    ("training", "same"),
    [(FOREIGN[0], "Estoy muy triste"), (FOREIGN[1], "Wir sind traurig"), ("Ужасно", "Мне грустно")],
)
def test_a_model_may_be_trained_in_any_language(training, same):
    english = "They lost my bag and I am furious"
    assert unfamiliar(tokenize(training)[0], [same, english]) == [english]
