import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors

from ecpe_fast.errors import InputError
from ecpe_fast.vectors import build


def assert_same_direction(vectors, keyed, words):
    expected = keyed[words]
    expected *= 0.2 / np.sqrt((expected**2).mean(1, keepdims=True))
    np.testing.assert_allclose(vectors.lookup(words), expected, atol=1e-3)


def test_plain_keyed_vectors_with_gensims_gap_for_a_duplicate(tmp_path):
    (tmp_path / "v.txt").write_text("3 2\nParis 1 2\nParis 5 5\nb 3 -4\n")
    keyed = KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    vectors = build(keyed, [["paris"]])
    assert vectors.words == ["paris", "b"]
    assert_same_direction(vectors, keyed, ["Paris", "b"])
    keyed.vectors[0, 0] = np.nan
    with pytest.raises(InputError, match="NaN"):
        build(keyed, [])


@pytest.mark.parametrize("sizes", [(1, 2), (3, 6)])
def test_fasttext_composes_unseen_words_as_gensim_does(sizes):
    text = [["happy", "高兴", "sad"]]
    model = FastText(text, vector_size=8, min_count=1, min_n=sizes[0], max_n=sizes[1], bucket=500)
    unseen = ["unhappy", "不高兴", "é"]
    assert_same_direction(build(model.wv, [unseen]), model.wv, text[0] + unseen)
    with pytest.raises(InputError, match=r"\.wv"):
        build(model, [])


def test_empty_keyed_vectors_are_refused():
    with pytest.raises(InputError, match="no words"):
        build(KeyedVectors(4), [])
