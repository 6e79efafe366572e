import json
import os
import random
import shutil

import numpy as np
import pytest

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.vectors import build, distill
from ecpe_fast.vectors.hub import ModelFiles
from ecpe_fast.vectors.input_table import read_pieces

hub = pytest.importorskip("huggingface_hub")
safetensors = pytest.importorskip("safetensors.numpy")
tokenizers = pytest.importorskip("tokenizers")
threadpoolctl = pytest.importorskip("threadpoolctl")

ALPHABET = [
    *"abeinstz019 !'#$-_[]\t\x00\x1f\x85\u200b\ufffd\ue000\u3000\u0301éñßøд한が😀，。“—…€",
    *["我", "高", "兴", "㐀", "\uf900", "𠀀", "un", "happy", "ness", "café", "ing", "##", "ｑ"],
]


def assert_cuts_like(tokenizer, pieces):
    draw = random.Random(0)
    for _ in range(3000):
        word = "".join(draw.choices(ALPHABET, k=draw.randint(1, 5)))
        expected = tokenizer.encode(word, add_special_tokens=False).tokens
        found = [pieces.names[at] for at in pieces.ids(word)]
        assert found == [token for token in expected if token != "[UNK]"], ascii(word)


@pytest.mark.parametrize("uncased", [True, False])
def test_words_are_cut_as_the_tokenizer_cuts_them(tiny_bert, tmp_path, uncased):
    folder = shutil.copytree(tiny_bert, tmp_path / "bert")
    (folder / "tokenizer_config.json").write_text(f'{{"do_lower_case": {str(uncased).lower()}}}')
    pieces = build(f"hf:{folder}", []).pieces
    assert not {"[CLS]", "[unused0]", "Paris", "##高", ""} & set(pieces.names)
    tokenizer = tokenizers.BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=uncased)
    assert_cuts_like(tokenizer, pieces)


def test_a_word_is_the_centred_mean_of_its_pieces(tiny_bert):
    cuts = {"unhappy": ["un", "##happy"], "高兴": ["高", "兴"], "sadness": ["sad", "##ness"]}
    vectors = build(f"hf:{tiny_bert}", [[*cuts, "zzz"]])
    table = safetensors.load_file(tiny_bert / "model.safetensors")
    tokens = (tiny_bert / "vocab.txt").read_text("utf-8").split()
    rows = dict(zip(tokens, table["embeddings.word_embeddings.weight"], strict=True))
    means = np.array([np.mean([rows[piece] for piece in cut], 0) for cut in cuts.values()])
    means -= np.mean([*means, *(rows[piece] for piece in vectors.pieces.names)], 0)
    means *= 0.8 / np.linalg.norm(means, axis=1, keepdims=True)
    # At full width the projection is a rotation, which keeps dot products.
    found = vectors.lookup(list(cuts))
    np.testing.assert_allclose(found @ found.T, means @ means.T, atol=1e-3)


def test_a_narrower_table_keeps_the_widest_axes(tiny_bert):
    spread = build(f"hf:{tiny_bert}", []).table.astype(float).std(0)
    assert (np.diff(spread) < 0).all()
    narrow = build(f"hf:{tiny_bert}", [], dimension=4).table.astype(float).std(0)
    np.testing.assert_allclose(narrow / narrow[0], spread[:4] / spread[0], rtol=0.01)
    with pytest.raises(InputError, match="have only 16"):
        build(f"hf:{tiny_bert}", [], dimension=17)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("vocab.txt", None, "only WordPiece"),
        ("vocab.txt", b"", "no word pieces"),
        ("vocab.txt", b"a\n" * 999, "a row for each token"),
        ("tokenizer_config.json", b"[1]", "as a JSON object"),
        ("model.safetensors", None, "no model.safetensors"),
        ("model.safetensors", b"version https://git-lfs", "cannot read"),
        ("model.safetensors", safetensors.save({"x": np.zeros(1)}), "not a BERT-style"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_folder_is_explained(tiny_bert, tmp_path, name, content, cause):
    folder = shutil.copytree(tiny_bert, tmp_path / "bert")
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(FileError, match=cause):
        build(f"hf:{folder}", [])


@pytest.mark.parametrize("uncased", [True, False])
def test_a_folder_with_tokenizer_json_alone(tiny_bert, tmp_path, uncased):
    folder = shutil.copytree(tiny_bert, tmp_path / "bert")
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": uncased}))
    expected = build(f"hf:{folder}", [])
    tokenizer = tokenizers.BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=uncased)
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "vocab.txt").unlink()
    (folder / "tokenizer_config.json").unlink()
    words = ["paris", "café", "unhappy", "高兴"]
    np.testing.assert_array_equal(build(f"hf:{folder}", []).lookup(words), expected.lookup(words))

    tokenizers.Tokenizer(tokenizers.models.BPE()).save(str(folder / "tokenizer.json"))
    with pytest.raises(FileError, match="only WordPiece"):
        build(f"hf:{folder}", [])


def test_a_cased_model_keeps_its_capitalised_pieces(tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "bert")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    tokens = (folder / "vocab.txt").read_text("utf-8").replace("[unused0]", "Sad")
    (folder / "vocab.txt").write_text(tokens, "utf-8")
    pieces, token_ids = read_pieces(ModelFiles(str(folder)))
    cuts = [[tokens.split()[token_ids[at]] for at in pieces.ids(word)] for word in ("paris", "sad")]
    assert cuts == [["Paris"], ["sad"]]


def test_bf16_weights_in_shards(tiny_bert, tmp_path):
    from transformers import AutoModel

    network = AutoModel.from_pretrained(tiny_bert).bfloat16()
    for name, shard_size in ("shards", "3KB"), ("whole", "1GB"):
        folder = shutil.copytree(
            tiny_bert, tmp_path / name, ignore=lambda *_: ["model.safetensors"]
        )
        network.save_pretrained(folder, max_shard_size=shard_size)
        network.float()
    shards, whole = (build(f"hf:{tmp_path / name}", []) for name in ("shards", "whole"))
    np.testing.assert_array_equal(shards.table, whole.table)
    assert "sadness" in distill(tmp_path / "shards", words=["sadness"]).words

    for shard in (tmp_path / "shards").glob("model-*"):
        shard.unlink()
    with pytest.raises(FileError, match=r"the shard model-\d+-of-\d+.safetensors is missing"):
        build(f"hf:{tmp_path}/shards", [])


def test_a_missing_folder_is_explained(tmp_path):
    with pytest.raises(FileError, match="is not a folder"):
        build(f"hf:{tmp_path}/no/such/model", [])


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("google-bert/bert-base-chinese", ["愤怒", "怒火", "公路"]),
        ("google-bert/bert-base-uncased", ["furious", "enraged", "highway"]),
    ],
)
def test_a_real_model(model, words, tmp_path):
    try:
        tokenizer = tokenizers.Tokenizer.from_file(hub.hf_hub_download(model, "tokenizer.json"))
    except Exception as error:
        pytest.skip(f"the Hugging Face hub is unreachable: {error}")
    vectors = build(f"hf:{model}", [words])
    assert_cuts_like(tokenizer, vectors.pieces)
    word, similar, unrelated = vectors.lookup(words) / (0.2 * 200**0.5)
    assert word @ similar > word @ unrelated + 0.3
    vectors.save(tmp_path / "saved")
    assert os.path.getsize(tmp_path / "saved") < 12_000_000
    with threadpoolctl.threadpool_limits(1):
        assert build(f"hf:{model}", [words]).table.tobytes() == vectors.table.tobytes()
