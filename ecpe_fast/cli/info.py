"""Describe a model, a file of documents, or with neither, this installation."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import asdict
from typing import Any

from ecpe_fast import __version__, formats
from ecpe_fast.cli import inputs, outputs, throughput
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import aligned
from ecpe_fast.cli.train import held_out
from ecpe_fast.errors import InputError
from ecpe_fast.model import load

_ABOUT_BUILTIN = (
    "the built-in model for English and Chinese, trained on model-labelled text; "
    "its model card in the docs has scores and sources"
)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help=shared.MODEL_HELP)
    parser.add_argument("--data", dest="file", metavar="FILE", help=shared.FILE_HELP)
    shared.add_json(parser)
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    inputs.locate(options, "file")
    outputs.check([], [options.model, options.file])
    if options.model is not None and options.file is not None:
        raise InputError("give a model or --data, not both")
    if options.model is not None:
        facts = _of_model(options.model, options.json)
    elif options.file is not None:
        facts = _of_data(options)
    else:
        facts = {"version": __version__, **throughput.machine()}
    if options.json:
        outputs.show_json(facts)
    else:
        outputs.show(table(facts))


def table(facts: dict[str, Any]) -> str:
    """A line for each fact; a group of facts is indented under its name."""
    lines = {}
    for name, value in facts.items():
        group = value if isinstance(value, dict) else {}
        lines[name.replace("_", " ")] = "" if group else _in_words(value)
        lines |= {f"  {key}": _in_words(one) for key, one in group.items()}
    return aligned(lines)


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | dict):
        return ", ".join(value) or "none"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _of_model(path: str, as_json: bool) -> dict[str, Any]:
    model = load(path)
    scores = model.held_out and model.held_out.to_dict()
    return {
        **({"about": _ABOUT_BUILTIN} if path == "builtin" else {}),
        "model": model.name,
        "preset": model.preset,
        **({"held_out": scores} if as_json else {"held-out pair F1": held_out(model)}),
        "categories": list(model.categories),
        "vocabulary": len(model.vocabulary),
        "parameters": sum(weight.size for weight in model.weights.values()),
        "text": asdict(model.text),
        "settings": dict(sorted(model.settings.items())),
    }


def _of_data(options: Namespace) -> dict[str, Any]:
    documents = formats.to_documents(inputs.records(options), name=inputs.title(options.file))
    labels = [document.pairs for document in documents if document.pairs is not None]
    categories = Counter(name for document in documents for name in document.emotions.values())
    return {
        "documents": len(documents),
        "labelled": len(labels),
        "unlabelled": len(documents) - len(labels),
        "without_a_pair": labels.count([]),
        "clauses": sum(len(document.clauses) for document in documents),
        "pairs": sum(map(len, labels)),
        "categories": dict(categories.most_common()),
    }
