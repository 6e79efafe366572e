"""Sorting a user's documents into training, validation and unlabelled text."""

import os
from collections.abc import Callable, Iterable
from itertools import chain
from numbers import Integral

import numpy as np

from ecpe_fast.analysis.scoring import Documents, documents_in
from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats import stream
from ecpe_fast.inference.parsing import Text
from ecpe_fast.storage.files import PathLike

MAX_CATEGORIES = 1000

# Fewer held-out documents than this say too little to choose anything by.
_MIN_HELD_OUT = 5
_MAX_HELD_OUT = 2000


class TrainingData:
    """Validation text reaches neither the vectors nor the vocabulary.

    Attributes:
        training: The labelled documents to fit.
        validation: Given or held out; may be empty.
    """

    def __init__(
        self,
        given: list[Document],
        validation: Documents | None,
        held_out_share: float,
        seed: int,
        name: str = "",
    ) -> None:
        """`name` is the file's, for messages."""
        labelled = [one for one in given if one.pairs is not None and one.clauses]
        if not any(one.pairs for one in labelled):
            raise InputError(
                f"{name and f'{name}: '}no labels to train on: of {len(given):,} documents, "
                f"{len(labelled):,} are labelled and none has a pair"
            )
        if validation is None:
            self.training, self.validation = _split(labelled, held_out_share, seed)
        else:
            self.training = labelled
            self.validation = [one for one in documents_in(validation) if one.pairs is not None]
            if not self.validation:
                raise InputError("the validation data has no labelled documents")

        self._unlabelled = [one for one in given if one.pairs is None]

    def sentences(
        self, unlabelled: Iterable[Text] | PathLike, words_of: Callable[[Text], Iterable[str]]
    ) -> list[list[str]]:
        """The words of each training text, and then of each unlabelled one."""
        if isinstance(unlabelled, str | os.PathLike):
            unlabelled = (record.content for record in stream(unlabelled))
        elif not isinstance(unlabelled, Iterable):
            raise InputError("unlabelled must be a file's path or a list of texts")
        spellings: dict[str, str] = {}  # one string for each word, however often it appears
        sentences = [
            [spellings.setdefault(word, word) for word in words_of(text)]
            for text in chain(self.training, self._unlabelled, unlabelled)
        ]
        if not any(sentences[: len(self.training)]):
            raise InputError("the training documents have no words")
        return sentences

    def categories(self) -> list[str]:
        """The ones to learn: a label's first, where it has several."""
        labels = {label for one in self.training for label in one.emotions.values()}
        labels.update(s.category for one in self.training for s in one.spans or () if s.category)
        names = sorted({categories_in(label)[0] for label in labels})
        if len(names) > MAX_CATEGORIES:
            raise InputError(
                f"there are {len(names):,} categories; the limit is {MAX_CATEGORIES:,}"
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
    count = min(round(share * len(documents)), _MAX_HELD_OUT)
    if count < _MIN_HELD_OUT:
        return documents, []
    shuffled = np.random.default_rng(seed).permutation(len(documents)).tolist()
    shuffled.sort(key=lambda at: not documents[at].pairs)
    # Evenly spaced, and never the first, so that training keeps a pair.
    held = {shuffled[(i + 1) * len(documents) // count - 1] for i in range(count)}
    return (
        [one for at, one in enumerate(documents) if at not in held],
        [one for at, one in enumerate(documents) if at in held],
    )
