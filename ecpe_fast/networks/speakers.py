"""Who is speaking, which a network sees only as "the same speaker" or "another", never by name."""

import numpy as np

from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import Embedding, Parameters, Run, take_sum
from ecpe_fast.networks.batches import Batch

_EARLIER_TURNS = 2


class SameSpeaker:
    """A learned row for "another speaker" and one for "the same". Unknown speakers add nothing."""

    def __init__(self, parameters: Parameters, name: str, width: int) -> None:
        self.rows = Embedding(parameters, name, 2, width)

    def __call__(self, x: Floats, one: Ints, other: Ints, batch: Batch, run: Run) -> Floats:
        """x, with the row for the clauses `one` and `other` added to each of its own."""
        same = self.rows(batch.same_speaker(one, other).ravel(), run)
        return take_sum([(x, np.arange(len(x))), same], run)


class TurnTaking:
    """Tells each clause whether its speaker also spoke one turn earlier, and two."""

    def __init__(self, parameters: Parameters, width: int) -> None:
        self.earlier = {
            back: SameSpeaker(parameters, f"speakers.{back}", width)
            for back in range(1, _EARLIER_TURNS + 1)
        }

    def __call__(self, s: Floats, batch: Batch, run: Run) -> Floats:
        i = np.arange(len(s))
        start, _ = batch.bounds(i)
        for back, speaker in self.earlier.items():
            s = speaker(s, i, np.where(i - back < start, -1, i - back), batch, run)
        return s
