import io
import json
import os
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.storage.archive import pack_strings, read_archive, unpack_strings, write_archive

HEADER = {"name": "模型", "sizes": [1, 2.5, None]}
ARRAYS = {
    "net/weights": np.arange(6, dtype=np.float32).reshape(2, 3).T,
    "empty": np.zeros((0, 4), np.float16),
    "scalar": np.array(True),
}


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "a.ecpe", "model", 2, HEADER, ARRAYS)
    return tmp_path / "a.ecpe"


def assert_intact(header, arrays, version):
    assert (header, version) == (HEADER, 2)
    assert arrays.keys() == ARRAYS.keys()
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def forge(path, member, compression=zipfile.ZIP_STORED):
    envelope = {"kind": "model", "version": 2, "header": {}, "arrays": ["x"]}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps(envelope))
        archive.writestr("x.npy", member, compression)


def npy(shape, descr="<f4", data=bytes(16)):
    file = io.BytesIO()
    layout = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, layout)
    return file.getvalue() + data


def assert_refused_cheaply(path, cause):
    tracemalloc.start()
    try:
        with pytest.raises(FileError, match=cause):
            read_archive(path, "model", 2)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_round_trip_and_numpy_reads_it_too(path):
    assert_intact(*read_archive(path, "model", 2))
    assert_intact(*read_archive(path, "model", 3))
    with np.load(path) as npz:
        np.testing.assert_array_equal(npz["net/weights"], ARRAYS["net/weights"])


def test_a_large_array_is_writable_and_in_memory_once(path):
    big = np.arange(1_000_003, dtype=">i8")
    write_archive(path, "model", 1, {}, {"big": big})
    tracemalloc.start()
    _, arrays, _ = read_archive(path, "model", 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * big.nbytes
    assert arrays["big"].flags.writeable
    np.testing.assert_array_equal(arrays["big"], big)


def test_equal_content_gives_equal_bytes(path, tmp_path):
    other = tmp_path / "b"
    write_archive(other, "model", 2, dict(reversed(HEADER.items())), dict(reversed(ARRAYS.items())))
    assert other.read_bytes() == path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_a_failed_write_leaves_the_old_file(path):
    with pytest.raises(InputError, match="plain numbers"):
        write_archive(path, "model", 2, {}, {"a": np.zeros(3), "b": np.array([None])})
    with pytest.raises(FileError, match="header is over"):
        write_archive(path, "model", 2, {"text": "x" * 5_000_000}, {})
    assert_intact(*read_archive(path, "model", 2))
    assert os.listdir(path.parent) == [path.name]


def test_other_files_are_named_for_what_they_are(path, tmp_path):
    np.savez(tmp_path / "plain.npz", x=np.zeros(2))
    (tmp_path / "text").write_text("hello")
    for file, kind, version, cause in [
        (path, "vectors", 2, "not an ecpe_fast vectors file: it is a 'model' file"),
        (path, "model", 1, "newer"),
        (tmp_path / "plain.npz", "model", 2, "not an ecpe_fast model file"),
        (tmp_path / "text", "model", 2, "not an ecpe_fast model file"),
        (tmp_path / "missing", "model", 2, "missing: cannot read"),
        (tmp_path, "model", 2, "not a regular file"),
    ]:
        with pytest.raises(FileError, match=cause):
            read_archive(file, kind, version)


def test_every_truncation_is_refused(path):
    for size in reversed(range(path.stat().st_size)):
        os.truncate(path, size)
        with pytest.raises(FileError):
            read_archive(path, "model", 2)


@pytest.mark.parametrize("flip", [0x01, 0x20, 0xFF])
def test_a_changed_byte_is_refused_or_harmless(path, flip):
    whole = path.read_bytes()
    refused = 0
    with path.open("r+b", buffering=0) as file:
        for at in range(len(whole)):
            file.seek(0)
            file.write(whole[:at] + bytes([whole[at] ^ flip]) + whole[at + 1 :])
            try:
                assert_intact(*read_archive(path, "model", 2))
            except FileError:
                refused += 1
    assert refused > len(whole) / 2


def test_lies_about_an_array_are_refused(path):
    forge(path, npy((4,)))
    assert read_archive(path, "model", 2)[1]["x"].shape == (4,)
    for member, cause in [
        (npy((10**9,)), "does not match"),
        (npy((3,)), "does not match"),
        (npy((0, 10**30), data=b""), "corrupt"),
        (npy((-2, -2)), "plain numbers"),
        (npy((2,), "|O"), "plain numbers"),
        (b"", "corrupt"),
    ]:
        forge(path, member)
        assert_refused_cheaply(path, cause)


def test_lies_in_the_zip_directory_are_refused(path):
    forge(path, npy((10**6,), data=bytes(4 * 10**6)), zipfile.ZIP_DEFLATED)
    assert_refused_cheaply(path, "compressed")
    size = 128 + 4 * 10**8
    for field, values, cause in [(20, (size, size), "past the end"), (42, (5,), "overlaps")]:
        forge(path, npy((10**8,)))
        data = bytearray(path.read_bytes())
        struct.pack_into(f"<{len(values)}I", data, data.rindex(b"PK\x01\x02") + field, *values)
        path.write_bytes(data)
        assert_refused_cheaply(path, cause)


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 100_000, '{"kind": "model", "version": "2"}'], ids=len
)
def test_a_faulty_header_is_refused(path, text):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", text)
    with pytest.raises(FileError):
        read_archive(path, "model", 2)


@given(st.lists(st.text(st.characters(exclude_categories=[]))))
def test_any_strings_come_back(strings):
    strings += ["", "\x00\n\xff", "\ud83d\ude00"]
    assert unpack_strings(pack_strings(strings)) == strings


@pytest.mark.parametrize("packed", [np.uint8([97]), np.uint8([0xC0, 0xFF]), np.int8([-1])])
def test_other_arrays_are_not_strings(packed):
    with pytest.raises(InputError):
        unpack_strings(packed)
