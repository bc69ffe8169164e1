"""The connected parts of a changing map, so that a query with no path needs no search.

A diagonal move cuts no corner, so it never joins what straight moves do not.
"""

import numpy as np

from mazekit.core.marks import WALL
from mazekit.kernels.arrays import Array
from mazekit.routing.terrain import Change, Terrain
from mazekit.solvers.breadth_first import Wave, first_wave, spread_unmarked
from mazekit.solvers.components import count_components

_OVERHEAD = 4000  # positions that could be flooded in the time that Python spends on a change


class Regions:
    """`labels` is 0 on walls, and the same on two positions just if a path joins them."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._layout = terrain, terrain.maze.layout
        self._marks = np.empty_like(terrain.grid)
        self._queue = np.empty(len(terrain.grid) + 16, np.uint32)
        self.labels = np.empty(len(terrain.grid), np.int32)
        self._label_all()

    def load(self) -> None:
        """Compile or load the kernel that updates need."""
        self._flood(0, 0)

    def update(self, change: Change) -> None:
        """Follow the change a position at a time, unless starting afresh proves quicker."""
        labels, marks = self.labels, self._marks
        self._budget = len(marks) + _OVERHEAD * (2 - len(change.opened) - len(change.closed))
        for index in change.opened.tolist() if self._budget > 0 else ():
            one_each = {labels.item(there): there for there in self._neighbours(index)}
            smaller, largest = self._sides([*one_each.values()])
            label = labels.item(largest) or self._new_label()
            for side in (*smaller, index):
                labels[side] = label
            marks[index] = 0
        for index in change.closed.tolist() if self._budget > 0 else ():
            marks[index], labels[index] = WALL, 0
            for side in self._sides(self._neighbours(index))[0]:
                labels[side] = self._new_label()
        if self._budget <= 0 or self._count > 2**30:
            self._label_all()

    def _sides(self, seeds: list[int]) -> tuple[list[Array], int]:
        """The positions of all the parts that the seeds lie in but one, and a seed of that one.

        The seeds take turns at ever longer floods, so the largest part is never covered.
        """
        smaller, steps = [], 32
        while len(seeds) > 1 and self._budget > 0:
            seed, *seeds = seeds
            wave = self._flood(seed, steps)
            seeds = [each for each in seeds if not self._marks[each]]
            reached = self._queue[: wave.tail]
            self._marks[reached] = 0
            self._budget -= wave.tail
            if seeds and wave.head == wave.tail:
                smaller.append(reached.copy())
            else:
                seeds, steps = [*seeds, seed], 2 * steps
        return smaller, seeds[0] if seeds else 0

    def _flood(self, seed: int, steps: int) -> Wave:
        marks, queue = self._marks, self._queue
        marks[seed], queue[0] = WALL, seed
        spread = self._terrain.tiling.moves.bind(spread_unmarked)
        return Wave(*spread(marks, self._layout, queue, first_wave(1, 0), steps, queue)[0])

    def _neighbours(self, index: int) -> list[int]:
        tiling = self._terrain.tiling
        near = (int(tiling.neighbour(self._layout, index, way)) for way in range(tiling.ways))
        return [there for there in near if not self._marks[there]]

    def _new_label(self) -> int:
        self._count += 1
        return self._count

    def _label_all(self) -> None:
        terrain, labels = self._terrain, self.labels
        labels[:] = -1
        record = labels, np.empty(len(labels), np.int64)
        self._count = count_components(terrain.maze.with_grid(terrain.grid.view()), record)
        labels += 1
        self._marks[:] = terrain.grid
