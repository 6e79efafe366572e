import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import FileError
from ecpe_fast.vectors import build, selection

ROWS = "高兴 1 2 -3\n7 0.5 1e-1 0\n".encode()
RECORDS = ["高兴 ".encode() + struct.pack("<3f", 1, 2, -3), b"7 " + struct.pack("<3f", 0.5, 0.1, 0)]
BINARY = b"2 3\n" + b"".join(RECORDS)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")

    def read(data, words=(), name="v"):
        (folder / name).write_bytes(data)
        return build(folder / name, [words])

    return read


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        ROWS.rstrip(),
        b"2 3\n" + ROWS,
        b"\xef\xbb\xbf\n2 3\r\n\r\n" + ROWS.replace(b"\n", b" \r\n\n"),
        ROWS.replace(b" ", b"\t"),
        ROWS.replace(b" ", b"  "),
        ROWS + b"7 9 9 9\n  1 1 1\n",
        BINARY,
        b"2 3\n" + b"\n".join(RECORDS) + b"\n",
    ],
)
def test_every_form_gives_the_same_table(read, data):
    for vectors in read(data), read(gzip.compress(data), name="v.GZ"):
        assert vectors.words == ["高兴", "7"]
        expected = np.array([[1, 2, -3], [5, 1, 0]]) * 0.2 / np.sqrt([[14 / 3], [26 / 3]])
        np.testing.assert_allclose(vectors.lookup(vectors.words), expected, atol=3e-4)


@pytest.mark.parametrize(("binary", "count"), [(False, 50), (True, 3000)])
def test_files_that_gensim_wrote(tmp_path, binary, count):
    keyed = KeyedVectors(200)
    rows = np.random.default_rng(0).normal(size=(count, 200))
    keyed.add_vectors([f"词{number}" for number in range(count)], rows)
    keyed.save_word2vec_format(str(tmp_path / "v"), binary=binary)
    np.testing.assert_array_equal(build(tmp_path / "v", []).table, build(keyed, []).table)


def test_a_big_file_gives_its_first_words_and_the_needed_ones(read, monkeypatch):
    monkeypatch.setattr(selection, "FIRST_WORDS", 2)
    data = b"The 1 0\n. . . 1 0\nrare 1 0\nParis 0 1\nPARIS 1 0\nthe 0 1\nthe 1 0\n"
    vectors = read(data, ["paris", "absent"])
    assert vectors.words == ["the", ". . .", "paris"]
    np.testing.assert_array_equal(vectors.lookup(["the", "paris"]) > 0, [[False, True]] * 2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "Git LFS pointer"),
        (b"\x80\x04\x95", "pickle"),
        (b"\xba\x16\x4f\x2f\x0c", "fastText model"),
        (b"PK\x03\x04", "truncated or corrupt"),
        (b"", "no vectors"),
        (b"0 3\n", "no vectors"),
        (b"3 3\n" + ROWS, "promises 3 words, but it has 2"),
        (b"1 3\n" + ROWS, "promises 1 words, but it has 2"),
        (b"2 4\n" + ROWS, "line 2: expected a word and 4 numbers"),
        (b"2 99999999\n" + ROWS, "dimensions"),
        (ROWS + b"a 1\n", "line 3: expected a word and 3 numbers"),
        (ROWS + b"a 1 2 3 4\n", "line 3: expected"),
        (ROWS + b"a 1 2,5 3\n", "line 3: expected"),
        (ROWS + b"a 1 nan 3\n", "line 3: .* NaN"),
        (ROWS + b"a 1 1e99 3\n", "line 3: .* infinity"),
        (ROWS.replace(b" ", b","), "line 1: not a word2vec or GloVe file"),
        (ROWS.decode().encode("utf-16"), "UTF-8"),
        (ROWS.decode().encode("gbk"), "line 1: not UTF-8"),
        (BINARY[:-1], "word 2: .* truncated"),
        (BINARY[:-4] + struct.pack("<f", np.nan), "word 2: .* NaN"),
        pytest.param(b"a" * 300_000, "line 1: longer than", id="long"),
    ],
)
def test_a_faulty_file_gets_its_name_and_cause(read, data, cause):
    with pytest.raises(FileError, match=f"faulty: .*{cause}"):
        read(data, name="faulty")


def zipped(data, names=("vectors/v.txt",)):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_packed_file_reads_whole_or_not_at_all(read, pack):
    for data in ROWS, BINARY:
        np.testing.assert_array_equal(read(pack(data)).table, read(data).table)
    with pytest.raises(FileError, match=r"cannot read|truncated"):
        read(pack(ROWS)[:-9])


def test_other_containers_are_named(read):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("v.txt"))
    for data, cause in [
        (file.getvalue(), "tar archive"),
        (zipped(ROWS, ["50d.txt", "100d.txt"]), r"2 files \(50d.txt, 100d.txt\)"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ]:
        with pytest.raises(FileError, match=cause):
            read(data, name="v.gz")


def test_a_cut_word_or_one_with_a_number_does_not_spoil_the_file(read):
    rows = b"sad 0.1 0.2\n\xe5\x95\x8a\xe5\x95 0.3 0.4\nroute 66 0.3 0.4\nweb 2.0 0.25 0.5\n"
    for data in rows, b"4 2\n" + rows:
        assert read(data).words == ["sad", "啊\ufffd", "route 66", "web 2.0"]


@given(st.sampled_from([ROWS, b"2 3\n" + ROWS, BINARY]), st.integers(0, 30), st.binary(max_size=6))
def test_any_bytes_give_vectors_or_a_file_error(read, data, at, noise):
    try:
        vectors = read(data[:at] + noise + data[at + 1 :])
    except FileError:
        return
    assert np.isfinite(vectors.lookup(vectors.words)).all()
