"""The documents and the trained model that every engine is given."""

import random
import sys
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

import ecpe_fast
from benchmarks.speed.examples import Example, Problem
from benchmarks.speed.report import RESULTS
from ecpe_fast import Document, datasets, vectors

HELD_OUT = 600


@dataclass(frozen=True)
class Workload:
    corpus: str = "sina"
    model: str = "slsn"
    hidden: int | None = None  # the preset's
    dimension: int = 200
    epochs: int = 10  # enough for it to find about as many anchors as a finished model
    preset: str = "paper"

    @cached_property
    def shuffled(self) -> list[Document]:
        dataset = datasets.load(self.corpus)
        splits = ["all"] if "all" in dataset.splits else dataset.splits
        documents = [document for split in splits for document in dataset[split]]
        random.Random(0).shuffle(documents)
        return documents

    @property
    def held_out(self) -> list[Document]:
        """What prediction is timed on: seen neither in training nor in warming up."""
        return self.shuffled[:HELD_OUT]

    @property
    def known(self) -> list[Document]:
        return self.shuffled[HELD_OUT:]

    @cached_property
    def vectors(self) -> vectors.WordVectors:
        path = _cache(f"{self.corpus}-{self.dimension}.vectors")
        if not path.exists():
            sentences = [" ".join(document.clauses).split() for document in self.known]
            vectors.build("corpus", sentences, dimension=self.dimension).save(path)
        return vectors.WordVectors.load(path)

    @cached_property
    def path(self) -> Path:
        """The model's file, trained at first use."""
        path = _cache("-".join(str(part) for part in astuple(self) if part) + ".ecpe")
        if not path.exists():
            print(f"training {path.name}, once", file=sys.stderr)
            self.trainer(self.known)(epochs=self.epochs, precision="auto", progress=False).save(
                path
            )
        return path

    def trainer(self, documents: list[Document]) -> partial[ecpe_fast.Model]:
        size = {"hidden": self.hidden} if self.hidden else {}
        named = {"model": self.model, "preset": self.preset, "vectors": self.vectors}
        return partial(ecpe_fast.train, documents, **named, **size)

    def problem(self, model: ecpe_fast.Model, documents: list[Document]) -> Problem:
        """The model and the documents as plain arrays, for the peers."""
        rows: dict[str, int] = {}
        examples = []
        for number, document in enumerate(documents):
            clauses = model.text.words(document.clauses, document.segmented)
            words = [rows.setdefault(word, len(rows)) for clause in clauses for word in clause]
            parts = words, [len(clause) for clause in clauses]
            examples.append(Example(number, *(np.array(part, np.int64) for part in parts)))
        # The papers' networks have no categoriser, so the peers are spared it.
        weights = {name: w for name, w in model.weights.items() if "categories." not in name}
        return Problem(
            model.name, dict(model.settings), weights, model.vectors.lookup(list(rows)), examples
        )


def _cache(name: str) -> Path:
    folder = RESULTS / "models"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name
