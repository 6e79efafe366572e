"""Choosing the score that a pair must pass, on validation data."""

from collections.abc import Sequence

import numpy as np

from ecpe_fast.documents import Document
from ecpe_fast.model import Model
from ecpe_fast.training.examples import MOST_JOINED, Example, cut, join_every

UNTUNED = 0.4

_CHOICES = np.arange(10, 81) / 100


def choose_threshold(model: Model, validation: Sequence[Document]) -> float:
    """The best for pair F1 over the documents as they are, joined, and with their pairs cut out."""
    plain = [
        Example(
            [" ".join(words) for words in model.text.words(one.clauses, one.segmented)],
            one.pairs or [],
            one.emotions,
        )
        for one in validation
    ]
    examples = plain + join_every(MOST_JOINED, plain) + [cut(one) for one in plain if one.pairs]
    documents = (Document(example.clauses, segmented=True) for example in examples)
    predictions = model.predict_many(documents, threshold=_CHOICES[0])
    judged = [
        (pair.score, pair[:2] in gold)
        for gold, found in zip((set(one.pairs) for one in examples), predictions, strict=True)
        for pair in found.pairs
    ]
    scores, correct = np.array(judged).reshape(-1, 2).T
    if not correct.any():
        return UNTUNED
    # A soft cut makes the curve smooth, so that a few documents cannot put a spike in it.
    passed = 1 / (1 + np.exp((_CHOICES[:, None] - scores) / 0.03))
    f1 = (passed * correct).sum(1) / (passed.sum(1) + sum(len(one.pairs) for one in examples))
    return float(_CHOICES[f1.argmax()])
