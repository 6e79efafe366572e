"""A result too long to hold as Python objects, such as a million emotions."""

from collections.abc import Callable, Iterator, Sequence
from operator import eq
from typing import Any, TypeVar

from ecpe_fast.arrays import Ints

Item = TypeVar("Item")

_AT_ONCE = 4096


class LazyList(Sequence[Item]):
    """Reads as a list does. `make` gives the items of some `rows` whenever those are read."""

    def __init__(self, rows: Ints, make: Callable[[Ints], list[Item]]) -> None:
        self._rows, self._make = rows, make

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        rows = self._rows[at]
        return self._make(rows) if isinstance(at, slice) else self._make(rows[None])[0]

    def __iter__(self) -> Iterator[Item]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self[start : start + _AT_ONCE]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, list | LazyList)
            and len(self) == len(other)
            and all(map(eq, self, other))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)

    def __repr__(self) -> str:
        return f"<{len(self):,} items>"
