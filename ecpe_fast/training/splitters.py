"""Folds from a scikit-learn splitter, which is known by its methods and never imported."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ecpe_fast.analysis.copies import labelled_groups
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError


@runtime_checkable
class Splitter(Protocol):
    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[Any, Any]]:
        """The indices of each fold's training and test documents."""

    def get_n_splits(self, X: Any, y: Any, groups: Any, /) -> int: ...


def folds_by(
    splitter: Splitter, documents: list[Document], groups: Iterable[object] | None
) -> dict[int, tuple[list[Document], list[Document]]]:
    """It splits the labelled documents, whose class is the category of their first emotion.

    It sees one copy of each text, which the others follow. Unlabelled texts go with every fold's
    training data.
    """
    texts = labelled_groups(documents)
    labelled, placed = [copies[0] for copies in texts], set(chain(*texts))
    unlabelled = [one for at, one in enumerate(documents) if at not in placed]
    if groups is not None:
        given = list(groups) if isinstance(groups, Iterable) else []
        if len(given) != len(documents):
            raise InputError(f"groups must have one value for each of {len(documents)} documents")
        groups = [given[at] for at in labelled]
    classes = np.array([_class_of(documents[at]) for at in labelled])
    try:
        splits = list(splitter.split(np.array(labelled)[:, None], classes, groups))
    except ValueError as error:
        raise InputError(f"{type(splitter).__name__} cannot split the documents: {error}") from None
    if not splits:
        raise InputError(f"{type(splitter).__name__} gave no folds")

    def chosen(indices: Sequence[int]) -> list[Document]:
        return [documents[at] for index in indices for at in texts[index]]

    return {
        number: (
            chosen(training) + unlabelled,
            [one for one in chosen(test) if one.pairs is not None],
        )
        for number, (training, test) in enumerate(splits, 1)
    }


def _class_of(document: Document) -> str:
    if not (clauses := document.emotion_clauses):
        return "no emotion"
    return document.emotions.get(min(clauses), "")
