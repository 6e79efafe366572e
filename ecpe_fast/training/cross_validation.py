"""Training and scoring once for each fold and seed."""

from __future__ import annotations

import os
import re
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ecpe_fast import cpu
from ecpe_fast.analysis.copies import count_copies, fingerprints, labelled_groups, warn_of_copies
from ecpe_fast.analysis.scores import Scores
from ecpe_fast.analysis.scoring import Documents, documents_in, score
from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.formats import read
from ecpe_fast.inference.parsing import Text
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.model import Model, load
from ecpe_fast.settings import checked
from ecpe_fast.storage.files import PathLike, reading
from ecpe_fast.training.data import checked_seed
from ecpe_fast.training.run import train
from ecpe_fast.training.settings import Settings, descriptions
from ecpe_fast.training.sizes import is_long
from ecpe_fast.training.splitters import Splitter, folds_by
from ecpe_fast.training.workers import run_all
from ecpe_fast.vectors import VectorSource

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

_FOLD_FILE = re.compile(r"fold(\d+)_(train|valid|test)(\.\w+)", re.IGNORECASE)


class Fold(NamedTuple):
    training: list[Document]
    test: list[Document]
    validation: list[Document] | None = None


@dataclass(frozen=True)
class FoldResult:
    """One fold's test documents, as a model trained with one seed finds them.

    Attributes:
        fold: Counted from 1.
        best_test_epoch: On request, the scores of the epoch that does best on the test documents.
            Papers report this, but it is chosen on test data and so flatters the model.
    """

    fold: int
    seed: int
    scores: Scores
    predictions: list[Prediction]
    best_test_epoch: Scores | None = None


@dataclass(frozen=True)
class CrossValidation:
    """`runs` holds every fold of the first seed, then of the next."""

    runs: list[FoldResult]

    def mean(self, kind: str = "pair", measure: str = "f1") -> float:
        """Over all runs. `kind`: pair, emotion, cause, ece. `measure`: precision, recall, f1."""
        return statistics.fmean(self._values(kind, measure))

    def spread(self, kind: str = "pair", measure: str = "f1") -> float:
        """The standard deviation between runs."""
        values = self._values(kind, measure)
        return statistics.stdev(values) if len(values) > 1 else 0.0

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON, without the predictions."""
        runs = [
            {"fold": run.fold, "seed": run.seed, "scores": run.scores.to_dict()}
            | ({"chosen_on_test": run.best_test_epoch.to_dict()} if run.best_test_epoch else {})
            for run in self.runs
        ]
        return {"mean_pair_f1": self.mean(), "spread": self.spread(), "runs": runs}

    def __str__(self) -> str:
        lines = ["fold  seed  precision  recall  pair F1"]
        for run in self.runs:
            pair = run.scores.pair
            lines.append(
                f"{run.fold:4}{run.seed:6}{pair.precision:11.4f}{pair.recall:8.4f}{pair.f1:9.4f}"
            )
        for kind in ("pair", "emotion", "cause", "ece"):
            lines.append(f"mean {kind} F1: {self.mean(kind):.4f} ± {self.spread(kind):.4f}")
        if recalls := [r for run in self.runs if (r := run.scores.candidate_recall) is not None]:
            lines.append(f"mean candidate recall: {statistics.fmean(recalls):.4f}")
        if best := [run.best_test_epoch.pair.f1 for run in self.runs if run.best_test_epoch]:
            lines.append(f"best epoch, chosen on test data: pair F1 {statistics.fmean(best):.4f}")
        return "\n".join(lines)

    def _values(self, kind: str, measure: str) -> list[float]:
        try:
            return [run.scores.to_dict()[kind][measure] for run in self.runs]
        except (KeyError, TypeError):
            raise InputError(f"there is no score {kind!r} with a {measure!r}") from None


def cross_validate(
    documents: Documents,
    *,
    folds: int | Sequence[int] | Splitter | None = None,
    groups: Iterable[object] | None = None,
    seeds: Iterable[int] = (0,),
    best_test_epoch: bool = False,
    executor: Executor | None = None,
    model: str | None = None,
    preset: str | None = None,
    init: Model | PathLike | None = None,
    vectors: VectorSource | None = None,
    unlabelled: Iterable[Text] | PathLike = (),
    validation: Documents | None = None,
    threads: int | None = None,
    precision: str | None = None,
    progress: bool | None = None,
    **settings: Unpack[Settings],
) -> CrossValidation:
    """Train on all folds but one and score on that one, for each fold. See `train` for the rest.

    Args:
        documents: A folder of `foldN_train` and `foldN_test` files, or documents to split. A
            `foldN_valid` file is that fold's validation data, unless `validation` is given.
        folds: For documents, how many folds: 10 by default. For a folder, the fold numbers to
            run, or how many of the first: all by default. Documents may also be split by a
            scikit-learn splitter, such as `StratifiedKFold(5)`.
        groups: For a splitter that needs them, such as `GroupKFold`: one for each document.
        seeds: Each fold is trained once with each. The split does not depend on them.
        best_test_epoch: Also report the papers' figure, which is chosen on test data.
        executor: Runs the folds, in threads, processes or on a cluster. Results are the same.
            Each fold then takes one thread, unless `threads` says otherwise. Without one, folds
            share the threads and train side by side.
    """
    checked(settings, descriptions())
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError("executor must be a concurrent.futures.Executor")
    if isinstance(seeds, str) or not isinstance(seeds, Iterable) or not (seeds := list(seeds)):
        raise InputError("seeds must be a list of whole numbers, such as [0, 1, 2]")
    if isinstance(folds, Splitter):
        parts = folds_by(folds, documents_in(documents), groups)
        splits = {number: Fold(*sides) for number, sides in parts.items()}
    elif groups is not None:
        raise InputError("groups are for a splitter, as in folds=GroupKFold(5)")
    elif isinstance(documents, str | os.PathLike) and os.path.isdir(documents):
        splits = _folds_in(Path(documents), folds)
    else:
        splits = _folds_of(documents_in(documents), 10 if folds is None else folds)
    if validation is not None:
        given = documents_in(validation)
        splits = {number: fold._replace(validation=given) for number, fold in splits.items()}
    init = init if init is None or isinstance(init, Model) else load(init)
    _warn_of_overlap(list(splits.values()), init)
    trainer = partial(
        train,
        model=model,
        preset=preset,
        init=init,
        vectors=vectors,
        unlabelled=list(unlabelled) if isinstance(unlabelled, Iterator) else unlabelled,
        precision=precision,
        progress=progress,
        **settings,
    )
    jobs = [
        partial(_run, trainer, number, checked_seed(seed), fold, best_test_epoch)
        for seed in seeds
        for number, fold in splits.items()
    ]
    if executor is None:
        any_long = any(is_long(one) for fold in splits.values() for one in fold.training)
        return CrossValidation(run_all(jobs, cpu.thread_count(threads), in_turn=any_long))
    futures = [executor.submit(job, 1 if threads is None else threads) for job in jobs]
    try:
        return CrossValidation([future.result() for future in futures])
    finally:
        for future in futures:
            future.cancel()


def _run(
    trainer: Callable[..., Model], number: int, seed: int, fold: Fold, watch: bool, threads: int
) -> FoldResult:
    training, test, validation = fold
    epochs: list[Scores] = []
    after_epoch = (lambda current: epochs.append(current.evaluate(test))) if watch else None
    model = trainer(
        training, validation=validation, seed=seed, threads=threads, after_epoch=after_epoch
    )
    predictions = list(model.predict_many(test))
    scores = score(test, predictions)
    best = max([*epochs, scores], key=lambda one: one.pair.f1) if watch else None
    return FoldResult(number, seed, scores, predictions, best)


def _warn_of_overlap(folds: list[Fold], start: Model | None) -> None:
    """Once for all the folds, and here, since another process's warnings would not be seen."""
    before = start.contents.fingerprints if start else fingerprints([])
    copies = total = 0
    for training, test, validation in folds:
        used = [one for one in training + (validation or []) if one.pairs is not None]
        known = np.union1d(fingerprints(used), before)
        scored = [one for one in test if one.pairs is not None]
        copies, total = copies + count_copies(scored, known), total + len(scored)
    warn_of_copies(copies, total, "test")


