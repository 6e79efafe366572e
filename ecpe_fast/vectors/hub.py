"""Vectors from the input table of a BERT-style model. The model itself is never run."""

import json
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from ecpe_fast.errors import FileError
from ecpe_fast.vectors.packages import require
from ecpe_fast.vectors.pieces import WordPieces
from ecpe_fast.vectors.projection import (
    MAX_SAMPLE_WORDS,
    Rows,
    one_blas_thread,
    piece_means,
    principal_axes,
)
from ecpe_fast.vectors.word_vectors import WordVectors

_PACKAGES = "huggingface_hub safetensors threadpoolctl"


def from_input_table(model: str, counts: Counter[str], dimension: int | None) -> WordVectors:
    """Keep the pieces alone, projected on the axes that suit text with these word counts."""
    pieces, token_ids = read_pieces(model)
    rows = _read_input_table(model, token_ids)
    commonest = (word for word, _ in counts.most_common())
    sample = list(islice(filter(pieces.ids, commonest), MAX_SAMPLE_WORDS))
    with one_blas_thread():
        means = piece_means(sample, pieces, rows)
        centre, axes = principal_axes(means, rows, dimension, [counts[word] for word in sample])
        rows -= centre
        return WordVectors.rounded([], pieces, rows @ axes)


def read_pieces(model: str) -> tuple[WordPieces, list[int]]:
    """The model's usable pieces, and the token id of each."""
    vocabulary = _find(model, "vocab.txt")
    if vocabulary is None:
        raise FileError(f"{model}: no vocab.txt: only WordPiece (BERT-style) models can be used")
    settings = _find(model, "tokenizer_config.json")
    try:
        tokens = vocabulary.read_text("utf-8-sig").split("\n")
        options = dict(json.loads(settings.read_bytes())) if settings else {}
    except (OSError, ValueError, TypeError) as error:
        raise FileError(f"{model}: cannot read the tokenizer's files: {error}") from error
    strip_accents = options.get("strip_accents")
    if strip_accents is None:
        strip_accents = options.get("do_lower_case", True)
    token_ids = {token: index for index, token in enumerate(tokens)}
    pieces = WordPieces.usable(token_ids, bool(strip_accents))
    if not pieces.names:
        raise FileError(f"{model}: vocab.txt holds no word pieces")
    return pieces, [token_ids[name] for name in pieces.names]


def _read_input_table(model: str, token_ids: list[int]) -> Rows:
    safetensors = require("safetensors", _PACKAGES)
    path = _find(model, "model.safetensors")
    if path is None:
        raise FileError(f"{model}: no model.safetensors (pickled .bin weights are never opened)")
    try:
        with safetensors.safe_open(path, "numpy") as weights:
            tensors = weights.keys()
            names = [name for name in tensors if name.endswith("word_embeddings.weight")]
            if not names:
                raise FileError(f"{path}: no word_embeddings.weight: not a BERT-style model")
            table = weights.get_tensor(names[0])
    except (OSError, TypeError, safetensors.SafetensorError) as error:
        raise FileError(f"{path}: cannot read an fp32 or fp16 input table: {error}") from error
    if table.ndim != 2 or len(table) <= max(token_ids):
        raise FileError(f"{path}: the input table does not have a row for each line of vocab.txt")
    return np.asarray(table[token_ids], np.float32)


def _find(model: str, name: str) -> Path | None:
    """A file of a folder or of a model on the hub, or None if the model has no such file."""
    folder = Path(model).expanduser()
    if model and folder.is_dir():
        return folder / name if (folder / name).is_file() else None
    hub = require("huggingface_hub", _PACKAGES)
    errors = require("huggingface_hub.errors", _PACKAGES)
    try:
        return Path(hub.hf_hub_download(model, name))
    except Exception as error:  # the hub's client passes on those of its HTTP library
        if isinstance(error, errors.EntryNotFoundError) and not isinstance(
            error, FileNotFoundError
        ):
            return None
        raise FileError(
            f"{model!r} is not a folder, and cannot be fetched from the Hugging Face hub: "
            + " ".join(str(error).split())
        ) from error
