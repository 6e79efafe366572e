"""The options that several verbs share. Their names are the API's keywords."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any, get_args

from ecpe_fast import formats, model, networks
from ecpe_fast.cli import inputs
from ecpe_fast.cli.terminal import is_watched
from ecpe_fast.errors import InputError
from ecpe_fast.settings import DESCRIPTIONS
from ecpe_fast.training import run
from ecpe_fast.vectors.sources import SOURCE_NAMES

MODEL_HELP = "builtin, or a file that train saved"
FILE_HELP = "a file, - for stdin, or dataset:NAME[/SPLIT] such as dataset:sample-en"


def add_reading(parser: ArgumentParser, text_column_of: str | None = "FILE") -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--format",
        choices=get_args(formats.ReadFormat),
        help="of FILE; by default found from its suffix and content",
    )
    group.add_argument("--encoding", default="utf-8", metavar="NAME", help="default: utf-8")
    if text_column_of:
        meaning = f"the column or JSON key that holds the text in {text_column_of}; default: text"
        group.add_argument("--text-column", metavar="NAME", help=meaning)


def add_threads(parser: ArgumentParser) -> None:
    meaning = "default: OMP_NUM_THREADS, or else every core"
    parser.add_argument("--threads", type=int, metavar="N", help=meaning)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def add_html(parser: ArgumentParser) -> None:
    parser.add_argument("--html", metavar="PAGE", help="also write the report, as one page")


def add_texts(parser: ArgumentParser) -> None:
    """For the verbs that predict on the user's own texts."""
    add_prediction(parser)
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{FILE_HELP}; default: -")
    parser.add_argument("--text", action="append", help="a text, in place of FILE; may be repeated")
    meaning = "break the report down by this column, such as a rating, a product or a date"
    parser.add_argument("--by", metavar="COLUMN", help=meaning)
    add_reading(parser)


def add_recipe(parser: ArgumentParser, preset: str) -> None:
    parser.add_argument("--model", choices=networks.MODELS, default="slsn", help="default: slsn")
    parser.add_argument(
        "--preset", choices=networks.PRESETS, default=preset, help=f"default: {preset}"
    )


def add_prediction(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    meaning = "the score that a pair must pass: higher for precision, lower for recall"
    parser.add_argument("--threshold", type=float, metavar="X", help=meaning)
    parser.add_argument("--decoding", metavar="NAME", help="such as SLSN's E, C, I, U or mean")
    parser.add_argument(
        "--precision", choices=model.PRECISIONS, default="fp32", help="default: fp32"
    )
    add_threads(parser)
    add_html(parser)


def loaded_model(options: Namespace) -> model.Model:
    return model.load(options.model, precision=options.precision, threads=options.threads)


def report_keywords(options: Namespace, loaded: model.Model) -> dict[str, Any]:
    name = os.path.basename(options.model)
    return {"model": loaded, "model_name": name, "threshold": options.threshold}


def prediction_keywords(options: Namespace) -> dict[str, Any]:
    return {"threshold": options.threshold, "decoding": options.decoding}


def add_training(parser: ArgumentParser) -> None:
    add_recipe(parser, "default")
    meaning = "corpus (the default: made from the training text), hf:NAME_OR_FOLDER, or a file"
    parser.add_argument("--vectors", default="corpus", metavar="SOURCE", help=meaning)
    parser.add_argument("--unlabelled", metavar="FILE", help="more text for the word vectors")
    meaning = "labelled documents that choose the threshold; by default some are held out"
    parser.add_argument("--validation", metavar="FILE", help=meaning)
    meaning = "default: fp32 at the paper preset, else auto"
    parser.add_argument("--precision", choices=run.PRECISIONS, help=meaning)
    add_threads(parser)
    meaning = "show a bar; by default in a terminal"
    parser.add_argument("--progress", action=BooleanOptionalAction, help=meaning)
    add_reading(parser, "--unlabelled")
    group = parser.add_argument_group("settings", "Each replaces the preset's value.")
    for name, (kind, about) in DESCRIPTIONS.items():
        flag, meaning = f"--{name.replace('_', '-')}", about.meaning.replace("%", "%%")
        if kind is bool:
            group.add_argument(flag, action=BooleanOptionalAction, help=meaning)
        else:
            placeholder = {int: "N", float: "X"}.get(kind, "NAME")
            group.add_argument(flag, type=kind, metavar=placeholder, help=meaning)


def training_inputs(options: Namespace) -> list[str | None]:
    vectors = None if options.vectors in SOURCE_NAMES else options.vectors.removeprefix("hf:")
    return [options.file, options.validation, options.unlabelled, vectors]


def training_keywords(options: Namespace) -> dict[str, Any]:
    """For `train` and `cross_validate`, with the validation and unlabelled files read."""
    names = ("model", "preset", "vectors", "precision", "threads", *DESCRIPTIONS)
    keywords = {name: value for name in names if (value := getattr(options, name)) is not None}
    keywords["progress"] = is_watched() if options.progress is None else options.progress
    if options.validation is not None:
        keywords["validation"] = inputs.labelled(options.validation, options.encoding)
    if options.unlabelled is not None:
        file = inputs.source(options.unlabelled)
        records = formats.stream(file, text_column=options.text_column, encoding=options.encoding)
        keywords["unlabelled"] = (record.content for record in records)
    elif options.text_column is not None:
        raise InputError(
            "--text-column is for --unlabelled. To train on a table's texts, label them first: "
            "`ecpe-fast convert` makes a sheet"
        )
    return keywords
