"""Adam, which also keeps a running average of the weights."""

import math

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, aligned_zeros
from ecpe_fast.errors import TrainingError
from ecpe_fast.layers import Parameters
from ecpe_fast.training.settings import TrainingSettings

# Going on from a model is slow, so as to keep what it knew. A new category could not be learned
# at that rate, so its weights have their own.
_ADDED_RATE = 0.02


class Optimiser:
    def __init__(
        self, parameters: Parameters, learning_rate: float, settings: TrainingSettings, updates: int
    ) -> None:
        """`updates`: about how many will be taken."""
        self._parameters, self._learning_rate, self._settings = parameters, learning_rate, settings
        size = len(parameters.values)
        self._moments = aligned_zeros(size), aligned_zeros(size)
        self._average = aligned_zeros(size) if settings["average"] else None
        self._decay = 1 - 1 / max(settings["average"] * updates, 1)
        self._updates, self._planned = 0, updates

    def update(self, loss: float, threads: int) -> None:
        """Move the weights against their gradients, and zero those."""
        parameters, settings = self._parameters, self._settings
        self._updates += 1
        # The average leaves the random starting weights out, as Adam's moments leave zero out.
        decay = 1 - (1 - self._decay) / (1 - self._decay**self._updates)
        done = min((self._updates - 1) / self._planned, 1)
        before = [added.copy() for added in parameters.added]
        norm = _native.adam(
            parameters.values,
            parameters.gradients,
            *self._moments,
            self._average,
            self._updates,
            self._learning_rate * (1 - settings["rate_decay"] * done),
            settings["clip_norm"] or math.inf,
            settings["weight_decay"],
            decay,
            threads,
        )
        if 0 < self._learning_rate < _ADDED_RATE:
            for added, old in zip(parameters.added, before, strict=True):
                added += (_ADDED_RATE / self._learning_rate - 1) * (added - old)
        parameters.changed()
        if not (math.isfinite(loss) and math.isfinite(norm)):
            raise TrainingError(
                f"training diverged at update {self._updates}: the loss or its gradient is NaN or "
                "infinite; try a lower learning_rate"
            )

    def weights(self) -> dict[str, Floats]:
        """A copy of the weights to predict with: their average, if one is kept."""
        flat = self._parameters.values if self._average is None else self._average
        every = {name: weight.value for name, weight in self._parameters.weights.items()}
        return every | self._parameters.views(flat.copy())
