"""A router's working memory: one workspace for each thread at work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from mazekit.core.scratch import Scratch
from mazekit.core.threads import share_out
from mazekit.kernels import kernel
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.routing.terrain import Terrain
from mazekit.solvers.frontier import grown, new_frontier
from mazekit.solvers.square_only.jump_points import forget, new_stops
from mazekit.tilings.square import shift

BLOCK = 1 << 16  #: positions of paths that are handed over at a time, while they are still in cache


class Workspace(Scratch):
    """Between queries, its marks are the terrain's grid.

    Its arrays have room for the worst case. The system lends memory only for the parts in use.
    """

    def __init__(self, terrain: Terrain) -> None:
        super().__init__(terrain.grid)
        self._tiling, size = terrain.tiling, len(terrain.grid)
        self.trail = np.empty(2 * size + 32, np.uint32)
        self.cost_so_far = np.empty(size)
        self.frontier = grown(new_frontier(min(16 << sum(self._tiling.shape).bit_length(), 8192)))
        self.block = np.empty((BLOCK + size, 2), np.int32)
        self.packed_block = self.block.view(np.int64).ravel()
        self.work: dict[Any, Any] = {}  #: what each method has made of these arrays

    @cached_property
    def stops(self) -> Array:
        """For jump point search."""
        return new_stops(*self._tiling.padded_shape)

    def follow(self, grid: Array, flipped: Array) -> None:
        """Take in walls that have come or gone."""
        self.marks[flipped] = grid[flipped]
        if "stops" in self.__dict__:
            _forget_around(self.stops, self._tiling.stride, flipped)


class Workspaces:
    """A thread takes a workspace, and puts it back in `idle` unless it was interrupted."""

    def __init__(self, terrain: Terrain, threads: int) -> None:
        self._terrain, self.threads = terrain, threads
        self.idle: list[Workspace] = []

    def take(self) -> Workspace:
        """An idle workspace, or a new one."""
        try:
            return self.idle.pop()
        except IndexError:
            return Workspace(self._terrain)

    @contextmanager
    def one(self) -> Iterator[Workspace]:
        """The same, for work beside which a microsecond is nothing."""
        workspace = self.take()
        yield workspace
        self.idle.append(workspace)

    def share_out(self, task: Callable[[int, Workspace], None], count: int, most: int = 0) -> None:
        """Call `task` with 0 to `count` - 1 and a workspace, on all the threads or at `most`."""
        idle = self.idle

        def with_a_workspace(number: int) -> None:
            workspace = self.take()
            task(number, workspace)
            idle.append(workspace)

        try:
            if count == 1:
                with_a_workspace(0)
            else:
                share_out(with_a_workspace, count, min(self.threads, most or count))
        except BaseException:
            self.idle = []  # Another thread may yet bring one back, which updates have missed.
            raise


@kernel
def _forget_around(stops: Array, stride: int, squares: Array) -> None:
    """A wall stops the runs that meet it, and those that pass its corners."""
    for square in squares:
        for way in range(9):
            forget(stops, stride, square + (shift(way, stride) if way < 8 else 0))
