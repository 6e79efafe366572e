"""The report of `predict` and `themes`, filled as the answers arrive."""

from argparse import Namespace
from collections.abc import Iterable

from ecpe_fast.cli import options as shared
from ecpe_fast.cli import outputs
from ecpe_fast.cli.answering import Answering
from ecpe_fast.cli.terminal import note
from ecpe_fast.errors import InputError
from ecpe_fast.export.answers import Answer, name_of
from ecpe_fast.formats.source import column_key
from ecpe_fast.report import Report


class Reporting:
    def __init__(self, options: Namespace, job: Answering) -> None:
        self.report = Report(by_name=options.by, **shared.report_keywords(options, job.model))
        self._page, self._by = options.html, options.by
        self._column: str | None = None  # `by`, as the file spells it
        job.takers.append(self._add)

    def finish(self) -> Report:
        if self._page:
            outputs.save(self._page, self.report.to_html())
        if self.report.warning:
            note(self.report.warning)
        return self.report

    def _add(self, answers: list[Answer]) -> None:
        if self._by is not None and self._column is None:
            self._column = self._column_among({n: None for one, _ in answers for n in one.columns})
        for record, found in answers:
            cell = None if self._column is None else record.columns.get(self._column)
            if found:
                self.report.add(found, name_of(record), cell)
            else:
                self.report.add_too_long(cell)

    def _column_among(self, names: Iterable[str]) -> str:
        if like := [name for name in names if column_key(name) == column_key(self._by)]:
            return str(self._by) if self._by in like else like[0]
        others = ", ".join(map(repr, list(names)[:30])) or "none"
        raise InputError(f"--by: no column {self._by!r}; those beside the text are: {others}")
