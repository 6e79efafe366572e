"""A text as clauses, with its labels if it has any."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ecpe_fast.errors import InputError

Unit = Literal["clause", "utterance"]


@dataclass(init=False, slots=True)
class Document:
    """One text, cut into clauses. Clause indices count from 0.

    Attributes:
        clauses: The clauses' text.
        pairs: Distinct (emotion, cause) indices, sorted. `[]` means labelled and without a
            pair. `None` means unlabelled: never trained on or scored.
        emotions: Emotion clause -> category, with `&` between several.
        id: Any name, carried to predictions.
        unit: Whether the clauses are parts of sentences or whole turns of a conversation.
        segmented: The clauses already have spaces between their words.
    """

    clauses: list[str]
    pairs: list[tuple[int, int]] | None
    emotions: dict[int, str]
    id: str | None
    unit: Unit
    segmented: bool

    def __init__(
        self,
        clauses: Iterable[str],
        pairs: Iterable[tuple[int, int]] | None = None,
        emotions: Mapping[int, str] | None = None,
        id: str | int | None = None,
        *,
        unit: Unit = "clause",
        segmented: bool = False,
    ) -> None:
        self.id = None if id is None else str(id)
        self.unit = unit
        self.segmented = segmented
        if unit not in ("clause", "utterance"):
            raise self._fault(f"unit must be 'clause' or 'utterance', not {unit!r}")
        if isinstance(clauses, str | bytes | Mapping) or not isinstance(clauses, Iterable):
            raise self._fault(f"clauses must be a list of strings, not {type(clauses).__name__}")
        self.clauses = list(clauses)
        if not all(isinstance(clause, str) for clause in self.clauses):
            raise self._fault("every clause must be a string")
        try:
            self.pairs = (
                None if pairs is None else sorted({(self._at(e), self._at(c)) for e, c in pairs})
            )
            self.emotions = {self._at(at): name for at, name in (emotions or {}).items()}
        except InputError:
            raise
        except (TypeError, ValueError, AttributeError):
            raise self._fault(
                "pairs must be (emotion, cause) clause indices, "
                "and emotions a map from clause index to category"
            ) from None
        if not all(isinstance(name, str) and name for name in self.emotions.values()):
            raise self._fault("every category must be a non-empty string")

    @property
    def emotion_clauses(self) -> set[int]:
        """The clauses that are the emotion of a pair or have a category."""
        return {emotion for emotion, _ in self.pairs or ()} | self.emotions.keys()

    @property
    def cause_clauses(self) -> set[int]:
        """The clauses that are the cause of a pair."""
        return {cause for _, cause in self.pairs or ()}

    def _at(self, index: int) -> int:
        index = operator.index(index)
        if not 0 <= index < len(self.clauses):
            raise self._fault(
                f"clause index {index} is out of range: "
                f"there are {len(self.clauses)} clauses, counted from 0"
            )
        return index

    def _fault(self, cause: str) -> InputError:
        return InputError(cause if self.id is None else f"document {self.id}: {cause}")
