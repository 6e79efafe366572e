"""Rebuilds the built-in model. CORPUS holds en/ and zh/, each with train.jsonl and pool.jsonl."""

import argparse
from pathlib import Path

from builtin import data, recipe, vectors
from ecpe_fast.vectors.shipped import BUILTIN_MODEL


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m builtin", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("-o", "--output", type=Path, default=BUILTIN_MODEL)
    meaning = "keeps what the pretrained models say of each word, for the next run"
    parser.add_argument("--cache", type=Path, default=vectors.CACHE, help=meaning)
    options = parser.parse_args()

    texts = data.read(options.corpus)
    model = recipe.train(texts, vectors.build(texts.texts, options.cache))
    model.save(options.output)
    print(f"{model.held_out}\n\nSaved {options.output}.")


if __name__ == "__main__":
    main()
