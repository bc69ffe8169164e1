"""Connected components: the separate open regions.

    for each position, in reading order:
        if it is open and has no label: flood from it, and give all that is reached the next label

The flood is breadth-first search's own. It writes the label where it would write a distance.
"""

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.marks import WALL
from mazekit.core.maze import Maze, as_maze
from mazekit.core.scratch import is_full, make_room, new_queue
from mazekit.kernels import kernel, u64
from mazekit.kernels.arrays import SLICE, Array, copied, filled
from mazekit.solvers.breadth_first import MEASURING, Wave, first_wave, spread_unmarked
from mazekit.tilings.moves import Layout


def components(maze: Maze | ArrayLike) -> "Components":
    """Label a maze's separate open regions. Moves are never diagonal.

    maze: a `Maze`, or an array in which non-zero means wall.

    >>> found = components([[0, 1, 0, 0]])
    >>> found.labels.tolist(), found.sizes.tolist()
    ([[0, -1, 1, 1]], [1, 2])
    """
    return Components(as_maze(maze))


class Components:
    """The answer of `components`. Regions are numbered from 0, in reading order."""

    labels: Array  #: int32, of the maze's shape: each position's region, or -1 at a wall
    sizes: Array  #: how many positions each region has
    count: int  #: how many regions there are

    def __init__(self, maze: Maze) -> None:
        labels, totals = filled(maze.grid.size, -1, np.int32), np.empty(maze.grid.size, np.int64)
        self.maze, self.count = maze, count_components(maze, (labels, totals))
        self.labels, self.sizes = maze.tiling.unpadded(labels), np.diff(totals[: self.count + 1])

    @property
    def largest(self) -> Array:
        """A bool array of the maze's shape that is true on the largest region."""
        return np.asarray(self.labels == (self.sizes.argmax() if self.count else 0))

    def __len__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        return f"<Components: {self.count:,}, the largest of {self.sizes.max(initial=0):,}>"


def count_components(maze: Maze, record: tuple[Array, Array] | None = None) -> int:
    """How many regions there are.

    A `record` gets each padded index's label, and how many positions come before each region.
    """
    marks, queue = copied(maze.grid), new_queue(maze.grid.size)
    flood_each = maze.tiling.moves.bind(_label_each if record else _flood_each)
    wave, scanned, count, dropped = Wave(*first_wave(0, 0)), 0, 0, 0
    while scanned < len(marks):
        if is_full(queue, wave.tail):
            dropped += wave.head
            queue, wave = make_room(queue, wave.head, wave.tail), wave.rewound()
        scan = scanned, min(scanned + SLICE, len(marks)), count, dropped
        after, scanned, count = flood_each(
            marks, maze.layout, queue, tuple(wave), scan, record or (queue, queue)
        )
        wave = Wave(*after)
    return count


@kernel
def _flood_each(
    marks: Array,
    layout: Layout,
    queue: Array,
    wave: tuple[int, ...],
    scan: tuple[int, int, int, int],
    record: tuple[Array, Array],
) -> tuple[tuple[int, ...], int, int]:
    """Flood from each untouched index of a range, until the queue is full, and count the floods."""
    scanned, last, count, dropped = scan  # The last is how many the queue has forgotten.
    labels, totals = record
    while True:
        wave, _, _ = spread_unmarked(marks, layout, queue, wave, len(queue), labels)
        tail = Wave(*wave).tail
        if is_full(queue, tail):
            return wave, scanned, count
        if MEASURING:
            totals[u64(count)] = dropped + tail
        while scanned < last and marks[u64(scanned)]:
            scanned += 1
        if scanned == last:
            return wave, scanned, count
        marks[scanned], queue[tail] = WALL, scanned
        wave = (tail, tail + 1, count, -1, 0)  # It never gets one move farther, so `count` stays.
        count += 1


_label_each = _flood_each.bind({MEASURING: True})
