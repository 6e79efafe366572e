"""How the built-in model is trained: an ensemble labels the pool, and one network learns from it."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

import ecpe_fast
from builtin.data import Data
from ecpe_fast import Document, Model, SpanLabel
from ecpe_fast.vectors import WordVectors

_MARK = re.compile(r"[,.!?;，。！？；]")
_UNPUNCTUATED_SHARE = 0.15
_EMOTION_FREE_SHARE = 0.25  # of the pool's, which are many and teach little
_DROPOUT = {"word_dropout": 0.25, "state_dropout": 0.25}


def teachers(data: Data, vectors: WordVectors) -> Model:
    return ecpe_fast.train(
        _labelled(data),
        vectors=vectors,
        validation=data.validation,
        ensemble=2,
        epochs=12,
        **_DROPOUT,
    )


def student(data: Data, ensemble: Model) -> Model:
    """It goes on from one teacher, first with the pool and then on the true labels alone."""
    contents = ensemble.contents
    model = Model(replace(contents, members=contents.members[:1]))
    labelled, pool = _labelled(data), list(_pool_labels(data.unlabelled, ensemble))
    for documents, epochs, rate in [(labelled + pool, 3, 0.003), (labelled, 2, 0.001)]:
        model = ecpe_fast.train(
            documents,
            init=model,
            validation=data.validation,
            epochs=epochs,
            learning_rate=rate,
            weight_decay=0.1,
            **_DROPOUT,
        )
    return model


def _labelled(data: Data) -> list[Document]:
    """With copies of some short texts as people type them in a hurry, with blanks for marks."""
    draw = random.Random(0)
    copies = [
        Document.from_text(_MARK.sub(" ", one.text), one.spans)
        for one in data.training
        if len(one.clauses) in (2, 3, 4) and draw.random() < _UNPUNCTUATED_SHARE
        if not any(_MARK.search(one.text, *label.cue) for label in one.spans)
    ]
    return data.training + copies


def _pool_labels(texts: list[str], ensemble: Model) -> Iterator[Document]:
    """The ensemble's answers, less the texts where it wavers about an emotion or a cause."""
    draw = random.Random(0)
    for found in ensemble.predict_many(texts, threshold=0):
        causes = {pair.emotion_span: pair for pair in found.pairs}
        labels, is_sure = [], found.status == "ok"
        for emotion in found.emotions:
            pair = causes.get(emotion.span)
            chance = pair.score / emotion.score if pair else 0
            is_sure &= not 0.4 < emotion.score < 0.6
            if emotion.score > 0.5:
                is_sure &= not 0.2 < chance < 0.4
                cause = (pair.cause_span,) if chance >= 0.4 else ()
                labels.append(SpanLabel(emotion.span, cause, emotion.category))
        if is_sure and (found.emotions or draw.random() < _EMOTION_FREE_SHARE):
            yield Document.from_text(found.text, labels)


def for_shipping(model: Model) -> Model:
    """Its list of familiar words keeps only what the vectors list too, and nothing with a digit.

    So no handle, address or number from the texts is in the file.
    """
    vectors = model.vectors
    listed = {*vectors.words, *vectors.pieces.names, *vectors.aliases}
    vocabulary = frozenset(filter(str.isalpha, model.vocabulary & listed))
    return Model(replace(model.contents, vocabulary=vocabulary))
