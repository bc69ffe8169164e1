"""Mazes as text: grids of characters, tables, lists and drawings.

Text does not say what it is. So at each step the readers propose readings, check each against the
whole file, and go on only with one that alone explains it.
"""

from collections.abc import Callable, Mapping
from typing import TypeVar

from mazekit.errors import MazeError

Reading = TypeVar("Reading")


class EndsOffTheFloor(MazeError):
    """No way of counting puts the ends that a file lists on this reading's open squares."""


def only(question: str, proposals: Mapping[str, Callable[[], Reading]]) -> Reading:
    """The reading that passes its checks. Each proposal's key is the option that would choose it.

    If several pass and differ the user is asked. If none does, the first one's error is raised.
    """
    passed, errors = {}, []
    for option, propose in proposals.items():
        try:
            passed[option] = propose()
        except MazeError as error:
            errors.append(error)
    if not passed:
        raise errors[0]
    first, *others = passed.values()
    if any(other != first for other in others):
        raise MazeError(f"cannot tell {question}; give {' or '.join(passed)}")
    return first
