"""Distances in a block of mazes, and the moves that they make best. One flood serves each maze."""

from typing import Any

import numpy as np

from mazekit.datasets.block import MOVES, unpacked
from mazekit.datasets.runs import offsets_of
from mazekit.errors import MazeError, brief
from mazekit.kernels import expect, helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.breadth_first import MEASURING, first_wave, spread_unmarked
from mazekit.tilings.moves import offset
from mazekit.tilings.square import Shape

USUAL_TIES = MOVES.decode()  # Breadth-first search finds the path that this order does.
NONE = -1  # as a distance or a move

Order = tuple[int, ...]

_LETTERS = int.from_bytes(MOVES, "little")
measure = spread_unmarked.bind({MEASURING: True})


def checked_ties(ties: Any) -> str:
    """A user's order of the four moves."""
    if not isinstance(ties, str) or sorted(ties.upper()) != sorted(USUAL_TIES):
        raise MazeError(f"ties must be the letters U, R, D and L in any order, not {brief(ties)}")
    return ties.upper()


def padded_grids(walls: Array, shape: Shape) -> Array:
    """Rows of packed squares as padded grids, one to a row."""
    grids = np.ones((len(walls), shape[0] + 2, shape[1] + 2), np.uint8)
    grids[:, 1:-1, 1:-1] = unpacked(walls, shape).view(np.uint8)
    return grids.reshape(len(walls), grids[:1].size)


def indices_in(shape: Shape, positions: Array) -> Array:
    """Where positions are in a padded grid."""
    return np.asarray((positions[:, 0].astype(np.int64) + 1) * (shape[1] + 2) + positions[:, 1] + 1)


class Floods:
    """Each square's distance from one source in each of some mazes."""

    def __init__(self, walls: Array, shape: Shape, sources: Array) -> None:
        grids = padded_grids(walls, shape)
        self._shape = shape
        self._stride = shape[1] + 2
        self._distances = np.full(grids.shape, NONE, np.int32)
        queue = np.empty(grids.shape[1] + 8, np.uint32)
        expect(4 * grids.size)
        origins = indices_in(shape, sources)
        _flood_each(grids.ravel(), self._distances.ravel(), queue, self._stride, origins)

    def distances(self) -> Array:
        """Mazes × rows × cols."""
        return self._inside(self._distances)

    def best_moves(self, ties: str) -> Array:
        """Mazes × rows × cols: the first move of `ties` that leads nearer the source."""
        moves = np.full(self._distances.shape, NONE, np.int8)
        _choose_all(self._distances.ravel(), self._stride, _order(ties), moves.ravel())
        return self._inside(moves)

    def lengths(self, starts: Array) -> Array:
        """The moves from one position in each maze."""
        return self._distances[np.arange(len(starts)), indices_in(self._shape, starts)]

    def letters(self, starts: Array, ties: str) -> Array:
        """The best moves from those positions, end to end."""
        offsets = offsets_of(self.lengths(starts))
        letters = np.empty(offsets[-1], np.uint8)
        size = self._distances.size // len(starts)
        firsts = indices_in(self._shape, starts) + size * np.arange(len(starts))
        _walk_each(self._distances.ravel(), self._stride, _order(ties), firsts, offsets, letters)
        return letters

    def _inside(self, padded: Array) -> Array:
        return padded.reshape(len(padded), -1, self._stride)[:, 1:-1, 1:-1]


def _order(ties: str) -> Order:
    return tuple(map(USUAL_TIES.index, ties))


@kernel
def _flood_each(grids: Array, distances: Array, queue: Array, stride: int, sources: Array) -> None:
    size = len(queue) - 8
    for maze in range(len(sources)):
        marks = grids[maze * size : (maze + 1) * size]
        marks[sources[maze]], queue[0] = 1, sources[maze]
        measure(marks, stride, queue, first_wave(1, 0), size, distances[maze * size :])


@helper
def _best_move(distances: Array, stride: int, order: Order, here: int) -> int:
    best, nearer = NONE, distances[u64(here)] - 1
    for place in range(3, -1, -1):
        way = order[place]
        best = way if distances[u64(here + offset(way, stride))] == nearer else best
    return best if nearer >= 0 else NONE


@kernel
def _choose_all(distances: Array, stride: int, order: Order, moves: Array) -> None:
    for here in range(stride, len(distances) - stride):
        moves[u64(here)] = _best_move(distances, stride, order, here)


@kernel
def _walk_each(
    distances: Array, stride: int, order: Order, firsts: Array, offsets: Array, letters: Array
) -> None:
    for maze in range(len(firsts)):
        here = i64(firsts[maze])
        for place in range(offsets[maze], offsets[maze + 1]):
            way = _best_move(distances, stride, order, here)
            letters[u64(place)] = letter_of(way)
            here += offset(way, stride)


@helper
def letter_of(way: int) -> int:
    """A move's byte in a block's `moves`."""
    return _LETTERS >> 8 * way & 0xFF
