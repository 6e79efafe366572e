"""Choosing the score that a pair must pass, on validation data."""

from collections.abc import Sequence

import numpy as np

from ecpe_fast.analysis.matching import match, phrases_of
from ecpe_fast.analysis.scoring import score
from ecpe_fast.documents import Document
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.model import Model
from ecpe_fast.training.examples import ordinary_forms

UNTUNED = 0.35

_CHOICES = np.arange(5, 96) / 100
_NEARLY_BEST = 0.04
# Below the middle, since true pairs score lower in new text than in text like the training data.
_ALONG_PLATEAU = 0.4


def choose_threshold(model: Model, validation: Sequence[Document]) -> float:
    """By pair F1. Clause labels are also tried joined, and with their pairs cut out."""
    documents, weights = list(validation), [1] * len(validation)
    if model.name != "phrase" and not any(one.has_phrases for one in validation):
        plain, joined, cut = ordinary_forms(validation, model.text)
        documents = plain + joined + cut
        # Or else, where a document has many pairs, they would outvote the text that has none.
        weights = [1] * len(plain + joined) + [_pairs_a_document(plain)] * len(cut)
    predictions = model.predict_many(documents, threshold=_CHOICES[0])
    judged = [
        (chance, is_right, weight)
        for document, found, weight in zip(documents, predictions, weights, strict=True)
        for chance, is_right in _judged(document, found)
    ]
    scores, correct, counts = np.array(judged).reshape(-1, 3).T
    if not correct.any():
        return UNTUNED
    gold = score(documents, documents).pair.gold
    passed = scores > _CHOICES[:, None]
    f1 = 2 * (passed * correct).sum(1) / ((passed * counts).sum(1) + gold)
    # The curve is flat and noisy, so a place on its plateau is a surer choice than its peak.
    return round(float(np.quantile(_CHOICES[f1 >= f1.max() - _NEARLY_BEST], _ALONG_PLATEAU)), 2)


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
