"""Raw text to clauses, and clauses to words."""

from ecpe_fast.text.settings import TextSettings

__all__ = ["TextSettings"]
