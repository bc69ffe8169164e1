"""Working memory that stays with a maze from one query to the next.

Each query clears only the marks that the last one listed in `trail`, so a short query costs
the same on a huge maze as on a small one.
"""

from typing import Any

import numpy as np

from mazekit.kernels import helper, u64
from mazekit.kernels.arrays import Array, copied

EVERYTHING = 1 << 62  # as a count of touched positions: more than the trail can list


class Scratch:
    """The marks (see `marks`), the trail of marked positions, and any solver's own arrays."""

    def __init__(self, grid: Array) -> None:
        self.marks = copied(grid)
        self.trail = new_queue(grid.size)
        self.touched = 0
        self.goals: list[int] = []
        self.kept: dict[str, Any] = {}

    def wipe(self, grid: Array) -> None:
        """Take off the last query's marks."""
        # Copying the whole grid is the quicker way once a good share of it is marked.
        if self.touched > len(self.trail) or 64 * self.touched + 16_384 > len(self.marks):
            self.marks[:] = grid
        else:
            self.marks[self.trail[: self.touched]] = 0
            for goal in self.goals:
                self.marks[goal] = 0

    def array(self, name: str, size: int, dtype: Any) -> Array:
        """An array that stays here. It holds whatever was last left in it."""
        if name not in self.kept:
            self.kept[name] = np.empty(size, dtype)
        return self.kept[name]  # type: ignore[no-any-return]


class Cache:
    """What solvers keep about a maze's walls. Mazes that differ only in their ends share it."""

    texture: Any = None  #: see `solvers.texture`

    def __init__(self) -> None:
        self.idle: list[Scratch] = []


def new_queue(positions: int, waiting: int = 0) -> Array:
    """A queue that holds a small maze whole, and of a large one a part that stays in cache."""
    return np.empty(min(positions + 8, max(positions >> 8, 1 << 16)) + waiting, np.uint32)


@helper
def is_full(queue: Array, tail: int) -> bool:
    """Whether the neighbours of one more position might not fit."""
    return tail + 8 > len(queue)


def make_room(queue: Array, head: int, tail: int) -> Array:
    """The queue with what waits moved to the front, or a larger one if that would crowd it."""
    waiting = tail - head
    roomy = np.empty(2 * len(queue), queue.dtype) if is_full(queue, 2 * waiting) else queue
    roomy[:waiting] = queue[head:tail]
    return roomy


@helper
def note(trail: Array, touched: int, here: int) -> int:
    """List a newly marked position for the next query to clear, and return the new count."""
    if touched < len(trail):
        trail[u64(touched)] = here
    return touched + 1
