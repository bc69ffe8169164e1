"""Where to go when the goal is shut in: the nearest position to it that the start can reach."""

import numpy as np

from mazekit.core.maze import Maze
from mazekit.kernels import kernel, u64
from mazekit.kernels.arrays import SLICE, Array
from mazekit.routing.terrain import Terrain
from mazekit.solvers.distances import flood
from mazekit.tilings.moves import row_and_col


def nearest_goals(terrain: Terrain, labels: Array, starts: Array, goals: Array) -> Array:
    """Each goal, or the nearest stand-in for it; 0 for a start on a wall or a goal outside."""
    found, maze = np.where(labels[starts] != 0, goals, 0), terrain.maze
    if maze.on_squares:
        done = 0
        while done < len(found):
            done += _search_rings(labels, maze.stride, starts[done:], found[done:])
        return found
    # Cells have no common geometry, so nearness is counted in moves, with every wall taken out.
    lost = np.flatnonzero((found != 0) & (labels[found] != labels[starts]))
    for goal in np.unique(goals[lost]).tolist():
        tiling = maze.tiling
        bare = Maze.from_cells(tiling, maze.grid, tiling.doors)  # type: ignore[arg-type, attr-defined]
        _, by_nearness = flood(bare, [goal])
        for query in lost[goals[lost] == goal]:
            reached = by_nearness[labels[by_nearness] == labels[starts[query]]]
            found[query] = reached[0] if len(reached) else 0
    return found


def load_nearest(terrain: Terrain, labels: Array) -> None:
    """Compile or load the kernel."""
    if terrain.maze.on_squares:
        _search_rings(labels, terrain.maze.stride, *np.empty((2, 0), np.int64))
    else:
        flood(terrain.maze, np.flatnonzero(terrain.maze.grid == 0)[:1].tolist())


@kernel
def _search_rings(labels: Array, stride: int, starts: Array, goals: Array) -> int:
    """Look in ever wider square rings round each goal. Of equals, take the one nearer the start.

    Returns how many goals it has replaced, which is not all if Ctrl-C would have to wait long.
    """
    rows, work = len(labels) // stride, 0
    for query in range(len(goals)):
        if work > SLICE:
            return query
        if not goals[query]:
            continue
        row, col = row_and_col(stride, goals[query])
        start_row, start_col = row_and_col(stride, starts[query])
        best, label, ring = starts[query], labels[starts[query]], 0
        least = (start_row - row) ** 2 + (start_col - col) ** 2, 0
        while ring * ring <= least[0]:
            for y in range(max(row - ring, 0), min(row + ring + 1, rows)):
                whole = abs(y - row) == ring
                first, last = col - ring, min(col + ring + 1, stride)
                for x in range(max(first, 0) if whole else first, last, 1 if whole else 2 * ring):
                    if x >= 0 and labels[u64(y * stride + x)] == label:
                        from_start = (y - start_row) ** 2 + (x - start_col) ** 2
                        away = (y - row) ** 2 + (x - col) ** 2, from_start
                        if away < least:
                            best, least = y * stride + x, away
            ring += 1
        goals[query], work = best, work + 4 * ring * ring
    return len(goals)
