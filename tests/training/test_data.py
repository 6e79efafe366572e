"""Which text may reach which part of a model."""

import pytest

import ecpe_fast
from ecpe_fast import Document, InputError
from ecpe_fast.training import setup
from ecpe_fast.training.data import TrainingData
from tests.stories import TEST, TRAINING, same_weights, train


def marked(documents):
    """Each with a word and a category that no other document has."""
    return [
        Document([*one.clauses, f"mark{at}"], one.pairs, {0: f"mark{at}"}, f"mark{at}")
        for at, one in enumerate(documents)
    ]


@pytest.fixture
def vector_words(monkeypatch):
    words, build = set(), setup.build

    def spy(source, sentences, dimension, seed):
        words.update(*sentences)
        return build(source, sentences, dimension=dimension, seed=seed)

    monkeypatch.setattr(setup, "build", spy)
    return words


def test_held_out_documents_reach_only_the_scores(vector_words):
    documents = marked(TRAINING)
    data = TrainingData(documents, None, 0.2, seed=0)
    assert len(data.validation) == 20
    assert sum(not one.pairs for one in data.validation) == 8  # two fifths, as in the whole
    assert sorted(one.id for one in data.training + data.validation) == sorted(
        d.id for d in documents
    )
    model = train(documents, held_out=0.2, threshold=0.2)
    for words in (model.vocabulary, vector_words, model.categories):
        assert {word for word in words if "mark" in word} == {one.id for one in data.training}
    assert same_weights(model, train(data.training, held_out=0))
    assert model.held_out == model.evaluate(data.validation)


def test_given_validation_reaches_only_the_scores_and_threshold(vector_words):
    model = train(validation=marked(TEST), held_out=0.5)
    assert not any("mark" in word for word in model.vocabulary | vector_words)
    assert same_weights(model, train(held_out=0))
    assert model.held_out.documents == len(TEST)


def test_evaluating_leaves_the_model_as_it_was(tmp_path):
    model = train()
    model.save(tmp_path / "before")
    model.evaluate(marked(TEST), threshold=0.9)
    model.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


def test_too_few_documents_are_all_trained_on():
    assert train(TRAINING[:12], held_out=0.1).held_out is None


def test_unlabelled_text_feeds_only_the_vectors(vector_words, tmp_path):
    (tmp_path / "more.txt").write_text("An okapi ran.\nA tapir sat.\n")
    plain = train()
    for unlabelled in (iter(["An okapi.", ["a", "tapir"]]), tmp_path / "more.txt"):
        vector_words.clear()
        model = train([Document(["glad zebra"]), *TRAINING], unlabelled=unlabelled)
        assert {"zebra", "okapi", "tapir"} <= vector_words
        assert same_weights(model, plain)


def test_a_file_trains_like_its_documents_which_stay_unchanged(tmp_path):
    ecpe_fast.write(TRAINING, tmp_path / "stories.jsonl")
    documents = ecpe_fast.read(tmp_path / "stories.jsonl")
    assert same_weights(train(tmp_path / "stories.jsonl"), train(iter(documents)))
    assert documents == TRAINING


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([], "no labels"),
        ([Document(["a"]), Document(["b"], [])], "no labels"),
        ([Document([""], [(0, 0)])], "no words"),
        ([TRAINING[0], Document(["a"], [], unit="utterance")], "one unit"),
        ([Document(["a"], [(0, 0)], {0: f"kind{n}"}) for n in range(1001)], "categories"),
    ],
)
def test_data_that_cannot_be_learned_from(documents, cause):
    with pytest.raises(InputError, match=cause):
        train(documents, held_out=0)
