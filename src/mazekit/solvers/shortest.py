"""The default solver: whichever optimal method is quickest for the maze and the options."""

from numpy.typing import ArrayLike

from mazekit.core.grid import Array
from mazekit.core.kernel import i64, kernel, u32
from mazekit.core.maze import Maze
from mazekit.core.search import Search
from mazekit.solvers.bands import Bands, suits
from mazekit.solvers.best_first import AStar
from mazekit.solvers.breadth_first import BreadthFirst
from mazekit.solvers.costs import Costs, as_costs
from mazekit.solvers.detours import Detours
from mazekit.solvers.jump_points import JumpPoints

_SMALL = 1024  # squares that a plain flood covers sooner than anything cleverer is set up
_OPEN = 0.25  # Below this, heading for the goal spares too few squares to repay its slower steps.


def shortest(maze: Maze, diagonal: bool = False, costs: Costs | ArrayLike | None = None) -> Search:
    """A search that will find a shortest path."""
    if costs is not None:
        costs = as_costs(maze, costs)
        return (Bands if suits(costs) else AStar)(maze, diagonal, costs)
    if diagonal and _openness(maze):
        return JumpPoints(maze, diagonal)
    if diagonal:
        return _Corridors(maze)
    if len(maze.grid) > _SMALL and len(maze.goals) == 1 and _openness(maze) > _OPEN:
        return Detours(maze)
    return BreadthFirst(maze)


class _Corridors(BreadthFirst):
    """For `diagonal` where no diagonal move is possible."""

    def length(self, path: Array) -> float:
        return len(path) - 1.0


def _openness(maze: Maze) -> float:
    """The 2 × 2 open blocks to each open square: 0 where all is corridors, 1 with no walls."""
    if "openness" not in maze.memo:
        blocks, squares = _count_blocks(maze.grid, maze.stride)
        maze.memo["openness"] = blocks / max(squares, 1)
    return float(maze.memo["openness"])


@kernel
def _count_blocks(grid: Array, stride: int) -> tuple[int, int]:
    """The open blocks and the open squares."""
    blocks = squares = 0
    end = len(grid) - stride - 1
    for first in range(0, end, 4096):
        upper, lower = grid[first:], grid[first + stride :]
        both = u32(0)  # Two counts in 32 bits, so that the loop is vectorized as widely as can be.
        for at in range(min(4096, end - first)):
            walled = upper[at] | upper[at + 1] | lower[at] | lower[at + 1]
            both = u32(both + ((walled ^ 1) << 16 | upper[at] ^ 1))
        blocks += i64(both >> 16)
        squares += i64(both & 0xFFFF)
    return blocks, squares
