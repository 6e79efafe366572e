"""The benchmarks' text format, in its `sina` (clauses) and `ecf` (utterances) forms."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ecpe_fast.documents import Document
from ecpe_fast.formats.labels import category, pair_fault
from ecpe_fast.formats.source import Source, quoted

_HEADER = re.compile(r"(\S+)\s+(\d{1,9})")
_PAIR = re.compile(r"\(\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*\)")
_AFTER_HEADER = re.compile(r"\[?\(\s*\d+\s*,|1\s*,[^,]*,[^,]*,|1\s*\|[^|]*\|[^|]*\|")
_UTTERANCE = re.compile(r"\s*\d+\s*\|")
_CLAUSE = re.compile(r"\s*\d+\s*[,|]")
_CLAUSE_FORM = "NUMBER,CATEGORY,KEYWORD,words"
_UTTERANCE_FORM = "NUMBER | SPEAKER | CATEGORY | words | TIMESTAMP"


def may_start(line: str) -> bool:
    return _HEADER.fullmatch(line) is not None


def recognises(head: Sequence[str]) -> bool:
    """Whether a document starts within these lines."""
    return any(
        may_start(a) and _AFTER_HEADER.match(b) for a, b in zip(head, head[1:], strict=False)
    )


def read(source: Source) -> Iterator[Document]:
    lines = ((number, line) for number, line in enumerate(source.lines(), 1) if not line.isspace())
    previous = None
    for start, line in lines:
        header = _HEADER.fullmatch(line.strip())
        if _CLAUSE.match(line) and previous:
            raise source.fault(
                start,
                f"wrong clause count: document {previous.id} has more clauses "
                f"than the {len(previous.clauses)} that its first line gives",
            )
        if not header:
            raise source.fault(start, f"expected 'ID CLAUSE_COUNT', found {quoted(line)}")
        previous = _document(source, lines, start, header[1], int(header[2]))
        yield previous


def _document(
    source: Source, lines: Iterator[tuple[int, str]], start: int, id: str, count: int
) -> Document:
    body = list(islice(lines, min(count, 1)))
    pairs = []
    if body and not _CLAUSE.match(body[0][1]) and not may_start_next(body[0][1]):
        pairs = _pairs(source, *body.pop(), count)
    body += islice(lines, count - len(body))

    utterances = bool(body and _UTTERANCE.match(body[0][1]))
    separator = "|" if utterances else ","
    clauses: list[str] = []
    emotions = {}
    for at, (number, line) in enumerate(body):
        fields = line.split(separator, 3)
        if len(fields) < 4 or fields[0].strip() != str(at + 1):
            if may_start_next(line):
                break
            form = _UTTERANCE_FORM if utterances else _CLAUSE_FORM
            raise source.fault(
                number, f"expected clause {at + 1} of document {id} as {form}, found {quoted(line)}"
            )
        label, text = fields[2 if utterances else 1], fields[3]
        if utterances and "|" in text:
            text = text.rpartition("|")[0]
        clauses.append(text.strip())
        if label != "null" and (name := category(label)):
            emotions[at] = name
    if len(clauses) < count:
        raise source.fault(
            start, f"wrong clause count: document {id} should have {count}, but has {len(clauses)}"
        )
    unit = "utterance" if utterances else "clause"
    return Document(clauses, pairs, emotions, id, unit=unit, segmented=True)


def may_start_next(line: str) -> bool:
    return may_start(line.strip()) and not _CLAUSE.match(line)


def _pairs(source: Source, number: int, line: str, count: int) -> list[tuple[int, int]]:
    if _PAIR.sub("", line).strip(" \t\r\n\xa0,;[]"):
        raise source.fault(number, f"expected pairs such as (2,1), (2,3), found {quoted(line)}")
    pairs = [(int(emotion), int(cause)) for emotion, cause in _PAIR.findall(line)]
    if cause := pair_fault(pairs, count):
        raise source.fault(number, cause)
    return [(emotion - 1, cause - 1) for emotion, cause in pairs]
