"""The phrase network: SLSN's local search, over tokens in place of clauses.

Stacked BiLSTMs read the text, and each token is tagged as no cue or as a cue of some category.
For each cue, another BiLSTM reads a window around it and picks the span of its cause, or none.
"""

import math
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints, expand
from ecpe_fast.layers import (
    PYTORCH,
    SPAN_LOGITS,
    BiLSTM,
    Dense,
    Embedding,
    Parameters,
    Run,
    add,
    cross_entropy,
    dropout,
    span_cross_entropy,
    take,
    take_sum,
)
from ecpe_fast.networks.batches import TokenBatch, TokenLabels
from ecpe_fast.networks.network import Network, NetworkSettings, Stage
from ecpe_fast.settings import About, Values


class PhraseSettings(NetworkSettings, total=False):
    layers: Annotated[int, About("phrase: BiLSTM layers that read the text", 1, 8, predicts=True)]
    window: Annotated[
        int, About("phrase: tokens searched on each side of a cue", 1, 1000, predicts=True)
    ]
    state_dropout: Annotated[float, About("phrase: dropout on the LSTM states", 0, 0.99)]
    cause_weight: Annotated[float, About("phrase: loss weight of the causes", 0, 1000)]


_DEFAULT = Values(
    hidden=96,
    layers=2,
    window=48,
    candidate_threshold=0.2,
    word_dropout=0.3,
    state_dropout=0.3,
    positive_weight=1,
    cause_weight=0.5,
    ensemble=1,
    learning_rate=0.004,
    rate_decay=1,
    clip_norm=10,
    weight_decay=0.1,
    average=0,
    adversarial=0.14,
    init_share=0,
    held_out=0.1,
    decoding="overlap",
)


class Windows(NamedTuple):
    """The tokens around each cue, as ragged rows."""

    tokens: Ints  # [rows]
    cues: Ints  # [rows]: whose window it is
    distances: Ints  # [rows]: from the cue, plus `window`
    offsets: Ints  # [cues + 1]
    anchors: Ints  # [cues]: the row of the cue's first token


class PhraseNetwork(Network):
    SETTINGS = PhraseSettings
    PRESETS: ClassVar = {"phrase": {"default": _DEFAULT}}
    DECODINGS = ("overlap",)

    def __init__(self, model: str, settings: PhraseSettings, categories: int) -> None:
        self.settings = settings
        parameters, hidden = Parameters(PYTORCH), settings["hidden"]
        width = 2 * hidden
        self.encoders = [
            BiLSTM(
                parameters, f"encoder.{layer}", width if layer else settings["dimension"], hidden
            )
            for layer in range(settings["layers"])
        ]
        self.tagger = Dense.head(parameters, "tags", width, 1 + max(categories, 1))
        self.cue = Dense(parameters, "search.cue", 2 * width, width)
        self.distances = Embedding(
            parameters, "search.distances", 2 * settings["window"] + 1, width
        )
        self.searcher = BiLSTM(parameters, "search.lstm", width, hidden)
        self.pointer = Dense.head(parameters, "search.spans", width, SPAN_LOGITS)
        self.word_layers = [self.encoders[0].input]
        self.stages = [Stage(parameters, self.loss)]

    @staticmethod
    def duration(documents: int) -> Values:
        """20 epochs, but at least 600 updates for a small corpus, and fewer for a large one."""
        batch_size = 16 if documents <= 2000 else 32
        enough = math.ceil(600 / math.ceil(documents / batch_size))
        epochs = max(enough, min(20, max(4, 400_000 // documents)))
        return {"epochs": epochs, "batch_size": batch_size}

    def tag(self, batch: TokenBatch, run: Run) -> tuple[Floats, Floats]:
        """Each token's state, and its logits: no cue, and then a cue of each category."""
        first, *deeper = self.encoders
        rate = self.settings["state_dropout"]
        h = first(batch.words.dropped(self.settings["word_dropout"], run), batch.texts, run)
        for layer in deeper:
            h = add(h, layer(dropout(h, rate, run), batch.texts, run), run)
        h = dropout(h, rate, run)
        return h, self.tagger(h, run)

    def windows(self, cues: Ints, texts: Ints) -> Windows:
        return Windows(*_native.cue_windows(cues, texts, texts[-1], self.settings["window"]))

    def search(self, h: Floats, cues: Ints, windows: Windows, run: Run) -> Floats:
        """The span logits of each row, from x_t = h_t + W [h_first ; h_last] + P(t - cue)."""
        cue = self.cue(take([(h, cues[:, 0].copy()), (h, cues[:, 1] - 1)], run), run)
        x = take_sum(
            [(h, windows.tokens), (cue, windows.cues), self.distances(windows.distances, run)], run
        )
        o = self.searcher(x, windows.offsets, run)
        return self.pointer(dropout(o, self.settings["state_dropout"], run), run)

    def loss(self, batch: TokenBatch, labels: TokenLabels, run: Run) -> float:
        """The tags' and the gold cues' causes' cross-entropies, summed over each text."""
        h, logits = self.tag(batch, run)
        cues, tags = _settled(labels, logits)
        windows = self.windows(cues, batch.texts)
        texts = len(batch.texts) - 1
        weights = (1, *[self.settings["positive_weight"]] * (logits.shape[1] - 1))
        return cross_entropy(
            logits, tags, run, class_weights=weights, divisor=texts
        ) + span_cross_entropy(
            self.search(h, cues, windows, run),
            windows.offsets,
            windows.anchors,
            _in_windows(labels, cues, windows),
            run,
            scale=self.settings["cause_weight"] / texts,
        )


def _settled(labels: TokenLabels, logits: Floats) -> tuple[Ints, Ints]:
    """The cues, and each token's tag. What the labels leave open is what the network likes best:
    a missing category, and the token of an emotion clause that is its cue."""
    cues, categories = labels.cues.copy(), labels.categories.copy()
    for at in (~labels.is_exact | (categories < 0)).nonzero()[0]:
        start, end = cues[at]
        odds = logits[start:end, 1:] - logits[start:end, :1]
        if categories[at] < 0:
            categories[at] = odds.max(0).argmax()
        if not labels.is_exact[at]:
            best = start + odds[:, categories[at]].argmax()
            cues[at] = best, best + 1
    tags = np.zeros(len(logits), np.int64)
    tags[expand(*cues.T)[0]] = 1 + categories.repeat(cues[:, 1] - cues[:, 0])
    return cues, tags


def _in_windows(labels: TokenLabels, cues: Ints, windows: Windows) -> Ints:
    """The causes as rows of their windows. Whatever lies outside is cut off."""
    owners = labels.owners
    rows = labels.causes + (windows.anchors - cues[:, 0])[owners, None]
    rows = rows.clip(windows.offsets[owners, None], windows.offsets[owners + 1, None])
    return np.asarray(rows[rows[:, 0] < rows[:, 1]])
