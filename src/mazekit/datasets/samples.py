"""Mazes as a PyTorch loader gets them. PyTorch is never imported: the user has done that."""

import operator
import sys
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.datasets.block import framed
from mazekit.datasets.paths import path_masks
from mazekit.datasets.runs import padded
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.solvers import solve

_COLLATING = "torch.utils.data._utils.collate"


class Sample(NamedTuple):
    """One maze as a PyTorch loader gets it. A batch is a `Sample` of tensors."""

    walls: Array  #: bool, rows × cols
    start: Array  #: int32 (row, col)
    goal: Array
    length: int
    path: Array  #: int32 positions, padded with -1 to the batch's longest
    solution: Array  #: bool, rows × cols: the squares of the path


class PaddedSample(NamedTuple):
    """A `Sample` from a set of several sizes, padded with wall to the set's shape."""

    walls: Array
    start: Array
    goal: Array
    length: int
    path: Array
    solution: Array
    own_shape: Array  #: int32 (rows, cols), without the padding


class Samples(list[Any]):
    """A batch's samples. They are rows of `arrays`, which therefore need no stacking."""

    def __init__(
        self, walls: Array, positions: Array, lengths: Array, shapes: Array | None = None
    ) -> None:
        sizes = lengths + 1
        paths, solutions = padded(positions, sizes), path_masks(positions, sizes, walls.shape[1:])
        starts, goals = paths[:, :1].reshape(-1, 2), paths[np.arange(len(paths)), lengths]
        arrays = [walls, starts.copy(), goals, lengths.astype(np.int64), paths, solutions, shapes]
        self.arrays: Any = (
            Sample._make(arrays[:-1]) if shapes is None else PaddedSample._make(arrays)
        )
        rows = zip(*self.arrays._replace(length=lengths.tolist()), strict=True)
        self._as_made = tuple(map(tuple.__new__, repeat(type(self.arrays)), rows))
        super().__init__(self._as_made)

    def is_unchanged(self) -> bool:
        """Whether a user's own `collate_fn` has left the list as it was."""
        return len(self) == len(self._as_made) and all(map(operator.is_, self, self._as_made))


def register_collate() -> None:
    """Add our types to those that PyTorch can batch, in the table that it keeps for that.

    `ConcatDataset` and users' own wrappers fetch mazes one at a time, not by `__getitems__`.
    """
    table = getattr(sys.modules.get(_COLLATING), "default_collate_fn_map", {})
    for kind, collate in ((Maze, _collate_mazes), (Sample, _collate), (PaddedSample, _collate)):
        table.setdefault(kind, collate)


def _collate(batch: Sequence[Any], **_: Any) -> Any:
    collating = sys.modules[_COLLATING]
    if isinstance(batch, Samples) and batch.is_unchanged():
        return batch.arrays._make(map(collating.default_convert, batch.arrays))
    return batch[0]._make(map(collating.default_collate, zip(*batch, strict=True)))


def _collate_mazes(mazes: Sequence[Maze], **_: Any) -> Any:
    paths = [solve(maze, "bfs").path for maze in mazes]
    lengths = np.array([len(path) - 1 for path in paths])
    if lengths.min() < 0:
        raise MazeError("each maze of a batch must have a path")
    shape = tuple(np.max([maze.shape for maze in mazes], axis=0).tolist())
    walls = framed([maze.walls for maze in mazes], shape)
    return _collate(Samples(walls, np.concatenate(paths), lengths))
