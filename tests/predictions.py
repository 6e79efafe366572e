"""Predictions made from marked text, as in `I am {anger|furious} that [they lost my bag]`."""

import re

from ecpe_fast import Document, Emotion, Pair, Prediction
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.text import TextSettings


def labelled(marks, rest=""):
    """A cause belongs to the cue before it, or else to the first. `rest` is added as it is."""
    text, labels, early = "", [], []
    for category, cue, cause, plain in re.findall(r"\{(\w+)\|(.*?)\}|\[(.*?)\]|([^[{]+)", marks):
        span = len(text), len(text := text + cue + cause + plain)
        if cue:
            labels.append({"category": category, "cue": span, "causes": [] if labels else early})
        elif cause:
            (labels[-1]["causes"] if labels else early).append(span)
    return Document.from_text(text + rest, labels)


def predicted(document):
    text, clause_of = document.text, document.layout.clause_of
    found = Prediction(ParsedText(text, TextSettings()), coverage=1.0)
    for cue, causes, category in document.spans:
        at, words = clause_of(cue), text[slice(*cue)]
        found.emotions.append(Emotion(at, words, 0.9, category, cue, 0.8))
        for cause in causes:
            texts = words, text[slice(*cause)]
            found.pairs.append(Pair(at, clause_of(cause), *texts, 0.75, category, cue, cause, 0.8))
    return found


def marked(marks, rest=""):
    return predicted(labelled(marks, rest))
