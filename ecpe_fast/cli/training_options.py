"""The options that `train` and `cv` share. One that is not given keeps the API's default."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from ecpe_fast import formats, networks
from ecpe_fast.cli import inputs
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import is_watched
from ecpe_fast.errors import InputError
from ecpe_fast.training import run
from ecpe_fast.training.settings import descriptions
from ecpe_fast.vectors.sources import SOURCE_NAMES


def add(parser: ArgumentParser) -> None:
    meaning = "default: phrase for labels that are spans, and slsn for labels that are clauses"
    parser.add_argument("--model", choices=networks.MODELS, help=meaning)
    parser.add_argument("--preset", choices=networks.PRESETS, help="default: default")
    meaning = "go on from this model, which is builtin or a file, and not from nothing"
    parser.add_argument("--init", metavar="MODEL", help=meaning)
    meaning = "builtin (the default where it suits the text), corpus, hf:NAME_OR_FOLDER, or a file"
    parser.add_argument("--vectors", metavar="SOURCE", help=meaning)
    parser.add_argument("--unlabelled", metavar="FILE", help="more text for the word vectors")
    meaning = "labelled documents that choose the threshold; by default some are held out"
    parser.add_argument("--validation", metavar="FILE", help=meaning)
    meaning = "default: fp32 at the paper preset, else auto"
    parser.add_argument("--precision", choices=run.PRECISIONS, help=meaning)
    shared.add_threads(parser)
    meaning = "show a bar; by default in a terminal"
    parser.add_argument("--progress", action=BooleanOptionalAction, help=meaning)
    shared.add_reading(parser, "--unlabelled")
    group = parser.add_argument_group("settings", "Each replaces the preset's value.")
    for name, (kind, about) in descriptions().items():
        flag, meaning = f"--{name.replace('_', '-')}", about.meaning.replace("%", "%%")
        if kind is bool:
            group.add_argument(flag, action=BooleanOptionalAction, help=meaning)
        else:
            placeholder = {int: "N", float: "X"}.get(kind, "NAME")
            group.add_argument(flag, type=kind, metavar=placeholder, help=meaning)


def files(options: Namespace) -> list[str | None]:
    """The inputs, which no output may replace."""
    is_file = options.vectors not in (None, *SOURCE_NAMES)
    vectors = options.vectors.removeprefix("hf:") if is_file else None
    return [options.file, options.validation, options.unlabelled, options.init, vectors]


def keywords(options: Namespace) -> dict[str, Any]:
    """For `train` and `cross_validate`, with the validation and unlabelled files read."""
    names = ("model", "preset", "init", "vectors", "precision", "threads", *descriptions())
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    given["progress"] = is_watched() if options.progress is None else options.progress
    if options.validation is not None:
        given["validation"] = inputs.labelled(options.validation, options.encoding)
    if options.unlabelled is not None:
        file = inputs.source(options.unlabelled)
        records = formats.stream(file, text_column=options.text_column, encoding=options.encoding)
        given["unlabelled"] = (record.content for record in records)
    elif options.text_column is not None:
        raise InputError(
            "--text-column is for --unlabelled. To train on a table's texts, label them first: "
            "`ecpe-fast convert` makes a sheet"
        )
    return given
