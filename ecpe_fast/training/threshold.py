"""Choosing the score that a pair must pass, on validation data."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ecpe_fast.analysis.copies import groups_of
from ecpe_fast.analysis.matching import match, phrases_of
from ecpe_fast.analysis.scores import Scores
from ecpe_fast.analysis.scoring import score
from ecpe_fast.arrays import Ints
from ecpe_fast.documents import Document
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.model import Model
from ecpe_fast.training.examples import ordinary_forms
from ecpe_fast.training.sizes import is_long

UNTUNED = 0.35

_CHOICES = np.arange(5, 96) / 100
_NEARLY_BEST = 0.04
# A clause model's lies below the middle, since true pairs score lower in new text than in text like
# the training data. The phrase model's low scores are mostly invented emotions, so its lies above.
_ALONG_PLATEAU, _ALONG_PHRASES_PLATEAU = 0.4, 0.6
_PARTS = 5
_COMPARED_DOCUMENTS, _LOWEST_SHARE = 1000, 0.7


def choose_threshold(model: Model, validation: Sequence[Document]) -> float:
    """By pair F1."""
    return _best(model, _counts(model, validation))


def carried_threshold(before: Model, after: Model, documents: Sequence[Document]) -> float:
    """For a model that went on from another, with too few documents to choose a threshold on.

    Labels that are poorer in emotions than the first model's lower all the scores, and the old
    threshold would then lose true pairs. So it falls as they did. No label is read.
    """
    sample = documents[:_COMPARED_DOCUMENTS]
    old, new = (
        sum(p.score for found in model.predict_many(sample, threshold=0.02) for p in found.pairs)
        for model in (before, after)
    )
    share = min(max(new / old, _LOWEST_SHARE), 1) if old else 1
    threshold: float = before.settings["threshold"]
    return min(round(share * threshold, 3), threshold)


def cross_fitted_scores(model: Model, validation: Sequence[Document]) -> Scores:
    """Each part of the documents is scored at the threshold that the other parts choose."""
    texts = groups_of(validation)
    parts = [
        [validation[at] for copies in texts[first::_PARTS] for at in copies]
        for first in range(min(_PARTS, len(texts)))
    ]
    counts = [_counts(model, part) for part in parts]
    every = np.sum(counts, 0)
    predictions = (
        model.predict_many(part, threshold=_best(model, every - own))
        for part, own in zip(parts, counts, strict=True)
    )
    return score(chain(*parts), chain.from_iterable(predictions))


def _best(model: Model, counts: Ints) -> float:
    correct, predicted, gold = counts
    if not correct.any():
        return UNTUNED
    f1 = 2 * correct / (predicted + gold)
    # The curve is flat and noisy, so a place on its plateau is a surer choice than its peak.
    along = _ALONG_PHRASES_PLATEAU if model.name == "phrase" else _ALONG_PLATEAU
    return round(float(np.quantile(_CHOICES[f1 >= f1.max() - _NEARLY_BEST], along)), 2)


def _counts(model: Model, validation: Sequence[Document]) -> Ints:
    """[3, choices]: the correct, the predicted and the gold pairs at each threshold.

    Clause labels are also tried joined, and with their pairs cut out.
    """
    documents, weights = list(validation), [1] * len(validation)
    if model.name != "phrase" and not any(one.has_phrases for one in validation):
        short = [one for one in validation if not is_long(one)]
        plain, joined, cut = ordinary_forms(short, model.text)
        plain += filter(is_long, validation)  # joined, they might pass a limit
        documents = plain + joined + cut
        # Or else, where a document has many pairs, they would outvote the text that has none.
        # Conversations need no such help, as half their turns have no emotion.
        is_talk = any(one.unit == "utterance" for one in validation)
        weights = [1] * len(plain + joined) + [1 if is_talk else _pairs_a_document(plain)] * len(
            cut
        )
    predictions = model.predict_many(documents, threshold=_CHOICES[0])
    judged = [
        (chance, is_right, weight)
        for document, found, weight in zip(documents, predictions, weights, strict=True)
        for chance, is_right in _judged(document, found)
    ]
    scores, correct, counts = np.array(judged).reshape(-1, 3).T
    gold = score(documents, documents).pair.gold if documents else 0
    passed = scores > _CHOICES[:, None]
    rows = (passed * correct).sum(1), (passed * counts).sum(1), np.full(len(_CHOICES), gold)
    return np.array(rows, np.int64)


def _judged(gold: Document, found: Prediction) -> list[tuple[float, bool]]:
    """The score of each pair that counts, and whether it is right."""
    if not gold.has_phrases:
        true = set(gold.pairs or ())
        return [(pair.score, pair[:2] in true) for pair in found.pairs]
    scores = {(pair.emotion_span, pair.cause_span): pair.score for pair in found.pairs}
    phrases = phrases_of(found)
    return [
        (scores[one.cue, one.causes[0]], verdict.cause_fits)
        for one, verdict in zip(phrases, match(gold.span_labels, phrases), strict=True)
        if one.causes
    ]


def _pairs_a_document(documents: Sequence[Document]) -> int:
    """Of those that have any, rounded down."""
    counts = [len(one.pairs) for one in documents if one.pairs]
    return sum(counts) // max(len(counts), 1)
