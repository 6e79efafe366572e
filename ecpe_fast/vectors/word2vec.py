"""Reading word2vec files (text or binary) and GloVe files, plain or packed.

The file is streamed and only the rows that are kept are parsed, so its size costs no memory.
gensim's reader would hold it all, and accepts NaN and rows of a single value.
"""

import codecs
import re
from collections.abc import Collection, Iterator
from io import BufferedReader
from itertools import chain, count

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.errors import InputError
from ecpe_fast.storage.files import PathLike
from ecpe_fast.vectors.packed import unpacked
from ecpe_fast.vectors.selection import Selection
from ecpe_fast.vectors.word_vectors import WordVectors, check_dimension

_MAX_LINE_BYTES = 1 << 18
_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,12})\s*")


def read_vector_file(path: PathLike, vocabulary: Collection[str]) -> WordVectors:
    """Read a file that `WordVectors.save` wrote, or what `Selection` keeps of any other."""
    with unpacked(path, _MAX_LINE_BYTES) as file:
        if file:
            rows = _read_rows(file, vocabulary)
            return WordVectors.rounded(list(rows), None, np.stack(list(rows.values())))
    return WordVectors.load(path)


def _read_rows(file: BufferedReader, vocabulary: Collection[str]) -> dict[str, Floats]:
    selection: Selection[Floats] = Selection(vocabulary)
    lines = _lines(file)
    number, first = next(lines, (1, b""))
    if header := _HEADER.fullmatch(first):
        promised, dimension = int(header[1]), int(header[2])
        check_dimension(dimension)
        if _is_binary(file.peek(), dimension):
            found = _read_binary(file, dimension, selection)
        else:
            found = _read_text(lines, dimension, selection)
        if found != promised:
            raise InputError(f"its first line promises {promised:,} words, but it has {found:,}")
    elif first:
        dimension = len(first.split()) - 1
        if dimension < 2 or _numbers(first.split()[1:]) is None:
            raise InputError(
                f"line {number}: not a word2vec or GloVe file: expected the counts of words and "
                "dimensions, or a word and its numbers, in UTF-8 with spaces between them"
            )
        check_dimension(dimension)
        _read_text(chain([(number, first)], lines), dimension, selection)
    if not selection.rows:
        raise InputError("it holds no vectors")
    return selection.rows


def _lines(file: BufferedReader) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), 1):
        if len(line) == _MAX_LINE_BYTES:
            raise InputError(f"line {number}: longer than {_MAX_LINE_BYTES:,} bytes")
        if line := line.removeprefix(codecs.BOM_UTF8).rstrip():
            yield number, line


def _is_binary(start: bytes, dimension: int) -> bool:
    values = start.lstrip().partition(b"\n")[0].split()[1:]
    if len(values) == dimension and _numbers(values) is not None:
        return False
    # A faulty text file should get a message about its lines.
    return re.search(rb"[\x00-\x08\x0e-\x1f\xc0\xc1\xf8-\xff]| [\x80-\xbf]", start) is not None


def _read_text(lines: Iterator[tuple[int, bytes]], dimension: int, into: Selection[Floats]) -> int:
    found = 0
    for number, line in lines:
        found += 1
        try:
            if not into.wants(_decode(line.split(None, 1)[0])):
                continue
            name, *values = line.rsplit(None, dimension)
            word = _decode(name.strip())
        except UnicodeDecodeError:
            raise InputError(f"line {number}: not UTF-8: convert the file's encoding") from None
        if len(values) == dimension - 1 and line[:1].isspace():
            continue  # the word is itself white space, which no text is cut into
        row = _numbers(values)
        if row is None or len(row) != dimension or _ends_in_a_value(name, values[0]):
            raise InputError(f"line {number}: expected a word and {dimension} numbers")
        if into.wants(word):
            into.add(word, _finite(row, f"line {number}"))
    return found


def _decode(word: bytes) -> str:
    """UTF-8, but for a last character that is cut in two, as the word2vec tool cuts long words."""
    text, used = codecs.utf_8_decode(word, "strict", False)
    return text if used == len(word) else text + "\ufffd"


def _ends_in_a_value(name: bytes, first_value: bytes) -> bool:
    """Tell a row with a value too many from a word such as "route 66" or "web 2.0"."""
    _, *rest = name.split() or [b""]
    if not rest or _numbers(rest[-1:]) is None:
        return False
    decimals, usual = (len(field.partition(b".")[2]) for field in (rest[-1], first_value))
    return decimals >= min(usual, 3)


def _read_binary(file: BufferedReader, dimension: int, into: Selection[Floats]) -> int:
    """Each record is a word, a space, the floats, and perhaps a newline."""
    size = 4 * dimension
    data, start = b"", 0
    for number in count(1):
        if len(data) - start < _MAX_LINE_BYTES:
            data, start = data[start:] + file.read(4 * _MAX_LINE_BYTES), 0
        if data[start : start + 2] in (b"", b"\n"):
            break
        space = data.find(b" ", start)
        end = space + 1 + size
        if space < 0 or end > len(data):
            raise InputError(f"word {number}: the binary file is truncated or corrupt")
        # The word2vec tool cuts long words in the middle of a character.
        word = data[start:space].lstrip(b"\n").decode(errors="replace")
        if into.wants(word):
            into.add(word, _finite(np.frombuffer(data[space + 1 : end], "<f4"), f"word {number}"))
        start = end
    return number - 1


def _numbers(fields: list[bytes]) -> Floats | None:
    try:
        with np.errstate(over="ignore"):
            return np.array(list(map(float, fields)), np.float32)
    except ValueError:
        return None


def _finite(row: Floats, place: str) -> Floats:
    if not np.isfinite(row).all():
        raise InputError(f"{place}: the vector holds NaN or infinity")
    return row
