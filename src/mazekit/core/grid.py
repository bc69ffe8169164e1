"""The padded grid that kernels work on.

A maze of rows × cols squares is one flat array of (rows + 2) × (cols + 2) bytes, 1 for wall and
0 for open, with a ring of walls round it. A square is then one index, its neighbours are that
index plus `offset(direction, stride)` where `stride` is cols + 2, and no step needs a bounds
check. Indices fit in uint32. They stay inside the package: users see (row, col).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazekit.core.errors import MazeError
from mazekit.core.kernel import helper

Position = tuple[int, int]
Shape = tuple[int, int]
Array = NDArray[Any]

UP, RIGHT, DOWN, LEFT = range(4)  # clockwise, so `direction ^ 2` is the way back
MAX_SQUARES = 2**30
SLICE = 1 << 22  # squares that a plain pass over the grid covers between looks at Ctrl-C


@helper
def offset(direction: int, stride: int) -> int:
    """What a move in a direction adds to an index."""
    distance = 1 if direction & 1 else stride
    return distance if (direction + 1) & 2 else -distance


def check_size(rows: int, cols: int) -> None:
    """Refuse a grid that is empty or past the limit. Call it before allocating one."""
    if rows < 1 or cols < 1:
        raise MazeError(f"a maze needs at least one row and one column, not {rows} x {cols}")
    if rows * cols > MAX_SQUARES:
        raise MazeError(f"{rows:,} x {cols:,} squares is past the limit of {MAX_SQUARES:,}")


def new_grid(rows: int, cols: int) -> Array:
    """A padded grid that is all wall."""
    check_size(rows, cols)
    return filled((rows + 2) * (cols + 2), 1, np.uint8)


def filled(size: int, value: int, dtype: Any) -> Array:
    """`np.full`, in slices: the system takes seconds to hand over gigabytes, and Ctrl-C waits."""
    array = np.empty(size, dtype)
    for first in range(0, size, SLICE):
        array[first : first + SLICE] = value
    return array


def copied(grid: Array) -> Array:
    """`grid.copy()`, in slices for the same reason."""
    if len(grid) <= SLICE:
        return grid.copy()
    copy = np.empty_like(grid)
    for first in range(0, len(grid), SLICE):
        copy[first : first + SLICE] = grid[first : first + SLICE]
    return copy


def unpadded(flat: Array, shape: Shape) -> Array:
    """The rows × cols view of any array laid out like the padded grid."""
    return flat.reshape(shape[0] + 2, shape[1] + 2)[1:-1, 1:-1]


def has_cells(walls: Array) -> bool:
    """Whether every odd position is open, with walls at most of the corners between them."""
    rows, cols = walls.shape
    if min(rows, cols) < 3 or not (rows % 2 and cols % 2):
        return False
    return bool(not walls[1::2, 1::2].any() and walls[::2, ::2].mean() > 0.5)


def to_index(position: Position, stride: int) -> int:
    """The index of a (row, col)."""
    return (position[0] + 1) * stride + position[1] + 1


def to_positions(indices: Array, stride: int) -> Array:
    """An int32 array with the (row, col) of each index."""
    positions = np.empty((len(indices), 2), np.int32)
    np.divmod(indices, stride, out=(positions[:, 0], positions[:, 1]), casting="unsafe")
    positions -= 1
    return positions
