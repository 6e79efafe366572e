"""A spaCy component that puts emotions and their causes on a Doc.

    python examples/spacy_component.py "I am furious because they lost my bag"

It fills `doc.spans["emotions"]` and `doc.spans["causes"]`. Each span's label is the emotion's
category, and `emotion._.causes` lists the spans that explain it.
"""

import sys
from itertools import tee

import spacy
from spacy.language import Language
from spacy.tokens import Span

import ecpe_fast


@Language.factory("emotion_causes", default_config={"model": "builtin"})
class EmotionCauses:
    def __init__(self, nlp, name, model):
        self.model = ecpe_fast.load(model)
        Span.set_extension("causes", getter=causes_of, force=True)

    def __call__(self, doc):
        return annotate(doc, self.model.predict(doc.text))

    def pipe(self, docs, batch_size=None):
        docs, copies = tee(docs)
        return map(annotate, docs, self.model.predict_many(doc.text for doc in copies))


def annotate(doc, found):
    """An emotion and its causes share a span id, which survives saving the Doc."""
    ids = {emotion.span: str(number) for number, emotion in enumerate(found.emotions, 1)}

    def span(offsets, category, cue):
        # spaCy's tokens differ from ours, so a span grows to the nearest whole ones.
        label = category or "emotion"
        return doc.char_span(*offsets, label, span_id=ids[cue], alignment_mode="expand")

    doc.spans["emotions"] = [span(one.span, one.category, one.span) for one in found.emotions]
    doc.spans["causes"] = [span(p.cause_span, p.category, p.emotion_span) for p in found.pairs]
    return doc


def causes_of(emotion):
    return [cause for cause in emotion.doc.spans["causes"] if cause.id == emotion.id]


if __name__ == "__main__":
    nlp = spacy.blank("en")
    nlp.add_pipe("emotion_causes")
    for doc in nlp.pipe(sys.argv[1:]):
        for emotion in doc.spans["emotions"]:
            print(emotion.label_, repr(emotion.text), [cause.text for cause in emotion._.causes])
