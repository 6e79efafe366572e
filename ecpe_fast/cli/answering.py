"""What `predict` and `themes` share: the texts of a file, a pipe or `--text`, answered in order."""

import gc
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from ecpe_fast.cli import inputs, outputs
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import is_watched, note
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.export.answers import Answer, answered, size_of
from ecpe_fast.export.writers import in_groups
from ecpe_fast.formats import Record
from ecpe_fast.inference.parsing import Text
from ecpe_fast.inference.predictions import TOO_LONG, WHY_NONE, Prediction
from ecpe_fast.text.showing import counted

# A pipe's texts are answered when it pauses, or when this many are waiting.
_WAITING_TEXTS = 8192
_WAITING_CHARACTERS = 2_000_000


def check_files(options: Namespace) -> None:
    if options.text and options.file is not None:
        raise InputError("give a file or --text, not both")
    if not options.text and options.file is None:
        options.file = outputs.STANDARD
    inputs.locate(options, "file")
    files = [outputs.file_or_none(options.output), options.html]
    outputs.check(files, [options.model, options.file])


class Answering:
    """Hands the answers, a group at a time, to each of `takers`, and counts them."""

    def __init__(self, options: Namespace, shows_count: bool, explain: bool = False) -> None:
        self.model = shared.loaded_model(options)
        self.takers: list[Callable[[list[Answer]], object]] = []
        self._options, self._explain = options, explain
        self._predict_many([])  # a bad option fails before any reading
        self._shows_count = shows_count and is_watched()
        self._waiting: list[Record] = []
        self._statuses: Counter[str] = Counter()
        self._pairs = 0

    def run(self) -> None:
        options = self._options
        with _seldom_collecting():
            if options.text:
                self._answer(Record(text, {}, n, n) for n, text in enumerate(options.text, 1))
            elif options.file == outputs.STANDARD:
                self._answer_pipe(inputs.records(options, before_waiting=self._answer_waiting))
            else:
                self._answer(inputs.records(options))

    def finish(self) -> None:
        """Once everything is written: give the counts, and fail if a text was refused."""
        statuses = self._statuses
        note(f"Found {counted(self._pairs, 'pair')} in {counted(statuses.total(), 'text')}.")
        note_unanswered(statuses)
        if refused := statuses[TOO_LONG]:
            raise InputError(
                f"{counted(refused, 'text')} too long to answer; the others are written"
            )

    def _predict_many(self, texts: Iterable[Text]) -> Iterator[Prediction]:
        keywords = shared.prediction_keywords(self._options)
        return self.model.predict_many(texts, explain=self._explain, **keywords)

    def _answer(self, records: Iterable[Record]) -> None:
        for answers in in_groups(answered(records, self._predict_many, self._note_refusal)):
            for take in self.takers:
                take(answers)
            self._statuses.update([found.status if found else TOO_LONG for _, found in answers])
            self._pairs += sum([len(found.pairs) for _, found in answers if found])
            if self._shows_count:
                count = counted(self._statuses.total(), "text")
                print(count, end="\r", file=sys.stderr, flush=True)

    def _answer_pipe(self, records: Iterable[Record]) -> None:
        size = 0
        try:
            for record in records:
                self._waiting.append(record)
                size += size_of(record)
                if size >= _WAITING_CHARACTERS or len(self._waiting) >= _WAITING_TEXTS:
                    self._answer_waiting()
                    size = 0
        except FileError:
            self._answer_waiting()  # the texts before the fault still get their answers
            raise
        self._answer_waiting()

    def _answer_waiting(self) -> None:
        records, self._waiting = self._waiting, []
        self._answer(records)

    def _note_refusal(self, record: Record, error: InputError) -> None:
        name = "--text" if self._options.text else inputs.title(self._options.file)
        note(f"{name}, line {record.line}: {error}")


def note_unanswered(statuses: Mapping[str, int]) -> None:
    for status in ("empty", "unfamiliar"):
        if count := statuses.get(status):
            note(f"{counted(count, 'text')} with no answer: {WHY_NONE[status]}.")


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A group makes thousands of lists but no cycles, so the collector's passes are wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
