import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.errors import FileError, InputError
from ecpe_fast.storage.archive import write_archive
from ecpe_fast.vectors import WordVectors, build
from ecpe_fast.vectors.pieces import NGrams, WordPieces

ROWS = np.random.default_rng(0).normal(size=(6, 37))
KINDS = [
    WordVectors.rounded(["ab", "c"], WordPieces(["a", "##a", "##b", "中"], True), ROWS),
    WordVectors.rounded(["ab", "c"], NGrams(["a", "<a", "b>", "中"], 1, 2), ROWS),
    WordVectors.rounded(["ab", "c"], None, ROWS[4:]),
]
each_kind = pytest.mark.parametrize("vectors", KINDS, ids=["wordpiece", "ngrams", "plain"])


def scaled(row):
    return 0.2 * row / np.sqrt(np.mean(row**2))


@each_kind
def test_a_word_gets_its_own_row_in_any_case(vectors):
    found = vectors.lookup(["ab", "C"])
    assert found.dtype == np.float32
    assert found.flags.c_contiguous
    np.testing.assert_allclose(found, [scaled(ROWS[4]), scaled(ROWS[5])], atol=5e-4)
    assert vectors.lookup([]).shape == (0, 37)


def test_other_words_get_the_sum_of_their_pieces():
    np.testing.assert_allclose(
        KINDS[0].lookup(["aaab中"])[0], scaled([1, 2, 1, 1] @ ROWS[:4]), atol=5e-4
    )
    np.testing.assert_allclose(
        KINDS[1].lookup(["aaxb"])[0], scaled([2, 1, 1, 0] @ ROWS[:4]), atol=5e-4
    )


@each_kind
def test_the_rest_get_a_fixed_uniform_row(vectors):
    rows = vectors.lookup([str(number) for number in range(300)] + ["\ud800"])
    assert 0.099 < rows.max() < 0.1
    assert -0.1 < rows.min() < -0.099
    assert rows.std() == pytest.approx(0.1 / 3**0.5, rel=0.03)
    assert len(np.unique(rows, axis=0)) == len(rows)
    # Saved models depend on these: SHAKE-128 of no bytes starts 7f9c 2ba4.
    expected = (np.array([0x9C7F, 0xA42B]) - 2**16 + 0.5) * 0.1 / 2**15
    np.testing.assert_allclose(vectors.lookup([""])[0, :2], expected, rtol=1e-6)


@each_kind
@given(st.lists(st.text("abc中é !", max_size=30) | st.text(max_size=4), min_size=1, max_size=8))
def test_a_vector_does_not_depend_on_its_company(vectors, words):
    alone = b"".join(vectors.lookup([word]).tobytes() for word in words)
    assert vectors.lookup(words).tobytes() == alone
    assert vectors.lookup(words * 17).tobytes() == alone * 17


@each_kind
def test_saving_and_pickling_keep_every_bit(vectors, tmp_path):
    words = ["ab", "áab", "中a", "zzz"]
    vectors.save(tmp_path / "saved")
    for copy in build(tmp_path / "saved", []), pickle.loads(pickle.dumps(vectors)):
        assert copy.lookup(words).tobytes() == vectors.lookup(words).tobytes()


@each_kind
def test_a_huge_word_is_cut_short(vectors):
    word = "a" * 20_000_000
    tracemalloc.start()
    found = vectors.lookup([word])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    np.testing.assert_array_equal(found, vectors.lookup(["a" * 100]))


def test_rows_of_any_scale_survive_fp16():
    rows = (ROWS[:3] * [[1e30], [1e-30], [0]]).astype(np.float32)
    found = WordVectors.rounded(["a", "b", "c"], None, rows).lookup(["a", "b", "c"])
    np.testing.assert_allclose(found, [scaled(ROWS[0]), scaled(ROWS[1]), [0] * 37], atol=5e-4)


@pytest.mark.parametrize(
    "change",
    [
        {"table": np.zeros((6, 4), np.float32)},
        {"table": np.zeros((5, 4), np.float16)},
        {"table": np.zeros((6, 0), np.float16)},
        {"table": np.zeros(6, np.float16)},
        {"table": np.full((6, 4), np.nan, np.float16)},
        {"table": np.full((6, 4), np.inf, np.float16)},
        {"table": np.full((6, 4), -np.inf, np.float16)},
        {"words": np.zeros(2)},
        {"ngram_sizes": np.int64([1, 10**12])},
        {"ngram_sizes": np.int64([0, 2])},
        {"ngram_sizes": np.float32([1, 2])},
        {"ngram_sizes": np.int64([1])},
        {"other": np.zeros(1)},
    ],
)
def test_faulty_arrays_are_refused(change, tmp_path):
    arrays = KINDS[1].to_arrays() | change
    with pytest.raises(InputError):
        WordVectors.from_arrays(arrays)
    write_archive(tmp_path / "faulty", "vectors", 1, {}, arrays)
    with pytest.raises(FileError, match="faulty: "):
        WordVectors.load(tmp_path / "faulty")


def test_loading_and_lookup_need_numpy_alone(tmp_path):
    KINDS[0].save(tmp_path / "saved")
    program = (
        "import sys; from ecpe_fast.vectors import WordVectors;"
        "WordVectors.load(sys.argv[1]).lookup(['aab', 'zzz']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program, tmp_path / "saved"]).split()
    assert b"numpy" in modules
    assert not {b"gensim", b"scipy", b"torch", b"huggingface_hub", b"safetensors"} & set(modules)


def test_aliases_and_int8_rows_survive_a_file(tmp_path):
    rows = np.random.default_rng(0).normal(size=(4, 50))
    aliases = {"發": "发", "😡": "angry", "angry": "发"}
    exact = WordVectors.rounded(["头发", "angry"], WordPieces(["发", "生"], True), rows, aliases)
    small = exact.quantized()
    small.save(tmp_path / "small")
    loaded = WordVectors.load(tmp_path / "small")
    typed, usual = ["發", "头發", "發生", "😡"], ["发", "头发", "发生", "angry"]
    assert loaded.table.dtype == np.int8
    assert np.array_equal(loaded.lookup(typed), small.lookup(usual))
    assert np.allclose(loaded.lookup(typed), exact.lookup(usual), atol=0.005)
    assert not np.allclose(*loaded.lookup(["angry", "发"]))  # a word keeps its own row
    with pytest.raises(InputError, match="has no row"):
        WordVectors(exact.words, exact.pieces, exact.table, {"a": "b"})
