import os
import random
import subprocess
import sys

import numpy as np
import pytest

from ecpe_fast.vectors import build, corpus

PROGRAM = """
import sys
from ecpe_fast.vectors import build
build("corpus", [[str(i * j % 97) for i in range(20)] for j in range(20)], seed=3).save(sys.argv[1])
"""


@pytest.mark.parametrize(
    ("one", "other"), [("甲乙丙丁戊己庚辛", "子丑寅卯辰巳午未"), ("abc", "xyz")]
)
def test_words_of_one_topic_end_up_close_and_so_do_unseen_ones(one, other):
    draw = random.Random(0)
    length = 2 if len(one) > 3 else 6
    topics = [["".join(draw.choices(s, k=length)) for _ in range(40)] for s in (one, other)]
    sentences = [draw.choices(topic, k=12) for topic in topics * 50]
    vectors = build("corpus", sentences, dimension=16)
    unseen = [topic[0] + topic[1] for topic in topics]
    assert not set(unseen) & set(vectors.words)
    first, second, new = (vectors.lookup(words) / 0.8 for words in (*topics, unseen))
    assert (first @ first.T).mean() > (first @ second.T).mean() + 0.5
    assert ((new @ (first.mean(0) - second.mean(0))) * [1, -1] > 0.5).all()


def test_the_seed_alone_decides(tmp_path):
    sentences = [[str(i * j % 97) for i in range(20)] for j in range(20)]
    environment = os.environ | {"PYTHONHASHSEED": "7", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", PROGRAM, tmp_path / "v"], env=environment, check=True)
    table = build(tmp_path / "v", []).table
    np.testing.assert_array_equal(table, build("corpus", sentences, seed=3).table)
    assert not np.array_equal(table, build("corpus", sentences, seed=-4).table)


@pytest.mark.parametrize(
    "words", [["a"], ["a", "b"], ["a", "a", "b"], ["x" * 9999, "\ud800", "", "\ud800", "b c"]]
)
def test_any_words_give_usable_vectors(words):
    found = build("corpus", [words, []]).lookup(words)
    assert found.shape == (len(words), 200)
    assert (found.std(1) > 0.04).all()


def test_the_table_is_bounded(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_WORDS", 5)
    monkeypatch.setattr(corpus, "MAX_NGRAMS", 7)
    vectors = build("corpus", [[str(number)] * number for number in range(30)], dimension=4)
    assert set(vectors.words) == {"25", "26", "27", "28", "29"}
    assert len(vectors.table) == 12
