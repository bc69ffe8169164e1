"""A Python function as a solver. Its calls of `maze.neighbours` are its steps."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from types import CodeType
from typing import Any

import numpy as np

from mazekit.core.ends import as_position
from mazekit.core.maze import Maze
from mazekit.core.threads import thread_count
from mazekit.kernels import clock, uncounted
from mazekit.kernels.arrays import Array
from mazekit.lab.answers import Answer, longest_answer
from mazekit.lab.functions import FromFile, compiled, crashes_reported, importing_from
from mazekit.lab.own import Attempt, OwnSolver, Progress
from mazekit.lab.stopping import Stop, within
from mazekit.solvers.table import SOLVERS

_BATCH = 1 << 13  # steps between looks at the limit and reports of progress
_GIVEN = "a solver gets the maze, and may ask for start, goal, goals, costs, seed or diagonal"


class Function(OwnSolver):
    """Its options are its parameters after the maze, and `diagonal`, which `neighbours` obeys."""

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        self.function = function
        self.folder = function.folder if isinstance(function, FromFile) else None
        named = function.func if isinstance(function, partial) else function
        self.name = name or str(getattr(named, "__name__", type(named).__name__))
        self.name += "()" * (self.name in SOLVERS)  # It must not pass for one of ours.
        try:
            _, *others = inspect.signature(function).parameters.values()
        except ValueError:  # It has no parameter, or hides them: calling it will tell.
            others = []
        self.takes = [
            it.name for it in others if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)
        ]
        self.needs = [it.name for it in others if it.default is it.empty]
        code = getattr(named, "__code__", None)
        if isinstance(named, FromFile):
            code = compiled(named.source, str(named.file))
        costs = ["costs"] * _mentions(code, "costs")  # as in `maze.costs`
        self.options = tuple(dict.fromkeys([*self.takes, "diagonal", *costs]))

    def call(self, maze: Maze, options: dict[str, Any]) -> Any:
        """Its answer, with no steps counted."""
        maze = _with_costs(maze, options)
        if options.get("diagonal"):
            maze = maze.with_ends()
            vars(maze)["neighbours"] = partial(maze.neighbours, diagonal=True)
        with importing_from(self.folder), crashes_reported():
            return self._bound(maze, options)()

    def _bound(self, maze: Maze, options: dict[str, Any]) -> Callable[[], Any]:
        """The call. The function gets the ends too, if it asks for them by name."""
        known = {"start": maze.start, "goal": maze.goal, "goals": maze.goals} | options
        if "costs" in known:
            known["costs"] = np.asarray(known["costs"])
        elif "costs" in self.needs:
            known["costs"] = np.where(maze.walls, np.inf, 1.0)
        if "threads" in self.needs:
            known["threads"] = thread_count(options.get("threads"))
        if "diagonal" in self.needs:
            known.setdefault("diagonal", False)
        arguments = {name: known[name] for name in self.takes if name in known}
        function = (
            self.function.__wrapped__ if isinstance(self.function, FromFile) else self.function
        )

        def call() -> Any:
            try:
                answer = function(maze, **arguments)
            except TypeError as error:
                if error.__traceback__ and not error.__traceback__.tb_next:  # It never began.
                    raise TypeError(f"{error}; {_GIVEN}") from None
                raise
            if answer is None:  # It may have printed its path, or lack a return.
                return Answer("no-path", ", but it returned None")
            is_lazy = isinstance(answer, Iterator)  # Then its work is still to come.
            return [*islice(answer, longest_answer(maze))] if is_lazy else answer

        return call

    def attempt(
        self, maze: Maze, options: dict[str, Any], limit: int, seconds: float, progress: Progress
    ) -> Attempt:
        trace = _Trace(_with_costs(maze, options), options.get("diagonal", False), limit, progress)
        call, answer, times = self._bound(trace.maze, options), None, []

        def run() -> None:
            nonlocal answer
            times.append(clock())
            answer = call()
            times.append(clock())

        with importing_from(self.folder), crashes_reported():
            in_time = within(seconds, run)
        took = [*times, clock()][1] - times[0] if times else 0.0  # If stopped, it has no end.
        if trace.interruption:
            raise trace.interruption
        steps = trace.steps()
        stopped = f"{limit:,} steps" if len(steps) > limit else "" if in_time else f"{seconds:g} s"
        return Attempt(None if stopped else answer, took, steps, stopped)


def _mentions(code: object, attribute: str) -> bool:
    return isinstance(code, CodeType) and (
        attribute in code.co_names or any(_mentions(each, attribute) for each in code.co_consts)
    )


def _with_costs(maze: Maze, options: dict[str, Any]) -> Maze:
    """The maze, with the costs by which the answer will be priced."""
    return maze.with_costs(options["costs"]) if "costs" in options else maze


class _Trace:
    """A copy of a maze whose `neighbours` records each call. Storing the calls is not timed."""

    interruption: Exception | None = None  #: what `progress` raised

    def __init__(self, maze: Maze, diagonal: bool, limit: int, progress: Progress) -> None:
        self.limit, self.progress = limit, progress
        self.stored: list[Array] = []
        self.count = 0
        self.pending: list[int] = []
        self.maze = maze.with_ends()
        pending, record = self.pending, self.pending.extend  # Local names are the quickest.
        axes, shape = len(maze.shape), maze.shape
        around, grid, layout = maze.tiling.neighbours, maze.grid.data, maze.layout
        room = axes * min(_BATCH, limit + 1)

        def neighbours(position: Any, *, diagonal: bool = diagonal) -> Any:
            nonlocal room
            here = as_position(position, "position", shape)
            record(here)
            if len(pending) >= room:
                room = axes * self._pause()
            return maze.neighbours(here, diagonal=True) if diagonal else around(grid, layout, here)

        neighbours.__qualname__ = "Maze.neighbours"  # as a wrong call's message should have it
        vars(self.maze)["neighbours"] = neighbours

    def _pause(self) -> int:
        """Store the calls, stop the solver if that is due, and say how many steps it may take."""
        with uncounted():
            self._store()
            try:
                if self.progress:
                    self.progress(self.count)
            except Exception as error:
                self.interruption = error
        if self.count > self.limit or self.interruption:
            raise Stop
        return min(_BATCH, self.limit + 1 - self.count)

    def _store(self) -> None:
        positions = np.array(self.pending, np.int32).reshape(-1, len(self.maze.shape))
        self.pending.clear()
        self.stored.append(self.maze.tiling.to_indices(positions).astype(np.int32))
        self.count += len(positions)

    def steps(self) -> Array:
        self._store()
        return np.concatenate(self.stored)
