"""Find the emotions and their causes in each text of a file, or of stdin."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from ecpe_fast.cli import inputs, outputs, writers
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import counted, is_watched, note
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.formats import Record
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.report import Report

# Texts are answered in groups, which is faster than singly and keeps memory flat.
_GROUP_TEXTS = 512
_GROUP_CHARACTERS = 200_000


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
        job = _Job(options, writers.WRITERS[form](options.text_column or "text"), write)
        if options.text:
            job.answer_all(Record(text, {}, n, n) for n, text in enumerate(options.text, 1))
        else:
            job.answer_all(inputs.records(options, before_waiting=job.answer_waiting))
    if job.report:
        job.report.save(options.html)
    note(f"Found {counted(job.pairs, 'pair')} in {counted(job.statuses.total(), 'text')}.")
    note_unanswered(job.statuses)
    if refused := job.statuses[writers.TOO_LONG]:
        raise InputError(f"{counted(refused, 'text')} too long to answer; the others are written")


def note_unanswered(statuses: Mapping[str, int]) -> None:
    for status in ("empty", "unfamiliar"):
        if count := statuses.get(status):
            note(f"{counted(count, 'text')} with no answer: {writers.WHY_NONE[status]}.")


class _Job:
    """Answers records in groups, writes the answers, and counts them."""

    def __init__(self, options: Namespace, writer: writers.Writer, write: outputs.Write) -> None:
        self._model, self._keywords = (
            shared.loaded_model(options),
            shared.prediction_keywords(options),
        )
        self._model.predict_many([], **self._keywords)  # a bad option fails before any reading
        self._name = "--text" if options.text else inputs.title(options.file)
        self._writer, self._write = writer, write
        self._waiting: list[Record] = []
        self._shows_count = is_watched() and options.output != outputs.STANDARD
        self.report = Report() if options.html else None
        self.statuses: Counter[str] = Counter()
        self.pairs = 0

    def answer_all(self, records: Iterable[Record]) -> None:
        waiting, size = self._waiting, 0
        try:
            for record in records:
                waiting.append(record)
                text = record.content
                size += len(text) if isinstance(text, str) else sum(map(len, text.clauses))
                if size >= _GROUP_CHARACTERS or len(waiting) >= _GROUP_TEXTS:
                    self.answer_waiting()
                    size = 0
        except FileError:
            self.answer_waiting()  # a pipe still gets the answers from before the fault
            raise
        self.answer_waiting()
        self._write(self._writer.ending())

    def answer_waiting(self) -> None:
        if not (records := self._waiting.copy()):
            return
        self._waiting.clear()
        answers = self._predict(records)
        self._write(self._writer.lines(records, answers))
        self.statuses.update([found.status if found else writers.TOO_LONG for found in answers])
        self.pairs += sum([len(found.pairs) for found in answers if found])
        if self.report:
            for record, found in zip(records, answers, strict=True):
                if found:
                    self.report.add(found, writers.name_of(record))
        if self._shows_count:
            print(counted(self.statuses.total(), "text"), end="\r", file=sys.stderr, flush=True)

    def _predict(self, records: list[Record]) -> list[Prediction | None]:
        """None for a text that is over a limit."""
        texts = iter([record.content for record in records])
        answers: list[Prediction | None] = []
        while len(answers) < len(records):
            try:
                answers.extend(self._model.predict_many(texts, **self._keywords))
            except InputError as error:  # raised after the answers to the texts before it
                note(f"{self._name}, line {records[len(answers)].line}: {error}")
                answers.append(None)
        return answers


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A group makes thousands of lists but no cycles, so the collector's passes are wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
