"""Jump point search (Harabor and Grastien, 2011): A* that skips over open ground.

    in A*, in place of each neighbour: run on that way to the next jump point, and queue that

Of the many equally short paths across a room it tries only one: sweep first, then go straight.
A sweep is a diagonal move or, with four directions, a move along a row. A straight run then has
no reason to turn except just past the end of a wall beside it, and a sweep none except where a
straight run from it finds such a corner. Only these jump points, and goals, enter the frontier.

The places where a run must stop are kept as bits, 32 squares to a word, so that a run costs
about one look-up. Each word is worked out when first needed, and kept for later queries.
"""

from typing import Any

import numpy as np

from mazekit.core.marks import BACK, GOAL, ROOT, WALL
from mazekit.core.search import NOWHERE
from mazekit.kernels import Kernel, helper, i64, kernel, trailing_zeros, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.a_star import AStar
from mazekit.solvers.best_first import (
    DIVING,
    Memory,
    expand,
    improves,
    legal_ways,
    move,
    price,
    ways_out,
)
from mazekit.tilings.moves import DOWN, UP, row_and_col
from mazekit.tilings.square import DIAGONAL, DOWN_BY, RIGHT_BY, shift

_SPAN = 32  # squares to a word; the bits above them are always set, so 0 means "not yet known"
_FARTHEST = 96  # A jump stops about here anyway, or one could scan the whole of an empty map.


@helper
def _ways_out(memory: Memory, stride: int, here: int) -> int:
    """A bit for each direction that the preferred shortest paths can take from a jump point."""
    marks = memory.marks
    mark = marks[u64(here)]
    came = i64(mark >> BACK) ^ 2
    if mark & ROOT:
        ways = 255
    elif sweeps(came):
        first, second = probes(came)
        ways = 1 << came | 1 << first | 1 << second
    else:
        ways = 1 << came
        right, left = (came + 1) & 3, (came + 3) & 3
        ahead = shift(came, stride)
        ways |= _past_corner(marks, here, ahead, shift(right, stride)) * (1 << right | 16 << came)
        ways |= _past_corner(marks, here, ahead, shift(left, stride)) * (1 << left | 16 << left)
    return ways & legal_ways(marks, stride, here)


@helper
def _move(memory: Memory, stride: int, here: int, way: int) -> tuple[int, float]:
    """The next jump point in a direction and the cost to it; 0 if that is no better than before."""
    row, col = row_and_col(stride, here)
    run = _jump(memory.marks, stride, memory.terrain, row, col, way)
    there = here + run * shift(way, stride)
    cost = memory.cost_so_far[u64(here)] + run * price(memory.terrain, way, there)
    if not improves(memory, there, cost):
        return 0, cost
    memory.runs[u64(there)] = run
    return there, cost


@helper
def sweeps(direction: int) -> bool:
    return direction > 3 if DIAGONAL else direction & 1 == 1


@helper
def probes(sweep: int) -> tuple[int, int]:
    """The two directions in which a sweep sends out straight runs."""
    return (sweep & 3, (sweep + 1) & 3) if DIAGONAL else (UP, DOWN)


@helper
def _past_corner(marks: Array, square: int, ahead: int, side: int) -> int:
    """1 if the wall on one side of a straight run has just ended."""
    return i64(marks[u64(square + side - ahead)] & ~marks[u64(square + side)] & WALL)


@helper
def _jump(marks: Array, stride: int, stops: Array, row: int, col: int, direction: int) -> int:
    """The moves to the next jump point in a direction, or 0 if a wall comes first."""
    if not sweeps(direction):
        return _run(marks, stride, stops, row, col, direction)
    first, second = probes(direction)
    moves = 0
    while True:
        row += i64(DOWN_BY[u64(direction)])
        col += i64(RIGHT_BY[u64(direction)])
        moves += 1
        square = row * stride + col
        if (
            marks[u64(square)] & GOAL
            or moves == _FARTHEST
            or _run(marks, stride, stops, row, col, first)
            or _run(marks, stride, stops, row, col, second)
        ):
            return moves
        blocked = marks[u64(square + shift(direction, stride))]
        if DIAGONAL:
            blocked |= marks[u64(square + shift(first, stride))]
            blocked |= marks[u64(square + shift(second, stride))]
        if blocked & WALL:
            return 0


@helper
def _run(marks: Array, stride: int, stops: Array, row: int, col: int, direction: int) -> int:
    """`_jump` for a straight run."""
    here, ahead = row * stride + col, shift(direction, stride)
    if not DIAGONAL and marks[u64(here + ahead)] & WALL:
        return 0  # Most runs in corridors end so, and their words need never be worked out.
    start = _place(stops, row, col, direction)
    moves = 1
    while True:
        word, bit = u64((start + moves) >> 5), (start + moves) & (_SPAN - 1)
        if not stops[word]:
            side = shift((direction + 1) & 3, stride)
            stops[word] = _find_stops(marks, stride, here + (moves - bit) * ahead, ahead, side)
        clear = trailing_zeros(stops[word] >> bit)
        moves += clear
        if bit + clear < _SPAN or moves >= _FARTHEST:
            return 0 if marks[u64(here + moves * ahead)] & WALL else moves


