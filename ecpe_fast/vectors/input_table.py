"""Vectors from the input table of a BERT-style model. The model itself is never run."""

from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.errors import FileError
from ecpe_fast.vectors.hub import PACKAGES, ModelFiles, read_json
from ecpe_fast.vectors.packages import require
from ecpe_fast.vectors.pieces import WordPieces
from ecpe_fast.vectors.projection import (
    MAX_SAMPLE_WORDS,
    one_blas_thread,
    piece_means,
    principal_axes,
)
from ecpe_fast.vectors.word_vectors import WordVectors

_TABLE = "word_embeddings.weight"
_ONLY_WORDPIECE = "only WordPiece (BERT-style) models can be used"


def from_input_table(model: str, counts: Counter[str], dimension: int | None) -> WordVectors:
    """Keep the pieces alone, projected on the axes that suit text with these word counts."""
    files = ModelFiles(model)
    pieces, token_ids = read_pieces(files)
    rows = read_input_table(files, token_ids)
    commonest = (word for word, _ in counts.most_common())
    sample = list(islice(filter(pieces.ids, commonest), MAX_SAMPLE_WORDS))
    with one_blas_thread():
        means = piece_means(sample, pieces, rows)
        centre, axes = principal_axes(means, rows, dimension, [counts[word] for word in sample])
        rows -= centre
        return WordVectors.rounded([], pieces, rows @ axes)


def read_pieces(files: ModelFiles) -> tuple[WordPieces, list[int]]:
    """The model's usable pieces, and the token id of each."""
    path = files.first(
        "vocab.txt",
        "tokenizer.json",
        otherwise=f"no vocab.txt or tokenizer.json: {_ONLY_WORDPIECE}",
    )
    token_ids = _read_vocabulary(path)
    options = read_json(files.find("tokenizer_config.json"))
    if path.suffix == ".json" and isinstance(stated := read_json(path).get("normalizer"), dict):
        options = {"do_lower_case": stated.get("lowercase", True), **stated, **options}
    uncased = options.get("do_lower_case", True)
    if not uncased:
        # Words are looked up in lower case, so "Paris" serves as "paris" where that has no row.
        for token, index in list(token_ids.items()):
            token_ids.setdefault(token.lower(), index)
    strip_accents = options.get("strip_accents")
    pieces = WordPieces.usable(token_ids, bool(uncased if strip_accents is None else strip_accents))
    if not pieces.names:
        raise FileError(f"{path}: it holds no word pieces")
    return pieces, [token_ids[name] for name in pieces.names]


def read_input_table(files: ModelFiles, token_ids: list[int]) -> Floats:
    """[token ids, the model's width]"""
    safetensors = require("safetensors", PACKAGES)
    for path in files.weights(_TABLE):
        try:
            with safetensors.safe_open(path, "numpy") as weights:
                tensors = weights.keys()
                if not (names := [name for name in tensors if name.endswith(_TABLE)]):
                    continue
                if weights.get_slice(names[0]).get_dtype() == "BF16":
                    require("ml_dtypes", PACKAGES)  # teaches NumPy the type
                table = weights.get_tensor(names[0])
        except (OSError, TypeError, AttributeError, safetensors.SafetensorError) as error:
            raise FileError(
                f"{path}: cannot read an fp32, fp16 or bf16 input table: {error}. "
                "If the folder is a Git clone, run `git lfs pull` in it"
            ) from error
        if table.ndim != 2 or len(table) <= max(token_ids):
            raise FileError(f"{path}: the input table does not have a row for each token")
        return np.asarray(table[token_ids], np.float32)
    raise FileError(f"{files.model}: no {_TABLE}: not a BERT-style model")


def _read_vocabulary(path: Path) -> dict[str, int]:
    if path.suffix == ".json":
        match read_json(path):
            case {"model": {"continuing_subword_prefix": "##", "vocab": dict(token_ids)}} if all(
                isinstance(index, int) and index >= 0 for index in token_ids.values()
            ):
                return token_ids
        raise FileError(f"{path}: another kind of tokenizer: {_ONLY_WORDPIECE}")
    try:
        return {token: at for at, token in enumerate(path.read_text("utf-8-sig").split("\n"))}
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: cannot read: {error}") from error
