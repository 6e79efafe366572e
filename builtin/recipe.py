"""How the built-in model is trained, and what is taken out of it before it ships."""

import random
import re
from dataclasses import replace

import ecpe_fast
from builtin.data import Data
from ecpe_fast import Document, Model
from ecpe_fast.vectors import WordVectors

# It has several times a user's labels, and underfits them at the preset's dropout and decay.
_SETTINGS = {"epochs": 28, "word_dropout": 0.2, "weight_decay": 0.05}
_MARK = re.compile(r"[,.!?;，。！？；]")
_UNPUNCTUATED_SHARE = 0.15


def train(data: Data, vectors: WordVectors) -> Model:
    model = ecpe_fast.train(
        data.training + _unpunctuated(data.training),
        vectors=vectors,
        unlabelled=data.unlabelled,  # so that their words are familiar
        validation=data.validation,
        progress=True,
        **_SETTINGS,
    )
    # Only words that the vectors list stay familiar, so no handle, address or number is shipped.
    listed = {*vectors.words, *vectors.pieces.names, *vectors.aliases}
    vocabulary = frozenset(filter(str.isalpha, model.vocabulary & listed))
    return Model(replace(model.contents, vocabulary=vocabulary))


def _unpunctuated(documents: list[Document]) -> list[Document]:
    """Copies of some short texts as people type them in a hurry, with blanks for the marks."""
    draw = random.Random(0)
    return [
        Document.from_text(_MARK.sub(" ", one.text), one.spans)
        for one in documents
        if 2 <= len(one.clauses) <= 4 and draw.random() < _UNPUNCTUATED_SHARE
        if not any(_MARK.search(one.text, *label.cue) for label in one.spans)
    ]
