"""The random mouse: run straight, and pick a way at random at junctions, corners and dead ends.

    until here is a goal:
        in a straight corridor or at a crossroads go on; elsewhere take any open way
        if that undoes the last move, pop it off the path; else push it

So the path has no dead ends but may keep loops. The classic rule never turns at a crossroads.
Where that could keep the mouse from the goal for ever, crossroads become choices too. Among
cells, where little is straight, it goes on wherever there is just one way on.
"""

from typing import Any

import numpy as np

from mazekit.core.marks import GOAL
from mazekit.core.maze import Maze
from mazekit.core.search import Search
from mazekit.kernels import hook, i64, kernel, u64
from mazekit.kernels.arrays import SLICE, Array
from mazekit.kernels.rng import below, stream, word
from mazekit.solvers.distances import flood
from mazekit.tilings.moves import WAYS, Layout, neighbour, offset, on_cells, row_and_col, way_back
from mazekit.tilings.ways import count_of, nth_of

CROSSROADS = 0b1111  # A set of ways has the bit `1 << way` for each.
ALL_WAYS, AT_GOAL = 0xFF, GOAL << 8  # the parts of what `ways_of` gives
MAX_PATH = 1 << 28
_UP_DOWN, _LEFT_RIGHT = 0b0101, 0b1010


@hook
def choices(ways: int, back: int, fresh: bool, turns: bool) -> int:
    """The ways among which the mouse picks uniformly, having come in by the way `back`.

    `fresh` is being at the start with an empty stack; `turns` makes a crossroads a choice.
    """
    straight = ways in (_UP_DOWN, _LEFT_RIGHT) or (ways == CROSSROADS and not turns)
    return 1 << (back ^ 2) if straight and not fresh else ways


@on_cells(choices)
def _choices_among_cells(ways: int, back: int, fresh: bool, turns: bool) -> int:
    return ways ^ 1 << back if count_of(ways) == 2 and not fresh else ways


def ways_of(maze: Maze) -> Array:
    """Each padded position's set of open ways, with AT_GOAL added at the goals."""
    tiling, ways = maze.tiling, np.zeros(maze.grid.size, np.uint16)
    first, note_ways = tiling.to_index((0,) * len(maze.shape)), tiling.moves.bind(_note_ways)
    for low in range(first, len(ways) - first, SLICE):
        note_ways(maze.grid, maze.layout, ways, low, min(low + SLICE, len(ways) - first))
    ways[maze.end_indices()[1]] |= AT_GOAL
    return ways


@kernel
def _note_ways(grid: Array, layout: Layout, ways: Array, low: int, high: int) -> None:
    for here in range(low, high):
        found = 0
        for way in range(WAYS):
            found |= (grid[u64(neighbour(layout, here, way))] ^ 1) << way
        ways[u64(here)] = found


def needs_turns(maze: Maze, ways: Array) -> bool | None:
    """Whether crossroads must be choices for the mouse to be sure to arrive. None: no path."""
    start, goals = maze.end_indices()
    if not maze.on_squares:
        return False if flood(maze, [start])[0][goals].max() >= 0 else None

    def explore(through: int, turns: bool) -> tuple[bool, bool]:
        left = np.zeros(ways.size, np.uint8)
        pending = np.empty(2 * ways.size, np.uint32), np.empty(2 * ways.size, np.uint8)
        return _explore(ways, maze.stride, start, through, turns, left, pending)

    # From a crossroads the mouse changes axis only with an empty stack, and among loops its
    # stack may never empty again.
    crossroads = ways[start] == CROSSROADS
    axes = (_UP_DOWN, _LEFT_RIGHT) if crossroads else (int(ways[start]) & CROSSROADS,)
    found = [explore(axis, False) for axis in axes]
    if any(goal for goal, _ in found) and all(goal or not loops for goal, loops in found):
        return False
    return True if explore(int(ways[start]) & CROSSROADS, True)[0] else None


