"""The positions that users give a router, as indices. Outside the grid is index 0, a wall."""

from typing import Any

import numpy as np

from mazekit.errors import MazeError, brief
from mazekit.kernels import kernel
from mazekit.kernels.arrays import Array
from mazekit.tilings.tiling import Shape, Tiling


def index_of(tiling: Tiling, role: str, position: Any) -> int:
    """The index of one position."""
    try:  # The usual case first: it is a good part of the time of a short query.
        row, col = position.tolist() if position.__class__ is np.ndarray else position
        rows, cols = tiling.shape
        if row.__class__ is col.__class__ is int:
            return (row + 1) * tiling.stride + col + 1 if 0 <= row < rows and 0 <= col < cols else 0
    except (TypeError, ValueError):
        pass
    found = indices_of(tiling, role, position)
    if len(found) != 1:
        raise MazeError(f"the {role} must be one position, not {brief(position)}")
    return int(found[0])


def indices_of(tiling: Tiling, role: str, positions: Any) -> Array:
    """The int64 indices of one position, several, a block of slices, or what a bool array marks."""
    shape = tiling.shape
    if positions.__class__ is tuple and slice in map(type, positions):
        positions = _block(shape, positions)
    try:
        given = np.asarray(list(positions) if isinstance(positions, set | frozenset) else positions)
    except (TypeError, ValueError):
        given = np.empty(())
    if given.dtype.kind == "b" and given.shape == shape:
        return np.flatnonzero(tiling.padded(given, 0))
    if given.shape == (0,):
        return np.empty(0, np.int64)
    if given.dtype.kind == "f" and (np.abs(given) < 2**53).all() and not (given % 1).any():
        given = given.astype(np.int64)
    if given.dtype.kind not in "iu" or given.ndim > 2 or given.shape[-1:] != (len(shape),):
        form = "(row, col)" if len(shape) == 2 else "(level, row, col)"
        raise MazeError(
            f"the {role} must be {form} in whole numbers, an n x {len(shape)} array of them or a"
            f" bool array of shape {shape}, not {brief(positions)}"
        )
    indices = given.astype(np.int64, order="C").ravel()
    return indices[: _to_indices(indices, shape)]


def _block(shape: Shape, parts: tuple[Any, ...]) -> Any:
    """The positions that NumPy would index by some slices, or the slices if it would not."""
    try:
        axes = [np.arange(side)[part] for side, part in zip(shape, parts, strict=True)]
    except (IndexError, TypeError, ValueError):
        return parts
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(shape))


def lone_pair(tiling: Tiling, starts: Any, goals: Any) -> tuple[int, int] | None:
    """The indices, if this is plainly a batch of one: NumPy would take longer than its search."""
    if starts.__class__ is goals.__class__ is np.ndarray and starts.shape == (1, 2) == goals.shape:
        starts, goals = starts.tolist(), goals.tolist()
    if (
        starts.__class__ is goals.__class__ is list
        and len(starts) == 1 == len(goals) == tiling.levels
    ):
        return index_of(tiling, "start", starts[0]), index_of(tiling, "goal", goals[0])
    return None


def pairs_of(tiling: Tiling, starts: Any, goals: Any) -> tuple[Array, Array]:
    """As many starts as goals. One of either goes with each of the other."""
    first, last = indices_of(tiling, "starts", starts), indices_of(tiling, "goals", goals)
    if len(first) == len(last):
        return first, last
    if 1 not in (len(first), len(last)):
        counts = f"{len(first):,} starts and {len(last):,} goals"
        raise MazeError(f"there are {counts}: give as many of each, or one of either")
    return (first.repeat(len(last)), last) if len(first) == 1 else (first, last.repeat(len(first)))


@kernel
def _to_indices(numbers: Array, shape: tuple[int, ...]) -> int:
    """Overwrite the front of a run of coordinates with their indices, and count those."""
    count = len(numbers) // len(shape)
    for place in range(count):
        index, inside = 0, True
        for axis in range(len(shape)):
            coordinate = numbers[place * len(shape) + axis]
            inside &= 0 <= coordinate < shape[axis]
            index = index * (shape[axis] + 2) + coordinate + 1
        numbers[place] = index if inside else 0
    return count
