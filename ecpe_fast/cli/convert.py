"""Make a labelling sheet from your texts, or save documents in another format."""

import io
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import cast, get_args

from ecpe_fast import formats, model
from ecpe_fast.cli import inputs, outputs
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import note
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.formats.writing import SUFFIXES, sheet_for
from ecpe_fast.text import Unit
from ecpe_fast.text.showing import counted
from ecpe_fast.training.suggestions import suggest

_NEXT_STEPS = {
    "clause-sheet": (
        "On an emotion's row, fill in `emotion` (a category) and `causes` (clause numbers, "
        "as in 1 3). Put yes under `done` for each finished document, then train on the sheet."
    ),
    "span-sheet": (
        "Give each emotion a row: its category under `emotion` (none rejects the row), and words "
        "from the text under `cue` and `causes` (with | between two causes). Put yes under `done` "
        "on each row that is right, empty ones too, then train on the sheet."
    ),
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=shared.FILE_HELP)
    meaning = "a .csv or .xlsx (a sheet), .jsonl or .txt (the benchmarks' format); default: stdout"
    parser.add_argument("-o", "--output", default=outputs.STANDARD, metavar="FILE", help=meaning)
    meaning = "by default from the output's suffix; on stdout, sheet with --sample and else jsonl"
    parser.add_argument("--to", choices=get_args(formats.WriteFormat), help=meaning)
    meaning = "fill in this model's answers, to be corrected: builtin, or a file that train saved"
    parser.add_argument("--model", metavar="MODEL", help=meaning)
    parser.add_argument("--sample", type=int, metavar="N", help="keep N texts, drawn at random")
    meaning = "with --model and --sample: keep the texts that the model is least sure of"
    parser.add_argument("--uncertain", action="store_true", help=meaning)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the draw; default: 0")
    meaning = "cut raw text at punctuation (the default), or only at line ends"
    parser.add_argument("--unit", choices=get_args(Unit), help=meaning)
    shared.add_threads(parser)
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    if options.uncertain and options.model is None:
        raise InputError("--uncertain needs a model to ask: give --model builtin")
    inputs.locate(options, "file")
    outputs.check([outputs.file_or_none(options.output)], [options.file, options.model])
    usual = "jsonl" if options.sample is None else "sheet"
    form = cast(formats.WriteFormat, outputs.form_of(options.output, options.to, SUFFIXES, usual))
    documents = _documents(options)
    if form == "sheet":
        form = sheet_for(documents)
    elif form == "benchmark":
        if any(one.spans and not one.segmented for one in documents):
            note("The benchmark format keeps the pairs but not their spans; .jsonl would.")
        documents = [one if one.segmented else formats.segment(one) for one in documents]
    if options.output == outputs.STANDARD:
        formats.write(documents, written := io.BytesIO(), format=form)
        with outputs.opened(options.output) as write:
            write(written.getvalue().decode())
    else:
        formats.write(documents, options.output, format=form)
    unlabelled = sum(document.pairs is None for document in documents)
    note(f"Wrote {counted(len(documents), 'document')}, {unlabelled:,} of them unlabelled.")
    if suggested := sum(map(formats.has_unconfirmed_labels, documents)):
        note(f"Of those, {suggested:,} have labels filled in, which count once marked done.")
    if unlabelled and form in _NEXT_STEPS:
        note(_NEXT_STEPS[form])


def _documents(options: Namespace) -> list[Document]:
    records: Iterable[formats.Record] = inputs.records(options)
    name = inputs.title(options.file)
    if options.model is not None:
        choice = {key: getattr(options, key) for key in ("sample", "uncertain", "seed", "unit")}
        return suggest(
            model.load(options.model, threads=options.threads), records, name=name, **choice
        )
    if options.sample is not None:
        records = formats.sample(records, options.sample, options.seed)
    return formats.to_documents(records, options.unit or "clause", name)
