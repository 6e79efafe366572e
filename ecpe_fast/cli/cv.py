"""Cross-validate: train and score once for each fold."""

import os
from argparse import ArgumentParser, Namespace
from itertools import groupby
from typing import cast

from ecpe_fast import formats
from ecpe_fast.cli import inputs, outputs, training_options
from ecpe_fast.cli import options as shared
from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.export.writers import write_predictions
from ecpe_fast.training.cross_validation import CrossValidation, cross_validate


def add_options(parser: ArgumentParser) -> None:
    meaning = f"a folder of foldN_train and foldN_test files, {shared.FILE_HELP}"
    parser.add_argument("file", metavar="FILE", help=meaning)
    meaning = "how many: by default 10, or all of a folder's. For a folder also which: 2,5 or 2,"
    parser.add_argument("--folds", type=count_or_list, metavar="N", help=meaning)
    meaning = "each fold is trained once with each; default: 0"
    parser.add_argument("--seeds", type=number_list, default=[0], metavar="N,N", help=meaning)
    meaning = "also report the papers' figure, which is chosen on test data"
    parser.add_argument("--best-test-epoch", action="store_true", help=meaning)
    meaning = (
        "keep the test documents as gold.jsonl, and their predictions as seed0.jsonl and so on"
    )
    parser.add_argument("-o", "--output", metavar="FOLDER", help=meaning)
    shared.add_json(parser)
    training_options.add(parser)


def run(options: Namespace) -> None:
    inputs.locate(options, "file", "validation", "unlabelled", folder=True)
    kept = [] if options.output is None else _files_in(options.output, options.seeds)
    outputs.check(kept, training_options.files(options))
    documents = options.file
    if not os.path.isdir(documents):
        documents = inputs.labelled(options.file, options.encoding, options.format)
    elif options.format or options.encoding != "utf-8":
        raise InputError("--format and --encoding are for a file: a folder's folds must be UTF-8")
    result = cross_validate(
        documents,
        folds=options.folds,
        seeds=options.seeds,
        best_test_epoch=options.best_test_epoch,
        **training_options.keywords(options),
    )
    if kept:
        _keep(result, *kept)
    if options.json:
        outputs.show_json(result.to_dict())
    else:
        outputs.show(str(result))


def _files_in(folder: str, seeds: list[int]) -> list[str]:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make the folder: {error.strerror}") from error
    names = ["gold", *(f"seed{seed}" for seed in seeds)]
    return [os.path.join(folder, f"{name}.jsonl") for name in names]


def _keep(result: CrossValidation, gold_file: str, *seed_files: str) -> None:
    """The folds end to end, so that `score` can compare two systems over all of them."""
    for file, (_, runs) in zip(seed_files, groupby(result.runs, lambda run: run.seed), strict=True):
        folds, predictions = zip(
            *[(r.fold, one) for r in runs for one in r.predictions], strict=True
        )
        write_predictions(predictions, file, columns=[{"fold": fold} for fold in folds])
    formats.write([cast(Document, one.source.content) for one in predictions], gold_file)


def number_list(text: str) -> list[int]:
    return [int(number) for number in text.replace(",", " ").split()]


def count_or_list(text: str) -> int | list[int]:
    return number_list(text) if "," in text else int(text)
