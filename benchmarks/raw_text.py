"""The corpora's documents as a person would have typed them."""

import re

from ecpe_fast import Document

_SPACE_BEFORE_MARK = re.compile(r" ([,.!?;:%)])")
_CONTRACTIONS = {"do not": "don't", "I am": "I'm", "it is": "it's", "you are": "you're"}
_SPELLED_OUT = re.compile(rf"\b({'|'.join(_CONTRACTIONS)})\b")


def typed_clauses(document: Document) -> list[str]:
    """Each with its closing mark or line end, so that they join into the raw text."""
    if document.unit == "utterance":
        lines = (_SPACE_BEFORE_MARK.sub(r"\1", clause) for clause in document.clauses)
        return [_SPELLED_OUT.sub(lambda found: _CONTRACTIONS[found[1]], s) + "\n" for s in lines]
    marks = ["，"] * (len(document.clauses) - 1) + ["。"]
    return [one.replace(" ", "") + mark for one, mark in zip(document.clauses, marks, strict=True)]


def typed(document: Document) -> str:
    return "".join(typed_clauses(document))
