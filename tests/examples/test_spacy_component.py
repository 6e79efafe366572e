import pytest

spacy = pytest.importorskip("spacy")

TEXTS = ["The box holds twelve pencils.", "I am furious because they lost my bag", ""]


def test_spans_are_set_and_survive_saving():
    import examples.spacy_component  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("emotion_causes")
    docs = [*nlp.pipe(TEXTS), nlp(TEXTS[1])]
    docs.append(spacy.tokens.Doc(nlp.vocab).from_bytes(docs[1].to_bytes()))
    found = [
        [(one.label_, one.text, [c.text for c in one._.causes]) for one in doc.spans["emotions"]]
        for doc in docs
    ]
    angry = [("anger", "furious", ["they lost my bag"])]
    assert found == [[], angry, [], angry, angry]
