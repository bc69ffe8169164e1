"""A maze in figures: its shape as a graph, and how hard it is."""

from __future__ import annotations

from math import isfinite
from typing import Any

from numpy.typing import ArrayLike

from mazekit.core.ends import End, Ends
from mazekit.core.maze import Maze, as_maze
from mazekit.core.tables import resolve
from mazekit.kernels import helper, kernel, u64
from mazekit.kernels.arrays import SLICE, Array
from mazekit.kernels.lazy import cached_property
from mazekit.solvers import solve
from mazekit.solvers.components import count_components
from mazekit.tilings.moves import WAYS, Layout, neighbour


def analyze(
    maze: Maze | ArrayLike, *, start: End | None = None, goal: Ends | None = None
) -> Analysis:
    """Count a maze's features. Moves are never diagonal.

    maze: a `Maze`, or an array in which non-zero means wall.
    start, goal: replace the maze's own ends.

    >>> found = analyze([[0, 0, 0], [1, 0, 1]], start=(0, 0), goal=(1, 1))
    >>> found.perfect, found.dead_ends, found.junctions, found.length, found.decisions
    (True, 3, 1, 2, 1)
    """
    return Analysis(as_maze(maze, start, goal))


class Analysis:
    """The answer of `analyze`. What needs a start and a goal is None without them."""

    rows: int  #: in squares, or off the plain grid in cells, as are the counts below
    cols: int  #: likewise
    open_squares: int  #: those that are no wall
    components: int  #: the separate open regions
    loops: int  #: the passages to close before no loop is left; a 2 × 2 open block is one
    dead_ends: int  #: squares with one way out
    junctions: int  #: squares with three or more
    perfect: bool  #: whether exactly one path joins every two open squares
    solvable: bool | None = None  #: whether there is a path
    length: int | None = None  #: the moves of a shortest path
    decisions: int | None = None  #: the squares on that path with more than one way on

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.rows, self.cols = maze.shape[-2:]
        self.open_squares, ways, self.dead_ends, self.junctions = _census(maze)
        self.components = count_components(maze)
        self.loops = ways // 2 - self.open_squares + self.components
        self.perfect = self.components == 1 and self.loops == 0
        if maze.start is not None and maze.goals:
            result = solve(maze, "shortest")
            self.solvable = result.solved
            if result.solved:
                self.length = len(result.path) - 1
                count, path = maze.tiling.moves.bind(_count_decisions), result.path
                self.decisions = count(maze.grid, maze.layout, maze.tiling.to_indices(path))

    @cached_property
    def difficulty(self) -> float | None:
        """A random walk's exact mean ticks from start to goal; infinite if there is no path.

        It is worked out when first read, since it can cost more than all the rest. The
        `difficulty` option of `generate` is another thing: it goes by `rating`.
        """
        if not self.solvable:
            return None if self.solvable is None else float("inf")
        return float(resolve("gas.prediction:mean_exit_time")(self.maze))

    @cached_property
    def rating(self) -> float | None:
        """How hard a person finds it: 0 with no decision, and more for each deep wrong turn."""
        return resolve("puzzles.rating:rating")(self.maze) if self.solvable else None

    def to_dict(self, difficulty: bool = True, rating: bool = True) -> dict[str, Any]:
        """The figures as plain values, as `--json` prints them: None stands for infinity too.

        difficulty, rating: whether to work that figure out. If not, it is None.
        """
        figures = {name: getattr(self, name) for name in Analysis.__annotations__}
        ticks = self.difficulty if difficulty else None
        figures["rating"] = self.rating if rating else None
        return figures | {"difficulty": ticks if ticks is None or isfinite(ticks) else None}

    def __repr__(self) -> str:
        figures = (f"{name}={getattr(self, name)}" for name in Analysis.__annotations__)
        return f"<Analysis: {', '.join(figures)}>"


def _census(maze: Maze) -> list[int]:
    """The open positions, their ways out, the dead ends and the junctions."""
    tiling = maze.tiling
    first = tiling.to_index((0,) * len(maze.shape))
    end, tally = tiling.size - first, tiling.moves.bind(_tally)
    lows = range(first, end, SLICE)
    parts = [tally(maze.grid, maze.layout, low, min(low + SLICE, end)) for low in lows]
    return [sum(column) for column in zip(*parts, strict=True)]


@kernel
def _tally(grid: Array, layout: Layout, low: int, high: int) -> tuple[int, int, int, int]:
    """`_census` of a range of indices."""
    positions = ways = dead_ends = junctions = 0
    for here in range(low, high):
        is_open = grid[u64(here)] == 0
        exits = _exits(grid, layout, here) * is_open
        positions += is_open
        ways += exits
        dead_ends += exits == 1
        junctions += exits > 2
    return positions, ways, dead_ends, junctions


@helper
def _exits(grid: Array, layout: Layout, here: int) -> int:
    exits = WAYS
    for way in range(WAYS):
        exits -= grid[u64(neighbour(layout, here, way))]
    return exits


@kernel
def _count_decisions(grid: Array, layout: Layout, path: Array) -> int:
    """`path` has indices. After the first, the way back is no choice."""
    decisions = 0
    for place in range(len(path) - 1):
        decisions += _exits(grid, layout, path[place]) > 1 + (place > 0)
    return decisions
