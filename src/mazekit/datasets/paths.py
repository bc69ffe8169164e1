"""A dataset's paths as positions and as masks, from the letters in which they are stored."""

import numpy as np

from mazekit.datasets.block import MOVES
from mazekit.datasets.runs import Runs, offsets_of
from mazekit.kernels import i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Shape

_UP, _RIGHT, _DOWN, _LEFT = MOVES


class DatasetPaths(Runs):
    """`paths[i]` is maze i's int32 (row, col) from start to goal, as in a solver's result."""

    def __init__(self, starts: Array, lengths: Array, moves: Array) -> None:
        super().__init__(np.empty((len(moves) + len(starts), 2), np.int32), lengths + 1)
        _decode_moves(
            np.array(starts), self.offsets, np.require(moves, requirements="W"), self.values
        )

    @property
    def positions(self) -> Array:
        """Every path's positions, end to end."""
        return self.values


def path_masks(positions: Array, sizes: Array, shape: Shape) -> Array:
    """Bool, mazes × rows × cols: the squares of paths that are laid end to end."""
    masks = np.zeros((len(sizes), *shape), np.uint8)
    _mark(positions, offsets_of(sizes), masks)
    return masks.view(bool)


@kernel
def _mark(positions: Array, offsets: Array, masks: Array) -> None:
    for maze in range(len(offsets) - 1):
        for place in range(offsets[maze], offsets[maze + 1]):
            row, col = u64(positions[u64(place), 0]), u64(positions[u64(place), 1])
            if row < u64(masks.shape[1]) and col < u64(masks.shape[2]):
                masks[u64(maze), row, col] = 1


@kernel
def _decode_moves(starts: Array, offsets: Array, moves: Array, positions: Array) -> None:
    for maze in range(len(starts)):
        row, col = i64(starts[maze, 0]), i64(starts[maze, 1])
        for place in range(offsets[maze], offsets[maze + 1]):
            if place > offsets[maze]:
                letter = moves[u64(place - maze - 1)]
                row += i64(letter == _DOWN) - (letter == _UP)
                col += i64(letter == _RIGHT) - (letter == _LEFT)
            positions[u64(place), 0], positions[u64(place), 1] = row, col
