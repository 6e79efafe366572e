"""The vectors inside the built-in model, and which text they suit."""

import sys
from collections import Counter
from functools import cache
from pathlib import Path

from ecpe_fast._native import is_han
from ecpe_fast.storage.archive import read_archive
from ecpe_fast.vectors.word_vectors import WordVectors

BUILTIN_MODEL = Path(__file__).parent.parent / "builtin.ecpe"

_PREFIX = "vectors/"
_MIN_KNOWN_SHARE = 0.75  # other languages in Latin letters reach about 0.55


@cache
def builtin() -> WordVectors:
    """The built-in model's vectors, for English and Chinese. All callers share one table."""
    # The file ships with this code, so its format cannot be too new.
    _, arrays, _ = read_archive(BUILTIN_MODEL, "model", sys.maxsize, _PREFIX)
    vectors = WordVectors.from_arrays({name[len(_PREFIX) :]: arrays[name] for name in arrays})
    vectors.table.flags.writeable = False
    return vectors


def covers(vectors: WordVectors, counts: Counter[str]) -> bool:
    """Whether most of the running words are English or Chinese words that the table knows.

    Pieces can spell any word in Latin letters, so only whole words count. So do Han characters,
    which mean something alone. Numbers and marks belong to no language.
    """
    whole = {*vectors.words, *vectors.aliases, *(vectors.pieces.names if vectors.pieces else ())}
    known = total = 0
    for word, count in counts.items():
        if word.isalpha():
            total += count
            known += count * (word in whole or all(is_han(c) and c in whole for c in word))
    return known >= _MIN_KNOWN_SHARE * total
