"""Make a labelling sheet from your texts, or save documents in another format."""

import io
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import cast, get_args

from ecpe_fast import formats
from ecpe_fast.cli import inputs, outputs
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import note
from ecpe_fast.formats.writing import SUFFIXES
from ecpe_fast.text import Unit
from ecpe_fast.text.showing import counted


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=shared.FILE_HELP)
    meaning = "a .csv (the sheet), .jsonl or .txt (the benchmarks' format); default: stdout"
    parser.add_argument("-o", "--output", default=outputs.STANDARD, metavar="FILE", help=meaning)
    meaning = "by default from the output's suffix; on stdout, sheet with --sample and else jsonl"
    parser.add_argument("--to", choices=get_args(formats.WriteFormat), help=meaning)
    parser.add_argument("--sample", type=int, metavar="N", help="keep N texts, drawn at random")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the draw; default: 0")
    meaning = "cut raw text at punctuation (the default), or only at line ends"
    parser.add_argument("--unit", choices=get_args(Unit), default="clause", help=meaning)
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    inputs.locate(options, "file")
    outputs.check([outputs.file_or_none(options.output)], [options.file])
    usual = "jsonl" if options.sample is None else "sheet"
    form = cast(formats.WriteFormat, outputs.form_of(options.output, options.to, SUFFIXES, usual))
    records: Iterable[formats.Record] = inputs.records(options)
    if options.sample is not None:
        records = formats.sample(records, options.sample, options.seed)
    documents = formats.to_documents(records, options.unit, inputs.title(options.file))
    if form == "benchmark":
        documents = [one if one.segmented else formats.segment(one) for one in documents]
    if options.output == outputs.STANDARD:
        formats.write(documents, written := io.BytesIO(), format=form)
        with outputs.opened(options.output) as write:
            write(written.getvalue().decode())
    else:
        formats.write(documents, options.output, format=form)
    unlabelled = sum(document.pairs is None for document in documents)
    note(f"Wrote {counted(len(documents), 'document')}, {unlabelled:,} of them unlabelled.")
    if unlabelled and form == "sheet":
        note(
            "On an emotion's row, fill in `emotion` (a category) and `causes` (clause numbers, "
            "as in 1 3). Put yes under `done` for each finished document, then train on the sheet."
        )
