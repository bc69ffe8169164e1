"""The one error that bad input raises, and the checks that raise it."""

import math
import numbers
import operator
from collections.abc import Collection
from typing import Any


class MazeError(ValueError):
    """Bad input, with its cause in one line. A maze with no path is an answer, not an error."""


def whole(name: str, value: Any, low: int = 0, high: int = 2**63 - 1) -> int:
    """`value` as an int from `low` to `high`. A float with no fraction, such as 1e6, will do."""
    try:
        exact = isinstance(value, float) and value.is_integer()
        number = int(value) if exact else operator.index(value)
    except TypeError:
        raise MazeError(f"{name} must be a whole number, not {brief(value)}") from None
    if number < low:
        raise MazeError(f"{name} must be at least {low:,}, not {brief(number)}")
    if number > high:
        raise MazeError(f"{name} must be at most {high:,}, not {brief(number)}")
    return number


def real(name: str, value: Any, low: float = 0.0, high: float = math.inf) -> float:
    """`value` as a float from `low` to `high`, never NaN."""
    if not isinstance(value, numbers.Real) or not low <= value <= high:  # type: ignore[operator]
        span = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise MazeError(f"{name} must be a number {span}, not {brief(value)}")
    return float(value)


def one_of(kind: str, name: Any, known: Collection[str]) -> str:
    """The name in `known` that `name` spells, whatever its case and with `_` or `-`."""
    spellings = {_spelling(each): each for each in known}
    wanted = _spelling(str(name))
    if wanted in spellings:
        return spellings[wanted]
    from difflib import get_close_matches

    near = get_close_matches(wanted, spellings, n=1)
    hint = f"did you mean {spellings[near[0]]!r}?" if near else f"choose from {', '.join(known)}"
    raise MazeError(f"unknown {kind} {brief(name)}; {hint}")


def brief(value: Any) -> str:
    """A user's value, short and on one line, for a message."""
    import reprlib

    return " ".join(reprlib.repr(value).split())


def _spelling(name: str) -> str:
    return name.strip().lower().replace("_", "-")
