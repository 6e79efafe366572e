"""Opening a vector file as it was published: plain, compressed, or alone in a zip file."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from typing import Any

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.storage.archive import ZIP_MAGIC
from ecpe_fast.storage.files import PathLike

# Known by their first bytes, since a Git LFS pointer or an unpacked file may keep the suffix.
_COMPRESSED = {rb"\x1f\x8b": gzip.open, rb"BZh\d1AY&SY": bz2.open, rb"\xfd7zXZ\0": lzma.open}
_OTHER_FORMATS = {
    rb"version https://git-lfs": "a Git LFS pointer, not the vectors: run `git lfs pull`",
    rb"\x80": "a pickle, which is never opened: load it with gensim and pass its KeyedVectors",
    rb"\xba\x16\x4f\x2f": "a fastText model: use its .vec file, or pass gensim's KeyedVectors",
    rb"(?s).{257}ustar(\x0000|  \0)": "a tar archive: unpack it with `tar xf`, and name the file",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "packed with 7-Zip, RAR or zstd: unpack it first",
    rb"PK\x03\x04|\x1f\x8b": "packed twice: unpack it first",
    rb"(?i)\s*<(!doctype html|html)": "a web page, not the vectors: download the file itself",
}
# zipfile raises RuntimeError for a password, and for a method of compression that it lacks.
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError)


@contextmanager
def unpacked(path: PathLike, buffer_bytes: int) -> Iterator["BufferedReader[Any] | None"]:
    """The file's bytes, or None for one of our own archives. Faults in reading get its name."""
    try:
        with open(path, "rb") as raw, ExitStack() as stack:
            stream: Any = raw
            start = raw.peek()
            if start.startswith(ZIP_MAGIC):
                archive = stack.enter_context(zipfile.ZipFile(raw))
                if "header.json" in archive.namelist():
                    yield None
                    return
                stream = stack.enter_context(archive.open(_only_member(archive)))
            for magic, decompress in _COMPRESSED.items():
                if re.match(magic, start):
                    stream = stack.enter_context(decompress(raw))  # type: ignore[operator]
            file = BufferedReader(stream, buffer_bytes)
            for magic, what in _OTHER_FORMATS.items():
                if re.match(magic, file.peek()):
                    raise InputError(f"this is {what}")
            yield file
    except InputError as error:
        raise FileError(f"{path}: {error}") from error
    except zipfile.BadZipFile as error:
        raise FileError(f"{path}: the zip file is truncated or corrupt ({error})") from error
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"{path}: cannot read: {cause}") from error


def _only_member(archive: zipfile.ZipFile) -> str:
    names = [
        name for name in archive.namelist() if not name.endswith("/") and "__MACOSX/" not in name
    ]
    if len(names) != 1:
        raise InputError(
            f"this zip file holds {len(names)} files ({', '.join(names[:5])}): "
            "unzip it, and name the one with the vectors"
        )
    return names[0]
