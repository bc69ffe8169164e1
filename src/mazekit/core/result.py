"""What a solver found."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from mazekit.core.display import Drawable
from mazekit.core.maze import Maze
from mazekit.core.search import ENDLESS, NOWHERE, Search, Status, drive
from mazekit.errors import whole
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property


class Result(Drawable):
    """The answer of `solve`. What a solver adds in `details` is also read as attributes."""

    maze: Maze  #: the maze, with the ends that were used
    solver: str  #: the solver's name
    #: "solved", "no-path" or "gave-up"; "wrong" for a bad answer of your own; or "paused"
    status: Status
    path: Array  #: int32 positions from start to goal; empty with no path, or on giving up
    length: float | None  #: moves, or their summed cost; None unless solved
    steps: int  #: its work: positions expanded, moves with backtracking, or ticks
    seconds: float = 0.0  #: the time that it took, without compiling
    seed: int | None  #: None for a solver that draws no random numbers
    options: dict[str, Any]  #: the solver's options, seed included: enough to run it again
    note: str  #: why it gave up or was wrong, or anything else to know; often ""
    details: dict[str, Any]  #: the solver's further facts, such as the gas's `winner`
    walkers: Array = NOWHERE  #: where the walkers or particles of a paused result stand

    def __init__(
        self,
        search: Search,
        solver: str,
        options: dict[str, Any],
        begin: Callable[..., Search] | None = None,
    ) -> None:
        self.maze = search.maze
        self.solver = solver
        self.status = search.status or "gave-up"
        if search.status == "solved":
            self.path = search.path()
            self.length = search.length(self.path)
        else:
            self.path, self.length = np.empty((0, len(self.maze.shape)), np.int32), None
            if search.status == "wrong":
                self.path = search.path()
        self.steps = search.steps
        self.seed = options.get("seed")
        self.options = options
        self.note = search.note
        self.details = search.details()
        self._search = search
        self._begin = begin or type(search)  # Given the maze and the options, it starts over.

    @property
    def solved(self) -> bool:
        """Whether a path was found."""
        return self.status == "solved"

    @property
    def directed(self) -> bool:
        """Whether the path may keep loops, so that its picture shows arrows."""
        return self._search.directed

    @cached_property
    def visited(self) -> Array:
        """A bool array of the maze's shape: the positions that the solver touched."""
        return self._search.visited()

    @cached_property
    def parents(self) -> Array | None:
        """For each position, the one that it was entered from, or -1. None for a walker."""
        return self._search.parents()

    @cached_property
    def counts(self) -> Array | None:
        """How often the walker stood on each position. None for a search."""
        return self._search.counts()

    @cached_property
    def frontier(self) -> Array | None:
        """A bool array: the positions that still wait to be expanded. None if none ever wait."""
        return self._search.frontier()

    @cached_property
    def g(self) -> Array | None:
        """The cost of the best way found to each position, or NaN. None with no frontier."""
        return self._search.g()

    @cached_property
    def h(self) -> Array | None:
        """The heuristic at each open position, without its weight; 0 for a search that has none."""
        return self._search.h()

    @cached_property
    def f(self) -> Array | None:
        """The priority wherever `g` is known: g + weight × h for A*, and h for greedy search."""
        return self._search.f()

    def at_step(self, step: int) -> "Result":
        """The solver as it stood after `step` steps, to look at or draw.

        Its status is "paused", and its path the route so far. From the last step on, it is this
        result itself.

        >>> from mazekit import solve
        >>> solve([[0, 0, 0, 0]], "dijkstra", start=(0, 0), goal=(0, 3)).at_step(2).visited.tolist()
        [[True, True, True, False]]
        """
        if (step := whole("step", step)) >= self.steps:
            return self
        with closing(self._begin(self.maze, **self.options)) as search:
            drive(search, step)
            paused = Result(search, self.solver, self.options, self._begin)
            paused.path, paused.walkers = search.path(), search.walkers()
        paused.status, paused.note = "paused", f"at step {step:,} of {self.steps:,}"
        return paused

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, as `--json` prints it."""
        names = ("solver", "status", "length", "steps", "seconds", "seed", "note")
        plain = {name: getattr(self, name) for name in names}
        return plain | self.details | {"path": self.path.tolist()}

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["details"][name]
        except KeyError:
            raise AttributeError(f"this result has no attribute {name!r}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.details]

    def __repr__(self) -> str:
        return f"<Result of {self.solver}: {self.status}, length={self.length}, steps={self.steps}>"


def replay(result: Result, pauses: Iterable[int]) -> Iterator[Search]:
    """Run a result's solver again, pausing at each of these rising step counts."""
    with closing(result._begin(result.maze, **result.options)) as search:
        for until in pauses:
            if until >= result.steps and result.status == "no-path":
                until = ENDLESS  # Seeing that nothing is left to try may take no step.
            drive(search, until)
            yield search