def _folds_in(folder: Path, wanted: int | Sequence[int] | None) -> dict[int, Fold]:
    """Read here, so that workers need not see the files."""
    with reading(folder):
        paths = sorted(folder.iterdir())
    files = {
        (int(name[1]), name[2].lower(), name[3].lower()): path
        for path in paths
        if (name := _FOLD_FILE.fullmatch(path.name))
    }
    present = sorted({number for number, _, _ in files})
    if not present:
        raise FileError(f"{folder}: no files named like fold1_train.txt and fold1_test.txt")
    numbers = range(1, wanted + 1) if isinstance(wanted, int) else wanted
    if not isinstance(numbers, Iterable | None):
        raise InputError(f"folds must be a count or a list of fold numbers, not {wanted!r}")
    folds = {}
    for number in present if numbers is None else numbers:
        forms = [
            f for n, part, f in files if (n, part) == (number, "train") and (n, "test", f) in files
        ]
        if not forms:
            raise FileError(
                f"{folder}: fold {number} needs a _train and a _test file of one format"
            )
        valid = [path for (n, part, _), path in files.items() if (n, part) == (number, "valid")]
        folds[number] = Fold(
            read(files[number, "train", forms[0]]),
            read(files[number, "test", forms[0]]),
            read(files.get((number, "valid", forms[0]), valid[0])) if valid else None,
        )
    if not folds:
        raise InputError("folds must name at least one fold")
    return folds


def _folds_of(documents: list[Document], count: int | Sequence[int]) -> dict[int, Fold]:
    """A text goes with all its copies. One without labels is in every fold's training data."""
    texts = labelled_groups(documents)
    if not isinstance(count, int) or not 2 <= count <= len(texts):
        raise InputError(
            f"folds must be from 2 to the number of distinct labelled documents, {len(texts)}, "
            f"not {count!r}"
        )
    shuffled = [texts[at] for at in np.random.default_rng(0).permutation(len(texts))]
    folds = {}
    for number in range(count):
        held = {at for copies in shuffled[number::count] for at in copies}
        training = [one for at, one in enumerate(documents) if at not in held]
        test = [documents[at] for at in sorted(held)]
        folds[number + 1] = Fold(training, [one for one in test if one.pairs is not None])
    return folds
