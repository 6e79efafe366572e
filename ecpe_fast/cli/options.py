"""The options that several verbs share. Their names are the API's keywords."""

import os
from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from ecpe_fast import formats, model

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
