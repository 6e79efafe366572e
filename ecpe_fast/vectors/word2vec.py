"""Reading word2vec files (text or binary) and GloVe files, plain or gzipped.

The file is streamed and only the rows that are kept are parsed, so its size costs no memory.
gensim's reader would hold it all, and accepts NaN and rows of a single value.
"""

import codecs
import gzip
import re
import zlib
from collections.abc import Collection, Iterator
from io import BufferedReader
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.storage.archive import ZIP_MAGIC
from ecpe_fast.storage.files import PathLike
from ecpe_fast.vectors.selection import Selection
from ecpe_fast.vectors.word_vectors import WordVectors, check_dimension

_MAX_LINE_BYTES = 1 << 18
_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,12})\s*")
_OTHER_FORMATS = {
    b"version https://git-lfs": "a Git LFS pointer, not the vectors: run `git lfs pull`",
    b"\x80": "a pickle, which is never opened: load it with gensim and pass its KeyedVectors",
    b"\xba\x16\x4f\x2f": "a fastText model: use its .vec file, or pass gensim's KeyedVectors",
}

Row = NDArray[np.float32]


def read_vector_file(path: PathLike, vocabulary: Collection[str]) -> WordVectors:
    """Read a file that `WordVectors.save` wrote, or what `Selection` keeps of any other."""
    try:
        with gzip.open(path) if Path(path).suffix.lower() == ".gz" else open(path, "rb") as raw:
            file: BufferedReader[Any] = BufferedReader(raw, _MAX_LINE_BYTES)
            if file.peek().startswith(ZIP_MAGIC):
                return WordVectors.load(path)
            rows = _read_rows(file, vocabulary)
        return WordVectors.rounded(list(rows), None, np.stack(list(rows.values())))
    except InputError as error:
        raise FileError(f"{path}: {error}") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"{path}: cannot read: {cause}") from error


def _read_rows(file: BufferedReader, vocabulary: Collection[str]) -> dict[str, Row]:
    for start, what in _OTHER_FORMATS.items():
        if file.peek().startswith(start):
            raise InputError(f"this is {what}")
    selection: Selection[Row] = Selection(vocabulary)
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


def _read_text(lines: Iterator[tuple[int, bytes]], dimension: int, into: Selection[Row]) -> int:
    found = 0
    for number, line in lines:
        found += 1
        try:
            if not into.wants(line.split(None, 1)[0].decode()):
                continue
            name, *values = line.rsplit(None, dimension)
            word = name.strip().decode()
        except UnicodeDecodeError:
            raise InputError(f"line {number}: not UTF-8: convert the file's encoding") from None
        if len(values) == dimension - 1 and line[:1].isspace():
            continue  # the word is itself white space, which no text is cut into
        row = _numbers(values)
        # GloVe has words with spaces in them, but a number there is a value too many.
        spaced = name.split()[1:]
        if row is None or len(row) != dimension or (spaced and _numbers(spaced[-1:]) is not None):
            raise InputError(f"line {number}: expected a word and {dimension} numbers")
        if into.wants(word):
            into.add(word, _finite(row, f"line {number}"))
    return found


def _read_binary(file: BufferedReader, dimension: int, into: Selection[Row]) -> int:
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


def _numbers(fields: list[bytes]) -> Row | None:
    try:
        with np.errstate(over="ignore"):
            return np.array(list(map(float, fields)), np.float32)
    except ValueError:
        return None


def _finite(row: Row, place: str) -> Row:
    if not np.isfinite(row).all():
        raise InputError(f"{place}: the vector holds NaN or infinity")
    return row
