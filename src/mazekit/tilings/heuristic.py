"""A*'s heuristic: the length of the way to the nearest goal, were there no walls.

It never overestimates, and it changes by no more than a move's length with each move.
A user may choose one of the `METRICS` instead. On cells these measure from middle to middle.
"""

from itertools import product
from math import cos, inf, sin, sqrt, tau

import numpy as np

from mazekit.kernels import constant, helper, hook
from mazekit.kernels.arrays import Array
from mazekit.tilings.hex import fewest_moves as on_hexagons
from mazekit.tilings.moves import Layout, on_cells, row_and_col
from mazekit.tilings.polar import LONGEST_MOVE, cells_in
from mazekit.tilings.polar import fewest_moves as on_rings
from mazekit.tilings.square import DIAGONAL
from mazekit.tilings.tiling import Position, Tiling
from mazekit.tilings.triangle import fewest_moves as on_triangles

METRICS = ("manhattan", "octile", "euclidean", "chebyshev")
CHOSEN = constant(False)  #: whether each target ends with the number of a metric

MOST_TARGETS = 16
_MANHATTAN, _OCTILE, _EUCLIDEAN, _CHEBYSHEV = range(4)
_CORNER_SAVING = 2 - sqrt(2)
_SHAPES = ("square", "hex", "triangle", "polar", "woven")
_SQUARE, _HEX, _TRIANGLE, _POLAR, _WOVEN = range(5)
_LEVEL, _ROW, _COL, _SHAPE, _ROWS_A_LEVEL = range(5)  # the columns of targets on cells
_TOP, _LEFT, _BOTTOM, _RIGHT = range(4)  # and on squares


def targets_for(tiling: Tiling, goals: tuple[Position, ...]) -> Array:
    """The goals, as `heuristic` takes them.

    On squares they are boxes: one for each goal, or one round a crowd. On cells they are each
    goal and its images across the seams of a wrap; a crowd has none, and a heuristic of 0.
    """
    if tiling.unit == "square":
        if len(goals) <= MOST_TARGETS:
            return np.array([goal + goal for goal in goals], np.int64)
        return np.concatenate([np.min(goals, axis=0), np.max(goals, axis=0)])[np.newaxis]
    rows, cols = tiling.shape[-2:]
    shape = _WOVEN if tiling.crossings is not None else _SHAPES.index(tiling.name)
    downs = (0, -rows, rows) if tiling.wrap == "torus" else (0,)
    rights = (0, -cols, cols) if tiling.wrap else (0,)
    images = [
        (
            goal[0] + 1 if tiling.levels > 1 else 0,
            goal[-2] + down,
            goal[-1] + right,
            shape,
            rows + 2,
        )
        for goal, down, right in product(goals[: MOST_TARGETS + 1], downs, rights)
    ]
    return np.array(images * (len(goals) <= MOST_TARGETS), np.int64).reshape(-1, 5)


@helper
def aim_at(layout: Layout, targets: Array, goal: int) -> None:
    """For kernels on cells: move the targets that were made for one goal to another."""
    row, col = row_and_col(layout, goal)
    level, row = divmod(row, targets[0, _ROWS_A_LEVEL])
    down, right = row - 1 - targets[0, _ROW], col - 1 - targets[0, _COL]
    for image in range(len(targets)):  # The first is the goal itself.
        targets[image, _LEVEL] = level
        targets[image, _ROW] += down
        targets[image, _COL] += right


def with_metric(targets: Array, metric: str) -> Array:
    """The targets for a kernel that has `CHOSEN`."""
    return np.column_stack([targets, np.full(len(targets), METRICS.index(metric))])


def may_overestimate(metric: str, tiling: Tiling, diagonal: bool) -> bool:
    """Whether a metric can be more than the moves with no walls."""
    if tiling.name == "square":
        return diagonal and metric == "manhattan"
    return metric in ("manhattan", "octile")


@hook
def heuristic(layout: Layout, targets: Array, here: int) -> float:
    """On squares the Manhattan distance, or with diagonals the octile distance."""
    row, col = row_and_col(layout, here)
    least = inf
    for box in range(len(targets)):
        rows = max(targets[box, _TOP] + 1 - row, row - 1 - targets[box, _BOTTOM], 0)
        cols = max(targets[box, _LEFT] + 1 - col, col - 1 - targets[box, _RIGHT], 0)
        if CHOSEN:
            least = min(least, _measure(targets[box, -1], rows, cols))
        else:
            saving = _CORNER_SAVING * min(rows, cols) if DIAGONAL else 0.0
            least = min(least, rows + cols - saving)
    return least


@on_cells(heuristic)
def _between_cells(layout: Layout, targets: Array, here: int) -> float:
    if not len(targets):
        return 0.0
    row, col = row_and_col(layout, here)
    level, row = divmod(row, targets[0, _ROWS_A_LEVEL])
    row, col, shape, least = row - 1, col - 1, targets[0, _SHAPE], inf
    for image in range(len(targets)):
        to_row, to_col = targets[image, _ROW], targets[image, _COL]
        moves: float
        if CHOSEN:
            down, across = _middle(shape, row, col)
            to_down, to_across = _middle(shape, to_row, to_col)
            moves = _measure(targets[image, -1], abs(to_down - down), abs(to_across - across))
        elif shape == _HEX:
            moves = on_hexagons(row, col, to_row, to_col)
        elif shape == _TRIANGLE:
            moves = on_triangles(row, col, to_row, to_col)
        elif shape == _POLAR:
            moves = on_rings(row, col, to_row, to_col)
        elif shape == _WOVEN:  # A move under a crossing covers two cells.
            moves = (abs(to_row - row) + 1 >> 1) + (abs(to_col - col) + 1 >> 1)
        else:
            moves = abs(to_row - row) + abs(to_col - col)
        least = min(least, moves + abs(targets[image, _LEVEL] - level))
    return least


@helper
def _measure(metric: int, down: float, across: float) -> float:
    if metric == _EUCLIDEAN:
        return sqrt(down * down + across * across)
    if metric == _CHEBYSHEV:
        return max(down, across)
    return down + across - (metric == _OCTILE) * _CORNER_SAVING * min(down, across)


@helper
def _middle(shape: int, row: int, col: int) -> tuple[float, float]:
    """How far down and across a cell's middle lies, in lengths of the longest move."""
    if shape == _HEX:
        return row * sqrt(0.75), col + (row & 1) / 2
    if shape == _TRIANGLE:
        return 1.5 * row + ((row + col + 1) & 1) / 2, col * sqrt(0.75)
    if shape == _POLAR:
        radius, angle = (row + 0.5 * (row > 0)) / LONGEST_MOVE, tau * (col + 0.5) / cells_in(row)
        return -radius * cos(angle), radius * sin(angle)
    return (row / 2, col / 2) if shape == _WOVEN else (float(row), float(col))
