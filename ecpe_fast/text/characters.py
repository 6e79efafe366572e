"""Kinds of character that both languages meet."""

import re
import unicodedata

from ecpe_fast import _native

# The rest of a URL, less any punctuation that follows it.
URL_END = r"[!#-&*-~]*[A-Za-z0-9/=]"
HAN = re.compile(f"[{''.join(f'{chr(first)}-{chr(last)}' for first, last in _native.HAN_RANGES)}]")
INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]")

_MARKS = (
    r"!-/:-@\[-`{-~¡«·»¿\u2010-\u2027\u2030-\u205e\u3001-\u3003\u3008-\u3011\u3014-\u301f"
    r"\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
)
# The first mark comes before the lookbehind so that the matcher can skip ahead to marks.
PUNCTUATION_WORD = re.compile(rf"[{_MARKS}](?<!\S.)[{_MARKS}]*(?!\S)")


def fold(match: re.Match[str]) -> str:
    """The ordinary form of full-width letters, ligatures and accents typed apart."""
    return unicodedata.normalize("NFKC", match[0])


def is_han(character: str) -> bool:
    code = ord(character)
    return any(first <= code <= last for first, last in _native.HAN_RANGES)
