"""Frozen word vectors that cover any word, and the sources that they are built from."""

from ecpe_fast.vectors.distillation import distill
from ecpe_fast.vectors.shipped import builtin
from ecpe_fast.vectors.sources import VectorSource, build
from ecpe_fast.vectors.word_vectors import WordVectors

__all__ = ["VectorSource", "WordVectors", "build", "builtin", "distill"]
