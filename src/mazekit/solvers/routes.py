"""Recovering a path from the moves that a search left in its marks."""

import numpy as np

from mazekit.core.flood import MOVE, ROOT
from mazekit.core.grid import Array
from mazekit.core.kernel import helper, i64, kernel, u64

# Directions 0 to 3 are up, right, down and left; 4 + d is the diagonal between d and d + 1.
DOWN_BY = np.array([-1, 0, 1, 0, -1, 1, 1, -1])
RIGHT_BY = np.array([0, 1, 0, -1, 1, 1, -1, -1])


@helper
def shift(direction: int, stride: int) -> int:
    """What a move in any of the eight directions adds to an index."""
    return i64(DOWN_BY[u64(direction)]) * stride + i64(RIGHT_BY[u64(direction)])


def route_to(marks: Array, stride: int, square: int, moves: int | None = None) -> Array:
    """The positions from the search's root to a square, which is `moves` away if that is known."""
    if moves is None:
        moves = _depth(marks, stride, square)
    path = np.empty((moves + 1, 2), np.int32)
    retrace(marks, stride, square, path, moves, -1)
    return path


@kernel
def _depth(marks: Array, stride: int, square: int) -> int:
    moves = 0
    while not marks[u64(square)] & ROOT:
        square -= shift(marks[u64(square)] >> MOVE, stride)
        moves += 1
    return moves


@kernel
def retrace(marks: Array, stride: int, square: int, path: Array, place: int, step: int) -> None:
    """Write the way from a square back to its root into `path[place]`, `path[place + step]`..."""
    row, col = square // stride - 1, square % stride - 1
    while True:
        path[u64(place), 0] = row
        path[u64(place), 1] = col
        mark = marks[u64(square)]
        if mark & ROOT:
            return
        direction = u64(mark >> MOVE)
        row -= i64(DOWN_BY[direction])
        col -= i64(RIGHT_BY[direction])
        square -= shift(direction, stride)
        place += step
