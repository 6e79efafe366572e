"""Distilled vectors for each fold, with BERT run only once on each word.

A word's encoding depends on that word alone, so one cache serves every fold. A fold's table, its
axes and its pieces come from that fold's training words only.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ecpe_fast.documents import Document
from ecpe_fast.storage.archive import pack_strings, read_archive, unpack_strings, write_archive
from ecpe_fast.vectors import WordVectors
from ecpe_fast.vectors.distillation import assemble, vocabulary_of
from ecpe_fast.vectors.encoding import Encoding, encode
from ecpe_fast.vectors.hub import ModelFiles
from ecpe_fast.vectors.input_table import read_pieces

MODEL = "google-bert/bert-base-chinese"
_KIND, _VERSION = "encoding", 1


def distilled_vectors(
    training_documents: Sequence[Document], cache_folder: Path | str, model: str = MODEL
) -> WordVectors:
    """What `distill(model, training_documents)` gives, running the model only on new words."""
    words = vocabulary_of(training_documents)
    return assemble(cached_encoding(words, cache_folder, model), words)


def cached_encoding(words: Iterable[str], cache_folder: Path | str, model: str) -> Encoding:
    """An encoding of at least `words`. It also holds those of earlier calls."""
    path = Path(cache_folder) / f"{model.replace('/', '--')}.encoding"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        return _save(encode(model, words), path)
    _, arrays, _ = read_archive(path, _KIND, _VERSION)
    pieces, _ = read_pieces(ModelFiles(model))
    old = Encoding(
        unpack_strings(arrays["words"]), arrays["word_rows"], pieces, arrays["piece_rows"]
    )
    missing = sorted(filter(pieces.ids, set(words) - set(old.words)))
    if not missing:
        return old
    new = encode(model, missing)
    rows = np.concatenate([old.word_rows, new.word_rows])
    return _save(Encoding(old.words + new.words, rows, pieces, old.piece_rows), path)


def _save(encoding: Encoding, path: Path) -> Encoding:
    arrays = {
        "words": pack_strings(encoding.words),
        "word_rows": encoding.word_rows,
        "piece_rows": encoding.piece_rows,
    }
    write_archive(path, _KIND, _VERSION, {}, arrays)
    return encoding
