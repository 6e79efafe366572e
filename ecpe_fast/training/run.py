"""`train`: build the vectors, train each member of the ensemble, and choose the threshold."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from ecpe_fast import cpu
from ecpe_fast.analysis.scoring import Documents, documents_in
from ecpe_fast.arrays import Floats
from ecpe_fast.errors import InputError, TrainingError
from ecpe_fast.inference.parsing import Text
from ecpe_fast.model import Model, load
from ecpe_fast.model.file import Contents, Epoch
from ecpe_fast.storage.files import PathLike
from ecpe_fast.training.continuing import averaged_with, continued_settings
from ecpe_fast.training.conversations import conversation_settings
from ecpe_fast.training.corpus import Corpus
from ecpe_fast.training.data import TrainingData, checked_seed
from ecpe_fast.training.loop import fit, schedules
from ecpe_fast.training.progress import Progress
from ecpe_fast.training.reach import fitted_reach
from ecpe_fast.training.settings import Settings, TrainingSettings, settings_for
from ecpe_fast.training.setup import model_for, set_up
from ecpe_fast.training.sizes import is_long
from ecpe_fast.training.threshold import (
    UNTUNED,
    carried_threshold,
    choose_threshold,
    cross_fitted_scores,
)
from ecpe_fast.training.workers import run_all
from ecpe_fast.vectors import VectorSource

if TYPE_CHECKING:
    from typing_extensions import Unpack

Weights = dict[str, Floats]

PRECISIONS = ("auto", "fp32", "bf16")

_ENOUGH_FOR_A_NEW_THRESHOLD = 100  # validation documents, in going on from a model


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `model` is the best whole one so far, or None if there is none."""

    def __init__(self, model: Model | None = None) -> None:
        super().__init__()
        self.model = model


def train(
    documents: Documents,
    *,
    model: str | None = None,
    preset: str | None = None,
    init: Model | PathLike | None = None,
    vectors: VectorSource | None = None,
    unlabelled: Iterable[Text] | PathLike = (),
    validation: Documents | None = None,
    seed: int = 0,
    threads: int | None = None,
    precision: str | None = None,
    progress: bool | None = None,
    after_epoch: Callable[[Model], object] | None = None,
    **settings: Unpack[Settings],
) -> Model:
    """Train a model on labelled documents, or on a file of them.

    Args:
        model: `phrase`, `slsn`, `dqan`, `indep`, `inter-ce`, `inter-ec`, or one of the last three
            with `-w`. By default `phrase` for span labels, and `slsn` for clause labels.
        preset: `default`, the best recipe that we have for the model, or `paper`.
        init: `"builtin"`, a `Model` or its file, to go on from. It keeps its network, preset,
            vectors and categories, and gains any new categories.
        vectors: `"corpus"`, `"hf:NAME_OR_FOLDER"`, a file, `WordVectors` or gensim `KeyedVectors`.
            By default `"builtin"` for English and Chinese, and `"corpus"` for other languages.
        unlabelled: More text for the vectors, as are any `documents` without labels.
        validation: Scored after each epoch, and used to choose the threshold if the preset and
            `threshold` leave it open. By default the share `held_out` of `documents`.
        seed: The same seed gives the same weights, on any number of threads.
        threads: By default OMP_NUM_THREADS, or else the cores that this process may use. An
            ensemble's members share them, and train side by side.
        precision: `fp32`, `bf16` or `auto`. By default `fp32` at the paper preset, else `auto`.
        progress: Show a bar and a summary on stderr. By default, in a terminal or a notebook.
        after_epoch: Called with the member in training, after each epoch at which it is whole.
            Members then train one after another.
        settings: Any of `ecpe_fast.Settings`, in place of the preset's.

    Raises:
        Interrupted: On Ctrl-C, with the best model so far.
    """
    start = None if init is None else (init if isinstance(init, Model) else load(init)).contents
    if start:
        if model not in (None, start.name) or preset not in (None, start.preset):
            raise InputError(f"init is a {start.name} model at the {start.preset} preset")
        if vectors is not None:
            raise InputError("init keeps its own vectors: leave vectors out")
        model, preset, vectors = start.name, start.preset, start.vectors
    preset = "default" if preset is None else preset
    precision = cpu.precision_among(
        precision or ("fp32" if preset == "paper" else "auto"), PRECISIONS
    )
    threads, seed = cpu.thread_count(threads), checked_seed(seed)
    if after_epoch is not None and not callable(after_epoch):
        raise InputError("after_epoch must be a function that takes a Model")
    training = None
    try:
        with Progress(progress) as shown:
            given = documents_in(documents)
            model = model_for(given) if model is None else model
            share = settings_for(model, preset, settings, documents=1)["held_out"]
            name = str(documents) if isinstance(documents, str | os.PathLike) else ""
            data = TrainingData(given, validation, share, seed, name, start)
            if start:
                chosen = continued_settings(start, settings, data.training)
            else:
                suited = conversation_settings(model, preset, data.training)
                chosen = settings_for(model, preset, suited | settings, len(data.training))
            fixed = set(chosen if start or preset == "paper" else settings)
            chosen |= fitted_reach(chosen, data.training, fixed)
            source = "auto" if vectors is None else vectors
            blank, corpus, extra = set_up(
                model, preset, chosen, data, unlabelled, source, start, seed
            )
            shown.start(data, extra)
            training = _Training(blank, corpus, data, start, threads)
            starts = start.members if start else [{}] * chosen["ensemble"]
            jobs = [
                partial(training.add_member, number, weights, seed, precision, shown, after_epoch)
                for number, weights in enumerate(starts, 1)
            ]
            run_all(jobs, threads, in_turn=bool(after_epoch) or any(map(is_long, data.training)))
            trained = training.finish()
            shown.finish(trained)
            return trained
    except KeyboardInterrupt:
        whole = training.finish() if training and training.best else None
        raise Interrupted(whole) from None


