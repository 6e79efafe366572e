"""The progress bar and the summary of a training run, on stderr."""

import sys
import threading
from typing import Any

from ecpe_fast.model import Model
from ecpe_fast.model.file import Epoch
from ecpe_fast.training.data import TrainingData

_BAR = "{desc} {percentage:3.0f}%|{bar}| epoch {n:.0f}/{total} [{elapsed}<{remaining}{postfix}]"


class Progress:
    """Silent unless `shown`, which by default means in a terminal or a notebook."""

    def __init__(self, shown: bool | None) -> None:
        watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._shown = watched if shown is None else shown
        self._bar: Any = None
        self._lock = threading.Lock()  # members may train side by side

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def start(self, data: TrainingData, unlabelled: int) -> None:
        self._say(
            f"Documents: {len(data.training):,} to train on, {len(data.validation):,} for "
            f"validation, {unlabelled:,} unlabelled (for the word vectors only)."
        )

    def expect(self, epochs: int) -> None:
        with self._lock:
            if self._shown and self._bar is None:
                from tqdm import tqdm

                pause = 0.1 if sys.stderr.isatty() else 2  # a log should stay short
                self._bar = tqdm(desc="Training", total=epochs, bar_format=_BAR, mininterval=pause)

    def advance(self, epochs: float) -> None:
        if self._bar is not None:
            with self._lock:
                self._bar.update(min(epochs, self._bar.total - self._bar.n))

    def report(self, epoch: Epoch) -> None:
        if self._bar is not None:
            f1 = f", validation F1 {epoch.validation.pair.f1:.3f}" if epoch.validation else ""
            self._bar.set_postfix_str(f"loss {epoch.loss:.4f}{f1}", refresh=False)

    def finish(self, model: Model) -> None:
        self.__exit__()
        if scores := model.held_out:
            self._say(
                f"Held-out pair F1 {scores.pair.f1:.3f} on {scores.documents:,} documents. "
                f"The threshold is {model.settings['threshold']:.2f}."
            )

    def _say(self, line: str) -> None:
        if self._shown:
            from tqdm import tqdm

            tqdm.write(line, file=sys.stderr)  # above the bars of other folds
