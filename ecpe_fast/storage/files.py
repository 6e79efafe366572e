"""Files whose faults name them, written so that a failure never leaves half of one."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ecpe_fast.errors import FileError, InputError

PathLike = str | os.PathLike[str]


def checked_path(path: PathLike) -> PathLike:
    """Refuses, among others, an int, which `open` would take for a file descriptor."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise InputError(f"{path!r} is not a file's path")
    return path


def name_of(file: PathLike | BinaryIO) -> str:
    if isinstance(file, str | os.PathLike):
        return os.fspath(file)
    if isinstance(file, io.TextIOBase) or not (hasattr(file, "read") or hasattr(file, "write")):
        raise InputError(f"expected a path or a binary stream, not {type(file).__name__}")
    name = getattr(file, "name", None)
    return name if isinstance(name, str) else "<stream>"


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turn the system's refusal, as for a folder that cannot be entered, into a `FileError`."""
    try:
        yield
    except OSError as error:
        raise FileError(f"{name}: cannot read: {error.strerror or error}") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` only if the block ends normally."""
    target = Path(os.path.realpath(checked_path(path)))
    temporary = target.parent / f".ecpe-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise FileError(f"{path}: cannot write: not a regular file")
        with temporary.open("xb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror or error}") from error
    finally:
        with suppress(OSError):  # it is gone, or could never be made
            temporary.unlink()
