"""Reading and writing documents."""

from ecpe_fast.formats.reading import read

__all__ = ["read"]
