"""Static vectors that keep more of a BERT-style model than its input table does."""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import TypeVar

import numpy as np

from ecpe_fast.arrays import Floats
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.storage.files import PathLike
from ecpe_fast.text import TextSettings
from ecpe_fast.vectors.encoding import Encoding, encode
from ecpe_fast.vectors.pieces import spelling
from ecpe_fast.vectors.projection import (
    MAX_SAMPLE_WORDS,
    one_blas_thread,
    piece_means,
    principal_axes,
)
from ecpe_fast.vectors.word_vectors import WordVectors, check_dimension

Item = TypeVar("Item")

_PRIOR_WORDS = 200  # how many words' worth of evidence says that pieces need no correction


def distill(
    model: PathLike,
    documents: PathLike | Iterable[Document] = (),
    *,
    unlabelled: Iterable[Document | str] = (),
    words: Iterable[str] = (),
    dimension: int | None = None,
) -> WordVectors:
    """Run each word of a list once through a model, and keep pieces for all other words.

    Args:
        model: The name of a BERT-style model on the Hugging Face hub, or its folder.
        documents: The training documents, or their file. Their labels are not read.
        unlabelled: More documents, or raw texts, whose words join the list.
        words: More words, such as a segmenter's dictionary.
        dimension: 200 by default.
    """
    if dimension is not None:
        check_dimension(dimension)
    if isinstance(documents, str | os.PathLike):
        from ecpe_fast.formats import read  # slow to import, and prediction does not need it

        documents = read(documents)
    listed = vocabulary_of(documents, unlabelled) + [
        spelling(word.strip()) for word in _list_of(words, "words", str)
    ]
    if not any(listed):
        raise InputError("there are no words to distill: give documents, unlabelled text or words")
    return assemble(encode(os.fspath(model).removeprefix("hf:"), listed), listed, dimension)


def vocabulary_of(
    documents: Iterable[Document], unlabelled: Iterable[Document | str] = ()
) -> list[str]:
    """The words that training on these documents would meet, commonest first."""
    documents = _list_of(documents, "documents", Document)
    settings = TextSettings.infer(documents)
    counts: Counter[str] = Counter()
    for text in [*documents, *_list_of(unlabelled, "unlabelled", Document, str)]:
        if isinstance(text, str):
            text = Document([text[start:end] for start, end in settings.spans(text)])
        for clause in settings.words(text.clauses, text.segmented):
            counts.update(map(spelling, clause))
    return [word for word, _ in counts.most_common()]


def assemble(encoding: Encoding, words: Iterable[str], dimension: int | None = None) -> WordVectors:
    """The cheap half of distilling. The encoding's words other than `words` play no part."""
    pieces, places = encoding.pieces, dict(zip(encoding.words, count()))
    listed = [word for word in dict.fromkeys(words) if word in places]
    if not listed:
        raise InputError("the model knows none of the words: is it for another language?")
    word_rows = encoding.word_rows[[places[word] for word in listed]]
    piece_rows = encoding.piece_rows.astype(np.float32)
    # A piece that is a word in itself has been through the model already.
    whole = [at for at, name in enumerate(pieces.names) if pieces.ids(name) == [at]]
    long = [at for at, word in enumerate(listed) if len(pieces.ids(word)) > 1]
    sample = long[:MAX_SAMPLE_WORDS]
    with one_blas_thread():
        centre, axes = principal_axes(word_rows[:MAX_SAMPLE_WORDS], piece_rows, dimension)
        piece_rows -= centre
        word_vectors, piece_vectors = (word_rows - centre) @ axes, piece_rows @ axes
        means = piece_means([listed[at] for at in sample], pieces, piece_rows)
        correction = _regress(means, word_vectors[sample] - means @ axes, piece_rows)
    return WordVectors.rounded(
        [pieces.names[at] for at in whole] + [listed[at] for at in long],
        pieces,
        np.concatenate([piece_vectors + correction, piece_vectors[whole], word_vectors[long]]),
    )


def _regress(inputs: Floats, targets: Floats, piece_rows: Floats) -> Floats:
    """Fit an affine map from `inputs` to `targets` by ridge regression, and apply it to the pieces.

    A piece on its own is encoded very differently from one inside a word. An affine map commutes
    with the mean, so one that corrects a word's mean of pieces can be folded into the pieces.
    """
    samples = max(len(inputs), 1)
    centre, offset = inputs.sum(0) / samples, targets.sum(0) / samples
    inputs -= centre
    prior = _PRIOR_WORDS * float(piece_rows.var(0).mean()) * np.eye(inputs.shape[1])
    weights = np.linalg.solve(inputs.T @ inputs + prior, inputs.T @ targets).astype(np.float32)
    return np.asarray(piece_rows @ weights + (offset - centre @ weights))


def _list_of(items: Iterable[Item], name: str, *kinds: type) -> list[Item]:
    if not isinstance(items, str) and isinstance(items, Iterable):
        items = list(items)
        if all(isinstance(item, kinds) for item in items):
            return items
    raise InputError(f"{name} must be a list of {' or '.join(kind.__name__ for kind in kinds)}")
