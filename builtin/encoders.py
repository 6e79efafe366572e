"""The pretrained models that the vectors come from. Each word is run once, and kept on disk."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.storage.archive import pack_strings, read_archive, unpack_strings, write_archive
from ecpe_fast.vectors.encoding import load_transformer, run_transformer
from ecpe_fast.vectors.hub import ModelFiles

# All three are under Apache-2.0.
ENGLISH = "google-bert/bert-base-uncased"
CHINESE = "google-bert/bert-base-chinese"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_KIND, _VERSION = "encoded words", 1


class Encoder:
    def __init__(self, model: str, cache: Path) -> None:
        self.files = ModelFiles(model)
        self._path = cache / f"{model.replace('/', '--')}.words"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        for name in "tokenizer.json", "tokenizer_config.json":
            self.files.find(name)
        return load_transformer(self.files)

    def vocabulary(self) -> list[str]:
        """The model's tokens, less SentencePiece's mark of a word's start."""
        return sorted({token.lstrip("▁") for token in self._loaded[0].get_vocab()})

    def rows(self, words: Sequence[str]) -> Floats:
        """[words, width]: the mean of the model's layers over each word alone."""
        known = {}
        if self._path.exists():
            _, arrays, _ = read_archive(self._path, _KIND, _VERSION)
            known = dict(zip(unpack_strings(arrays["words"]), arrays["rows"], strict=True))
        if missing := sorted(set(words) - known.keys()):
            tokenizer, network = self._loaded
            sequences = list(map(tuple, tokenizer(missing)["input_ids"]))
            known.update(zip(missing, run_transformer(network, sequences), strict=True))
            arrays = {"words": pack_strings(known), "rows": np.stack(list(known.values()))}
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_archive(self._path, _KIND, _VERSION, {}, arrays)
        return np.array([known[word] for word in words], np.float32)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)


def directions(rows: Floats) -> Floats:
    """Unit rows about their own centre."""
    rows = unit(rows)
    return unit(rows - rows.mean(0))
