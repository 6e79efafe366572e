"""The built-in model's word vectors: one table for English and Chinese.

A word's row joins three views of it: its pieces in its language's BERT input table, that BERT's
layers, and a multilingual model's layers. Each language is narrowed to its own principal axes.
Chinese is then rotated onto English, which loses nothing and lets each language teach the other.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from builtin import encoders, symbols, word_lists
from builtin.encoders import Encoder, directions, unit
from builtin.feelings import SYNONYMS
from ecpe_fast._native import is_han
from ecpe_fast.arrays import Floats
from ecpe_fast.vectors import WordVectors
from ecpe_fast.vectors.input_table import read_input_table, read_pieces
from ecpe_fast.vectors.pieces import WordPieces
from ecpe_fast.vectors.projection import one_blas_thread, piece_means, principal_axes

DIMENSION = 192
CACHE = Path(__file__).parent.parent / "build" / "builtin"

# With the pieces, characters and emoji, these fill 10.5 MB.
_ENGLISH_WORDS = 4_000
_CHINESE_WORDS = 16_700
_COMMON_PIECES = 6_000  # BERT lists its pieces by frequency; later words must be in our texts
_CHINESE_MARKS = "。、《》「」『』【】，！？：；（）～"
_TRANSLATED_WORDS = 8_000
_PRIOR_WORDS = 2  # how many words' worth of evidence says that an ending needs no correction


def build(texts: Iterable[str], cache: Path = CACHE) -> WordVectors:
    """Vectors for the words of `texts`, whose labels are not needed. `cache` keeps model runs."""
    texts = list(texts)
    multilingual = Encoder(encoders.MULTILINGUAL, cache)
    english = _Language(Encoder(encoders.ENGLISH, cache), multilingual)
    chinese = _Language(Encoder(encoders.CHINESE, cache), multilingual)
    counts, lower_case = word_lists.count_english(texts)
    with one_blas_thread():
        starts, endings = _english_pieces(english.pieces.names, counts)
        aliases = word_lists.misspellings(lower_case, set(starts))
        for word in [*starts, *aliases]:
            del lower_case[word]
        long_words = word_lists.best(lower_case, _ENGLISH_WORDS, "en", multilingual)
        long_words = sorted({*long_words, *(lower_case.keys() & SYNONYMS)})
        english.embed(starts + long_words, counts)

        characters, words, traditional, han_counts = _chinese_words(texts, chinese)
        marks = [mark for mark in _CHINESE_MARKS if chinese.pieces.ids(mark)]
        chinese.embed(characters + marks + words, han_counts)
        chinese.rotate_onto(english)

        pieces = WordPieces(starts + endings + characters + marks, strip_accents=True)
        rows = english.rows | chinese.rows
        rows |= _ending_rows(english, starts, endings, long_words)
    spelled = WordVectors.rounded(long_words, pieces, _stack(rows, [*pieces.names, *long_words]))
    glosses = symbols.glosses()
    rows |= {symbol: spelled.lookup(gloss).sum(0) for symbol, gloss in glosses.items()}
    words = [*long_words, *words, *glosses]
    table = _stack(rows, [*pieces.names, *words])
    return WordVectors.rounded(words, pieces, table, aliases | traditional).quantized()


class _Language:
    """One language's BERT, and the unit rows that are made with it."""

    def __init__(self, bert: Encoder, multilingual: Encoder) -> None:
        self.bert, self.multilingual = bert, multilingual
        self.pieces, token_ids = read_pieces(bert.files)
        self.inputs = read_input_table(bert.files, token_ids)
        self.rows: dict[str, Floats] = {}
        self.commonest: list[str] = []

    def embed(self, words: list[str], counts: Counter[str]) -> None:
        inputs = piece_means(words, self.pieces, self.inputs)
        views = inputs, self.bert.rows(words), self.multilingual.rows(words)
        wide = np.concatenate([directions(view) for view in views], 1)
        weights = [round(counts[word] ** 0.5) + 1 for word in words]
        centre, axes = principal_axes(wide, wide[:0], DIMENSION, weights)
        narrow = (wide - centre) @ axes
        narrow /= np.sqrt(narrow.std(0))  # half whitened, so that the first axes do not dominate
        self.rows = dict(zip(words, unit(narrow), strict=True))
        for word in sorted(SYNONYMS.keys() & self.rows):
            plain = _stack(self.rows, SYNONYMS[word]).mean(0)
            self.rows[word] = unit(self.rows[word][None] + plain)[0]
        lettered = filter(str.isalpha, words)
        self.commonest = sorted(lettered, key=lambda word: -counts[word])[:_TRANSLATED_WORDS]

    def rotate_onto(self, other: "_Language") -> None:
        """Orthogonal Procrustes, on the translations that the multilingual model suggests."""
        ours, theirs = (directions(self.multilingual.rows(one.commonest)) for one in (self, other))
        similar = ours @ theirs.T
        # CSLS: a word that is near everything is the translation of nothing.
        crowding = np.partition(similar, -10, 0)[-10:].mean(0)
        nearest = (2 * similar - crowding).argmax(1)
        is_mutual = similar.argmax(0)[nearest] == np.arange(len(nearest))
        sources = _stack(self.rows, self.commonest) * (1 + 2 * is_mutual)[:, None]
        left, _, right = np.linalg.svd(sources.T @ _stack(other.rows, other.commonest)[nearest])
        rotation = (left @ right).astype(np.float32)
        self.rows = {word: row @ rotation for word, row in self.rows.items()}


