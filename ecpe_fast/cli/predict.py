"""Find the emotions and their causes in each text of a file, or of stdin."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from ecpe_fast.cli import inputs, outputs
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import is_watched, note
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.export import writers
from ecpe_fast.export.answers import TOO_LONG, Answer, PredictMany, answered, name_of, size_of
from ecpe_fast.formats import Record
from ecpe_fast.inference.predictions import WHY_NONE
from ecpe_fast.report import Report
from ecpe_fast.text.showing import counted

# A pipe's texts are answered when it pauses, or when this many are waiting.
_GROUP_TEXTS = 8192
_GROUP_CHARACTERS = 2_000_000


def add_options(parser: ArgumentParser) -> None:
    shared.add_prediction(parser)
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{shared.FILE_HELP}; default: -")
    parser.add_argument("--text", action="append", help="a text, in place of FILE; may be repeated")
    meaning = "a .csv, .jsonl or .txt; default: stdout"
    parser.add_argument("-o", "--output", default=outputs.STANDARD, metavar="FILE", help=meaning)
    meaning = "by default from the output's suffix, and text on stdout"
    parser.add_argument("--to", choices=writers.WRITERS, help=meaning)
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    if options.text and options.file is not None:
        raise InputError("give a file or --text, not both")
    if not options.text and options.file is None:
        options.file = outputs.STANDARD
    inputs.locate(options, "file")
    files = [outputs.file_or_none(options.output), options.html]
    outputs.check(files, [options.model, options.file])
    form = outputs.form_of(options.output, options.to, writers.SUFFIXES, "text")
    with outputs.opened(options.output) as write, _seldom_collecting():
        writer = writers.WRITERS[form](options.text_column or "text", note)
        job = _Job(options, writer, write)
        if options.text:
            job.answer(Record(text, {}, n, n) for n, text in enumerate(options.text, 1))
        elif options.file == outputs.STANDARD:
            job.answer_in_groups(inputs.records(options, before_waiting=job.answer_waiting))
        else:
            job.answer(inputs.records(options))
        job.write(writer.ending())
    if job.report:
        job.report.save(options.html)
    note(f"Found {counted(job.pairs, 'pair')} in {counted(job.statuses.total(), 'text')}.")
    note_unanswered(job.statuses)
    if refused := job.statuses[TOO_LONG]:
        raise InputError(f"{counted(refused, 'text')} too long to answer; the others are written")


def note_unanswered(statuses: Mapping[str, int]) -> None:
    for status in ("empty", "unfamiliar"):
        if count := statuses.get(status):
            note(f"{counted(count, 'text')} with no answer: {WHY_NONE[status]}.")


class _Job:
    """Answers records, writes the answers, and counts them."""

    def __init__(self, options: Namespace, writer: writers.Writer, write: outputs.Write) -> None:
        model = shared.loaded_model(options)
        keywords = shared.prediction_keywords(options)
        self._predict_many: PredictMany = lambda texts: model.predict_many(texts, **keywords)
        self._predict_many([])  # a bad option fails before any reading
        self._name = "--text" if options.text else inputs.title(options.file)
        self._writer, self._write = writer, write
        self._waiting: list[Record] = []
        self._shows_count = is_watched() and options.output != outputs.STANDARD
        self.report = Report() if options.html else None
        self.statuses: Counter[str] = Counter()
        self.pairs = 0

    def answer(self, records: Iterable[Record]) -> None:
        for answers in writers.in_groups(answered(records, self._predict_many, self._note_refusal)):
            self.write(self._writer.lines(answers))
            self._count(answers)

    def answer_in_groups(self, records: Iterable[Record]) -> None:
        """For a pipe, whose reader calls `answer_waiting` before it waits."""
        size = 0
        try:
            for record in records:
                self._waiting.append(record)
                size += size_of(record)
                if size >= _GROUP_CHARACTERS or len(self._waiting) >= _GROUP_TEXTS:
                    self.answer_waiting()
                    size = 0
        except FileError:
            self.answer_waiting()  # the texts before the fault still get their answers
            raise
        self.answer_waiting()

    def answer_waiting(self) -> None:
        records, self._waiting = self._waiting, []
        self.answer(records)

    def write(self, text: str) -> None:
        try:
            self._write(text)
        except outputs.ClosedPipe:
            if self.report is None:  # otherwise the rest is still wanted, for the report
                raise

    def _note_refusal(self, record: Record, error: InputError) -> None:
        note(f"{self._name}, line {record.line}: {error}")

    def _count(self, answers: list[Answer]) -> None:
        self.statuses.update([found.status if found else TOO_LONG for _, found in answers])
        self.pairs += sum([len(found.pairs) for _, found in answers if found])
        if self.report:
            for record, found in answers:
                if found:
                    self.report.add(found, name_of(record))
        if self._shows_count:
            print(counted(self.statuses.total(), "text"), end="\r", file=sys.stderr, flush=True)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A group makes thousands of lists but no cycles, so the collector's passes are wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
