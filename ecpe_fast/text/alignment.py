"""Where a clause model's words stand in their clause, though it may spell them otherwise."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from ecpe_fast.text.settings import Span
from ecpe_fast.text.tokens import tokenize

_BETWEEN_SPACES = re.compile(r"\S+")
_POSSESSIVE = "'s"  # a token, but not one of those words
_FARTHEST = 200  # characters that may be passed over on the way to a word


def spans_between_spaces(text: str) -> list[Span]:
    return [word.span() for word in _BETWEEN_SPACES.finditer(text)]


def _narrowed(word: str) -> str:
    """Chinese words keep their full-width marks, which are ASCII in tokens."""
    return word if word.isalnum() else normalize("NFKC", word)


def word_spans(clause: str, words: Sequence[str], segmented: bool) -> list[Span]:
    """In order. A word that was not typed, such as `...` for a hyphen, gets an empty span."""
    if segmented:
        spans = spans_between_spaces(clause)
        if len(spans) == len(words):
            return spans
        tokens = [clause[start:end].lower() for start, end in spans]
    else:
        tokens, places = tokenize(clause)
        tokens = ["" if token == _POSSESSIVE else token for token in tokens]
        spans = [(start, end) for start, end in places.tolist()]
    letters = "".join(tokens)
    owners = [span for token, span in zip(tokens, spans, strict=True) for _ in token]
    found: list[Span] = []
    done = end = 0
    for word in words if segmented else map(_narrowed, words):
        at = letters.find(word, done, done + _FARTHEST + len(word))
        if at < 0 or (any(map(str.isalnum, letters[done:at])) and not any(map(str.isalnum, word))):
            found.append((end, end))
        else:
            done = at + len(word)
            found.append((owners[at][0], end := owners[done - 1][1]))
    return found
