"""From whatever `vectors=` was given to `WordVectors`."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, Protocol, runtime_checkable

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.vectors.corpus import train_on_corpus
from ecpe_fast.vectors.input_table import from_input_table
from ecpe_fast.vectors.keyed import from_keyed_vectors
from ecpe_fast.vectors.pieces import spelling
from ecpe_fast.vectors.shipped import builtin, covers
from ecpe_fast.vectors.word2vec import read_vector_file
from ecpe_fast.vectors.word_vectors import DEFAULT_DIMENSION, WordVectors, check_dimension


@runtime_checkable
class KeyedVectors(Protocol):
    """gensim's class of this name, described so that gensim need not be imported."""

    index_to_key: list[Any]
    vectors: Any


VectorSource = str | os.PathLike[str] | KeyedVectors | WordVectors
SOURCE_NAMES = ("auto", "builtin", "corpus")
_CHOICES = "'auto', 'builtin', 'corpus', 'hf:NAME_OR_FOLDER'"


def build(
    source: VectorSource,
    sentences: Sequence[Sequence[str]],
    *,
    dimension: int | None = None,
    seed: int = 0,
) -> WordVectors:
    """The vectors for a training run. Equal arguments give equal bits.

    Args:
        source: `"builtin"`, `"corpus"`, `"hf:NAME_OR_FOLDER"`, a word2vec, GloVe or saved vectors
            file, gensim `KeyedVectors`, or `WordVectors`. `"auto"` is `"builtin"` for English and
            Chinese, and `"corpus"` for other languages or another `dimension`.
        sentences: The words of each training and unlabelled document.
        dimension: 200 by default for `"corpus"` and `"hf:"`. Other sources have their own.
        seed: For `"corpus"`, the only source that draws random numbers.
    """
    if dimension is not None:
        check_dimension(dimension)
    if any(isinstance(sentence, str) for sentence in sentences):
        raise InputError("each sentence must be a list of words, not a string")
    counts: Counter[str] = Counter()
    for word, count in Counter(chain.from_iterable(sentences)).items():
        counts[spelling(word)] += count
    if isinstance(source, str) and source == "auto":
        suits = dimension in (None, builtin().dimension) and covers(builtin(), counts)
        source = "builtin" if suits else "corpus"
    if isinstance(source, WordVectors):
        vectors = source
    elif isinstance(source, KeyedVectors):
        vectors = from_keyed_vectors(source, counts)
    elif not isinstance(source, str | os.PathLike):
        raise InputError(
            f"vectors must be {_CHOICES}, a file, WordVectors or gensim "
            f"KeyedVectors (a gensim model's .wv), not {type(source).__name__}"
        )
    elif source == "builtin":
        vectors = builtin()
    elif source == "corpus":
        vectors = train_on_corpus(sentences, counts, dimension or DEFAULT_DIMENSION, seed)
    elif isinstance(source, str) and source.startswith("hf:"):
        vectors = from_input_table(source.removeprefix("hf:"), counts, dimension)
    elif os.path.exists(source):
        vectors = read_vector_file(source, counts)
    else:
        raise FileError(f"{source}: no such file: vectors must be {_CHOICES} or a file")
    if dimension not in (None, vectors.dimension):
        raise InputError(
            f"dimension is {dimension}, but these vectors have {vectors.dimension}: leave it out"
        )
    return vectors