class _Training:
    """The state of one call to `train`. Its members may be added from several threads."""

    def __init__(
        self,
        blank: Contents,
        corpus: Corpus,
        data: TrainingData,
        start: Contents | None,
        threads: int,
    ) -> None:
        self._blank, self._corpus, self._threads = blank, corpus, threads
        self._validation, self._fingerprints = data.validation, data.fingerprints
        self._documents, self._start = data.training, start
        self._untuned: float = start.settings["threshold"] if start else UNTUNED
        self._history: list[Epoch] = []
        self._members: dict[int, Weights] = {}  # the finished ones, by number
        self.best: Weights = {}  # the best epoch so far, in case of Ctrl-C
        self._best_f1, self._choosing = 0.0, threading.Lock()

    def add_member(
        self,
        member: int,
        start: Weights,
        seed: int,
        precision: str,
        shown: Progress,
        after_epoch: Callable[[Model], object] | None,
        threads: int,
    ) -> None:
        settings, network = self._blank.settings, self._blank.network()
        own = cast(TrainingSettings, settings)
        shown.expect(own["ensemble"] * sum(one.epochs for one in schedules(network, own)))
        random = np.random.default_rng([seed, member])
        for stage, epoch, loss, seconds, fitted in fit(
            network, start, self._corpus, own, random, precision, threads, shown.advance
        ):
            weights = fitted and averaged_with(start, fitted, own.get("init_share", 0))
            scores = None
            if weights:
                current = self._model([weights], settings.get("threshold", self._untuned), threads)
                scores = current.evaluate(self._validation) if self._validation else None
                with self._choosing:
                    if (f1 := scores.pair.f1 if scores else 0.0) >= self._best_f1:
                        self._best_f1, self.best = f1, weights
            record = Epoch(member, stage, epoch, loss, seconds, scores)
            self._history.append(record)
            shown.report(record)
            if weights and after_epoch:
                after_epoch(current)
        assert weights
        self._members[member] = weights

    def finish(self) -> Model:
        """The finished members, or else the best epoch."""
        members = [self._members[number] for number in sorted(self._members)] or [self.best]
        threshold, validation = self._blank.settings.get("threshold"), self._validation
        model = self._model(members, UNTUNED if threshold is None else threshold, self._threads)
        scores = None
        if self._start and threshold is None and len(validation) < _ENOUGH_FOR_A_NEW_THRESHOLD:
            before = Model(self._start, threads=self._threads)
            threshold = carried = carried_threshold(before, model, self._documents)
            model = self._model(members, carried, self._threads)
        if validation and threshold is None:
            scores = cross_fitted_scores(model, validation)
            model = self._model(members, choose_threshold(model, validation), self._threads)
        elif validation:
            scores = model.evaluate(validation)
        whole = replace(model.contents, held_out_scores=scores, fingerprints=self._fingerprints)
        return Model(whole, threads=self._threads)

    def _model(self, members: list[Weights], threshold: float, threads: int) -> Model:
        if not all(np.isfinite(weight).all() for one in members for weight in one.values()):
            raise TrainingError("training diverged to NaN or infinity: try a lower learning_rate")
        contents = replace(
            self._blank,
            settings=self._blank.settings | {"ensemble": len(members), "threshold": threshold},
            members=members,
            history=sorted(self._history, key=lambda epoch: epoch.member),
        )
        return Model(contents, threads=threads)
