"""The default solver: whichever optimal method is quickest for the maze and the options."""

from numpy.typing import ArrayLike

from mazekit.core.grid import Array
from mazekit.core.kernel import kernel
from mazekit.core.maze import Maze
from mazekit.core.search import Search
from mazekit.solvers.bands import Bands, suits
from mazekit.solvers.best_first import AStar
from mazekit.solvers.breadth_first import BreadthFirst
from mazekit.solvers.costs import Costs, as_costs
from mazekit.solvers.detours import Detours
from mazekit.solvers.jump_points import JumpPoints

_SMALL = 1024  # squares that a plain flood covers sooner than anything cleverer is set up


def shortest(maze: Maze, diagonal: bool = False, costs: Costs | ArrayLike | None = None) -> Search:
    """A search that will find a shortest path."""
    if costs is not None:
        costs = as_costs(maze, costs)
        return (Bands if suits(costs) else AStar)(maze, diagonal, costs)
    if diagonal and _has_room(maze):
        return JumpPoints(maze, diagonal)
    if diagonal:
        return _Corridors(maze)
    if len(maze.grid) > _SMALL and len(maze.goals) == 1 and _has_room(maze):
        return Detours(maze)
    return BreadthFirst(maze)


class _Corridors(BreadthFirst):
    """For `diagonal` where no diagonal move is possible."""

    def length(self, path: Array) -> float:
        return len(path) - 1.0


def _has_room(maze: Maze) -> bool:
    """Whether any four open squares make a block. Without one, a maze is all corridors."""
    if "has_room" not in maze.memo:
        maze.memo["has_room"] = _find_room(maze.grid, maze.stride)
    return bool(maze.memo["has_room"])


@kernel
def _find_room(grid: Array, stride: int) -> bool:
    end = len(grid) - stride - 1
    for first in range(0, end, 4096):
        upper, lower = grid[first:], grid[first + stride :]
        walled = 1
        for at in range(min(4096, end - first)):  # No early exit, so that this is vectorized.
            walled &= upper[at] | upper[at + 1] | lower[at] | lower[at + 1]
        if not walled:
            return True
    return False
