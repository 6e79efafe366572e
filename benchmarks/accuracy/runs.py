"""One training run and its measurements, kept in a file so that a stopped benchmark resumes."""

import json
import random
import tempfile
import time
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import ecpe_fast
from benchmarks.accuracy.distilled import distilled_vectors
from benchmarks.raw_text import typed_clauses
from ecpe_fast.storage.files import replacing
from ecpe_fast.training.examples import ordinary_forms

BERT = {"sina": "hf:google-bert/bert-base-chinese", "ecf": "hf:google-bert/bert-base-uncased"}
BERT["semeval"] = BERT["ecf"]


@dataclass(frozen=True)
class Run:
    model: str = "slsn"
    preset: str = "default"
    vectors: str = "hf"  # or builtin, corpus, distilled
    corpus: str = "sina"  # or ecf, semeval
    fold: int = 1
    seed: int = 0
    ensemble: int = 1  # 1 leaves it to the preset
    documents: int | None = None  # a random sample of the training documents
    precision: str | None = None
    without: str = ""  # a setting to turn off

    def path(self, folder: Path) -> Path:
        return folder / ("_".join(map(str, vars(self).values())).removesuffix("_") + ".json")


def measure(run: Run, folder: Path) -> None:
    """Train on one thread: runs side by side use a machine better than threads do."""
    data = ecpe_fast.datasets.load("ecf" if run.corpus == "semeval" else run.corpus)
    if run.corpus == "semeval":
        training, test = (
            ecpe_fast.read(data.folder / f"Subtask_1_{part}.json") for part in ("train", "test")
        )
    else:
        prefix = f"fold{run.fold}_" if run.corpus == "sina" else ""
        training, test = data[f"{prefix}train"], data[f"{prefix}test"]
    if run.documents:
        training = random.Random(run.fold).sample(training, run.documents)
    vectors = BERT[run.corpus] if run.vectors == "hf" else run.vectors
    if vectors == "distilled":
        vectors = distilled_vectors(training, folder / "distilled")

    epochs = []  # only watched: nothing is chosen by them
    started = time.process_time()
    model = ecpe_fast.train(
        training,
        model=run.model,
        preset=run.preset,
        vectors=vectors,
        validation=data["dev"] if run.corpus == "ecf" else None,
        seed=run.seed,
        precision=run.precision,
        threads=1,
        progress=False,
        after_epoch=(lambda m: epochs.append(m.evaluate(test).pair.f1))
        if run.preset == "paper"
        else None,
        **({"ensemble": run.ensemble} if run.ensemble > 1 else {}),
        **({run.without: False} if run.without else {}),
    )
    seconds = time.process_time() - started
    predictions = list(model.predict_many(test))
    scores = ecpe_fast.score(test, predictions)
    if run.corpus != "sina":  # for `ecpe-fast score` to compare
        ecpe_fast.write_predictions(predictions, run.path(folder).with_suffix(".jsonl"))
    _, joined, cut = ordinary_forms(test, model.text)
    with tempfile.TemporaryDirectory() as scratch:
        model.save(file := Path(scratch, "model.ecpe"))
        size, int8 = file.stat().st_size, ecpe_fast.load(file, precision="int8", threads=1)
    record = {
        **{kind: getattr(scores, kind).f1 for kind in ("pair", "emotion", "cause", "ece")},
        "precision": scores.pair.precision,
        "recall": scores.pair.recall,
        "category": scores.category_accuracy,
        "candidates": scores.candidate_recall,
        "best_test_epoch": max(epochs, default=None),
        "joined": model.evaluate(joined).pair.f1,
        "cut": sum(bool(found.pairs) for found in model.predict_many(cut)) / len(cut),
        "int8": int8.evaluate(test).pair.f1,
        "threshold": model.settings["threshold"],
        "strict": scores.strict_f1,
        "proportional": scores.proportional_f1,
        "seconds": seconds,
        "megabytes": size / 1e6,
    }
    if run.fold == 1:
        record["raw"] = ecpe_fast.score(test, [_from_raw_text(model, one) for one in test]).pair.f1
        if run.corpus == "sina" and (unsegmented := data.folder / "fold1_test.json").exists():
            record["json"] = model.evaluate(unsegmented).pair.f1
    if (run.model, run.preset) == ("slsn", "paper"):
        record |= {name: model.evaluate(test, decoding=name).pair.f1 for name in "ECIU"}
    with replacing(run.path(folder)) as output:
        output.write(json.dumps(record).encode())


def _from_raw_text(model: ecpe_fast.Model, document: ecpe_fast.Document) -> list[tuple[int, int]]:
    """The pairs in the document as one string. A clause counts as the one in which it starts."""
    clauses = typed_clauses(document)
    found, ends = model.predict("".join(clauses)), list(accumulate(map(len, clauses)))
    number = [bisect_right(ends, clause.start) for clause in found.clauses]
    return [(number[pair.emotion], number[pair.cause]) for pair in found.pairs]
