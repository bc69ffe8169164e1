"""What a user's function and a user's program share: they run once, and are then checked."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.search import NOWHERE
from mazekit.errors import MazeError
from mazekit.kernels import clock
from mazekit.kernels.arrays import Array
from mazekit.lab.answers import Answer
from mazekit.lab.checking import Judge
from mazekit.lab.playback import Record

Progress = Callable[[int], object] | None


class SolverError(MazeError):
    """A user's own solver failed to load, or crashed. Any exception of its own is the cause."""


class Attempt(NamedTuple):
    """One run, before it is checked."""

    answer: Any
    seconds: float
    steps: Array | None = None  #: the index of each, if they can be seen
    stopped: str = ""  #: the limit that ended it, if one did


class OwnSolver:
    """A user's solver. It stands where a row of the table of solvers does."""

    address = None  #: internal: it has no `Search` class
    name: str  #: what results and tables call it
    options: tuple[str, ...]  #: the options of `solve` that it takes
    raises = True  #: internal: whether a crash raises, or is a wrong answer

    def surely_optimal(self, options: dict[str, Any]) -> bool:
        """Internal: no answer is trusted."""
        return False

    def attempt(
        self, maze: Maze, options: dict[str, Any], limit: int, seconds: float, progress: Progress
    ) -> Attempt:
        """Internal: run it for so many steps and seconds. Raises `SolverError` if it crashes."""
        raise NotImplementedError

    def solve(
        self, maze: Maze, options: dict[str, Any], limit: int, seconds: float, progress: Progress
    ) -> Result:
        """Internal: run it, and check its answer. The result has the verdict's details."""
        judge = Judge(maze, options.get("diagonal", False), options.get("costs"))
        options |= judge.terrain
        began = clock()
        try:
            attempt = self.attempt(maze, options, limit, seconds, progress)
        except SolverError as error:
            if self.raises:
                raise
            attempt = Attempt(Answer("unreadable", f"crashed: {error}"), clock() - began)
        record = judge.record(attempt.answer)
        if attempt.steps is not None:
            record = record._replace(steps=attempt.steps, is_walk=False)
        elif len(record.steps) > limit:
            attempt = attempt._replace(stopped=f"{limit:,} steps")
        if attempt.stopped:
            note = f"reached the limit of {attempt.stopped}"
            details = record.details | dict.fromkeys(("valid", "legal", "optimal"), False)
            details["fault"] = None
            steps, nothing = record.steps[:limit], np.empty(0, int)
            record = Record("gave-up", NOWHERE, None, note, details, steps, nothing)
        elif record.details["optimal"]:
            record = record._replace(note="")
        result = Result(record.finished(maze), self.name, options, record.play)
        result.seconds = attempt.seconds
        return result

    def __repr__(self) -> str:
        return f"<Solver {self.name}>"
