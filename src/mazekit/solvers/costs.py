"""What it costs to enter each position."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.maze import Maze, as_maze
from mazekit.errors import MazeError, brief
from mazekit.kernels import kernel
from mazekit.kernels.arrays import Array

MIN_COST, MAX_COST = 1e-100, 1e100  # so that no sum or ratio of costs overflows


class Prices:
    """What a search needs to know of the costs."""

    def __init__(self, padded: Array, lowest: float, highest: float, middling: float) -> None:
        self.padded = padded  #: Internal: laid out like the padded grid
        self.lowest = lowest  #: the least cost of an open position
        self.highest = highest  #: the greatest
        self.middling = middling  #: Internal: about their geometric mean


class Costs(Prices):
    """A checked, unchanging copy of an array of costs, for any number of queries on one maze.

    maze: a `Maze`, or an array in which non-zero means wall.
    costs: an array of the maze's shape: the cost of entering each position.

    `solve` makes one from a plain array each time, since an array can change between calls.
    Every open square needs a finite cost above 0, or this raises `MazeError`. Walls may hold
    anything.

    >>> from mazekit import Maze, solve
    >>> maze = Maze([[0, 0], [0, 0]])
    >>> costs = Costs(maze, [[1, 9], [2, 1]])
    >>> solve(maze, start=(0, 0), goal=(1, 1), costs=costs).length
    3.0
    """

    def __init__(self, maze: Maze | ArrayLike, costs: ArrayLike) -> None:
        self._maze = maze = as_maze(maze)
        given = _as_numbers(costs, maze)
        fits = given.itemsize <= (4 if given.dtype.kind == "f" else 2)
        floats, ints = (np.float32, np.int32) if fits else (np.float64, np.int64)
        padded = np.empty(maze.grid.size, floats)
        maze.tiling.unpadded(padded)[:] = given
        padded.setflags(write=False)

        # Read as integers, positive floats keep their order, and all others fall outside them.
        extremes = _extremes(maze.grid, padded.view(ints), 2**31 - 1 if fits else 2**63 - 1)
        super().__init__(padded, *np.array(extremes, ints).view(floats).tolist())
        if not (self.lowest >= MIN_COST and self.highest <= MAX_COST) and not maze.walls.all():
            raise _refusal(maze, np.asarray(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._maze.tiling.unpadded(self.padded), dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<Costs from {self.lowest:g} to {self.highest:g}>"


def as_costs(maze: Maze, costs: Costs | ArrayLike) -> Costs:
    """The costs, checked against this maze unless they already have been."""
    if isinstance(costs, Costs) and costs._maze.grid is maze.grid:
        return costs
    return Costs(maze, costs)


def _as_numbers(costs: ArrayLike, maze: Maze) -> Array:
    try:
        given = np.asarray(costs)
    except (ValueError, TypeError):
        raise MazeError("the rows of costs must all have the same length") from None
    if given.dtype.kind not in "biuf":
        raise MazeError(f"costs must be an array of numbers, not {brief(costs)}")
    if given.shape != maze.shape:
        raise MazeError(f"costs must have the maze's shape, {maze.shape}, not {given.shape}")
    return given


@kernel
def _extremes(grid: Array, bits: Array, ceiling: int) -> tuple[int, int, int]:
    """The least and greatest of `bits` on open squares, and the mean of their leading bits."""
    least, greatest, total, count = ceiling, 0, 0, 0
    drop = 32 if ceiling >> 32 else 0  # so that the total cannot overflow
    for square in range(len(grid)):
        wall, value = grid[square], bits[square]
        least = min(least, ceiling if wall else value)
        greatest = max(greatest, 0 if wall else value)
        total += 0 if wall else value >> drop
        count += wall == 0
    return least, greatest, total // max(count, 1) << drop


def _refusal(maze: Maze, costs: Array) -> MazeError:
    usable = (costs >= np.float64(MIN_COST)) & (costs <= np.float64(MAX_COST)) | maze.walls
    where = tuple(map(int, np.unravel_index(usable.argmin(), maze.shape)))
    return MazeError(
        f"costs must be positive ({MIN_COST:g} to {MAX_COST:g}) on every open square, but"
        f" {where} costs {costs[where]:g}; make a square a wall to block it"
    )
