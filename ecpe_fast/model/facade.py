"""A trained model: text in, emotions and causes out."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from ecpe_fast import cpu
from ecpe_fast.analysis.scores import Documents, Scores, documents_in, score
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.inference.columns import many_texts
from ecpe_fast.inference.decoding import decode, mean
from ecpe_fast.inference.parsing import ParsedText, Text
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.inference.word_table import STATUSES, WordTable
from ecpe_fast.layers import Run, softmax
from ecpe_fast.model import file as model_file
from ecpe_fast.model.file import Contents
from ecpe_fast.networks import decoding_of
from ecpe_fast.networks.batches import Batch
from ecpe_fast.settings import checked
from ecpe_fast.storage.files import PathLike

if TYPE_CHECKING:
    from pandas import DataFrame

PRECISIONS = ("fp32", "int8")

_BATCH_ROWS = 16_384  # words and clauses, roughly


class Model:
    """Made by `train` or `load`. Any number of threads may use one at once.

    Attributes:
        name: `slsn`, `dqan`, ...
        preset: `default` or `paper`.
        settings: Every hyperparameter, with the `threshold` and `decoding` that it predicts by.
        categories: The emotion categories that it learned; empty if the data had none.
        history: One `Epoch` for each epoch of training.
        held_out: Its scores on the validation data, if there was any.
        text: How it cuts text into clauses and words.
        vectors: Its word vectors.
        vocabulary: The words of its training text.
        precision: What its products really run in on this CPU.
        threads: How many one call uses.
    """

    def __init__(
        self, contents: Contents, precision: str = "fp32", threads: int | None = None
    ) -> None:
        self._contents, self._asked = contents, (precision, threads)
        self.name, self.preset = contents.name, contents.preset
        self.settings, self.categories = contents.settings, contents.categories
        self.history, self.held_out = contents.history, contents.held_out
        self.text, self.vectors = contents.text, contents.vectors
        self.vocabulary = contents.vocabulary
        self.precision = cpu.precision_among(precision, PRECISIONS)
        self.threads = cpu.thread_count(threads)
        self._run = Run(self.threads)
        self._networks = [contents.network() for _ in contents.members]
        for network, weights in zip(self._networks, contents.members, strict=True):
            network.bind(weights, self.precision)
        self._table: WordTable | None = None

    def predict(
        self, text: Text, *, threshold: float | None = None, decoding: str | None = None
    ) -> Prediction:
        """The emotions and causes in a string, a list of clauses or a `Document`.

        Args:
            threshold: The score that a pair must pass: higher for precision, lower for recall.
            decoding: How pairs are scored, such as SLSN's E, C, I or U.
        """
        return self._predict(
            [Prediction(ParsedText(text, self.text))], *self._rules(threshold, decoding)
        )[0]

    def predict_many(
        self, texts: Iterable[Text], *, threshold: float | None = None, decoding: str | None = None
    ) -> Iterator[Prediction]:
        """`predict` for each text, in order, streamed in batches. The results are the same."""
        texts = many_texts(texts)
        rules = self._rules(threshold, decoding)
        return chain.from_iterable(self._predict(batch, *rules) for batch in self._batches(texts))

    def predict_frame(
        self,
        frame: "DataFrame",
        text_column: Hashable = "text",
        *,
        threshold: float | None = None,
        decoding: str | None = None,
    ) -> "DataFrame":
        """A row for each pair or pairless text, with the frame's own index and columns.

        The added columns are those of `ecpe-fast predict -o found.csv`, so clauses count from 1.
        """
        from ecpe_fast.export.frames import predict_frame

        predict_many = partial(self.predict_many, threshold=threshold, decoding=decoding)
        return predict_frame(frame, text_column, predict_many)

    def evaluate(
        self, documents: Documents, *, threshold: float | None = None, decoding: str | None = None
    ) -> Scores:
        """Scores on labelled documents, or on a file of them."""
        gold = documents_in(documents)
        return score(gold, self.predict_many(gold, threshold=threshold, decoding=decoding))

    def save(self, path: PathLike) -> None:
        """Write one self-contained file. If that fails, a file already there stays whole."""
        model_file.write(self._contents, path)

    @property
    def weights(self) -> dict[str, Floats]:
        """Copies of the weights, by name. In an ensemble, names start with `0/`, `1/`, ..."""
        members = self._contents.members
        return {
            f"{number}/{name}" if len(members) > 1 else name: weight.copy()
            for number, weights in enumerate(members)
            for name, weight in weights.items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # Packed weights and the word table suit one CPU, so they are made anew on arrival.
        return Model, (self._contents, *self._asked)

    def __repr__(self) -> str:
        return f"<Model {self.name}, {self.preset} preset, {self.precision}>"

    def _rules(self, threshold: float | None, decoding: str | None) -> tuple[float, str]:
        given = self.settings if threshold is None else checked({"threshold": threshold})
        named = self.settings["decoding"] if decoding is None else decoding_of(self.name, decoding)
        return given["threshold"], named

    def _batches(self, texts: Iterable[Text]) -> Iterator[list[Prediction]]:
        batch: list[Prediction] = []
        rows = 0
        try:
            for text in texts:
                parsed = ParsedText(text, self.text)
                rows += parsed.spaced.count(" ") + 2 * parsed.spaced.count("\n") + 3
                batch.append(Prediction(parsed))
                if rows >= _BATCH_ROWS:
                    yield batch
                    batch, rows = [], 0
        except Exception:
            if batch:  # the texts before a faulty one still get their results
                yield batch
            raise
        if batch:
            yield batch

    def _predict(
        self, found: list[Prediction], threshold: float, decoding: str
    ) -> list[Prediction]:
        table = self._table
        if table is None or table.is_stale:
            layers = [layer for network in self._networks for layer in network.word_layers]
            table = self._table = WordTable(self.vectors, self.vocabulary, layers)
        batch, coverages, statuses = table.batch([one.source.spaced for one in found], self._run)
        for one, coverage, status in zip(found, coverages.tolist(), statuses.tolist(), strict=True):
            one.coverage, one.status = coverage, STATUSES[status]
        # An ensemble's mean may pass the threshold where one member's score is far below it.
        floor = threshold if len(self._networks) == 1 else 0
        evidence = mean([one.predict(batch, self._run, decoding, floor) for one in self._networks])
        categorise = partial(self._categorise, batch) if self.categories else None
        decode(evidence, batch.documents, threshold, categorise, found)
        return found

    def _categorise(self, batch: Batch, clauses: Ints) -> list[tuple[str, float]]:
        logits = [n.categoriser(batch, clauses, self._run) for n in self._networks if n.categoriser]
        shares = softmax(np.mean(logits, 0), self._run)
        names = [self.categories[best] for best in shares.argmax(1).tolist()]
        return list(zip(names, shares.max(1).tolist(), strict=True))


def load(
    path: PathLike | BinaryIO, *, precision: str = "fp32", threads: int | None = None
) -> Model:
    """Open a saved model, from a path or a binary stream.

    Args:
        precision: `fp32`, or `int8`, which is faster where the CPU has instructions for it.
        threads: By default OMP_NUM_THREADS, or else the cores that this process may use.
    """
    return Model(model_file.read(path), precision, threads)
