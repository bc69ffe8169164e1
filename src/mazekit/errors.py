"""The one error that bad input raises, and the checks that raise it."""

import math
import numbers
import operator
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np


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
    if isinstance(value, numbers.Real) and low <= value <= high:  # type: ignore[operator]
        with suppress(OverflowError):
            return float(value)
    span = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
    raise MazeError(f"{name} must be a number {span}, not {brief(value)}")


def flag(name: str, value: Any) -> bool:
    """`value` as a bool. 0, 1 and None will do, but not text such as "no"."""
    if value is None or (np.isscalar(value) and value in (0, 1)):
        return bool(value)
    raise MazeError(f"{name} must be True or False, not {brief(value)}")


def one_of(kind: str, name: Any, known: Collection[str]) -> str:
    """The name in `known` that `name` spells, whatever its case and with `_` or `-`."""
    spellings = {_spelling(each): each for each in known}
    wanted = _spelling(name if isinstance(name, str) else brief(name))
    if wanted in spellings:
        return spellings[wanted]
    near = nearest_name(wanted, spellings)
    hint = f"did you mean {spellings[near]!r}?" if near else f"choose from {', '.join(known)}"
    raise MazeError(f"unknown {kind} {brief(name)}; {hint}")


def nearest_name(name: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    """The known name that `name` may be a slip for. A `cutoff` nearer 1 asks for a closer one."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, known, 1, cutoff)), None)


def brief(value: Any) -> str:
    """A user's value, short and on one line, for a message."""
    import reprlib

    try:
        return " ".join(reprlib.repr(value).split())
    except ValueError:  # Python refuses to write a number of thousands of digits.
        return "a huge number"


def _spelling(name: str) -> str:
    return name.strip().lower().replace("_", "-")
