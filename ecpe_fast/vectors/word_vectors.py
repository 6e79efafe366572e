"""A table of words and pieces that gives every word a vector."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecpe_fast import _native
from ecpe_fast.arrays import Ints
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.storage.archive import (
    Arrays,
    pack_strings,
    read_archive,
    unpack_strings,
    write_archive,
)
from ecpe_fast.storage.files import PathLike
from ecpe_fast.text import tokenize
from ecpe_fast.vectors.pieces import NGrams, Pieces, WordPieces, spelling
from ecpe_fast.vectors.unknown import fixed_random

DEFAULT_DIMENSION = 200
MAX_DIMENSION = 4096
RMS = 0.2

_KIND, _VERSION = "vectors", 2
_INT8_PEAK = 127


class WordVectors:
    """Frozen vectors. Letter case, and anything past a word's 100th character, is ignored.

    A word gets its own row, or else the sum of its pieces' rows, scaled to an RMS of 0.2.
    With neither it gets a U(-0.1, 0.1) row that depends on its spelling alone.

    Attributes:
        words: The words that have a row of their own.
        pieces: How other words are cut up, if the source has pieces.
        table: [pieces + words, dimension], the pieces first.
        aliases: Other spellings, each with the word or piece whose row it shares. An alias of
            one Han character for another also holds inside words.
        scales: [pieces + words], if each row is int8 values times its scale. See `quantized`.
    """

    def __init__(
        self,
        words: Sequence[str],
        pieces: Pieces | None,
        table: NDArray[np.float16] | NDArray[np.int8],
        aliases: Mapping[str, str] | None = None,
        scales: NDArray[np.float32] | None = None,
    ) -> None:
        _check_table(table, scales, len(words) + (len(pieces.names) if pieces else 0))
        self.words = words
        self.pieces = pieces
        self.table = np.ascontiguousarray(table)
        self.aliases = dict(aliases or {})
        self.scales = None if scales is None else np.ascontiguousarray(scales)
        sizes = (pieces.shortest, pieces.longest) if isinstance(pieces, NGrams) else (0, 0)
        self.index = _native.VectorIndex(
            pieces.names if pieces else [], words, self.aliases, *sizes
        )
        self._chunks = pieces.chunks if isinstance(pieces, WordPieces) else None

    @classmethod
    def rounded(
        cls,
        words: Sequence[str],
        pieces: Pieces | None,
        rows: NDArray[np.floating[Any]],
        aliases: Mapping[str, str] | None = None,
    ) -> "WordVectors":
        """From rows of any scale. Pieces share one factor, so that their sums keep direction."""
        if not np.isfinite(rows).all():
            raise InputError("the vectors hold NaN or infinity")
        peaks = np.maximum(rows.max(1), -rows.min(1))[:, None]
        first_word = len(rows) - len(words)
        peaks[:first_word] = peaks[:first_word].max(initial=0)
        peaks[peaks == 0] = 1
        return cls(words, pieces, (rows / peaks).astype(np.float16), aliases)

    def quantized(self) -> "WordVectors":
        """The same with int8 rows and a scale for each: half the size, in memory and in files."""
        if self.scales is not None:
            return self
        rows = self.table.astype(np.float32)
        scales = np.abs(rows).max(1) / np.float32(_INT8_PEAK)
        table = np.rint(rows / np.where(scales, scales, 1)[:, None]).astype(np.int8)
        return WordVectors(self.words, self.pieces, table, self.aliases, scales)

    @property
    def dimension(self) -> int:
        """The width of a vector."""
        return int(self.table.shape[1])

    def tokenize(self, text: str, segmented: bool = False) -> tuple[list[str], Ints]:
        """Tokens and their spans, with Han characters joined into the words that have rows."""
        return tokenize(text, segmented, self.index)

    def lookup(self, words: Sequence[str], threads: int = 1) -> NDArray[np.float32]:
        """[len(words), dimension]. A word's vector does not depend on the others, to the bit."""
        if isinstance(words, str):
            raise InputError("lookup takes a list of words, not one string")
        spellings = list(map(spelling, words))
        ids, offsets, unknown = self.index.rows_of(spellings, self._chunks)
        if self.scales is None:
            vectors = _native.compose_rows(self.table.view(np.uint16), ids, offsets, RMS, threads)
        else:
            table = self.table.view(np.int8)
            vectors = _native.compose_int8_rows(table, self.scales, ids, offsets, RMS, threads)
        if unknown:
            vectors[unknown] = fixed_random([spellings[at] for at in unknown], self.dimension)
        return vectors

    def to_arrays(self) -> Arrays:
        """Everything that `from_arrays` needs."""
        arrays: Arrays = {"table": self.table, "words": pack_strings(self.words)}
        if self.scales is not None:
            arrays["scales"] = self.scales
        if self.aliases:
            arrays["aliases"] = pack_strings([*self.aliases, *self.aliases.values()])
        if isinstance(self.pieces, WordPieces):
            arrays["word_pieces"] = pack_strings(self.pieces.names)
            arrays["strip_accents"] = np.array([self.pieces.strip_accents], np.int64)
        elif isinstance(self.pieces, NGrams):
            arrays["ngrams"] = pack_strings(self.pieces.names)
            arrays["ngram_sizes"] = np.array([self.pieces.shortest, self.pieces.longest], np.int64)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "WordVectors":
        """The inverse of `to_arrays`. Anything else raises `InputError`."""
        pieces: Pieces | None
        match sorted(arrays.keys() - {"aliases", "scales"}):
            case ["table", "words"]:
                pieces = None
            case ["strip_accents", "table", "word_pieces", "words"]:
                (strip_accents,) = _integers(arrays, "strip_accents", 1)
                pieces = WordPieces(unpack_strings(arrays["word_pieces"]), bool(strip_accents))
            case ["ngram_sizes", "ngrams", "table", "words"]:
                shortest, longest = _integers(arrays, "ngram_sizes", 2)
                pieces = NGrams(unpack_strings(arrays["ngrams"]), shortest, longest)
            case _:
                raise InputError("the vectors have missing or unknown arrays")
        names = unpack_strings(arrays["aliases"]) if "aliases" in arrays else []
        if len(names) % 2:
            raise InputError("one of the vectors' aliases has no target")
        aliases = dict(zip(names, names[len(names) // 2 :], strict=False))
        words = unpack_strings(arrays["words"])
        return cls(words, pieces, arrays["table"], aliases, arrays.get("scales"))

    def save(self, path: PathLike) -> None:
        """Write a file that `vectors=` takes."""
        write_archive(path, _KIND, _VERSION, {}, self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> "WordVectors":
        """Read a file that `save` wrote."""
        _, arrays, _ = read_archive(path, _KIND, _VERSION)
        try:
            return cls.from_arrays(arrays)
        except InputError as error:
            raise FileError(f"{path}: {error}") from error

    def __reduce__(self) -> tuple[object, ...]:
        return WordVectors, (self.words, self.pieces, self.table, self.aliases, self.scales)

    def __repr__(self) -> str:
        pieces = len(self.table) - len(self.words)
        return f"<WordVectors: {len(self.words)} words, {pieces} pieces, {self.dimension}-d>"


def check_dimension(dimension: int) -> None:
    """Refuse a width that no table may have."""
    if not isinstance(dimension, int | np.integer) or not 2 <= dimension <= MAX_DIMENSION:
        raise InputError(f"vectors must have 2 to {MAX_DIMENSION} dimensions, not {dimension!r}")


def _check_table(table: NDArray[Any], scales: NDArray[Any] | None, rows: int) -> None:
    dtype = np.dtype(np.float16 if scales is None else np.int8)
    if table.dtype != dtype or table.ndim != 2 or len(table) != rows:
        raise InputError(f"the vectors' table must be {dtype}, with a row a word and piece")
    check_dimension(table.shape[1])
    if scales is None:
        # Infinity and NaN have the largest bit patterns of each sign; isfinite is slow on fp16.
        finite = (
            table.view(np.int16).max(initial=0) < 0x7C00
            and table.view(np.uint16).max(initial=0) < 0xFC00
        )
    elif scales.dtype != np.float32 or scales.shape != (rows,):
        raise InputError("the vectors' scales must be float32, one a row")
    else:
        finite = np.abs(scales).max(initial=0) <= float(np.finfo(np.float16).max) / (_INT8_PEAK + 1)
    if not finite:
        raise InputError("the vectors hold NaN or infinity")


def _integers(arrays: Mapping[str, NDArray[Any]], name: str, length: int) -> list[int]:
    if arrays[name].dtype != np.int64 or arrays[name].shape != (length,):
        raise InputError(f"the vectors' {name!r} must be {length} int64 values")
    return [int(value) for value in arrays[name]]
