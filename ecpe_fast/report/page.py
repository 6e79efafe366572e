"""The report as a whole: a summary of every text, above the first texts in full."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any, Protocol

from ecpe_fast.analysis.scores import Scores
from ecpe_fast.analysis.scoring import Documents, documents_in, score
from ecpe_fast.analysis.summary import GroupSummary, Tally
from ecpe_fast.analysis.themes import HasVectors
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.export.writers import encoded
from ecpe_fast.formats.source import suffix_of
from ecpe_fast.inference.columns import is_frame
from ecpe_fast.inference.predictions import Prediction, predictions_in
from ecpe_fast.markup import as_text, styled
from ecpe_fast.report import overview, scores, tables, texts
from ecpe_fast.storage.files import PathLike, checked_path, name_of, replacing
from ecpe_fast.text.showing import counted, one_line

_MOST_CHARACTERS = 10_000_000  # of markup, after which no further text is shown
_MOST_KEPT_CHARACTERS = 30_000_000  # of the texts that themes may quote

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Emotions and their causes</title>
<body style="margin: 0 auto; max-width: 78rem">
"""
_END = object()


class NamedModel(HasVectors, Protocol):
    """A `Model`."""

    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> Mapping[str, Any]: ...


class Report:
    """Each emotion's share of the texts and its themes, above the texts with their phrases marked.

    A notebook shows it, and `print` gives the summary as text. It keeps every cause, but only a
    bounded amount of the texts.

    Args:
        predictions: From `Model.predict_many`.
        gold: The labelled documents that they were made from, in order, or a file of them.
            The report then has scores, and shows missed and false pairs.
        limit: How many texts are shown in full, from the first. The summary covers them all.
        by: A value for each text, such as its rating or date, to break the summary down by.
        by_name: What those values are. By default the name of a pandas Series.
        model: The one that made the predictions, which the report then names.
        model_name: What to call it, such as its file's name.
        threshold: The one that they were made with, if not the model's own.
    """

    def __init__(
        self,
        predictions: Iterable[Prediction] = (),
        gold: Documents | None = None,
        *,
        limit: int = 1000,
        by: Iterable[object] | None = None,
        by_name: str | None = None,
        model: NamedModel | None = None,
        model_name: str | None = None,
        threshold: float | None = None,
    ) -> None:
        if not isinstance(limit, int) or limit < 0:
            raise InputError(f"limit must be a whole number from 0, not {limit!r}")
        if by is not None and (isinstance(by, str) or is_frame(by) or not isinstance(by, Iterable)):
            raise InputError('by must hold a value for each text, as frame["stars"] does')
        if by is not None and by_name is None:
            by_name = str(getattr(by, "name", None) or "group")
        self._limit, self._by, self._model = limit, by_name, model
        self._about = _about(model, model_name, threshold)
        self._tally = Tally()
        self._summary: tuple[GroupSummary, list[GroupSummary]] | None = None
        self._shown: list[str] = []
        self._has_shades = False
        self._sources: dict[int, texts.Source] = {}
        self._characters = self._kept_characters = 0
        self._scores: Scores | None = None

        checked: Iterable[Prediction] = predictions_in(predictions)
        documents: Iterable[Document | None] = repeat(None)
        if gold is not None:
            documents, checked = documents_in(gold), list(checked)
            self._scores = score(documents, checked)
        cells = repeat(None) if by is None else iter(by)
        mismatch = InputError("by must hold one value for each prediction")
        for found, document in zip(checked, documents, strict=False):
            if (cell := next(cells, _END)) is _END:
                raise mismatch
            self._add(found, None, cell, document)
        if by is not None and next(cells, _END) is not _END:
            raise mismatch

    def add(self, prediction: Prediction, name: str | None = None, by: object = None) -> None:
        """Take one more. Its heading is `name`, or else its id or its number."""
        if not isinstance(prediction, Prediction):
            raise InputError(f"a report takes predictions, not {type(prediction).__name__}")
        if by is not None and self._by is None:
            self._by = "group"
        self._add(prediction, name, by, None)

    def add_too_long(self, by: object = None) -> None:
        """Count a text that the model refused, so that later texts keep their numbers."""
        self._summary = None
        self._tally.add(None, by)

    def save(self, path: PathLike) -> None:
        """Write one page, which has no scripts and fetches nothing; or, to a .csv, the summary."""
        is_table = suffix_of(name_of(checked_path(path))) == ".csv"
        with replacing(path) as file:
            file.write(encoded(self.to_csv() if is_table else self.to_html()))

    def to_html(self) -> str:
        """The whole page."""
        return f"{_HEAD}{self._repr_html_()}\n</body>\n</html>\n"

    def to_csv(self) -> str:
        """The summary, with a row for each theme."""
        return tables.csv(*self._summarised(), self._by)

    def __str__(self) -> str:
        facts = "\n".join(map(one_line, self._facts()))
        return f"{facts}\n{tables.text(*self._summarised(), self._by)}".rstrip()

    @property
    def warning(self) -> str | None:
        """Why the breakdown is not by month, if it cannot be."""
        if self._by and self._tally.has_ambiguous_dates:
            return (
                f"The dates in {self._by} could be day/month or month/day, so they are not "
                "grouped by month: write them as 2026-03-04."
            )
        return None

    def _repr_html_(self) -> str:
        whole, groups = self._summarised()
        parts = ["<h1>Emotions and their causes</h1>"]
        parts += [f'<div class="ecpe-quiet">{as_text(line)}</div>' for line in self._facts()]
        if self._scores:
            parts.append(scores.html(self._scores))
        if whole.categories:
            parts.append(overview.categories(whole, self._sources))
        if self._by:
            parts.append(overview.breakdown(whole, groups, self._by))
        parts += [texts.legend(self._scores is not None, self._has_shades), *self._shown]
        if len(self._shown) < self._tally.texts:
            parts.append(
                f'<div class="ecpe-quiet">The first {len(self._shown):,} of '
                f"{self._tally.texts:,} texts are shown. The summary covers them all.</div>"
            )
        return styled("\n".join(parts), Path(__file__).with_name("style.css").read_text("utf-8"))

    def _add(
        self, found: Prediction, name: str | None, cell: object, gold: Document | None
    ) -> None:
        place, self._summary = self._tally.texts, None
        self._tally.add(found, cell)
        name = name or found.id or str(place + 1)
        if found.pairs:
            fits = self._kept_characters + len(found.text) <= _MOST_KEPT_CHARACTERS
            self._kept_characters += len(found.text) * fits
            self._sources[place] = texts.Source(name, found.text if fits else None)
        if len(self._shown) < self._limit and self._characters < _MOST_CHARACTERS:
            self._shown.append(texts.whole(found, name, gold))
            self._characters += len(self._shown[-1])
            self._has_shades |= found.explanation is not None

    def _summarised(self) -> tuple[GroupSummary, list[GroupSummary]]:
        if self._summary is None:
            self._summary = self._tally.summary(self._model)
        whole, groups = self._summary
        return whole, groups if self._by else []

    def _facts(self) -> list[str]:
        tally = self._tally
        counts = [counted(tally.texts, "text"), f"{tally.texts_with_emotion:,} with an emotion"]
        counts += [counted(len(tally.causes), "cause")]
        counts += [f"{count:,} {status}" for status, count in tally.unanswered.items()]
        return list(filter(None, [" · ".join([*counts, *self._about]), self.warning]))


def _about(model: NamedModel | None, name: str | None, threshold: float | None) -> list[str]:
    if model is not None:
        if not hasattr(model, "vectors"):
            raise InputError(f"model must be a Model, not {type(model).__name__}")
        name = f"{name} ({model.name})" if name else model.name
        threshold = model.settings["threshold"] if threshold is None else threshold
    about = [f"model {name}"] if name else []
    return about if threshold is None else [*about, f"threshold {threshold:.3g}"]
