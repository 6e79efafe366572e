"""The container of model files and vector files: an uncompressed .npz with a JSON header.

Nothing is unpickled, and every size that a file states is checked against the bytes that it
really has before memory is set aside.
"""

import io
import json
import math
import os
import stat
import struct
import tokenize
import zipfile
from collections.abc import Iterable, Mapping
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.storage.files import PathLike, checked_path, name_of, replacing

Arrays = dict[str, NDArray[Any]]

ZIP_MAGIC = b"PK\x03\x04"
MAX_HEADER_BYTES = 4 << 20

_HEADER = "header.json"
_CHUNK_BYTES = 1 << 18
_STRING_END = b"\xff"  # never part of UTF-8
# What zipfile, json and NumPy raise on bytes that they cannot make sense of.
_DAMAGE = (
    *(zipfile.BadZipFile, struct.error, EOFError, ValueError, OverflowError, RuntimeError),
    *(SyntaxError, TypeError, tokenize.TokenError),
)


def write_archive(
    path: PathLike,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    """Write a JSON `header` and numeric `arrays` atomically. Equal content gives equal bytes."""
    envelope = {"kind": kind, "version": version, "arrays": sorted(arrays), "header": header}
    text = json.dumps(envelope, sort_keys=True).encode()
    if len(text) > MAX_HEADER_BYTES:
        raise FileError(f"{path}: cannot write: the header is over {MAX_HEADER_BYTES:,} bytes")
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_entry(_HEADER), text)
        for name, array in sorted(arrays.items()):
            if array.dtype.kind not in "biuf":
                raise InputError(f"array {name!r} must hold plain numbers, not {array.dtype}")
            portable = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
            with archive.open(_entry(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, portable, allow_pickle=False)


def read_archive(
    source: PathLike | BinaryIO, kind: str, version: int, prefix: str = ""
) -> tuple[dict[str, Any], Arrays, int]:
    """The header, arrays and format of a file of this `kind`, in format `version` or older.

    Only the arrays whose names start with `prefix` are read.
    """
    path = name_of(source)
    foreign = FileError(f"{path}: not an ecpe_fast {kind} file")
    try:
        with _seekable(source) as file:
            if file.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
                raise foreign
            with zipfile.ZipFile(file) as archive:
                if _HEADER not in archive.namelist():
                    raise foreign
                _check_entries(archive.infolist(), file.seek(0, os.SEEK_END))
                match json.loads(archive.read(_HEADER)):
                    case {"kind": str(found)} if found != kind:
                        raise FileError(f"{foreign}: it is a {found[:40]!r} file")
                    case {"kind": str(), "version": int(found)} if found > version:
                        raise FileError(
                            f"{path}: written by a newer ecpe_fast (format {found}; "
                            f"this release reads up to {version}): upgrade to open it"
                        )
                    case {
                        "kind": str(),
                        "version": int(found),
                        "header": dict(header),
                        "arrays": names,
                    }:
                        return header, _read_arrays(archive, names, prefix), found
                raise foreign
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise FileError(f"{path}: the {kind} file is truncated or corrupt ({error})") from error


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Any strings at all as one array of bytes."""
    encoded = (string.encode("utf-8", "surrogatepass") + _STRING_END for string in strings)
    return np.frombuffer(b"".join(encoded), np.uint8)


def unpack_strings(packed: NDArray[Any]) -> list[str]:
    """The strings that `pack_strings` was given."""
    *encoded, rest = packed.tobytes().split(_STRING_END)
    if packed.dtype != np.uint8 or packed.ndim != 1 or rest:
        raise InputError("the array is not a list of strings")
    try:
        return [string.decode("utf-8", "surrogatepass") for string in encoded]
    except UnicodeDecodeError as error:
        raise InputError("a stored string is not UTF-8") from error


def _seekable(source: PathLike | BinaryIO) -> BinaryIO:
    if not isinstance(source, str | os.PathLike):
        return io.BytesIO(source.read())
    if not stat.S_ISREG(os.stat(checked_path(source)).st_mode):
        raise FileError(f"{source}: cannot read: not a regular file")
    return open(source, "rb")


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, not today
    entry.create_system = 3  # the same on every platform
    return entry


def _check_entries(entries: list[zipfile.ZipInfo], file_size: int) -> None:
    """Members that are stored side by side cannot add up to more than the file."""
    end = 0
    for entry in sorted(entries, key=lambda entry: entry.header_offset):
        if entry.compress_type != zipfile.ZIP_STORED or entry.compress_size != entry.file_size:
            raise ValueError(f"{entry.filename!r} is compressed")
        if entry.header_offset < end:
            raise ValueError(f"{entry.filename!r} overlaps another member")
        end = entry.header_offset + entry.file_size
        if end > file_size:
            raise ValueError(f"{entry.filename!r} runs past the end of the file")
        if entry.filename == _HEADER and entry.file_size > MAX_HEADER_BYTES:
            raise ValueError("the header is too large")


def _read_arrays(archive: zipfile.ZipFile, names: object, prefix: str) -> Arrays:
    entries = [entry for entry in archive.infolist() if entry.filename != _HEADER]
    found = [entry.filename.removesuffix(".npy") for entry in entries]
    # A zip's directory has no checksum, so damage there could hide a member.
    if sorted(found) != names:
        raise ValueError("its arrays are not the ones that its header lists")
    arrays = {}
    for name, entry in zip(found, entries, strict=True):
        if name.startswith(prefix):
            with archive.open(entry) as member:
                arrays[name] = _read_array(member, entry)
    return arrays


def _read_array(member: IO[bytes], entry: zipfile.ZipInfo) -> NDArray[Any]:
    if npy.read_magic(member) != (1, 0):
        raise ValueError(f"{entry.filename!r} is in a later form of .npy")
    shape, is_transposed, dtype = npy.read_array_header_1_0(member)
    if dtype.kind not in "biuf" or not dtype.isnative or is_transposed or min(shape, default=0) < 0:
        raise ValueError(f"{entry.filename!r} is not an array of plain numbers")
    size = entry.file_size - member.tell()
    if math.prod(shape) * dtype.itemsize != size:
        raise ValueError(f"the shape of {entry.filename!r} does not match its size")
    # In chunks, so that the data is never in memory twice. The last read checks the CRC.
    data = np.empty(size, np.uint8)
    for start in range(0, size, _CHUNK_BYTES):
        data.data[start : start + _CHUNK_BYTES] = member.read(_CHUNK_BYTES)
    return data.view(dtype).reshape(shape)
