"""64-bit fingerprints of mazes: they choose a maze's split, and find its duplicates.

Two different mazes with one fingerprint only cost the later one a redraw, the same on every run.
Like seeds, fingerprints are promises: changing them changes users' datasets.
"""

import numpy as np

from mazekit.datasets.block import Block, Columns
from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import mix, word

NOT_KEPT: Array = np.empty(0, np.int64)  # the set of fingerprints when duplicates are allowed

_FNV_BASIS, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3


def new_set(count: int) -> Array:
    """An empty hash table with room for so many fingerprints."""
    return np.zeros(1 << (count * 3 // 2).bit_length(), np.int64)


def add_new(seen: Array, block: Block) -> int:
    """Add a block's mazes to the set as far as the first that it has, and return how many."""
    return _add_new(seen, Columns(*map(np.array, block.columns().values())))


@kernel
def _add_new(seen: Array, columns: Columns) -> int:
    for maze in range(len(columns.walls)):
        if not is_new(seen, columns, maze):
            return maze
    return len(columns.walls)


@helper
def of_walls(walls: Array, maze: int) -> int:
    """The fingerprint of one row of packed walls: FNV-1a, scrambled."""
    digest = u64(_FNV_BASIS)
    for place in range(walls.shape[1]):
        digest = u64((digest ^ u64(walls[u64(maze), u64(place)])) * u64(_FNV_PRIME))
    return mix(digest)


@helper
def is_new(seen: Array, columns: Columns, maze: int) -> bool:
    """Add a maze to the set by its walls, ends and size, unless it is there."""
    digest = of_walls(columns.walls, maze)
    for axis in range(2):
        digest = word(word(digest, columns.starts[maze, axis]), columns.goals[maze, axis])
    for axis in range(columns.shapes.shape[1]):
        digest = word(digest, columns.shapes[maze, axis])
    mark, slot = i64(digest) | 1, i64(digest >> 2)  # 0 is an empty slot.
    while True:
        slot = (slot + 1) & (len(seen) - 1)
        if seen[slot] == mark:
            return False
        if seen[slot] == 0:
            seen[slot] = mark
            return True