class Mouse(Search):
    """Its steps are all its moves, reversals included."""

    directed = True
    first_slice = 1 << 20

    def __init__(self, maze: Maze, seed: int) -> None:
        super().__init__(maze)
        self._start = maze.end_indices()[0]
        self._ways = ways_of(maze)
        turns = needs_turns(maze, self._ways)
        self._turns = bool(turns)
        self._key = stream(seed, 0)
        self._state = self._start, 0, 0  # here, the way back, depth of the stack
        self._stack = np.empty(1 << 12, np.uint8)
        self._counts = np.zeros(maze.grid.size, np.int64)
        self._counts[self._start] = 1
        if turns is None:
            self.status = "no-path"
        elif turns:
            self.note = "the mouse also turned at crossroads, or it might never have arrived"

    def advance(self, until: int) -> None:
        while True:
            rule = self._ways, self.maze.layout, self._turns, self._key
            self._state, self.steps = self.maze.tiling.moves.bind(_run)(
                rule, self._state, self._stack, self._counts, self.steps, until
            )
            here, _, depth = self._state
            if self._ways[here] & AT_GOAL:
                self.status = "solved"
            elif depth == MAX_PATH:
                self.status, self.note = "gave-up", f"the path grew past {MAX_PATH:,} moves"
            elif self.steps < until:
                self._stack = np.concatenate([self._stack, self._stack])
                continue
            return

    def path(self) -> Array:
        here, _, depth = self._state
        tiling, path = self.maze.tiling, np.empty((depth + 1, 2), np.int32)
        tiling.moves.bind(_unwind)(self.maze.layout, here, self._stack, path)
        return tiling.with_levels(path)

    def visited(self) -> Array:
        return self.counts() > 0

    def counts(self) -> Array:
        return self.maze.tiling.unpadded(self._counts)

    def walkers(self) -> Array:
        return self.maze.tiling.to_positions(self._state[:1])

    def details(self) -> dict[str, Any]:
        return {"turns_at_crossroads": self._turns}


@kernel
def _run(
    rule: tuple[Array, Layout, bool, int],
    state: tuple[int, int, int],
    stack: Array,
    counts: Array,
    steps: int,
    until: int,
) -> tuple[tuple[int, int, int], int]:
    ways, layout, turns, key = rule
    here, back, depth = state
    while steps < until and depth < len(stack) and not ways[u64(here)] & AT_GOAL:
        among = choices(i64(ways[u64(here)]), back, depth == 0, turns)
        way = nth_of(among, below(word(key, steps), count_of(among)))
        here, back = neighbour(layout, here, way), way_back(layout, here, way)
        if depth and stack[u64(depth - 1)] == way:
            depth -= 1
        else:
            stack[u64(depth)] = back
            depth += 1
        counts[u64(here)] += 1
        steps += 1
    return (here, back, depth), steps


@kernel
def _unwind(layout: Layout, here: int, stack: Array, path: Array) -> None:
    """Fill the path from its end, by the stack's ways back."""
    for place in range(len(path) - 1, -1, -1):
        row, col = row_and_col(layout, here)
        path[u64(place), 0], path[u64(place), 1] = row - 1, col - 1
        if place:
            here = neighbour(layout, here, i64(stack[u64(place - 1)]))


@kernel
def _explore(
    ways: Array,
    stride: int,
    start: int,
    through: int,
    turns: bool,
    left: Array,
    pending: tuple[Array, Array],
) -> tuple[bool, bool]:
    """Follow every line that the rule allows. Returns whether it met a goal, and a loop."""
    squares, exits = pending
    squares[0], exits[0], left[start] = start, through, through
    count, loops = 1, False
    while count:
        count -= 1
        here, onward = i64(squares[count]), i64(exits[count])
        if ways[here] & AT_GOAL:
            return True, loops
        for heading in range(4):
            if not onward >> heading & 1:
                continue
            there, back = here + offset(heading, stride), 1 << (heading ^ 2)
            if left[there] & back:
                loops = True
                continue
            ahead = choices(ways[there] & CROSSROADS, heading ^ 2, False, turns)
            left[there] |= ahead | back
            squares[count], exits[count] = there, ahead & ~back
            count += 1
    return False, loops
