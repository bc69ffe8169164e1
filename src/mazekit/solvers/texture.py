"""How open and how cluttered a maze's ground is, which decides the quickest search."""

from typing import NamedTuple

from mazekit.core.maze import Maze
from mazekit.kernels import i64, kernel, u32
from mazekit.kernels.arrays import SLICE, Array


class Texture(NamedTuple):
    """Counts of 2 × 2 blocks, to each open square. On a maze of cells both are 0."""

    openness: float = 0.0  #: blocks with no wall: 0 where all is corridors, 1 with no walls
    clutter: float = 0.0  #: blocks with just one, which is a corner that paths bend round


def texture(maze: Maze) -> Texture:
    """It is worked out once for a maze's walls."""
    if maze.cache.texture is None:
        maze.cache.texture = _measure(maze.grid, maze.stride) if maze.on_squares else Texture()
    return maze.cache.texture  # type: ignore[no-any-return]


def _measure(grid: Array, stride: int) -> Texture:
    squares = blocks = corners = 0
    for first in range(0, len(grid), SLICE):
        counts = _count(grid[first : first + SLICE + stride + 1], stride)
        squares, blocks, corners = squares + counts[0], blocks + counts[1], corners + counts[2]
    return Texture(blocks / (squares or 1), corners / (squares or 1))


@kernel
def _count(grid: Array, stride: int) -> tuple[int, int, int]:
    """The open squares, the open blocks and the corners."""
    squares = blocks = corners = 0
    end = len(grid) - stride - 1
    for first in range(0, end, 960):
        upper, lower = grid[first:], grid[first + stride :]
        counts = u32(0)  # Ten bits each, so that the loop is vectorized as widely as can be.
        for at in range(min(960, end - first)):
            walls = u32(upper[at] + upper[at + 1] + lower[at] + lower[at + 1])
            counts = u32(counts + ((walls == 1) << 20 | (walls == 0) << 10 | upper[at] ^ 1))
        squares += i64(counts & 1023)
        blocks += i64(counts >> 10 & 1023)
        corners += i64(counts >> 20)
    return squares, blocks, corners
