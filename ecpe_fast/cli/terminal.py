"""Words for people: tables of facts, and notes on stderr."""

import sys
from collections.abc import Mapping
from contextlib import suppress

from ecpe_fast.text.showing import one_line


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
