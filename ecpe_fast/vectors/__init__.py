"""Frozen word vectors that cover any word, and the sources that they are built from."""

from importlib import import_module
from typing import TYPE_CHECKING

from ecpe_fast.vectors.shipped import builtin
from ecpe_fast.vectors.word_vectors import WordVectors

__all__ = ["VectorSource", "WordVectors", "build", "builtin", "distill"]

# Prediction needs none of these, so each is imported when it is first used.
_LAZY = {"VectorSource": "sources", "build": "sources", "distill": "distillation"}

if TYPE_CHECKING:
    from ecpe_fast.vectors.distillation import distill
    from ecpe_fast.vectors.sources import VectorSource, build
else:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