def _english_pieces(names: Sequence[str], counts: Counter[str]) -> tuple[list[str], list[str]]:
    """The pieces that start a word, and those that go on one, less rare names and numbers."""
    starts, endings = [], []
    for rank, name in enumerate(names):
        letters = name.removeprefix("##")
        is_foreign = name in _CHINESE_MARKS or (letters.isalnum() and not letters.isascii())
        if is_foreign or (len(letters) > 2 and letters[0].isdigit()):
            continue
        if letters != name:
            if letters.isascii():
                endings.append(name)
        elif rank < _COMMON_PIECES or len(name) < 4 or counts[name]:
            starts.append(name)
    return starts, endings


def _chinese_words(
    texts: list[str], chinese: _Language
) -> tuple[list[str], list[str], dict[str, str], Counter[str]]:
    """Simplified characters, longer words, the Traditional aliases of both, and their counts."""
    characters = {name for name in chinese.pieces.names if len(name) == 1 and is_han(name)}
    aliases = word_lists.simplified_characters(characters)
    characters -= aliases.keys()
    runs = word_lists.cut_chinese(texts, aliases)
    listed = filter(characters.issuperset, chinese.multilingual.vocabulary())
    counts = word_lists.count_chinese(runs, listed)
    counts = Counter({word: n for word, n in counts.items() if characters.issuperset(word)})
    words = word_lists.best(counts, _CHINESE_WORDS, "zh", chinese.multilingual)
    joined = "\n".join(map("".join, runs))
    words += [word for word in SYNONYMS if len(word) > 1 and word in joined]
    compounds = word_lists.compounds(runs, set(words))
    words = sorted({*words, *compounds})
    counts.update(word for run in runs for word in run if len(word) == 1)
    aliases |= word_lists.taiwanese_words(words, aliases)
    return sorted(characters), words, aliases, counts + compounds


def _ending_rows(
    english: _Language, starts: list[str], endings: list[str], long_words: list[str]
) -> dict[str, Floats]:
    """Rows for pieces such as ##ness, which mean nothing to a model when they stand alone.

    A linear map from BERT's input table gives a first guess. Ridge regression then corrects it,
    so that the sum of a long word's pieces points the way of that word's own row.
    """
    inputs = dict(zip(english.pieces.names, directions(english.inputs), strict=True))
    start_rows = _stack(english.rows, starts)
    mapping = np.linalg.lstsq(_stack(inputs, starts), start_rows, rcond=1e-3)[0]
    guess = 0.7 * (_stack(inputs, endings) @ mapping)

    pieces = WordPieces(starts + endings, strip_accents=True)
    piece_rows = np.concatenate([start_rows, guess])
    uses = np.zeros((len(long_words), len(endings)), np.float32)
    errors = _stack(english.rows, long_words)
    for used, error, word in zip(uses, errors, long_words, strict=True):
        ids = np.array(pieces.ids(word))
        np.add.at(used, ids[1:] - len(starts), 1)
        error[:] = len(ids) ** 0.5 * error - piece_rows[ids].sum(0)
    prior = _PRIOR_WORDS * np.eye(len(endings), dtype=np.float32)
    correction = np.linalg.solve(uses.T @ uses + prior, uses.T @ errors)
    return dict(zip(endings, guess + correction, strict=True))


def _stack(rows: dict[str, Floats], words: Iterable[str]) -> Floats:
    return np.stack([rows[word] for word in words])
