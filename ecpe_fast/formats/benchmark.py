"""The benchmarks' text format, in its `sina` (clauses) and `ecf` (utterances) forms."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import BinaryIO

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats.numbers import pair_indices
from ecpe_fast.formats.records import Entry
from ecpe_fast.formats.source import Source, quoted
from ecpe_fast.text import Unit

_CLAUSE_START = r"\s*\d+\s*([,|])"
_CLAUSE = re.compile(_CLAUSE_START)
_HEADER = re.compile(rf"(?!{_CLAUSE_START})\s*(?P<id>\S+)\s+(?P<count>\d{{1,9}})\s*")
_PAIR = re.compile(r"\(\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*\)")
_AFTER_HEADER = re.compile(rf"\[?{_PAIR.pattern}|1\s*(?:,[\w& ]*,[^,]*,|\|[^|]*\|[^|]*\|)")
_FORMS = {",": "NUMBER,CATEGORY,KEYWORD,words", "|": "NUMBER | SPEAKER | CATEGORY | words | TIME"}
_UNKNOWN = "-"

Lines = Iterator[tuple[int, str]]


def may_start(line: str) -> bool:
    return _HEADER.fullmatch(line) is not None


def recognises(head: Sequence[str]) -> bool:
    """Whether a document starts within these lines."""
    return any(may_start(a) and _AFTER_HEADER.match(b.strip()) for a, b in pairwise(head))


def read(source: Source) -> Iterator[Entry]:
    lines = ((number, line) for number, line in enumerate(source.lines(), 1) if not line.isspace())
    document = None
    for start, line in lines:
        if header := _HEADER.fullmatch(line):
            document = _document(source, lines, start, header["id"], int(header["count"]))
            yield document, {}, start
        elif document and _CLAUSE.match(line):
            raise source.fault(
                start,
                f"wrong clause count: document {document.id} has more clauses "
                f"than the {len(document.clauses)} that its first line gives",
            )
        else:
            raise source.fault(start, f"expected 'ID CLAUSE_COUNT', found {quoted(line)}")


def write(documents: Sequence[Document], stream: BinaryIO) -> None:
    for document in documents:
        if document.pairs is None:
            raise InputError(f"document {document.id} is unlabelled")
        if not document.segmented:
            raise InputError(
                f"document {document.id} is not segmented (ecpe_fast.formats.segment does that)"
            )
        pairs = [f"({emotion + 1},{cause + 1})" for emotion, cause in document.pairs]
        lines = [f"{document.id} {len(document.clauses)}"]
        lines.append(" " + ", ".join(pairs) if document.unit == "clause" else ",".join(pairs))
        for at, text in enumerate(document.clauses):
            if document.unit == "clause":
                lines.append(f"{at + 1},{document.emotions.get(at, 'null')},null,{text}")
            else:
                speaker = document.speakers[at] if document.speakers else _UNKNOWN
                label = document.emotions.get(at, "neutral")
                lines.append(f"{at + 1} | {speaker} | {label} | {text} | {_UNKNOWN}")
        stream.write("\n".join([*lines, ""]).encode(errors="backslashreplace"))


def _document(source: Source, lines: Lines, start: int, id: str, count: int) -> Document:
    body = list(islice(lines, min(count, 1)))
    pairs = []
    # A document without pairs has a blank line for them, and blank lines never get here.
    if body and not (_CLAUSE.match(body[0][1]) or may_start(body[0][1])):
        pairs = _pairs(source, *body.pop(), count)
    body += islice(lines, count - len(body))

    first = _CLAUSE.match(body[0][1]) if body else None
    separator = first[1] if first else ","
    unit: Unit = "clause" if separator == "," else "utterance"
    clauses: list[str] = []
    speakers, emotions = [], {}
    for at, (number, line) in enumerate(body):
        fields = line.split(separator, 3)
        if len(fields) < 4 or fields[0].strip() != str(at + 1):
            if may_start(line):
                break
            raise source.fault(
                number,
                f"expected clause {at + 1} of document {id} as {_FORMS[separator]}, "
                f"found {quoted(line)}",
            )
        if unit == "clause":
            label, text = fields[1], fields[3]
        else:
            label, text = fields[2], fields[3].rsplit("|", 1)[0]
            speakers.append(fields[1].strip())
        clauses.append(text.strip())
        if label != "null":
            emotions[at] = label
    if len(clauses) < count:
        raise source.fault(
            start, f"wrong clause count: document {id} should have {count}, but has {len(clauses)}"
        )
    known = speakers if set(speakers) - {_UNKNOWN} else None
    return Document(clauses, pairs, emotions, id, unit=unit, segmented=True, speakers=known)


def _pairs(source: Source, number: int, line: str, count: int) -> list[tuple[int, int]]:
    with source.blaming(number):
        if "".join(_PAIR.sub("", line).split()).strip(",;[]"):
            raise InputError(f"expected pairs such as (2,1), (2,3), found {quoted(line)}")
        return pair_indices(_PAIR.findall(line), count)
