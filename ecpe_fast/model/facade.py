"""A trained model: text in, emotions and causes out."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

from ecpe_fast import cpu
from ecpe_fast.analysis.scores import Scores
from ecpe_fast.arrays import Floats
from ecpe_fast.inference.batching import batches, side_by_side
from ecpe_fast.inference.clauses import ClausePredictor
from ecpe_fast.inference.columns import many_texts
from ecpe_fast.inference.parsing import Text, content_of
from ecpe_fast.inference.phrases import PhrasePredictor
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.inference.predictor import Decoding, DecodingSettings, Predictor
from ecpe_fast.layers import Run
from ecpe_fast.model import file as model_file
from ecpe_fast.model.file import Contents
from ecpe_fast.networks.phrase import PhraseNetwork
from ecpe_fast.settings import checked, described
from ecpe_fast.storage.files import PathLike
from ecpe_fast.vectors.shipped import BUILTIN_MODEL

if TYPE_CHECKING:
    from pandas import DataFrame

    from ecpe_fast.analysis.scoring import Documents

PRECISIONS = ("fp32", "int8")


class Model:
    """Made by `train` or `load`. Any number of threads may use one at once.

    Attributes:
        contents: All that its file holds.
        name: `phrase`, `slsn`, `dqan`, ...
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
        self.contents, self._asked = contents, (precision, threads)
        self.name, self.preset = contents.name, contents.preset
        self.settings, self.categories = contents.settings, contents.categories
        self.history, self.held_out = contents.history, contents.held_out_scores
        self.text, self.vectors = contents.text, contents.vectors
        self.vocabulary = contents.vocabulary
        self.precision = cpu.precision_among(precision, PRECISIONS)
        self.threads = cpu.thread_count(threads)
        self._predictor = _predictor(contents, self.precision)

    def predict(
        self,
        text: Text,
        *,
        threshold: float | None = None,
        decoding: str | None = None,
        explain: bool = False,
    ) -> Prediction:
        """The emotions and causes in a string, a list of clauses or a `Document`.

        Args:
            threshold: The score that a pair must pass: higher for precision, lower for recall.
            decoding: How pairs are scored, such as SLSN's E, C, I or U.
            explain: Also give the result an `explanation` of what the network looked at.
        """
        chosen = self._decoding(decoding, threshold, explain)
        return self._predictor([content_of(text)], chosen, Run(self.threads))[0]

    def predict_many(
        self,
        texts: Iterable[Text],
        *,
        threshold: float | None = None,
        decoding: str | None = None,
        explain: bool = False,
    ) -> Iterator[Prediction]:
        """`predict` for each text, in order, streamed in batches. The results are the same."""
        jobs = batches(many_texts(texts), self._predictor.BATCH_CHARACTERS, self._predictor.check)
        chosen = self._decoding(decoding, threshold, explain)
        return chain.from_iterable(
            side_by_side(lambda batch, run: self._predictor(batch, chosen, run), jobs, self.threads)
        )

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
        self, documents: "Documents", *, threshold: float | None = None, decoding: str | None = None
    ) -> Scores:
        """Scores on labelled documents, or on a file of them. Warns of any it was trained on."""
        from ecpe_fast.analysis.copies import warn_if_trained_on
        from ecpe_fast.analysis.scoring import documents_in, score

        gold = documents_in(documents)
        warn_if_trained_on(gold, self.contents.fingerprints)
        return score(gold, self.predict_many(gold, threshold=threshold, decoding=decoding))

    def save(self, path: PathLike) -> None:
        """Write one self-contained file. If that fails, a file already there stays whole."""
        model_file.write(self.contents, path)

    @property
    def weights(self) -> dict[str, Floats]:
        """Copies of the weights, by name. In an ensemble, names start with `0/`, `1/`, ..."""
        members = self.contents.members
        return {
            f"{number}/{name}" if len(members) > 1 else name: weight.copy()
            for number, weights in enumerate(members)
            for name, weight in weights.items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # Packed weights and the word table suit one CPU, so they are made anew on arrival.
        return Model, (self.contents, *self._asked)

    def __repr__(self) -> str:
        return f"<Model {self.name}, {self.preset} preset, {self.precision}>"

    def _decoding(self, name: str | None, threshold: float | None, explain: bool) -> Decoding:
        given = self.settings
        if threshold is not None:
            given = checked({"threshold": threshold}, described(DecodingSettings))
        network = self._predictor.networks[0]
        name = self.settings["decoding"] if name is None else network.decoding(name)
        return Decoding(name, given["threshold"], explain)


def _predictor(contents: Contents, precision: str) -> Predictor[Any]:
    networks: list[Any] = [contents.network() for _ in contents.members]
    for network, weights in zip(networks, contents.members, strict=True):
        network.bind(weights, precision)
    kind = PhrasePredictor if isinstance(networks[0], PhraseNetwork) else ClausePredictor
    return kind(networks, contents.categories, contents.text, contents.vectors, contents.vocabulary)


def load(
    path: PathLike | BinaryIO, *, precision: str = "fp32", threads: int | None = None
) -> Model:
    """Open `"builtin"`, the model for English and Chinese, or a saved one's path or binary stream.

    Args:
        precision: `fp32`, or `int8`, which is faster where the CPU has instructions for it.
        threads: By default OMP_NUM_THREADS, or else the cores that this process may use.
    """
    source = BUILTIN_MODEL if isinstance(path, str) and path == "builtin" else path
    return Model(model_file.read(source), precision, threads)
