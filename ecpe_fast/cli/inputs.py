"""Where texts come from: a file, a dataset or stdin."""

import io
import os
import select
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any

from ecpe_fast import datasets, formats
from ecpe_fast.cli.outputs import STANDARD
from ecpe_fast.cli.terminal import note
from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.formats.source import PathOrStream
from ecpe_fast.text.showing import counted

_DATASET = "dataset:"
_STDIN = "<stdin>"


class _Stdin(io.FileIO):
    """Calls `before_waiting` when a read is about to block."""

    def __init__(self, before_waiting: Callable[[], object] | None) -> None:
        try:
            super().__init__(0, closefd=False)
        except OSError as error:
            raise FileError(f"{_STDIN}: cannot read: {error.strerror}") from error
        self.name = _STDIN
        self._before_waiting = before_waiting

    def readinto(self, buffer: Any, /) -> int | None:
        if self._before_waiting and not select.select([self], [], [], 0)[0]:
            self._before_waiting()
        return super().readinto(buffer)


def locate(options: Namespace, *names: str, folder: bool = False) -> None:
    """In these options, put a path in place of `dataset:NAME` or `dataset:NAME/SPLIT`.

    With `folder`, a dataset that comes in folds stands for its folder.
    """
    if [getattr(options, name) for name in names].count(STANDARD) > 1:
        raise InputError("only one input can be stdin")
    for option in names:
        if not (given := getattr(options, option) or "").startswith(_DATASET):
            continue
        name, _, split = given.removeprefix(_DATASET).partition("/")
        dataset = datasets.load(name)
        if folder and not split and "fold1_test" in dataset.splits:
            path = dataset.folder
        elif (split or "all") in dataset.splits:
            path = dataset.splits[split or "all"]
        else:
            raise InputError(
                f"{given}: give {_DATASET}{name}/ and one of {', '.join(dataset.splits)}"
            )
        note(f"{name}: {dataset.credit}")
        setattr(options, option, os.fspath(path))


def title(name: str) -> str:
    return _STDIN if name == STANDARD else name


def records(
    options: Namespace, before_waiting: Callable[[], object] | None = None
) -> Iterator[formats.Record]:
    """The command's main input, as it arrives."""
    return formats.stream(
        source(options.file, before_waiting),
        format=options.format,
        text_column=options.text_column,
        encoding=options.encoding,
    )


def labelled(name: str, encoding: str, format: formats.ReadFormat | None = None) -> list[Document]:
    """The documents of a file that must have labels. Those without are counted on stderr."""
    documents = formats.read(source(name), format=format, encoding=encoding)
    unlabelled = sum(document.pairs is None for document in documents)
    if unlabelled == len(documents):
        raise FileError(
            f"{title(name)}: no labels among {counted(unlabelled, 'document')}: "
            "make a labelling sheet with `ecpe-fast convert`, fill it in and mark documents as done"
        )
    if unlabelled > sum(map(formats.has_unconfirmed_labels, documents)):  # `read` names those
        note(
            f"{title(name)}: {unlabelled:,} of {len(documents):,} documents are unlabelled or not "
            "marked done, so they are neither trained on nor scored."
        )
    return documents


def source(name: str, before_waiting: Callable[[], object] | None = None) -> PathOrStream:
    if name != STANDARD:
        return name
    if os.isatty(0):
        note("Reading from the keyboard: end with Ctrl-D.")
    return io.BufferedReader(_Stdin(before_waiting))
