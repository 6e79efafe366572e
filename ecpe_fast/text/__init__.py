"""Raw text to tokens, or to clauses and their words."""

from ecpe_fast.text.settings import Span, TextSettings, Unit, words_in
from ecpe_fast.text.tokens import tokenize

__all__ = ["Span", "TextSettings", "Unit", "tokenize", "words_in"]
