"""Train a model on labelled documents, and save it."""

import os
from argparse import ArgumentParser, Namespace
from itertools import chain, count
from pathlib import Path

from ecpe_fast.cli import inputs, outputs, training_options
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import note
from ecpe_fast.model import Model
from ecpe_fast.text.showing import counted
from ecpe_fast.training import Interrupted, train


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=shared.FILE_HELP)
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="such as my.ecpe")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    training_options.add(parser)


def run(options: Namespace) -> None:
    inputs.locate(options, "file", "validation", "unlabelled")
    outputs.check([options.output], training_options.files(options))
    keywords = training_options.keywords(options)
    documents = inputs.labelled(options.file, options.encoding, options.format)
    try:
        model = train(documents, seed=options.seed, **keywords)
    except Interrupted as interrupt:
        raise KeyboardInterrupt(_rescue(interrupt.model, Path(options.output))) from None
    model.save(options.output)
    if not (model.held_out and keywords["progress"]):  # the progress display ends with the score
        note(f"Held-out pair F1: {held_out(model)}.")
    note(f"Saved {options.output} ({os.path.getsize(options.output) / 1e6:.1f} MB).")


def held_out(model: Model) -> str:
    if not (scores := model.held_out):
        return "not measured, as no documents were held out"
    return f"{scores.pair.f1:.3f} on {counted(scores.documents, 'document')}"


def _rescue(model: Model | None, output: Path) -> str:
    """Save what there is under a name that is free, and say what became of it."""
    if model is None:
        return "there is no model yet, so nothing was saved"
    marks = chain([""], (f"-{number}" for number in count(2)))
    paths = (output.with_name(f"{output.stem}.interrupted{m}{output.suffix}") for m in marks)
    path = next(path for path in paths if not os.path.lexists(path))
    model.save(path)
    return f"the best model so far is saved as {path}"
