"""The maze as a table that moves a particle two ticks with one look-up.

Squares are numbered by their distance from the start, which keeps the ones in use together in
the cache. Row `n` of the table has 16 entries, one for each pair of draws, and an entry is 16
times the number of the square reached: adding the next pair gives the next index.

The table covers only the first `size` squares, and grows as particles spread. Its last row is a
sink that absorbs whatever touches a goal or an uncovered square. A particle found in the sink
has that stretch walked again by `rule.wander`, which gives its true square or its exact tick.
"""

import numpy as np

from mazekit.core.flood import flood
from mazekit.core.grid import Array
from mazekit.core.kernel import helper, i64, kernel, u64
from mazekit.core.maze import Maze
from mazekit.core.rng import stream
from mazekit.gas.rule import GOAL, TICKS_PER_WORD, step, terrain_of, wander

PAIRS = 16
BLOCK = 1024  # the most ticks between two looks for particles in the sink
NEVER = 2**63 - 1
_FIRST_SIZE = 1 << 13
_MAX_SIZE = 1 << 24  # 1 GiB of table

#: The terrain, its stride, each number's square, and each square's number.
Ground = tuple[Array, int, Array, Array]


class Track:
    """A maze prepared for racing. The start is square number 0."""

    def __init__(self, maze: Maze) -> None:
        start, goals = maze.end_indices()
        numbers, self.squares = flood(maze, [start])
        self.reachable = bool(numbers[goals].max() >= 0)
        _number(self.squares, numbers)
        self.ground: Ground = terrain_of(maze), maze.stride, self.squares, numbers
        self.size = 0

    def grow(self, least: int = _FIRST_SIZE) -> bool:
        """Make the table, or a larger one. Returns whether there was more to cover."""
        size = min(max(4 * self.size, least), len(self.squares), _MAX_SIZE)
        if size == self.size:
            return False
        self.size = size
        self.table = _aligned((size + 1) * PAIRS)
        _tabulate(self.ground, self.table, size)
        return True


@helper
def stretch_end(tick: int, until: int) -> int:
    """Where the next stretch ends: it is whole words within one block, or part of one word."""
    if tick % TICKS_PER_WORD or until - tick < TICKS_PER_WORD:
        return min(until, (tick | (TICKS_PER_WORD - 1)) + 1)
    return min(until & -TICKS_PER_WORD, (tick | (BLOCK - 1)) + 1)


@helper
def stumble(
    ground: Ground, seed: int, particle: int, number: int, tick: int, until: int
) -> tuple[int, int]:
    """Walk without the table. Returns the square's number, and the exit tick or NEVER."""
    terrain, stride, squares, numbers = ground
    key = stream(seed, particle)
    here, tick = wander(terrain, stride, key, i64(squares[number]), tick, until, ())
    return i64(numbers[here]), tick if terrain[here] == GOAL else NEVER


def _aligned(count: int) -> Array:
    """uint32s that begin a cache line, so that a row of the table is exactly one line."""
    space = np.empty(count + PAIRS, np.uint32)
    skip = -space.__array_interface__["data"][0] % 64 // 4
    return space[skip : skip + count]


@kernel
def _number(squares: Array, numbers: Array) -> None:
    for number in range(len(squares)):
        numbers[squares[number]] = number


@kernel
def _tabulate(ground: Ground, table: Array, size: int) -> None:
    terrain, stride, squares, numbers = ground
    for number in range(size):
        for first in range(4):
            middle = step(terrain, stride, i64(squares[number]), first)
            for second in range(4):
                there = u64(step(terrain, stride, middle, second))
                arrived = terrain[u64(middle)] == GOAL or terrain[there] == GOAL
                reached = size if arrived else min(i64(numbers[there]), size)
                table[u64(number * PAIRS + second * 4 + first)] = reached * PAIRS
    for pair in range(PAIRS):
        table[size * PAIRS + pair] = size * PAIRS
