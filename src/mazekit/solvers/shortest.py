"""The default solver: whichever optimal method is quickest for the maze and the options."""

from typing import TYPE_CHECKING

from mazekit.core.maze import Maze
from mazekit.core.search import Search
from mazekit.core.tables import resolve
from mazekit.kernels.arrays import Array
from mazekit.solvers.breadth_first import BreadthFirst
from mazekit.solvers.texture import texture

if TYPE_CHECKING:
    from mazekit.solvers.costs import Costs

_TINY, _SMALL = 1024, 4096  # squares, which a plain flood covers very soon
_OPEN, _WIDE_OPEN = 0.25, 0.6  # Below this, heading for the goal spares too little; and if small.
CLUTTERED = 0.24  #: as among 7% of scattered walls; from there on, jumps are too short to pay


def shortest(maze: Maze, diagonal: bool = False, costs: "Costs | None" = None) -> Search:
    """A search that will find a shortest path. Only the method that it needs is imported."""
    search: Search
    if costs is not None:
        search = resolve(_with_costs(maze, costs))(maze, diagonal, costs)
    elif not diagonal:
        if len(maze.goals) == 1 and len(maze.grid) > _TINY and is_open_ground(maze):
            search = resolve("solvers.square_only.hadlock:Hadlock")(maze)
        else:
            search = BreadthFirst(maze)
    elif not texture(maze).openness:
        search = _Corridors(maze)
    elif _is_cluttered(maze):
        search = resolve("solvers.square_only.canonical:Canonical")(maze, diagonal)
    else:
        search = resolve("solvers.square_only.jump_points:JumpPoints")(maze, diagonal)
    return search


def _with_costs(maze: Maze, costs: "Costs") -> str:
    if not resolve("solvers.fringe:suits")(costs):
        return "solvers.a_star:AStar"
    is_weak = costs.middling >= 2.5 * costs.lowest  # The heuristic prices all at the lowest cost.
    if is_weak and (len(maze.goals) > 1 or not texture(maze).openness):
        return "solvers.fringe:DeltaStepping"
    return "solvers.fringe:FringeSearch"


class _Corridors(BreadthFirst):
    """For `diagonal` where no diagonal move is possible."""

    def length(self, path: Array) -> float:
        return len(path) - 1.0


def is_open_ground(maze: Maze) -> bool:
    """Whether Hadlock's search is likely to beat a flood."""
    return texture(maze).openness > (_OPEN if len(maze.grid) > _SMALL else _WIDE_OPEN)


def _is_cluttered(maze: Maze) -> bool:
    """Whether a fringe search is likely to beat jump point search.

    It floods all the paths that tie, so it gains sooner where they are few: between ends that lie
    nearly on a row, a column or a diagonal.
    """
    clutter = texture(maze).clutter
    if maze.start is None or len(maze.goals) != 1 or clutter < CLUTTERED / 2:
        return False
    (row, col), (goal_row, goal_col) = maze.start, maze.goals[0]
    rows, cols = abs(goal_row - row), abs(goal_col - col)
    slope = rows / cols if rows < cols else cols / (rows or 1)
    return clutter >= CLUTTERED * (0.5 + 2 * slope * (1 - slope))
