"""Where results go: a file that appears whole or not at all, or stdout."""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.export.writers import encoded
from ecpe_fast.formats.source import suffix_of
from ecpe_fast.storage.files import replacing
from ecpe_fast.text.showing import visible

STANDARD = "-"  # stdin or stdout, in place of a file's name

Write = Callable[[str], object]


class ClosedPipe(Exception):
    """Whoever reads stdout has seen enough, as `head` does."""


class _Rehearsal(Exception):
    """Abandons a trial write."""


@contextmanager
def opened(name: str, outlives_reader: bool = False) -> Iterator[Write]:
    """A function that writes text to the named file as UTF-8, or to stdout.

    Once nobody reads stdout it raises `ClosedPipe`, or with `outlives_reader` does nothing.
    """
    if name == STANDARD:
        yield _write_if_read if outlives_reader else _write_stdout
        return
    with replacing(name) as file:

        def write(text: str) -> None:
            try:
                file.write(encoded(text))
            except OSError as error:  # here, lest a reader that is waiting take it for its own
                raise FileError(f"{name}: cannot write: {error.strerror}") from error

        yield write


def save(name: str, text: str) -> None:
    with opened(name) as write:
        write(text)


def show(text: str) -> None:
    _write_stdout(text + "\n")


def show_json(value: Any) -> None:
    show(json.dumps(value, ensure_ascii=False, indent=2))


def form_of(name: str, asked: str | None, suffixes: Mapping[str, str], default: str) -> str:
    """The output's format: as asked, else by the file's suffix. `default` is for stdout."""
    form = asked or (default if name == STANDARD else suffixes.get(suffix_of(name)))
    if form is None:
        raise InputError(f"{name}: name the output {', '.join(suffixes)}, or give --to")
    return form


def check(files: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, files that cannot be written or that would replace an input."""
    read = {_identity(path) for name in inputs if name for path in _files_in(name)} - {None}
    if _identity(1) in read:
        raise FileError("stdout goes to an input file: choose another name")
    taken = set()
    for name in (name for name in files if name is not None):
        if name == STANDARD or not os.path.basename(name):
            raise FileError(f"{name!r}: this output needs a file's name")
        if _identity(name) in read:
            raise FileError(f"{name}: this is an input, and would be lost: choose another name")
        if (path := os.path.realpath(name)) in taken:
            raise FileError(f"{name}: two outputs have this name")
        taken.add(path)
        if os.path.exists(name) and not os.access(name, os.W_OK):
            raise FileError(f"{name}: cannot write: the file is read-only")
        with suppress(_Rehearsal), replacing(name):
            raise _Rehearsal


def file_or_none(name: str) -> str | None:
    """For `check`, of an output that may be stdout."""
    return None if name == STANDARD else name


def _files_in(name: str) -> Iterable[str | Path | int]:
    if name == STANDARD:
        return [0]
    with suppress(OSError):
        return list(Path(name).iterdir())
    return [name]


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """The same for every name, link and descriptor of one regular file."""
    with suppress(OSError):
        if stat.S_ISREG((found := os.stat(file)).st_mode):
            return found.st_dev, found.st_ino
    return None


def _write_if_read(text: str) -> None:
    with suppress(ClosedPipe):
        _write_stdout(text)


def _write_stdout(text: str) -> None:
    """Unbuffered, so that a pipe gets each answer at once and a failure is not left for exit."""
    try:
        if os.isatty(1):
            data = visible(text).encode(sys.stdout.encoding, "backslashreplace")
        else:
            data = encoded(text)
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(1, rest) :]
    except BrokenPipeError:
        raise ClosedPipe from None
    except OSError as error:
        raise FileError(f"cannot write to stdout: {error.strerror}") from error
