"""Raw text to tokens, or to clauses and their words."""

from ecpe_fast.text.settings import Span, TextSettings, Unit
from ecpe_fast.text.tokens import tokenize
from ecpe_fast.text.words import words_in

__all__ = ["Span", "TextSettings", "Unit", "tokenize", "words_in"]
