"""Words for people: text that is safe to show, counts, and notes on stderr."""

import re
import sys
from collections.abc import Mapping
from contextlib import suppress

# What a terminal would act on rather than show, and the marks that reorder a line.
_CONTROL = re.compile(r"(?!\r\n)[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BREAK = re.compile(r"[\t\r\n]+")


def visible(text: str) -> str:
    """With control characters spelled out, as in JSON. Tabs and line ends stay."""
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def one_line(text: str) -> str:
    return text if text.isprintable() else visible(_BREAK.sub(" ", text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def aligned(facts: Mapping[str, object]) -> str:
    """A line for each fact, with the values in a column."""
    width = max(map(len, facts)) + 2
    return "\n".join(one_line(f"{name:{width}}{value}") for name, value in facts.items())


def is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


def note(line: str) -> None:
    """Say one line on stderr. The work goes on if nobody is listening."""
    if sys.stderr:
        with suppress(OSError):
            print(one_line(line), file=sys.stderr, flush=True)