def new_stops(rows: int, cols: int) -> Array:
    """Room for a padded grid's stops, once for each direction, so that every run goes up the bits.

    Each row or column begins a word. The first twelve words tell `_place` the layout.
    """
    tall, wide = rows + -rows % _SPAN, cols + -cols % _SPAN
    lanes = [  # bits in all, and the place of (0, 0), and what a row and a column add to it
        (cols * tall, rows - 1, -1, tall),  # up
        (rows * wide, 0, wide, 1),  # right
        (cols * tall, 0, 1, tall),  # down
        (rows * wide, cols - 1, wide, -1),  # left
    ]
    layout, used = [], 12 * _SPAN
    for bits, origin, by_row, by_col in lanes:
        layout += [used + origin, by_row, by_col]
        used += bits
    stops = np.zeros(used // _SPAN, np.int64)
    stops[:12] = layout
    return stops


@helper
def _place(stops: Array, row: int, col: int, direction: int) -> int:
    """Which bit says whether a run in a direction stops at a square."""
    at = 3 * direction
    return i64(stops[u64(at)] + row * stops[u64(at + 1)] + col * stops[u64(at + 2)])


@helper
def _find_stops(marks: Array, stride: int, square: int, ahead: int, side: int) -> int:
    """The word of stops for a line of squares, which may run off the grid."""
    first, last = -1, _SPAN - 1  # A corner shows in the square before, so that is read too.
    while not stride <= square + first * ahead < len(marks) - stride:
        first += 1
    while not stride <= square + last * ahead < len(marks) - stride:
        last -= 1
    blocked, left, right = -1, 0, 0  # a bit for each square; all beyond the last are blocked
    for bit in range(last, first - 1, -1):
        at = square + bit * ahead
        blocked = 2 * blocked + i64(marks[u64(at)] & (WALL | GOAL) != 0)
        left = 2 * left + i64(marks[u64(at - side)] & WALL)
        right = 2 * right + i64(marks[u64(at + side)] & WALL)
    corners = left << 1 & ~left | right << 1 & ~right
    return (blocked | corners) << (first + 1) >> 1


@kernel
def forget(stops: Array, stride: int, square: int) -> None:
    """Have the words that hold a square worked out again."""
    for direction in range(4):
        stops[_place(stops, square // stride, square % stride, direction) >> 5] = 0


@helper
def moves_by_jumps(marks: Array, stride: int, runs: Array, square: int) -> int:
    """How many moves the way to a jump point has."""
    moves = 0
    while not marks[u64(square)] & ROOT:
        run = i64(runs[u64(square)])
        square += run * shift(i64(marks[u64(square)] >> BACK), stride)
        moves += run
    return moves


@kernel
def unfold(marks: Array, stride: int, runs: Array, square: int, path: Array) -> int:
    """Write the way to a jump point at the end of `path`, and return where it begins."""
    place, direction, run = len(path), 0, 0
    row, col = square // stride - 1, square % stride - 1
    while True:
        place -= 1
        path[place, 0], path[place, 1] = row, col
        if run == 0:
            if marks[square] & ROOT:
                return place
            direction, run = i64(marks[square] >> BACK) ^ 2, i64(runs[square])
            square -= run * shift(direction, stride)
        row -= i64(DOWN_BY[direction])
        col -= i64(RIGHT_BY[direction])
        run -= 1


expand_by_jumps = expand.bind({DIVING: True, ways_out: _ways_out, move: _move})


class JumpPoints(AStar):
    """Finds what A* finds, with far fewer steps on open ground. A step expands a jump point."""

    first_slice = 1 << 10
    usual_rise = 256.0

    def prepare(self) -> None:
        super().prepare()
        scratch, kept = self.scratch, self.scratch.kept
        if "stops" not in kept:
            kept["stops"] = new_stops(self.maze.shape[0] + 2, self.maze.stride)
            kept["runs"] = np.empty(len(scratch.marks), np.uint8)  # at most _FARTHEST + _SPAN
        elif kept["stopping_goals"] != scratch.goals:  # Runs stop at goals.
            for goal in kept["stopping_goals"] + scratch.goals:
                forget(kept["stops"], self.maze.stride, goal)
        kept["stopping_goals"] = scratch.goals

    def loop(self) -> tuple[Kernel[..., Any], Array, Array]:
        return expand_by_jumps, self.scratch.kept["stops"], self.scratch.kept["runs"]

    def path(self) -> Array:
        if self.status == "no-path":
            return NOWHERE
        scratch = self.scratch
        path = np.empty((int(self.cost()) + 1, 2), np.int32)  # No move costs less than 1.
        return path[
            unfold(scratch.marks, self.maze.stride, scratch.kept["runs"], self.here, path) :
        ]

    def _visited(self) -> Array:
        visited = super()._visited()
        if self.status == "solved":
            visited[tuple(self.path().T)] = True
        return visited

    def _parents(self, runs: Array | None = None) -> Array:
        """A jump point's parent is the one before it, but along the path each square has one."""
        parents = super()._parents(self.scratch.kept["runs"])
        if self.status == "solved":
            path = self.path()
            parents[tuple(path[1:].T)] = path[:-1]
        return parents
