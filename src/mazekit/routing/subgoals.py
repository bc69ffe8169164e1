"""The subgoal graph (Uras, Koenig and Hernández): a map reduced to the corners of its walls.

A shortest path across open ground need bend only where it rounds a corner. So the squares
diagonally off the convex corners are the graph's nodes, and two are joined if the way between them
is as short as with no walls and passes no other. Any square joins the graph by the same `scan`.
Each edge is a `leg`: a sweep and then a straight run, as in jump point search.

On a tiling of cells, every cell is a node, and a leg is one move.
"""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from mazekit.kernels import helper, hook, i64, kernel, prefetch, u64
from mazekit.kernels.arrays import Array
from mazekit.routing.terrain import Terrain
from mazekit.solvers.square_only.jump_points import probes, sweeps
from mazekit.tilings.moves import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    WAYS,
    Layout,
    neighbour,
    on_cells,
    row_and_col,
)
from mazekit.tilings.square import DIAGONAL, shift

OPEN, BLOCKED = -1, -2  #: in place of a node's number
_LONGEST = 1 << 14  # Every so many rows and columns are all subgoals, so that a clearance fits.
_SWEEP = sqrt(2)
_LOOK_AHEAD = 12  # Each move of a sweep needs a new line of memory.


class Subgoals(NamedTuple):
    """Each array is laid out like the padded grid."""

    node: Array  #: int32: the number of the node here, or OPEN or BLOCKED
    #: uint16 × 4 ways: twice the OPEN squares ahead, plus 1 if a node comes after them
    clearance: Array


def find_subgoals(terrain: Terrain) -> tuple[Subgoals, Array]:
    """The subgoals, and the index of each."""
    is_node, clearance = terrain.grid == 0, np.empty((0, 4), np.uint16)
    if on_squares := terrain.maze.on_squares:
        floor = is_node.reshape(terrain.tiling.padded_shape)
        corner = np.zeros_like(floor)
        inside, sides = slice(1, -1), (slice(None, -2), slice(2, None))
        for rows in sides:
            for cols in sides:
                corner[inside, inside] |= (
                    ~floor[rows, cols] & floor[rows, inside] & floor[inside, cols]
                )
        corner[::_LONGEST] = corner[:, ::_LONGEST] = True
        is_node, clearance = is_node & corner.ravel(), np.zeros((floor.size, 4), np.uint16)
    indices = np.flatnonzero(is_node).astype(np.int32)
    node = OPEN - terrain.grid.astype(np.int32)
    node[indices] = np.arange(len(indices))
    if on_squares:
        _measure_clearance(node, terrain.tiling.stride, clearance)
    return Subgoals(node, clearance), indices


@kernel
def _measure_clearance(node: Array, stride: int, clearance: Array) -> None:
    for way in range(4):
        ahead = shift(way, stride)
        for place in range(len(node)):
            here = place if ahead < 0 else len(node) - 1 - place
            if node[here] != BLOCKED:
                there = here + ahead
                clearance[here, way] = (
                    clearance[there, way] + 2 if node[there] == OPEN else node[there] >= 0
                )


@hook
def scan(subgoals: Any, stride: int, origin: int, found: Array, lengths: Array) -> int:
    """List the nodes that a leg from an index reaches, with the legs' lengths. Returns how many."""
    node, clearance = subgoals
    count = 0
    for sweep in range(WAYS):
        if not sweeps(sweep):
            count = _run_on(subgoals, stride, origin, sweep, _LONGEST, 0.0, found, lengths, count)
            continue
        first, second = probes(sweep)
        # A run must end sooner than all those beside it did, or it passes behind a wall or a node.
        most_first = i64(clearance[u64(origin), u64(first)]) >> 1
        most_second = i64(clearance[u64(origin), u64(second)]) >> 1
        here, swept, ahead = origin, 0.0, shift(sweep, stride)
        while not DIAGONAL or (
            clearance[u64(here), u64(first)] and clearance[u64(here), u64(second)]
        ):
            here, swept = here + ahead, swept + (_SWEEP if DIAGONAL else 1.0)
            prefetch(node, here + _LOOK_AHEAD * ahead)
            prefetch(clearance, 4 * (here + _LOOK_AHEAD * ahead))
            if node[u64(here)] != OPEN:
                found[u64(count)], lengths[u64(count)] = node[u64(here)], swept
                count += node[u64(here)] >= 0
                break
            count = _run_on(subgoals, stride, here, first, most_first, swept, found, lengths, count)
            count = _run_on(
                subgoals, stride, here, second, most_second, swept, found, lengths, count
            )
            most_first = min(most_first, i64(clearance[u64(here), u64(first)]) >> 1)
            most_second = min(most_second, i64(clearance[u64(here), u64(second)]) >> 1)
    return count


@helper
def _run_on(
    subgoals: Any,
    stride: int,
    here: int,
    way: int,
    most: int,
    swept: float,
    found: Array,
    lengths: Array,
    count: int,
) -> int:
    """List the node at the end of a straight run of at most so many moves, if there is one."""
    node, clearance = subgoals
    ahead = i64(clearance[u64(here), u64(way)])
    moves = (ahead >> 1) + 1
    if ahead & (moves <= most):
        found[u64(count)] = node[u64(here + moves * shift(way, stride))]
        lengths[u64(count)] = swept + moves
        return count + 1
    return count


@on_cells(scan)
def _scan_cells(subgoals: Any, layout: Layout, origin: int, found: Array, lengths: Array) -> int:
    node, count = Subgoals(*subgoals).node, 0
    for way in range(WAYS):
        found[count], lengths[count] = node[neighbour(layout, origin, way)], 1.0
        count += found[count] >= 0
    return count


@hook
def leg(stride: int, origin: int, end: int) -> tuple[int, int, int, int]:
    """The way of a leg's sweep and its moves, and then the same for its straight run."""
    (row, col), (end_row, end_col) = row_and_col(stride, origin), row_and_col(stride, end)
    rows, cols = abs(end_row - row), abs(end_col - col)
    upright, level = DOWN if end_row > row else UP, RIGHT if end_col > col else LEFT
    if not DIAGONAL:
        return level, cols, upright, rows
    sweep = 4 + (upright if level == upright + 1 else level)
    return sweep, min(rows, cols), upright if rows > cols else level, abs(rows - cols)


@on_cells(leg)
def _one_move(layout: Layout, origin: int, end: int) -> tuple[int, int, int, int]:
    for way in range(WAYS):
        if neighbour(layout, origin, way) == end:
            return 0, 0, way, 1
    return 0, 0, 0, 0


@helper
def leg_length(stride: int, origin: int, end: int) -> float:
    """The length between two squares with no walls."""
    _, swept, _, ran = leg(stride, origin, end)
    return swept * (_SWEEP if DIAGONAL else 1.0) + ran


@helper
def is_clear(node: Array, stride: int, here: int, end: int) -> bool:
    """Whether no wall is in the way of the leg between two squares."""
    sweep, swept, run, ran = leg(stride, here, end)
    first, second = probes(sweep)
    for _ in range(swept):
        if DIAGONAL and BLOCKED in (
            node[u64(here + shift(first, stride))],
            node[u64(here + shift(second, stride))],
        ):
            return False
        here += shift(sweep, stride)
        if node[u64(here)] == BLOCKED:
            return False
    for _ in range(ran):
        here += shift(run, stride)
        if node[u64(here)] == BLOCKED:
            return False
    return True


def most_found(terrain: Terrain) -> int:
    """Room for what one `scan` lists."""
    return 4 * sum(terrain.tiling.shape) + 16
