"""Score anybody's predictions, or compare two systems' with a paired bootstrap interval."""

from argparse import ArgumentParser, Namespace

from ecpe_fast import formats
from ecpe_fast.analysis.comparison import compare
from ecpe_fast.analysis.scoring import score
from ecpe_fast.cli import inputs, outputs
from ecpe_fast.cli import options as shared
from ecpe_fast.errors import InputError

_BOOTSTRAP = {
    "resamples": (int, "N", "how many times the documents are drawn again; default: 10000"),
    "confidence": (float, "X", "of the interval; default: 0.95"),
    "seed": (int, "N", "of the draws; default: 0"),
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="GOLD", help=f"the labels: {shared.FILE_HELP}")
    meaning = "what predict wrote, a SemEval submission, or any labelled file"
    parser.add_argument("found", metavar="FOUND", help=meaning)
    meaning = "a second system's predictions: the difference is FOUND minus OTHER"
    parser.add_argument("other", nargs="?", metavar="OTHER", help=meaning)
    shared.add_json(parser)
    group = parser.add_argument_group("comparing")
    for name, (kind, placeholder, meaning) in _BOOTSTRAP.items():
        group.add_argument(f"--{name}", type=kind, metavar=placeholder, help=meaning)
    shared.add_reading(parser, text_column_of=None)


def run(options: Namespace) -> None:
    given = {name: value for name in _BOOTSTRAP if (value := getattr(options, name)) is not None}
    if given and options.other is None:
        raise InputError(f"--{min(given)} is for comparing: give a second file of predictions")
    inputs.locate(options, "file", "found", "other")
    outputs.check([], [options.file, options.found, options.other])
    gold = inputs.labelled(options.file, options.encoding, options.format)
    # --encoding is GOLD's alone, since predict writes UTF-8 whatever it read.
    first, *second = (
        formats.read_predictions(inputs.source(name), gold)
        for name in (options.found, options.other)
        if name is not None
    )
    result = compare(gold, first, second[0], **given) if second else score(gold, first)
    if options.json:
        outputs.show_json(result.to_dict())
    else:
        outputs.show(str(result))
