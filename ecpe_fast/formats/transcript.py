"""One conversation, as a line of `Name: words` for each turn."""

import re
from collections.abc import Iterator, Sequence

from ecpe_fast.documents import Document
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, quoted

_TIME = r"(?:[\[(][\d\s:.,/APMapm-]{4,30}[\])]|\d\d?:\d\d(?::\d\d)?)"
# Up to four words, perhaps with a time before or after. A colon in 10:30 or a URL ends no name.
_TURN = re.compile(
    rf"(?:{_TIME} ?)?(?P<name>[^\s:：,，。!?！？]{{1,30}}(?: [^\s:：,!?]{{1,30}}){{0,3}}?)"
    rf"(?: ?{_TIME})? ?(?:：|:(?!//|(?<=\d:)\d))(?P<words>.*)"
)


def resembles(head: Sequence[str]) -> bool:
    """Whether a few names take turns. So may `Pros:` and `Cons:`, so this only prompts advice."""
    names = [turn["name"] for line in head if (turn := _TURN.match(line.strip()))]
    return len(names) == len(head) and 2 <= len(set(names)) <= len(names) / 2


def read(source: Source) -> Iterator[Entry]:
    """A line with no name goes on with the turn above it."""
    speakers: list[str] = []
    turns: list[list[str]] = []
    start = 0
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if turn := _TURN.match(line):
            speakers.append(turn["name"])
            turns.append([turn["words"].strip()])
            start = start or number
        elif line and turns:
            turns[-1].append(line)
        elif line:
            raise source.fault(number, f"expected 'Name: words', found {quoted(line)}")
    if turns:
        clauses = [" ".join(lines).strip() for lines in turns]
        yield Document(clauses, unit="utterance", speakers=speakers), {}, start
