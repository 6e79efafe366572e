"""Documents as the peers take them, with the words already turned into rows of a table."""

from dataclasses import dataclass

import numpy as np

SIDES = ("emotion", "cause")

Pairs = dict[tuple[int, int, int], float]  # (document, emotion, cause) -> score


@dataclass
class Example:
    number: int
    words: np.ndarray  # [words]: rows of the table
    lengths: np.ndarray  # [clauses]: words in each


@dataclass
class Problem:
    """All that a peer is given."""

    model: str
    settings: dict
    weights: dict[str, np.ndarray]
    table: np.ndarray  # [distinct words, D]
    examples: list[Example]

    @property
    def gate(self) -> float:
        """What SLSN's anchors must pass."""
        mean = self.settings["decoding"] == "mean"
        return self.settings["candidate_threshold" if mean else "threshold"]


class Chunk:
    """Examples end to end."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples
        self.words = np.concatenate([example.words for example in examples])
        self.clause_lengths = np.concatenate([example.lengths for example in examples])
        self.document_lengths = np.array([len(example.lengths) for example in examples])
        self.places = [(one.number, at) for one in examples for at in range(len(one.lengths))]

    def named(self, pairs: dict[tuple[int, int], float]) -> Pairs:
        """From the chunk's clause indices to each document's own."""
        return {(*self.places[e], self.places[c][1]): score for (e, c), score in pairs.items()}


def chunks(examples: list[Example], size: int) -> list[Chunk]:
    return [Chunk(examples[at : at + size]) for at in range(0, len(examples), size)]


def decode(searches: list[tuple[str, np.ndarray, np.ndarray, np.ndarray]], settings: dict) -> dict:
    """SLSN's (emotion, cause) -> score, from (side, anchors, P(anchor), P(partner) by offset)."""
    scores, threshold, mean = {}, settings["threshold"], settings["decoding"] == "mean"
    for side, *arrays in searches:
        for anchor, own, partners in zip(*(array.tolist() for array in arrays), strict=True):
            for other, partner in enumerate(partners, anchor - settings["radius"]):
                pair = (anchor, other) if side == "emotion" else (other, anchor)
                if mean:
                    scores[pair] = scores.get(pair, 0.0) + own * partner / 2
                elif partner > threshold:  # U, the paper's
                    scores[pair] = max(scores.get(pair, 0.0), min(own, partner))
    return {pair: score for pair, score in scores.items() if score > threshold}
