"""Refusing, at once and by name, a document that is too long to train on."""

from collections.abc import Callable, Sequence

import numpy as np

from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.settings import Values
from ecpe_fast.text import TextSettings, limits, tokenize
from ecpe_fast.text.showing import one_line, shortened
from ecpe_fast.training.phrase_corpus import SECTION_TOKENS

MAX_BYTES = 1_400_000_000  # for one document's update, so that the process stays under 2 GB

_LONG_CHARACTERS, _LONG_CLAUSES = 8000, 256
_USUAL_DIMENSION = 100


def is_long(document: Document) -> bool:
    """Then it shares its batch with no other document, and networks train on it one at a time."""
    clauses = document.clauses
    return len(clauses) > _LONG_CLAUSES or sum(map(len, clauses)) > _LONG_CHARACTERS


def check_each(documents: Sequence[Document], check: Callable[[Document], object]) -> None:
    """Check the long ones, naming the first that fails."""
    for document in filter(is_long, documents):
        try:
            check(document)
        except InputError as error:
            name = document.id or f'"{shortened(one_line(document.clauses[0][:41]), 40)}"'
            raise InputError(f"document {name}: {error}") from None


def check_limits(text: TextSettings, by_tokens: bool, document: Document) -> None:
    """The limits of prediction, which also hold for validation and unlabelled documents."""
    if by_tokens:
        limits.check_tokens(len(tokenize(document.text, document.segmented)[0]))
    else:
        _ = ParsedText(document, text).spaced


def check_memory(text: TextSettings, settings: Values, by_tokens: bool, document: Document) -> None:
    floats = (_phrase_floats if by_tokens else _clause_floats)(document, text, settings)
    if 4 * floats > MAX_BYTES:
        raise InputError(
            f"it is too long to train on, which would take about {4e-9 * floats:.1f} GB "
            f"(the limit is {MAX_BYTES / 1e9:g}); split it up"
        )


def _lstm_floats(settings: Values) -> int:
    """That a BiLSTM keeps for each row: its input, gates, cells and states, and gradients."""
    return 20 * int(settings["hidden"])


def _word_floats(settings: Values) -> int:
    """A word's vector, with dropout and with noise, and their gradients."""
    return 6 * int(settings.get("dimension", _USUAL_DIMENSION))


def _clause_floats(document: Document, text: TextSettings, settings: Values) -> int:
    lengths = list(map(len, ParsedText(document, text).words))
    words = sum(lengths)
    encoders = 1 if settings.get("shared_encoder") else 2
    searched = 2 * settings["radius"] + 1 if "radius" in settings else 0
    rows: int = encoders * words + 2 * (1 + searched) * len(document.clauses)
    if settings.get("cause_spans"):
        rows += sum(lengths[cause] for _, cause in document.pairs or ())
    return rows * _lstm_floats(settings) + words * _word_floats(settings)


def _phrase_floats(document: Document, text: TextSettings, settings: Values) -> int:
    """It goes a section at a time, so what counts is its vocabulary and its densest section."""
    words, places = tokenize(document.text, document.segmented)
    cues = places[:, 1].searchsorted([label.cue[0] for label in document.span_labels], "right")
    densest = int(np.bincount(cues // SECTION_TOKENS, minlength=1).max())
    rows: int = densest * min(2 * settings["window"] + 1, SECTION_TOKENS)
    return (
        rows * _lstm_floats(settings) + len(set(words)) * _word_floats(settings) + 64 * len(words)
    )
