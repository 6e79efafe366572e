import sys

import numpy as np
import pytest

from ecpe_fast.errors import DependencyError, FileError, InputError
from ecpe_fast.vectors import WordVectors, build

VECTORS = WordVectors.rounded(["a"], None, np.ones((1, 4)))


def test_word_vectors_are_returned_as_they_are():
    assert build(VECTORS, [["b"]]) is VECTORS
    assert build(VECTORS, [], dimension=4) is VECTORS


@pytest.mark.parametrize(
    ("source", "sentences", "dimension", "error", "cause"),
    [
        (VECTORS, [], 5, InputError, "these vectors have 4"),
        ("corpus", [["a"]], 0, InputError, "dimensions"),
        ("corpus", [["a"]], 10**9, InputError, "dimensions"),
        ("corpus", ["a b"], None, InputError, "list of words"),
        ("corpus", [[]], None, InputError, "no words"),
        ("Corpus", [], None, FileError, "no such file: vectors must be 'auto', 'builtin'"),
        ({"a": [1, 2]}, [], None, InputError, "not dict"),
    ],
)
def test_bad_arguments_are_explained(source, sentences, dimension, error, cause):
    with pytest.raises(error, match=cause):
        build(source, sentences, dimension=dimension)


@pytest.mark.parametrize(
    ("source", "module", "package"),
    [("corpus", "gensim.models.fasttext", "gensim"), ("hf:a/b", "huggingface_hub", "hugging")],
)
def test_a_missing_package_is_named(monkeypatch, source, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(DependencyError, match=f"pip install {package}"):
        build(source, [["a"]])
