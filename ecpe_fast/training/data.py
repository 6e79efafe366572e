"""Sorting a user's documents into training, validation and unlabelled text."""

import os
from collections.abc import Callable, Iterable
from itertools import compress
from numbers import Integral

import numpy as np

from ecpe_fast.analysis.copies import fingerprints, groups_of, warn_if_trained_on
from ecpe_fast.analysis.scoring import Documents, documents_in, warn_of_idle_labels
from ecpe_fast.arrays import Ints
from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError, warn
from ecpe_fast.formats import stream
from ecpe_fast.inference.columns import is_frame, text_or_empty
from ecpe_fast.inference.parsing import Text
from ecpe_fast.model import Contents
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
        unlabelled: The documents without labels, but for copies of validation documents.
        fingerprints: Of the texts that the model will have been trained on.
    """

    def __init__(
        self,
        given: list[Document],
        validation: Documents | None,
        held_out_share: float,
        seed: int,
        name: str = "",
        start: Contents | None = None,
    ) -> None:
        """`name` is the file's, for messages. `start` is a model to go on from."""
        where = name and f"{name}: "
        warn_of_idle_labels(given)
        labelled = [one for one in given if one.pairs is not None and one.clauses]
        if not any(one.emotion_clauses for one in labelled):
            raise InputError(
                f"{where}no labels to train on: of {len(given):,} documents, "
                f"{len(labelled):,} are labelled and none has an emotion"
            )
        if not any(one.pairs for one in labelled):
            warn(f"{where}no emotion has a cause, so the model learns to find emotions alone")
        known = start.fingerprints if start else fingerprints([])
        if validation is None:
            self.training, self.validation = _split(labelled, held_out_share, seed, known)
        else:
            self.training, offered = labelled, documents_in(validation)
            warn_of_idle_labels(offered)
            self.validation = [one for one in offered if one.pairs is not None]
            if not self.validation:
                raise InputError("the validation data has no labelled documents")
        self.fingerprints = np.union1d(known, fingerprints(self.training))
        warn_if_trained_on(self.validation, self.fingerprints, "validation")
        unlabelled = [one for one in given if one.pairs is None]
        is_held = np.isin(fingerprints(unlabelled), fingerprints(self.validation))
        self.unlabelled = list(compress(unlabelled, ~is_held))

    def sentences(
        self, unlabelled: Iterable[Text] | PathLike, words_of: Callable[[Text], Iterable[str]]
    ) -> list[list[str]]:
        """The words of each training text, and then of each unlabelled one."""
        if isinstance(unlabelled, str | os.PathLike):
            unlabelled = (record.content for record in stream(unlabelled))
        elif is_frame(unlabelled) or not isinstance(unlabelled, Iterable):
            raise InputError(
                'unlabelled must be a file\'s path or a list of texts, such as frame["COLUMN"]'
            )
        spellings: dict[str, str] = {}  # one string for each word, however often it appears

        def sentence(text: Text) -> list[str]:
            return [spellings.setdefault(word, word) for word in words_of(text)]

        sentences = list(map(sentence, self.training + self.unlabelled))
        for number, text in enumerate(map(text_or_empty, unlabelled), 1):
            try:
                sentences.append(sentence(text))
            except InputError as error:
                raise InputError(f"unlabelled text {number}: {error}") from None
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
    documents: list[Document], share: float, seed: int, known: Ints
) -> tuple[list[Document], list[Document]]:
    """Hold out a share of the texts with a pair, and the same share of those without.

    A text goes with all its copies, and stays in training if its fingerprint is `known`.
    """
    is_known = np.isin(fingerprints(documents), known)
    texts = [copies for copies in groups_of(documents) if not is_known[copies[0]]]
    count = min(round(share * len(texts)), _MAX_HELD_OUT)
    if count < _MIN_HELD_OUT:
        return documents, []
    shuffled = [texts[at] for at in np.random.default_rng(seed).permutation(len(texts))]
    shuffled.sort(key=lambda copies: not any(documents[at].pairs for at in copies))
    # Evenly spaced, and never the first, so that training keeps a pair.
    held = {at for i in range(count) for at in shuffled[(i + 1) * len(texts) // count - 1]}
    return (
        [one for at, one in enumerate(documents) if at not in held],
        [one for at, one in enumerate(documents) if at in held],
    )
