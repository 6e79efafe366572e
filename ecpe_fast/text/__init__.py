"""Raw text to clauses, and clauses to words."""

from ecpe_fast.text.settings import TextSettings, words_in

__all__ = ["TextSettings", "words_in"]
