"""A made-up corpus that a tiny model learns in a moment: a feeling, then "because"."""

import random
import re
from functools import cache

import numpy as np

import ecpe_fast
from ecpe_fast import Document, SpanLabel
from ecpe_fast.vectors import WordVectors

FILLER = "the a cat dog ran sat home town rain bus late old red door key lost".split()  # noqa: SIM905
FEELINGS = {"glad": "joy", "afraid": "fear", "sickened": "Disgust&anger"}
WORDS = [*FILLER, *FEELINGS, "because"]
VECTORS = WordVectors.rounded(WORDS, None, np.random.default_rng(0).normal(size=(len(WORDS), 20)))

# One of each kind of network.
KINDS = ("slsn", "dqan", "inter-ec")


def stories(count, seed=0):
    """A fifth have no emotion, and a fifth an emotion without a cause."""
    draw, documents = random.Random(seed), []
    for number in range(count):
        clauses = [draw.choices(FILLER, k=draw.randint(1, 4)) for _ in range(draw.randint(2, 6))]
        at, feeling = draw.randrange(len(clauses) - 1), draw.choice(list(FEELINGS))
        pairs, emotions = [], {}
        if number % 5 != 4:
            clauses[at].append(feeling)
            emotions[at] = FEELINGS[feeling]
        if number % 5 < 3:
            clauses[at + 1].insert(0, "because")
            pairs.append((at, at + 1))
        documents.append(Document(map(" ".join, clauses), pairs, emotions, f"{seed}-{number}"))
    return documents


TRAINING, TEST = stories(100), stories(40, seed=1)


def phrased(documents):
    """As raw text with span labels: the feeling's own word, and the words after "because"."""
    written = []
    for one in documents:
        text, spans = ", ".join(one.clauses) + ".", []
        for at, category in one.emotions.items():
            feeling = re.search(one.clauses[at].split()[-1], text)
            causes = [why.span(1) for why in re.finditer(r"because ([\w ]+)", text)]
            spans.append(SpanLabel(feeling.span(), tuple(causes), category))
        written.append(Document.from_text(text, spans, one.id))
    return written


PHRASED_TRAINING, PHRASED_TEST = phrased(TRAINING), phrased(TEST)


def options(model="slsn", epochs=2):
    """For `train`. The sizes and the schedule are given, so that presets may change."""
    common = {"model": model, "vectors": VECTORS, "threads": 1, "hidden": 8, "epochs": epochs}
    common |= {"batch_size": 10, "learning_rate": 0.03, "average": 0.5, "word_dropout": 0.1}
    if model == "phrase":
        return common | {"hidden": 12, "window": 8, "state_dropout": 0.1}
    step_two = {
        "pair_epochs": epochs,
        "pair_batch_size": 16,
        "candidate_threshold": 0.1,
        "reach": 2,
    }
    return common | {"clause_dropout": 0.1} | ({} if model == "slsn" else step_two)


def train(documents=TRAINING, **changes):
    return ecpe_fast.train(documents, **options(changes.get("model", "slsn")) | changes)


@cache
def trained(model="slsn"):
    """One that has learned the corpus. Tests share it."""
    return train(PHRASED_TRAINING if model == "phrase" else TRAINING, **options(model, epochs=12))


def same_weights(one, other):
    ours, theirs = ({n: w.tobytes() for n, w in model.weights.items()} for model in (one, other))
    return ours == theirs


def reloaded(model, folder, precision="fp32", threads=1):
    model.save(folder / "model.ecpe")
    return ecpe_fast.load(folder / "model.ecpe", precision=precision, threads=threads)
