"""A user's text, made safe to show on a terminal."""

import re

# What a terminal would act on rather than show, and the marks that reorder a line.
_CONTROL = re.compile(r"(?!\r\n)[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BREAK = re.compile(r"[\t\r\n]+")


def visible(text: str) -> str:
    """With control characters spelled out, as in JSON. Tabs and line ends stay."""
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def one_line(text: str) -> str:
    return text if text.isprintable() else visible(_BREAK.sub(" ", text))


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[:characters] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
