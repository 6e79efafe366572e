"""Writing files so that a failure never leaves half of one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ecpe_fast.errors import FileError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` only if the block ends normally."""
    target = Path(os.path.realpath(path))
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
        if temporary.exists():
            temporary.unlink()
