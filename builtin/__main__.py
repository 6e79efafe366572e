"""Rebuilds the built-in model. CORPUS holds en/ and zh/, each with train.jsonl and pool.jsonl."""

import argparse
from pathlib import Path

import ecpe_fast
from builtin import data, recipe, vectors
from ecpe_fast.vectors import WordVectors
from ecpe_fast.vectors.shipped import BUILTIN_MODEL


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m builtin", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("-o", "--output", type=Path, default=BUILTIN_MODEL)
    meaning = "keeps each finished stage, so that a stopped run resumes; empty it to start afresh"
    parser.add_argument("--folder", type=Path, default=vectors.CACHE, help=meaning)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    texts = data.read(options.corpus)
    table, ensemble = options.folder / "builtin.vectors", options.folder / "teachers.ecpe"
    if not table.exists():
        vectors.build(texts.texts, options.folder).save(table)
    if not ensemble.exists():
        recipe.teachers(texts, WordVectors.load(table)).save(ensemble)
    model = recipe.for_shipping(recipe.student(texts, ecpe_fast.load(ensemble)))
    model.save(options.output)
    print(f"{model.held_out}\n\nSaved {options.output}.")


if __name__ == "__main__":
    main()
