"""Score a model on labelled documents."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from ecpe_fast.analysis.copies import warn_if_trained_on
from ecpe_fast.analysis.scoring import score
from ecpe_fast.cli import inputs, outputs
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.answering import note_unanswered
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.report import Report


def add_options(parser: ArgumentParser) -> None:
    shared.add_prediction(parser)
    parser.add_argument("file", metavar="FILE", help=shared.FILE_HELP)
    shared.add_json(parser)
    shared.add_reading(parser, text_column_of=None)


def run(options: Namespace) -> None:
    inputs.locate(options, "file")
    outputs.check([options.html], [options.model, options.file])
    model = shared.loaded_model(options)
    documents = inputs.labelled(options.file, options.encoding, options.format)
    gold = [document for document in documents if document.pairs is not None]
    warn_if_trained_on(gold, model.contents.fingerprints)
    stream = model.predict_many(gold, **shared.prediction_keywords(options))
    predictions: list[Prediction] = []
    try:
        predictions.extend(stream)
    except InputError as error:  # a score that left the document out would mislead
        name = gold[len(predictions)].id or len(predictions) + 1
        raise FileError(f"{inputs.title(options.file)}, document {name}: {error}") from None
    note_unanswered(Counter(found.status for found in predictions))
    if options.html:
        report = Report(predictions, gold, **shared.report_keywords(options, model))
        outputs.save(options.html, report.to_html())
    scores = score(gold, predictions)
    if options.json:
        outputs.show_json(scores.to_dict())
    else:
        outputs.show(str(scores))
