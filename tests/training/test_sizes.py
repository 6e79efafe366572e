import numpy as np
import pytest

from ecpe_fast import Document, InputError
from ecpe_fast.training import setup
from ecpe_fast.training.clause_corpus import ClauseCorpus
from tests.stories import TEST, VECTORS, train

TOO_MANY_CLAUSES = Document(["a"] * 100_001, [], id="epic")


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(setup, "build", lambda *_, **__: pytest.fail("the vectors were built"))


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({"documents": [*TEST, TOO_MANY_CLAUSES]}, "document epic"),
        ({"documents": [*TEST, TOO_MANY_CLAUSES.with_labels()]}, "document epic"),
        ({"validation": [TOO_MANY_CLAUSES]}, "document epic"),
        ({"validation": [Document(["a b " * 50_001], [])]}, 'document "a b a b'),
        ({"unlabelled": ["a cat", TOO_MANY_CLAUSES]}, "unlabelled text 2"),
    ],
)
def test_a_passed_limit_names_its_document(at_once, given, name):
    with pytest.raises(InputError, match=f"{name}.*the limit is 100,000"):
        train(**given)


def test_a_document_that_would_take_gigabytes_is_refused_by_name(at_once):
    long = Document(["the old cat sat " * 25] * 500, [(0, 1)], id="saga")
    with pytest.raises(InputError, match=r"document saga: .*too long to train on.* GB"):
        train([*TEST, long], hidden=512, held_out=0)


def test_a_long_document_is_never_joined_and_has_a_batch_to_itself():
    documents = [*TEST, *[Document(["cat"] * 300, [(0, 1)])] * 3]
    words = [[clause.split() for clause in one.clauses] for one in documents]
    corpus = ClauseCorpus(documents, words, VECTORS, [], joined=1, emotion_free=0.5)
    stage = type("Stage", (), {"propose": None})
    batches = next(corpus.epochs(stage, 100, np.random.default_rng(0), 1)[1])
    sizes = [sum(len(one.clauses) for one in batch) for batch in batches]
    assert len([size for size in sizes if size >= 298]) == 3
    assert max(sizes) <= 300
