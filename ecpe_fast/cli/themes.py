"""Sum up a file: the share of texts with each emotion, and its causes grouped into themes."""

from argparse import ArgumentParser, Namespace

from ecpe_fast.cli import options as shared
from ecpe_fast.cli import outputs
from ecpe_fast.cli.answering import Answering, check_files
from ecpe_fast.cli.reporting import Reporting

_SUFFIXES = {".csv": "csv", ".txt": "text"}


def add_options(parser: ArgumentParser) -> None:
    shared.add_texts(parser)
    meaning = "a .csv with every theme, or a .txt with the largest; default: stdout"
    parser.add_argument("-o", "--output", default=outputs.STANDARD, metavar="FILE", help=meaning)
    meaning = "by default from the output's suffix, and text on stdout"
    parser.add_argument("--to", choices=_SUFFIXES.values(), help=meaning)


def run(options: Namespace) -> None:
    check_files(options)
    form = outputs.form_of(options.output, options.to, _SUFFIXES, "text")
    job = Answering(options, shows_count=True)
    reporting = Reporting(options, job)
    job.run()
    report = reporting.finish()
    outputs.save(options.output, report.to_csv() if form == "csv" else f"{report}\n")
    job.finish()
