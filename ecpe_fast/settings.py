"""How a setting is described and checked. Each owner lists its own, as a TypedDict of these:

radius: Annotated[int, About("clauses searched on each side", 0, 100)]
"""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from ecpe_fast.errors import InputError

Values = dict[str, Any]  # settings of any owners, by name


class About(NamedTuple):
    """What a setting means, and the values that it may take."""

    meaning: str
    lowest: float = 0
    highest: float = 1
    predicts: bool = False  # prediction depends on it, so a model's file must have it


Descriptions = dict[str, tuple[type, About]]


def described(*owners: type) -> Descriptions:
    """The type and meaning of each setting in these TypedDicts."""
    return {
        name: (hint.__origin__, hint.__metadata__[0])
        for owner in owners
        for name, hint in owner.__annotations__.items()
    }


def checked(given: Mapping[str, Any], known: Descriptions) -> Values:
    """The settings as plain Python values, if each is known, of its type and in its range."""
    if unknown := given.keys() - known.keys():
        from difflib import get_close_matches

        name = min(unknown)
        hints = [f": did you mean {close}?" for close in get_close_matches(name, known, 1)]
        raise InputError(f"there is no setting {name!r}{''.join(hints)}")
    return {name: _checked(name, value, *known[name]) for name, value in given.items()}


def _checked(name: str, value: Any, kind: type, about: About) -> Any:
    if kind in (bool, str):
        if not isinstance(value, kind):
            raise InputError(f"{name} must be a {kind.__name__}, not {value!r}")
        return value
    is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
    if not is_number or not about.lowest <= value <= about.highest:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(
            f"{name} must be {wanted} from {about.lowest:g} to {about.highest:g}, not {value!r}"
        )
    return kind(value)
