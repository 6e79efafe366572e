"""The compiled kernels. cpp/kernels/ gives each argument's shape."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.arrays import Floats, Ints

INSTRUCTION_SET: str
INSTRUCTION_SETS: tuple[str, ...]
PRECISIONS: tuple[str, ...]
BF16_IS_FASTER: bool
HAS_OPENMP: bool

def can_use_threads() -> bool: ...
def seconds_unlocked() -> float:
    """How long the calling thread has worked here without the GIL."""

def placed_cores() -> set[int]:
    """The cores among which OpenMP places its threads; none unless it binds them."""

class TeamSizer:
    def size_for(self, wanted: int, now: float, /) -> int: ...
    def record(self, elapsed: float, worked: float, now: float, /) -> None: ...

class Packed:
    def __init__(
        self, weight: Floats, precision: str, transposed: bool, threads: int, /
    ) -> None: ...

def dense(
    x: Floats, weight: Packed, bias: Floats | None, out: Floats | None, threads: int, /
) -> Floats: ...
def scale_shift(x: Floats, scale: Floats, shift: Floats | None, threads: int, /) -> Floats: ...
def dense_backward(
    x: Floats, d_y: Floats, d_weight: Floats, d_bias: Floats | None, precision: str, threads: int, /
) -> None: ...
def lstm(
    projected: Floats,
    overflow: Floats | None,
    ids: Ints | None,
    offsets: Ints,
    forward: Packed,
    backward: Packed,
    keep: bool,
    threads: int,
    /,
) -> tuple[Floats, Floats]:
    """States and, if `keep`, cells. `keep` also turns `projected` into the gates."""

def project_and_lstm(
    x: Floats,
    offsets: Ints,
    forward_input: Packed,
    backward_input: Packed,
    bias: Floats,
    forward: Packed,
    backward: Packed,
    threads: int,
    /,
) -> Floats:
    """The states of `lstm` on `dense`'s output, which is never held whole."""

def lstm_backward(
    d_states: Floats,
    states: Floats,
    gates: Floats,
    cells: Floats,
    offsets: Ints,
    forward_transposed: Packed,
    backward_transposed: Packed,
    d_recurrent: Floats,
    threads: int,
    /,
) -> None:
    """Turns `gates` into the gradient of `projected`."""

def pool(
    x: Floats,
    offsets: Ints,
    weight: Packed,
    bias: Floats,
    query: Floats,
    keep: bool,
    threads: int,
    /,
) -> tuple[Floats, Floats, Floats]:
    """The pooled rows, the attention weights and, if `keep`, the keys."""

def pool_backward(
    d_pooled: Floats,
    x: Floats,
    offsets: Ints,
    transposed: Packed,
    query: Floats,
    weights: Floats,
    keys: Floats,
    threads: int,
    /,
) -> tuple[Floats, Floats]:
    """The gradient of x, and each sequence's of the query. `keys` becomes that of x W + b."""

def window(
    queries: Floats,
    keys: Floats,
    offsets: Ints,
    anchors: Ints,
    radius: int,
    threads: int,
    /,
) -> tuple[Floats, Floats, Ints]:
    """The weighted keys, the weights, and the row at each place of each window."""

def window_backward(
    d_attended: Floats,
    queries: Floats,
    keys: Floats,
    offsets: Ints,
    anchors: Ints,
    radius: int,
    weights: Floats,
    threads: int,
    /,
) -> tuple[Floats, Floats]: ...
def question(
    queries: Floats, keys: Floats, offsets: Ints, threads: int, /
) -> tuple[Floats, Floats]:
    """The answers and the attention weights."""

def question_backward(
    d_answers: Floats,
    queries: Floats,
    keys: Floats,
    offsets: Ints,
    weights: Floats,
    threads: int,
    /,
) -> tuple[Floats, Floats]: ...
def softmax(logits: Floats, threads: int, /) -> Floats: ...
def softmax_backward(d_probabilities: Floats, probabilities: Floats, threads: int, /) -> Floats: ...
def cross_entropy(
    logits: Floats, labels: Ints, row_weights: Floats, threads: int, /
) -> tuple[Floats, Floats]:
    """Each row's weighted loss, and the gradient of their sum."""

def dropout(
    table: Floats, overflow: Floats | None, ids: Ints | None, rate: float, key: int, threads: int, /
) -> Floats: ...
def take_rows(tables: list[Floats], ids: list[Ints], threads: int, /) -> Floats:
    """The picked rows of each table, side by side."""

