"""A ragged batch, and the index arrays that turn it into rectangles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import ArrayLike

from benchmarks.buckets import length_buckets, padded_rows, starts_of


class Sequences:
    """Ragged rows as time-major length buckets.

    The reverse direction gets its own reversed copy, so in both directions the padding comes
    after the last real step, where it can reach neither a state nor a gradient.
    """

    @torch.inference_mode(False)  # a batch that was predicted on may be trained on next
    def __init__(self, lengths: ArrayLike, slack: int) -> None:
        lengths = np.asarray(lengths, np.int64)
        starts = starts_of(lengths)
        owner = np.repeat(np.arange(len(lengths)), lengths)
        mirror = (2 * starts + lengths - 1)[owner] - np.arange(len(owner))
        self.count = len(lengths)
        self.owner = torch.from_numpy(owner)  # [rows]: each row's sequence
        self.start = torch.from_numpy(starts[owner])  # [rows]: its sequence's first row
        self.stop = torch.from_numpy((starts + lengths)[owner])

        self.shapes = []  # (steps, sequences) of each bucket
        sources, slots, used = [np.empty(0, np.int64)], np.empty(len(owner), np.int64), 0
        for bucket in length_buckets(lengths, slack):
            rows, real = padded_rows(starts[bucket], lengths[bucket])
            slots[rows[real]] = used + np.flatnonzero(real)
            used += rows.size
            self.shapes.append(rows.shape)
            sources.append(rows.ravel())
        source = np.concatenate(sources)
        # For each direction: the row that fills each slot, and the slot that holds each row.
        self.sources = torch.from_numpy(source), torch.from_numpy(mirror[source])
        self.slots = torch.from_numpy(slots), torch.from_numpy(slots[mirror])


@dataclass
class Batch:
    """Documents end to end. Clause indices count through the whole batch."""

    vectors: ArrayLike  # [words, D]
    clause_lengths: ArrayLike  # [clauses]: words in each
    document_lengths: ArrayLike  # [documents]: clauses in each
    emotions: ArrayLike = ()  # [clauses]: 0 or 1
    causes: ArrayLike = ()  # [clauses]: 0 or 1
    pairs: ArrayLike = ()  # [pairs, 2]: gold (emotion, cause)
    candidates: ArrayLike = ()  # [candidates, 2]: what step two classifies
    speakers: ArrayLike = ()  # [clauses]: a number for each speaker, and -1 where unknown
    categories: ArrayLike = ()  # [clauses]: -1 where there is none
    spans: ArrayLike = ()  # [spans, 4]: a pair, and its cause's first word and last word + 1
    slack: int = 150  # see `length_buckets`

    @cached_property
    def words(self) -> Sequences:
        return Sequences(self.clause_lengths, self.slack)

    @cached_property
    def clauses(self) -> Sequences:
        return Sequences(self.document_lengths, self.slack)

    def labels(self, side: str) -> torch.Tensor:
        return indices(self.emotions if side == "emotion" else self.causes)

    def candidate_clauses(self) -> tuple[torch.Tensor, torch.Tensor]:
        return indices(self.candidates).reshape(-1, 2).unbind(1)

    def same_speaker(self, one: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
        """1 or 0, and 2 where a speaker is unknown or `other` is outside `one`'s document."""
        speakers = indices(self.speakers)
        inside = (other >= self.clauses.start[one]) & (other < self.clauses.stop[one])
        a, b = speakers[one], speakers[other * inside]
        return torch.where(inside & (a >= 0) & (b >= 0), (a == b).long(), 2)

    def is_pair(self, emotion: torch.Tensor, cause: torch.Tensor) -> torch.Tensor:
        gold, size = indices(self.pairs).reshape(-1, 2), self.words.count
        return torch.isin(emotion * size + cause, gold[:, 0] * size + gold[:, 1]).long()


def indices(values: ArrayLike) -> torch.Tensor:
    return torch.from_numpy(np.array(values, np.int64))
