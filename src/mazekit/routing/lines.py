"""Straight lines between the middles of squares: sight, and paths pulled taut.

A line is clear if it touches no wall, not even at a corner, as is the rule for a diagonal move.
"""

from math import inf, sqrt

import numpy as np

from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import SLICE, Array
from mazekit.routing.terrain import Terrain
from mazekit.tilings.moves import row_and_col


def are_clear(terrain: Terrain, starts: Array, goals: Array) -> Array:
    """Whether the line from each start to its goal is clear."""
    ground = terrain.grid, terrain.padded, terrain.tiling.stride
    clear, count = np.empty(len(starts), bool), SLICE // sum(terrain.tiling.shape) + 1
    for first in range(0, len(starts), count):
        part = slice(first, first + count)
        _look(*ground, starts[part], goals[part], clear[part])
    return clear


def load_lines(terrain: Terrain) -> None:
    """Compile or load the kernels."""
    ground, nowhere = (terrain.grid, terrain.padded, terrain.tiling.stride), np.empty(0, np.int64)
    _look(*ground, nowhere, nowhere, np.empty(0, bool))
    pull_taut(*ground, np.empty((0, 2), np.int32))


@helper
def line_cost(grid: Array, costs: Array, stride: int, here: int, goal: int) -> float:
    """Each square's cost times the length of the line within it, summed; infinity if not clear."""
    (row, col), (goal_row, goal_col) = row_and_col(stride, here), row_and_col(stride, goal)
    rows, cols = abs(goal_row - row), abs(goal_col - col)
    down, right = stride if goal_row > row else -stride, 1 if goal_col > col else -1
    # The line is cut into `parts`, so that it crosses from square to square after whole numbers.
    a_row, a_col = 2 * max(cols, 1), 2 * max(rows, 1)
    parts = a_row * a_col // 2
    next_row, next_col = a_row // 2 if rows else parts, a_col // 2 if cols else parts
    total, behind = 0.0, 0
    while not grid[u64(here)]:
        ahead = min(next_row, next_col, parts)
        total, behind = total + (ahead - behind) * costs[u64(here)], ahead
        if here == goal:
            return float(total / parts * sqrt(rows * rows + cols * cols))
        if next_row == next_col and grid[u64(here + down)] | grid[u64(here + right)]:
            break
        if next_row == ahead:
            here, next_row = here + down, next_row + a_row
        if next_col == ahead:
            here, next_col = here + right, next_col + a_col
    return inf


@kernel
def _look(
    grid: Array, costs: Array, stride: int, starts: Array, goals: Array, clear: Array
) -> None:
    for query in range(len(starts)):
        start, goal = starts[query], goals[query]
        clear[query] = goal != 0 and line_cost(grid, costs, stride, start, goal) < inf


@kernel
def pull_taut(grid: Array, costs: Array, stride: int, path: Array) -> tuple[int, float]:
    """Drop each waypoint that a clear line, which costs no more, can skip, until none can be.

    The rest move to the front. Returns how many they are, and the cost of the lines between them.
    """
    count, before, total = len(path), 0, 0.0
    while 1 < count != before:
        kept, before, total = 1, count, 0.0
        anchor, last = _index(path, 0, stride), _index(path, 1, stride)
        so_far = line_cost(grid, costs, stride, anchor, last)
        for place in range(2, count):
            here = _index(path, place, stride)
            onward = line_cost(grid, costs, stride, last, here)
            direct = line_cost(grid, costs, stride, anchor, here)
            if direct > (so_far + onward) * (1 + 1e-12):
                path[kept, 0], path[kept, 1] = path[place - 1, 0], path[place - 1, 1]
                kept, total, anchor, direct = kept + 1, total + so_far, last, onward
            last, so_far = here, direct
        path[kept, 0], path[kept, 1] = path[count - 1, 0], path[count - 1, 1]
        count, total = kept + 1, total + so_far
    return count, total


@helper
def _index(path: Array, place: int, stride: int) -> int:
    return (i64(path[place, 0]) + 1) * stride + i64(path[place, 1]) + 1
