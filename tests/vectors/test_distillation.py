import itertools

import numpy as np
import pytest

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.vectors import build, distill
from ecpe_fast.vectors.distillation import assemble
from ecpe_fast.vectors.encoding import encode

WORDS = ["".join(letters) for letters in itertools.product("abcdefghijk", repeat=3)]


@pytest.fixture(scope="module")
def encoding(tiny_bert):
    return encode(str(tiny_bert), ["Unhappy", "高兴", "sad", "zzz", "a" * 90, *WORDS])


def test_a_word_is_the_mean_of_the_layers_over_its_pieces(tiny_bert, encoding):
    from transformers import AutoModel, AutoTokenizer

    network, tokenizer = (
        AutoModel.from_pretrained(tiny_bert),
        AutoTokenizer.from_pretrained(tiny_bert),
    )
    assert encoding.words[:4] == ["unhappy", "高兴", "sad", "a" * 90]
    for word, row in zip(encoding.words[:4], encoding.word_rows, strict=False):
        inputs = tokenizer(word, return_tensors="pt", truncation=True, max_length=32)
        _, first, second = network(**inputs, output_hidden_states=True).hidden_states
        expected = ((first + second) / 2)[0, 1:-1].mean(0).detach()
        np.testing.assert_allclose(row, expected, atol=0.06)  # bf16, on values of about 1


def test_pieces_land_in_the_space_of_the_words(encoding):
    listed, held_out = WORDS[::2], WORDS[1::2]
    vectors = assemble(encoding, listed)
    assert not set(held_out) & set(vectors.words)
    # At full width the table is the encoding turned and shifted, so the listed words give the map.
    rows = dict(zip(encoding.words, encoding.word_rows.astype(float), strict=True))
    centre = np.mean([*map(rows.get, listed), *encoding.piece_rows], 0)

    def directions(found):
        return (found - centre) / np.linalg.norm(found - centre, axis=1, keepdims=True)

    left, _, right = np.linalg.svd(directions([*map(rows.get, listed)]).T @ vectors.lookup(listed))
    true = directions([*map(rows.get, held_out)]) @ left @ right
    plain = [encoding.piece_rows[encoding.pieces.ids(word)].mean(0) for word in held_out]
    corrected = (vectors.lookup(held_out) / 0.8 * true).sum(1).mean()
    uncorrected = (directions(plain) @ left @ right * true).sum(1).mean()
    assert corrected > max(0.7, uncorrected + 0.1)


def test_words_off_the_list_leave_no_trace(encoding):
    rows = encoding.word_rows.copy()
    rows[2:] = 1
    other = type(encoding)(encoding.words, rows, encoding.pieces, encoding.piece_rows)
    tables = [assemble(each, ["unhappy", "高兴"], 8).table for each in (encoding, other)]
    np.testing.assert_array_equal(*tables)


def test_the_list_joins_documents_texts_and_words(tiny_bert, tmp_path):
    vectors = distill(
        tiny_bert, [Document(["Unhappy, sad"])], unlabelled=["我很高兴"], words=["Sadness\n", "zzz"]
    )
    assert {"unhappy", "sad", "高兴", "sadness", "cafe"} <= set(vectors.words)
    assert len(set(vectors.words)) == len(vectors.words)
    vectors.save(tmp_path / "distilled")
    np.testing.assert_array_equal(build(tmp_path / "distilled", []).table, vectors.table)


def test_a_list_of_whole_pieces_is_enough(encoding):
    assert assemble(encoding, ["sad"]).lookup(["sadness"]).std() > 0.1


def test_bad_lists_are_explained(tiny_bert, encoding):
    with pytest.raises(InputError, match="no words"):
        distill(tiny_bert)
    with pytest.raises(InputError, match="words must be a list of str"):
        distill(tiny_bert, words="sad")
    with pytest.raises(InputError, match="documents must be a list of Document"):
        distill(tiny_bert, ["sad"])
    with pytest.raises(InputError, match="none of the words"):
        assemble(encoding, ["zzz"])
