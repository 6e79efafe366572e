"""The one way in which a user's words enter the page."""

import re
from html import escape

# These cannot be saved as UTF-8 or shown, or they would reorder the text around them.
_UNSHOWABLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def as_text(words: str) -> str:
    return escape(_UNSHOWABLE.sub("\ufffd", words))
