"""A file or stream as lines of text, with faults that name it."""

import io
import os
import reprlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from typing import BinaryIO

from ecpe_fast.errors import FileError, InputError, option
from ecpe_fast.storage.files import PathLike, name_of, reading
from ecpe_fast.text import limits

PathOrStream = PathLike | BinaryIO

_ENCODING_ADVICE = (
    f"save it as UTF-8, or name its encoding with {option('encoding')}: cp1252 for a CSV from "
    "Western Windows, gb18030 for one from Chinese Windows (big5 in Traditional script), or "
    "utf-16 for Excel's Unicode Text"
)


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def column_key(name: str) -> str:
    """A column's name, less what people vary in typing it."""
    return " ".join(name.replace("_", " ").replace("-", " ").split()).lower()


def quoted(value: object) -> str:
    """A value from a file, short enough for a one-line message."""
    shown = repr(value.strip()[:50]) if isinstance(value, str) else reprlib.repr(value)
    return shown if len(shown) <= 50 else shown[:47] + "..."


class Source:
    """An open input, read once from start to end."""

    def __init__(self, name: str, stream: BinaryIO, text: io.TextIOWrapper) -> None:
        self.name = name
        self.stream = stream
        self._text = text
        self._unread = self._decode()
        self._peeked: list[str] = []

    def peek(self, count: int) -> list[str]:
        """The first `count` lines that are not blank. `lines` still gives them."""
        head = [line for line in self._peeked if line.strip()]
        while len(head) < count and (line := next(self._unread, "")):
            self._peeked.append(line)
            if line.strip():
                head.append(line)
        return head[:count]

    def first_bytes(self) -> bytes:
        """As many as have arrived, which a file's magic number fits in. Call it before `peek`."""
        with reading(self.name):
            if peek := getattr(self.stream, "peek", None):
                return bytes(peek(32)[:32])
            if not self.stream.seekable():
                return b""
            start = self.stream.read(32)
            self.stream.seek(-len(start), os.SEEK_CUR)
            return start

    def first_line(self) -> str:
        return "".join(self.peek(1)).strip()

    def lines(self) -> Iterator[str]:
        """Every line, with its ending."""
        yield from self._peeked
        yield from self._unread

    def fault(self, line: int | None, cause: str) -> FileError:
        return FileError(
            f"{self.name}: {cause}" if line is None else f"{self.name}, line {line}: {cause}"
        )

    @contextmanager
    def blaming(self, line: int) -> Iterator[None]:
        """Turn bad input met in the block into a fault of that line."""
        try:
            yield
        except InputError as error:
            raise self.fault(line, str(error)) from None

    def _decode(self) -> Iterator[str]:
        number = 0
        try:
            while line := self._text.readline(limits.LINE_CHARACTERS + 1):
                number += 1
                if len(line) > limits.LINE_CHARACTERS:
                    raise self.fault(
                        number, f"a line may have up to {limits.LINE_CHARACTERS:,} characters"
                    )
                if "\0" in line:
                    if number == 1 and line.rstrip("\0\r\n").count("\0") > 1:
                        raise self.fault(
                            1, f"NUL characters, as in UTF-16 or binary data: {_ENCODING_ADVICE}"
                        )
                    line = line.replace("\0", "")  # padding from a fixed-width export
                # A byte-order mark also turns up within files that were joined end to end.
                yield line.removeprefix("\ufeff") or "\n"
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # text is decoded a block ahead
                number += error.object.count(b"\n", 0, error.start)
            raise self.fault(
                number + 1, f"not {self._text.encoding} text: {_ENCODING_ADVICE}"
            ) from None
        except OSError as error:
            raise self.fault(None, f"cannot read: {error.strerror or error}") from error


@contextmanager
def opened(file: PathOrStream, encoding: str) -> Iterator[Source]:
    """Open a path, or borrow a stream and leave it open."""
    name = name_of(file)
    with ExitStack() as stack:
        try:
            stream = (
                stack.enter_context(open(file, "rb"))
                if isinstance(file, str | os.PathLike)
                else file
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise FileError(f"{name}: cannot read: {cause}") from error
        try:
            text = io.TextIOWrapper(stream, encoding, newline="")
        except (LookupError, TypeError):
            raise InputError(f"unknown encoding {encoding!r}") from None
        try:
            yield Source(name, stream, text)
        finally:
            if not stream.closed:
                text.detach()
