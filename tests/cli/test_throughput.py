from collections import Counter

import numpy as np
import pytest

from ecpe_fast import InputError
from ecpe_fast.cli import throughput


def test_synthetic_documents_have_the_corpus_shape():
    documents = throughput.synthetic(1000, np.random.default_rng(0))
    clauses = [clause for document in documents for clause in document.clauses]
    counts = Counter(word for clause in clauses for word in clause.split())
    assert len(clauses) / 1000 == pytest.approx(14.8, rel=0.05)
    assert counts.total() / 1000 == pytest.approx(87, rel=0.05)
    assert counts["w0"] / counts["w9"] == pytest.approx(10, rel=0.2)
    for document in documents:
        [(emotion, cause)] = document.pairs
        assert "emotion" in document.clauses[emotion]
        assert "cause" in document.clauses[cause]


def test_a_two_step_model_is_measured():
    result = throughput.measure("dqan", "default", documents=8, threads=1)
    assert {rate.job for rate in result.rates} == {"train", "predict, bulk", "predict, one a call"}


def test_too_few_documents():
    with pytest.raises(InputError, match="documents must be"):
        throughput.measure(documents=0)
