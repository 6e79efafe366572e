"""Raw texts in each language.

ECPE_FAST_TEXTS names a folder with en/ and zh/, each holding `pool.jsonl` (a `text` a line) and
`train.jsonl` (span labels). Without it, the raw texts are the public corpora as typed.
"""

import json
import os
import random
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import ecpe_fast
from benchmarks.raw_text import typed
from benchmarks.speed.workload import Workload

LANGUAGES = {"en": "ecf", "zh": "sina"}


@cache
def raw_texts(language: str) -> list[str]:
    """Shuffled."""
    if folder := os.environ.get("ECPE_FAST_TEXTS"):
        with Path(folder, language, "pool.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
    else:
        texts = list(map(typed, Workload(LANGUAGES[language]).shuffled))
    random.Random(0).shuffle(texts)
    return texts


def repeated(things: list, count: int) -> list:
    """`count` of them, starting again when they run out."""
    return list(islice(cycle(things), count))


def span_labelled(language: str) -> list[ecpe_fast.Document]:
    """Shuffled."""
    if not (folder := os.environ.get("ECPE_FAST_TEXTS")):
        raise SystemExit("this needs span labels: set ECPE_FAST_TEXTS, as texts.py describes")
    documents = list(ecpe_fast.read(Path(folder, language, "train.jsonl")))
    random.Random(0).shuffle(documents)
    return documents
