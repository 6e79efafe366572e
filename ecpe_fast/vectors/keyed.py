"""Vectors from gensim's `KeyedVectors`, FastText's included."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from ecpe_fast.errors import InputError
from ecpe_fast.vectors.pieces import NGrams
from ecpe_fast.vectors.selection import Selection
from ecpe_fast.vectors.word_vectors import WordVectors

MAX_NGRAMS = 50_000


def from_keyed_vectors(keyed: Any, vocabulary: Collection[str]) -> WordVectors:
    """Keep what `Selection` keeps and, from FastText, the commonest n-grams of those words."""
    selection: Selection[int] = Selection(vocabulary)
    for index, word in enumerate(keyed.index_to_key):
        # gensim leaves a None key and a zero row for each duplicate word of a file.
        if isinstance(word, str) and selection.wants(word):
            selection.add(word, index)
    if not selection.rows:
        raise InputError("the KeyedVectors hold no words")
    words = list(selection.rows)
    rows = keyed.vectors[list(selection.rows.values())].astype(np.float32)
    if not getattr(keyed, "bucket", 0) or keyed.max_n < max(keyed.min_n, 1):
        return WordVectors.rounded(words, None, rows)
    ngrams = commonest_ngrams(keyed, dict.fromkeys([*vocabulary, *words]), MAX_NGRAMS)
    return WordVectors.rounded(words, ngrams, np.concatenate([ngram_rows(keyed, ngrams), rows]))


def commonest_ngrams(keyed: Any, words: Iterable[str], limit: int) -> NGrams:
    """The n-grams that the most `words` have. Among equals, those of earlier words."""
    sizes = max(keyed.min_n, 1), keyed.max_n
    cut = NGrams([], *sizes).cut
    counts = Counter(ngram for word in words for ngram in cut(word))
    return NGrams([ngram for ngram, _ in counts.most_common(limit)], *sizes)


def ngram_rows(keyed: Any, ngrams: NGrams) -> Any:
    """Take the rows out of FastText's hash table, so that a lookup needs no hashing."""
    from gensim.models.fasttext import ft_hash_bytes

    encoded = [name.encode("utf-8", "surrogatepass") for name in ngrams.names]
    return keyed.vectors_ngrams[[ft_hash_bytes(name) % keyed.bucket for name in encoded]]
