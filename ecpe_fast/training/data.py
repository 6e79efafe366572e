"""Sorting a user's documents into training, validation and unlabelled text."""

import os
from collections.abc import Iterable
from itertools import chain
from numbers import Integral

import numpy as np

from ecpe_fast.analysis.scores import Documents, documents_in
from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats import stream
from ecpe_fast.inference.parsing import ParsedText, Text
from ecpe_fast.storage.files import PathLike
from ecpe_fast.text import TextSettings

MOST_CATEGORIES = 1000

# Fewer held-out documents than this say too little to choose anything by.
_FEWEST_HELD_OUT = 5
_MOST_HELD_OUT = 2000


class TrainingData:
    """Validation text reaches neither the vectors nor the vocabulary.

    Attributes:
        training: The labelled documents to fit.
        words: Of each clause of each of those.
        validation: Given or held out; may be empty.
        unlabelled: How many texts only feed the vectors.
        sentences: The words of each training and unlabelled text.
    """

    def __init__(
        self,
        documents: Documents,
        validation: Documents | None,
        unlabelled: Iterable[Text] | PathLike,
        held_out: float,
        seed: int,
    ) -> None:
        given = documents_in(documents)
        labelled = [one for one in given if one.pairs is not None and one.clauses]
        if not any(one.pairs for one in labelled):
            name = f"{documents}: " if isinstance(documents, str | os.PathLike) else ""
            raise InputError(
                f"{name}no labels to train on: of {len(given):,} documents, "
                f"{len(labelled):,} are labelled and none has a pair"
            )
        if validation is None:
            self.training, self.validation = _split(labelled, held_out, seed)
        else:
            self.training = labelled
            self.validation = [one for one in documents_in(validation) if one.pairs is not None]
            if not self.validation:
                raise InputError("the validation data has no labelled documents")

        self.text = TextSettings.infer(self.training)
        self.words = [self.text.words(one.clauses, one.segmented) for one in self.training]
        if isinstance(unlabelled, str | os.PathLike):
            unlabelled = (record.content for record in stream(unlabelled))
        elif not isinstance(unlabelled, Iterable):
            raise InputError("unlabelled must be a file's path or a list of texts")
        texts = chain((one for one in given if one.pairs is None), unlabelled)
        every = chain(self.words, (ParsedText(text, self.text).words for text in texts))
        spellings: dict[str, str] = {}  # one string for each word, however often it appears
        self.sentences = [
            [spellings.setdefault(word, word) for clause in clauses for word in clause]
            for clauses in every
        ]
        self.unlabelled = len(self.sentences) - len(self.training)
        self.vocabulary = frozenset(spellings)
        if not any(self.sentences[: len(self.training)]):
            raise InputError("the training documents have no words")

    def categories(self) -> list[str]:
        """The ones to learn: a label's first, where it has several."""
        labels = {label for one in self.training for label in one.emotions.values()}
        names = sorted({categories_in(label)[0] for label in labels})
        if len(names) > MOST_CATEGORIES:
            raise InputError(
                f"there are {len(names):,} categories; the limit is {MOST_CATEGORIES:,}"
            )
        return names


def checked_seed(seed: int) -> int:
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}")
    return int(seed)


def _split(
    documents: list[Document], share: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """Hold out a share of the documents with a pair, and the same share of those without."""
    count = min(round(share * len(documents)), _MOST_HELD_OUT)
    if count < _FEWEST_HELD_OUT:
        return documents, []
    shuffled = np.random.default_rng(seed).permutation(len(documents)).tolist()
    shuffled.sort(key=lambda at: not documents[at].pairs)
    # Evenly spaced, and never the first, so that training keeps a pair.
    held = {shuffled[(i + 1) * len(documents) // count - 1] for i in range(count)}
    return (
        [one for at, one in enumerate(documents) if at not in held],
        [one for at, one in enumerate(documents) if at in held],
    )
