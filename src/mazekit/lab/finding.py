"""The ways of naming a solver of one's own."""

import os
from typing import Any

from mazekit.errors import MazeError, brief
from mazekit.lab.function_solver import Function
from mazekit.lab.functions import load
from mazekit.lab.own import OwnSolver


def as_solver(given: Any) -> OwnSolver:
    """A function, "file.py:function" or "run:COMMAND" as a solver. A file is read afresh."""
    if isinstance(given, OwnSolver):
        return given
    if isinstance(given, str) and given.startswith("run:"):
        from mazekit.lab.programs import Program

        return Program(given.removeprefix("run:"))
    if isinstance(given, str | os.PathLike):
        return Function(load(os.fspath(given)), os.fspath(given))
    if callable(given):
        return Function(given)
    kinds = 'a name, a function, "file.py:function" or "run:COMMAND"'
    raise MazeError(f"a solver is {kinds}, not {brief(given)}")
