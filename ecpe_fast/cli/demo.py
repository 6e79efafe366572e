"""Show the built-in model on a few texts, and then teach it the bundled sample. Runs offline."""

import io
from argparse import ArgumentParser, Namespace

from ecpe_fast import datasets
from ecpe_fast.cli import options as shared
from ecpe_fast.cli import outputs
from ecpe_fast.export.writers import write_predictions
from ecpe_fast.model import load
from ecpe_fast.report import Report
from ecpe_fast.training import train

_TEXTS = (
    "I am furious because they lost my bag",
    "Loved the view from our room, but I was disappointed that the pool was closed.",
    "The parcel has not moved for a week and I'm starting to worry",
    "The box holds twelve pencils.",
    "等了一个小时外卖还没到，气死我了",
    "房间很干净，服务也周到，我们非常满意。",
)
_TEST_EVERY = 5


def add_options(parser: ArgumentParser) -> None:
    meaning = "of the sample that is taught; default: en"
    parser.add_argument("--language", choices=("en", "zh"), default="en", help=meaning)
    meaning = "also save the taught model, which is only for trying the other commands"
    parser.add_argument("-o", "--output", metavar="MODEL", help=meaning)
    shared.add_html(parser)


def run(options: Namespace) -> None:
    sample = datasets.load(f"sample-{options.language}")
    outputs.check([options.output, options.html], [str(sample.folder)])
    with outputs.opened(outputs.STANDARD, bool(options.output or options.html)) as write:
        builtin = load("builtin")
        write_predictions(builtin.predict_many(_TEXTS), answers := io.BytesIO(), format="text")
        write(f"The built-in model, with no training:\n\n{answers.getvalue().decode()}\n")

        documents = sample["all"]
        test = documents[::_TEST_EVERY]
        del documents[::_TEST_EVERY]
        write(f"Teaching it the conventions of {len(documents)} labelled sample documents...\n")
        taught = train(documents, init=builtin, progress=False)
        before, after = (model.evaluate(test).pair.f1 for model in (builtin, taught))
        if options.output:
            taught.save(options.output)
        if options.html:
            report = Report(taught.predict_many(test), test, model=taught, model_name="demo")
            outputs.save(options.html, report.to_html())
        write(
            f"Clause pair F1 {after:.2f} on {len(test)} test documents, from {before:.2f} before.\n"
            "On so few documents, a difference of 0.05 can be chance.\n"
            "The sample is model-written and model-labelled. For real text, use builtin itself:\n\n"
            "  ecpe-fast themes builtin reviews.csv --text-column review --html report.html\n\n"
            "To teach it your own texts, start with: ecpe-fast convert --help\n"
        )
