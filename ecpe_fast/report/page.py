"""The report as a whole: a summary of every text, above the first texts in full."""

from collections.abc import Iterable
from pathlib import Path

from ecpe_fast.analysis.scores import Documents, Scores, documents_in, score
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.report import summary, texts
from ecpe_fast.storage.files import PathLike, replacing

_MOST_CHARACTERS = 10_000_000  # of markup, after which no further text is shown

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Emotions and their causes</title>
<body style="margin: 0 auto; max-width: 68rem">
"""


class Report:
    """Texts with their emotions and causes linked, under a summary by category.

    A notebook shows it. Memory is bounded however many predictions stream through.

    Args:
        predictions: From `Model.predict_many`.
        gold: The labelled documents that they were made from, in order, or a file of them.
            The report then has scores, and shows missed and false pairs.
        limit: How many texts are shown in full, from the first. The summary covers them all.
    """

    def __init__(
        self,
        predictions: Iterable[Prediction] = (),
        gold: Documents | None = None,
        *,
        limit: int = 1000,
    ) -> None:
        if not isinstance(predictions, Iterable):
            raise InputError("a report takes a list of predictions")
        if not isinstance(limit, int) or limit < 0:
            raise InputError(f"limit must be a whole number from 0, not {limit!r}")
        self._limit = limit
        self._tally = summary.Tally()
        self._shown: list[str] = []
        self._characters = 0
        self._scores: Scores | None = None
        if gold is None:
            for found in predictions:
                self.add(found)
        else:
            documents, predictions = documents_in(gold), list(predictions)
            self._scores = score(documents, predictions)
            for found, document in zip(predictions, documents, strict=True):
                self._add(found, None, document)

    def add(self, prediction: Prediction, name: str | None = None) -> None:
        """Take one more. Its heading is `name`, or else its id or its number."""
        self._add(prediction, name, None)

    def save(self, path: PathLike) -> None:
        """Write one page, which has no scripts and fetches nothing."""
        with replacing(path) as file:
            file.write(f"{_HEAD}{self._repr_html_()}\n</body>\n</html>\n".encode())

    def _repr_html_(self) -> str:
        style = Path(__file__).with_name("style.css").read_text("utf-8")
        parts = [f'<div class="ecpe-report"><style>{style}</style>']
        if self._tally.texts != 1 or self._scores:
            parts.append(summary.html(self._tally, self._scores))
            parts.append(texts.legend(with_gold=self._scores is not None))
        parts += self._shown
        if len(self._shown) < self._tally.texts:
            parts.append(
                f'<div class="ecpe-quiet">The first {len(self._shown):,} of '
                f"{self._tally.texts:,} texts are shown. The summary covers them all.</div>"
            )
        return "\n".join([*parts, "</div>"])

    def _add(self, found: Prediction, name: str | None, gold: Document | None) -> None:
        if not isinstance(found, Prediction):
            raise InputError(f"a report takes predictions, not {type(found).__name__}")
        self._tally.add(found)
        if len(self._shown) < self._limit and self._characters < _MOST_CHARACTERS:
            self._shown.append(texts.html(found, name or found.id or str(self._tally.texts), gold))
            self._characters += len(self._shown[-1])