def sum_rows(tables: list[Floats], ids: list[Ints], threads: int, /) -> Floats:
    """The picked rows of each table, added up. An id of -1 picks nothing."""

def add_rows(rows: Floats, ids: Ints, sums: Floats, threads: int, /) -> None: ...
def compose_rows(
    table: NDArray[np.uint16], ids: Ints, offsets: Ints, rms: float, threads: int, /
) -> Floats: ...
def compose_int8_rows(
    table: NDArray[np.int8], scales: Floats, ids: Ints, offsets: Ints, rms: float, threads: int, /
) -> Floats: ...
def adam(
    weights: Floats,
    gradients: Floats,
    first_moments: Floats,
    second_moments: Floats,
    average: Floats | None,
    step: int,
    learning_rate: float,
    clip_norm: float,
    weight_decay: float,
    average_decay: float,
    threads: int,
    /,
) -> float:
    """The gradients' norm before clipping."""

def run_at_peak(precision: str, rounds: int, threads: int, /) -> float:
    """The flops done."""

def rows_above(values: Floats, threshold: float, /) -> Ints: ...
def cells_above(values: Floats, threshold: float, /) -> list[tuple[int, int, float]]:
    """(row, column, value) in order. A vector counts as one column."""

def take_sequences(values: Ints, offsets: Ints, chosen: Ints, /) -> tuple[Ints, Ints]:
    """The chosen sequences of a ragged array, and their offsets."""

def window_band(
    anchor_scores: Floats, partner_scores: Floats, places: Ints, product: bool, mirrored: bool, /
) -> Floats:
    """[rows, window]: the product or the lesser of an anchor's score and each partner's.

    anchor_scores: [rows]; partner_scores: [anchors * window]; places: as `window` gives them.
    A score stands in its anchor's row, or if `mirrored` in its partner's.
    """

def find_cues(
    tags: Floats, offsets: Ints, gate: float, floor: float, /
) -> tuple[Ints, Ints, Floats]:
    """The cues' tokens [cues, 2], categories, and scores [cues, 2] for being and for category."""

def cue_windows(
    cues: Ints, offsets: Ints, tokens: int, radius: int, /
) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Each row's token, cue and distance; the windows' offsets; each cue's first row."""

def span_cross_entropy(
    logits: Floats, offsets: Ints, anchors: Ints, gold: Ints, scale: float, /
) -> tuple[float, Floats]:
    """The loss, and its gradient."""

def best_spans(
    logits: Floats, offsets: Ints, anchors: Ints, tokens: Ints, characters: Ints, /
) -> tuple[Ints, Floats]:
    """Each sequence's span in characters, and the probability that it is about right."""

class VectorIndex:
    def __init__(
        self,
        pieces: Iterable[str],
        words: Iterable[str],
        aliases: dict[str, str],
        shortest: int,
        longest: int,
        /,
    ) -> None:
        """The pieces are n-grams of these lengths, or WordPieces if `longest` is 0."""

    def rows_of(
        self, words: list[str], chunks: Callable[[str], list[str]] | None, /
    ) -> tuple[Ints, Ints, list[int]]:
        """Ragged row ids, and the words that get none. WordPieces need `chunks`."""

_Lookup = tuple[Ints, list[str], Ints, Ints, NDArray[np.float64], NDArray[np.uint8]]

class WordIndex:
    def __init__(self, seen: Iterable[str], capacity: int, /) -> None: ...
    def add(self, words: list[str], first_row: int, /) -> None: ...
    def look_up_spaced(self, texts: list[str], room: int, /) -> _Lookup:
        """Row ids, new words, text offsets, clause offsets, coverages and statuses.

        A line is a clause. New words are numbered in turn from `capacity - room`.
        """

    def look_up_raw(
        self, texts: list[str], segmented: bytes, vectors: VectorIndex | None, room: int, /
    ) -> _Lookup:
        """The same by tokens, with their spans in place of the clause offsets."""

def tokenize(
    text: str, segmented: bool, vectors: VectorIndex | None, /
) -> tuple[list[str], Ints]: ...
def clause_spans(text: str, by_lines: bool, limit: int, /) -> list[tuple[int, int]] | None:
    """None if there are more than `limit`."""

def clauses_at(texts: list[str], offsets: Ints, spans: Ints, by_lines: bool, /) -> Ints: ...
def clause_words(clauses: Iterable[str], punctuation: bool, keep_case: bool, /) -> list[str]:
    """In turn: text with spaces between its words, and Chinese that is yet to be cut."""

def is_han(character: str, /) -> bool: ...
def ngrams(word: str, shortest: int, longest: int, /) -> list[str]: ...
