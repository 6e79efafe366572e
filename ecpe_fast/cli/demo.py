"""Train on the bundled sample, offline, and show what the model finds."""

from argparse import ArgumentParser, Namespace

from ecpe_fast import datasets
from ecpe_fast.analysis.scoring import score
from ecpe_fast.categories import categories_in
from ecpe_fast.cli import options as shared
from ecpe_fast.cli import outputs
from ecpe_fast.cli.terminal import note
from ecpe_fast.documents import Document
from ecpe_fast.export.writers import _pair_in_words as pair_in_words
from ecpe_fast.inference.predictions import Pair
from ecpe_fast.report import Report
from ecpe_fast.training import train

_TEST_EVERY = 5
_SHOWN = 4


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--language", choices=("en", "zh"), default="en", help="default: en")
    parser.add_argument("-o", "--output", metavar="MODEL", help="also save the model")
    shared.add_html(parser)


def run(options: Namespace) -> None:
    sample = datasets.load(f"sample-{options.language}")
    outputs.check([options.output, options.html], [str(sample.folder)])
    rest = sample["all"]
    test = rest[::_TEST_EVERY]
    del rest[::_TEST_EVERY]
    note(f"Training on the bundled sample, with {len(test)} of its documents kept back as a test.")
    model = train(rest)
    predictions = list(model.predict_many(test))
    if options.output:
        model.save(options.output)
    if options.html:
        Report(predictions, test).save(options.html)

    pair = score(test, predictions).pair
    lines = [
        "",
        f"Held-out pair F1 {pair.f1:.2f} (precision {pair.precision:.2f}, recall {pair.recall:.2f})"
        f" on {len(test)} test documents, which neither trained nor tuned the model.",
        "The first in which it finds a pair:",
    ]
    with_pairs = [
        (found, gold) for found, gold in zip(predictions, test, strict=True) if found.pairs
    ]
    for found, gold in with_pairs[:_SHOWN]:
        lines += ["", (" " if options.language == "en" else "").join(gold.clauses)]
        lines += [f"  {pair_in_words(one)}  ({_verdict(one, gold)})" for one in found.pairs]
    lines += [
        "",
        "The sample is small, model-written and model-labelled: it is only for trying things out.",
        "To label your own texts and train on them, start with: ecpe-fast convert --help",
    ]
    outputs.show("\n".join(lines))


def _verdict(pair: Pair, gold: Document) -> str:
    if pair[:2] not in (gold.pairs or ()):
        return "wrong"
    label = gold.emotions[pair.emotion]
    return "right" if pair.category in categories_in(label) else f"right pair, but it is {label}"
