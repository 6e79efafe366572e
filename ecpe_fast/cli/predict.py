"""Find the emotions and their causes in each text of a file, or of stdin."""

from argparse import ArgumentParser, Namespace

from ecpe_fast.cli import options as shared
from ecpe_fast.cli import outputs
from ecpe_fast.cli.answering import Answering, check_files
from ecpe_fast.errors import InputError
from ecpe_fast.export import writers


def add_options(parser: ArgumentParser) -> None:
    shared.add_texts(parser)
    meaning = "a .csv, .jsonl or .txt; default: stdout"
    parser.add_argument("-o", "--output", default=outputs.STANDARD, metavar="FILE", help=meaning)
    meaning = "by default from the output's suffix, and text on stdout"
    parser.add_argument("--to", choices=writers.WRITERS, help=meaning)
    meaning = "also say which words counted: in text, in JSON Lines, and as shades in --html"
    parser.add_argument("--explain", action="store_true", help=meaning)


def run(options: Namespace) -> None:
    if options.by is not None and not options.html:
        raise InputError("--by is for the report: add --html PAGE, or use `ecpe-fast themes`")
    check_files(options)
    form = outputs.form_of(options.output, options.to, writers.SUFFIXES, "text")
    if options.explain and form not in ("text", "jsonl") and not options.html:
        raise InputError(f"{form} has no place for --explain: write JSON Lines, or add --html PAGE")
    writer = writers.WRITERS[form](options.text_column or "text")
    job = Answering(
        options, shows_count=options.output != outputs.STANDARD, explain=options.explain
    )
    if options.html:
        from ecpe_fast.cli.reporting import Reporting

        reporting = Reporting(options, job)
    # With a page to write, the work goes on after the reader of stdout has seen enough.
    with outputs.opened(options.output, outlives_reader=bool(options.html)) as write:
        job.takers.append(lambda answers: write(writer.lines(answers)))
        job.run()
        write(writer.ending())
    if options.html:
        reporting.finish()
    job.finish()
