"""Breadth-first flooding: distances, and the order in which squares are reached."""

import numpy as np

from mazekit.core.ends import Ends, locate
from mazekit.core.grid import Array, offset, to_index, unpadded
from mazekit.core.kernel import kernel
from mazekit.core.maze import Maze


def flood(maze: Maze, sources: list[int]) -> tuple[Array, Array]:
    """Padded int32 distances (-1 where not reached), and the reached indices, nearest first."""
    distance = np.full(maze.grid.size, -1, np.int32)
    order = np.empty(maze.grid.size, np.uint32)
    order[: len(sources)] = sources
    distance[sources] = 0
    return distance, order[: _flood(maze.grid, maze.stride, distance, order, len(sources))]


def distances(maze: Maze, source: Ends | None = None) -> Array:
    """Moves from the start to every square, as int32; -1 where not reached."""
    sources = locate(maze.walls, "source", maze.start if source is None else source)
    return unpadded(flood(maze, [to_index(each, maze.stride) for each in sources])[0], maze.shape)


@kernel
def _flood(grid: Array, stride: int, distance: Array, order: Array, tail: int) -> int:
    head = 0
    while head < tail:
        here = order[head]
        head += 1
        for direction in range(4):
            there = here + offset(direction, stride)
            if not grid[there] and distance[there] < 0:
                distance[there] = distance[here] + 1
                order[tail] = there
                tail += 1
    return tail
