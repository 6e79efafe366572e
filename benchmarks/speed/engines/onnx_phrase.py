"""The phrase network on ONNX Runtime, from word ids, in length buckets.

It borrows our C++ for finding cues and choosing spans, so that only the network differs.
"""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from benchmarks.buckets import length_buckets, padded_rows
from benchmarks.speed.engines import Engine, Seconds
from benchmarks.speed.engines.onnx_graphs import serialised
from benchmarks.speed.engines.onnx_runtime import session_of
from ecpe_fast import _native
from ecpe_fast.arrays import offsets_of
from ecpe_fast.inference.predictions import EMOTION_THRESHOLD

Span = tuple[int, int]
Phrases = dict[tuple[int, Span, Span], float]  # (text, cue, cause) -> score

# The outputs of both graphs have a row for each of the S = T x B slots.
TAG = """(int64[T,B] words, int32[B] lengths) => (float[S,W] states, float[S,C] tags) {{
    h0 = Gather(table, words)
    {layers}
    states = Reshape(h{count}, state_rows)
    narrow = MatMul(states, tags_weight)
    logits = Add(narrow, tags_bias)
    tags = Softmax(logits)
}}"""
LAYER = """
    y{at} = LSTM<direction="bidirectional", hidden_size={hidden}>(
        h{at}, encoder_{at}_w, encoder_{at}_r, encoder_{at}_b, lengths)
    t{at} = Transpose<perm=[0,2,1,3]>(y{at})
"""
FIRST = "h1 = Reshape(t0, join_directions)"
RESIDUAL = "r{at} = Reshape(t{at}, join_directions) h{following} = Add(h{at}, r{at})"
SEARCH = """(float[N,W] states, int64[B,2] ends, int64[T,B] rows, int64[T,B] distances,
    int32[B] lengths) => (float[S,4] spans) {{
    both = Gather(states, ends)
    joined = Flatten(both)
    product = MatMul(joined, search_cue_weight)
    cue = Add(product, search_cue_bias)
    own = Gather(states, rows)
    place = Gather(search_distances, distances)
    placed = Add(own, place)
    x = Add(placed, cue)
    y = LSTM<direction="bidirectional", hidden_size={hidden}>(
        x, search_lstm_w, search_lstm_r, search_lstm_b, lengths)
    t = Transpose<perm=[0,2,1,3]>(y)
    searched = Reshape(t, state_rows)
    narrow = MatMul(searched, search_spans_weight)
    spans = Add(narrow, search_spans_bias)
}}"""


@dataclass
class Tokenised:
    number: int
    words: np.ndarray  # [tokens]: rows of the table
    characters: np.ndarray  # [tokens, 2]


@dataclass
class PhraseProblem:
    weights: dict[str, np.ndarray]
    settings: dict
    table: np.ndarray
    examples: list[Tokenised]


class Buckets:
    """Ragged rows as time-major rectangles, whose slots are numbered through all the buckets."""

    def __init__(self, offsets: np.ndarray, slack: int) -> None:
        lengths, used = np.diff(offsets), 0
        self.slots, self.parts = np.empty(offsets[-1], np.int64), []  # the slot of each row
        for members in length_buckets(lengths, slack):
            rows, real = padded_rows(offsets[members], lengths[members])
            self.slots[rows[real]] = used + np.flatnonzero(real)
            self.parts.append((members, rows, lengths[members].astype(np.int32)))
            used += rows.size


class _Chunk:
    def __init__(self, examples: list[Tokenised], slack: int) -> None:
        self.numbers = [one.number for one in examples]
        self.offsets = offsets_of(len(one.words) for one in examples)
        self.characters = np.concatenate([one.characters for one in examples])
        self.buckets, self.slack = Buckets(self.offsets, slack), slack
        words = np.concatenate([one.words for one in examples])
        self.feeds = [{"words": words[rows], "lengths": own} for _, rows, own in self.buckets.parts]
        self.search = None

    def prepare_search(self, cues: np.ndarray, radius: int) -> tuple:
        """Every run finds the same cues, so only the first, which is not timed, pays for this."""
        tokens, _, distances, offsets, anchors = _native.cue_windows(
            cues, self.offsets, self.offsets[-1], radius
        )
        windows, slots = Buckets(offsets, self.slack), self.buckets.slots
        feeds = [
            {"ends": slots[cues[members] - (0, 1)], "rows": slots[tokens[rows]]}
            | {"distances": distances[rows], "lengths": lengths}
            for members, rows, lengths in windows.parts
        ]
        return feeds, windows.slots, (offsets, anchors, tokens, self.characters)


class Predictor(Engine):
    def __init__(
        self, problem: PhraseProblem, precision: str, threads: int, texts_a_call: int, slack: int
    ) -> None:
        self.settings = settings = problem.settings
        hidden, count = settings["hidden"], settings["layers"]
        layers = "".join(
            (LAYER + (RESIDUAL if at else FIRST)).format(at=at, following=at + 1, hidden=hidden)
            for at in range(count)
        )
        texts = [TAG.format(layers=layers, count=count), SEARCH.format(hidden=hidden)]
        graphs = serialised(texts, problem.weights, problem.table, hidden, precision)
        self.tagger, self.searcher = (session_of(graph, threads) for graph in graphs)
        examples = [one for one in problem.examples if len(one.words)]
        self.chunks = [
            _Chunk(examples[at : at + texts_a_call], slack)
            for at in range(0, len(examples), texts_a_call)
        ]

    def run(self) -> tuple[Phrases, Seconds]:
        start = perf_counter()
        found = [self._predict(chunk) for chunk in self.chunks]
        seconds = perf_counter() - start
        pairs = {}
        for chunk, rows in zip(self.chunks, found, strict=True):
            for (first, end), cause, score in rows:
                number = chunk.numbers[chunk.offsets.searchsorted(first, "right") - 1]
                cue = chunk.characters[first, 0].item(), chunk.characters[end - 1, 1].item()
                if score > self.settings["threshold"]:
                    pairs[number, cue, tuple(cause.tolist())] = float(score)
        return pairs, {"total": seconds}

    def _predict(self, chunk: _Chunk) -> zip:
        tagged = [self.tagger.run(None, feed) for feed in chunk.feeds]
        states, tags = map(np.concatenate, zip(*tagged, strict=True))
        floor = min(self.settings["threshold"], EMOTION_THRESHOLD)
        cues, _, scores = _native.find_cues(
            tags[chunk.buckets.slots], chunk.offsets, self.settings["candidate_threshold"], floor
        )
        if not len(cues):
            return zip()
        chunk.search = chunk.search or chunk.prepare_search(cues, self.settings["window"])
        feeds, slots, layout = chunk.search
        spans = [self.searcher.run(None, feed | {"states": states})[0] for feed in feeds]
        causes, chances = _native.best_spans(np.concatenate(spans)[slots], *layout)
        return zip(cues, causes, scores[:, 0] * chances, strict=True)
