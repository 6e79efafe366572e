"""Raw text to clauses, and clauses to words."""

from ecpe_fast.text.settings import Span, TextSettings, Unit, words_in

__all__ = ["Span", "TextSettings", "Unit", "words_in"]
