"""What the built-in model learns from: the corpus's train and pool files, and our own labels.

`labels/` holds our labels for pool texts, as ids and offsets. `written/` holds texts of our own.
All are model-labelled. The corpus's dev and probe files are never opened.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import ecpe_fast
from ecpe_fast import Document

LANGUAGES = ("en", "zh")

_FOLDER = Path(__file__).parent
_HELD_OUT = 600  # texts of each language, which choose the threshold


@dataclass
class Data:
    training: list[Document]
    validation: list[Document]
    unlabelled: list[str]

    @property
    def texts(self) -> list[str]:
        return [one.text for one in self.training + self.validation] + self.unlabelled


def read(corpus: Path) -> Data:
    data = Data([], [], [])
    for language in LANGUAGES:
        labelled = ecpe_fast.read(corpus / language / "train.jsonl")
        real = [one.id for one in labelled if not one.id.startswith("written")]
        held_out = set(random.Random(0).sample(real, _HELD_OUT))
        data.validation += [one for one in labelled if one.id in held_out]
        data.training += [one for one in labelled if one.id not in held_out]
        data.training += ecpe_fast.read(_FOLDER / "written" / f"{language}.jsonl")

        pool = {one["id"]: one["text"] for one in _records(corpus / language / "pool.jsonl")}
        data.training += [
            Document.from_text(pool.pop(one["id"]), one["emotions"], one["id"])
            for one in _records(_FOLDER / "labels" / f"{language}.jsonl")
        ]
        data.unlabelled += pool.values()
    return data


def _records(path: Path) -> list[dict]:
    with path.open("rb") as file:
        return list(map(json.loads, file))
