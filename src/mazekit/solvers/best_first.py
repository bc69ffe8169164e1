"""Best-first search: always expand the square that looks best.

One loop serves them all. A square's key is `cost_so_far` plus an estimate of the cost to come:
Dijkstra's algorithm leaves out the estimate, greedy search leaves out the cost, A* uses both,
and jump point search (jump_points.py) is A* whose moves run on for many squares.
"""

from functools import cache
from math import inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.flood import DONE, GOAL, MOVE, SEEN, WALL
from mazekit.core.grid import Array, Position, offset
from mazekit.core.kernel import Kernel, helper, i64, kernel, trailing_zeros, u32, u64
from mazekit.core.maze import Maze
from mazekit.solvers.board import BoardSearch, note
from mazekit.solvers.costs import Costs, as_costs
from mazekit.solvers.frontier import pop, push
from mazekit.solvers.routes import DOWN_BY, RIGHT_BY, shift

ROOT_TWO = sqrt(2)

# Variants of `_expand`, chosen with `bind`, as are `ways_out` and `run_length`.
DIAGONAL = False
WEIGHTED = False
JUMPING = False

# Among equal keys the square nearest the goal should go first, or open ground is searched whole.
# Raising the estimate by this factor does that, and can lengthen a path by no more than it.
_TIE_BREAK = 1 + 2.0**-33
_MOST_TARGETS = 16
_HEADROOM = 12  # places in the heap that one expansion may write
_UNUSED = np.empty(0, np.uint32)

State = tuple[int, int, int, int]  # here, steps, the heap's size, touched


@kernel
def _expand(
    marks: Array,
    stride: int,
    trail: Array,
    frontier: tuple[Array, Array],
    cost_so_far: Array,
    ground: tuple[Array, Array],
    targets: Array,
    weights: tuple[float, float],
    state: State,
    until: int,
) -> State:
    """Search on until step `until`, a goal, or an empty or full heap."""
    keys, squares = frontier
    terrain, runs = ground
    here, steps, size, touched = state
    while size and steps < until and size + _HEADROOM < len(keys):
        best, size = pop(keys, squares, size)
        if marks[u64(best)] & DONE:  # It was queued again at a lower cost, and that came first.
            continue
        here = best
        marks[u64(here)] |= DONE
        steps += 1
        if marks[u64(here)] & GOAL:
            break
        row = i64(u32(here) // u32(stride))
        col = here - row * stride
        ways = ways_out(marks, stride, here)
        while ways:
            direction = trailing_zeros(ways)
            ways &= ways - 1
            run = run_length(marks, stride, terrain, row, col, direction)
            there = here + run * shift(direction, stride)
            mark = marks[u64(there)]
            cost = run * (ROOT_TWO if direction > 3 else 1.0)
            if WEIGHTED:
                cost *= terrain[u64(there)]
            cost += cost_so_far[u64(here)]
            if mark & DONE or (mark & SEEN and cost >= cost_so_far[u64(there)]):
                continue
            cost_so_far[u64(there)] = cost
            marks[u64(there)] = mark & GOAL | SEEN | direction << MOVE
            if JUMPING:
                runs[u64(there)] = run
            touched = note(trail, touched, there)
            down, right = run * DOWN_BY[u64(direction)], run * RIGHT_BY[u64(direction)]
            to_come = _estimate(targets, row - 1 + i64(down), col - 1 + i64(right))
            size = push(keys, squares, size, weights[0] * cost + weights[1] * to_come, there)
    return here, steps, size, touched


@helper
def open_ways(marks: Array, stride: int, here: int, blocking: int) -> int:
    """A bit for each direction in which a move is allowed and meets none of `blocking`."""
    ways = clear = 0
    for direction in range(4):
        mark = marks[u64(here + offset(direction, stride))]
        clear |= (mark & WALL == 0) << direction
        ways |= (mark & blocking == 0) << direction
    if DIAGONAL:
        for direction in range(4):
            ways |= (
                marks[u64(here + shift(4 + direction, stride))] & blocking == 0
            ) << 4 + direction
        ways &= 15 | (clear & (clear >> 1 | clear << 3)) << 4  # No corner is cut.
    return ways


@helper
def ways_out(marks: Array, stride: int, here: int) -> int:
    """A bit for each direction worth trying."""
    return open_ways(marks, stride, here, WALL | DONE)


@helper
def run_length(marks: Array, stride: int, terrain: Array, row: int, col: int, way: int) -> int:
    """How many squares a move covers."""
    return 1


@helper
def _estimate(targets: Array, row: int, col: int) -> float:
    """The length of the way to the nearest target, were there no walls."""
    least = inf
    for box in range(len(targets)):
        rows = max(targets[box, 0] - row, row - targets[box, 2], 0)
        cols = max(targets[box, 1] - col, col - targets[box, 3], 0)
        least = min(least, rows + cols - (2 - ROOT_TWO if DIAGONAL else 0.0) * min(rows, cols))
    return least


@cache
def variant(**names: Any) -> Kernel[..., State]:
    """The search loop, with some of this module's names bound."""
    return _expand.bind(**names)


def _targets(goals: tuple[Position, ...]) -> Array:
    """Boxes (top, left, bottom, right) that hold the goals: one each, or one for a crowd."""
    if len(goals) <= _MOST_TARGETS:
        return np.array([goal + goal for goal in goals])
    return np.concatenate([np.min(goals, axis=0), np.max(goals, axis=0)])[np.newaxis]


class AStar(BoardSearch):
    """Expands the square on the cheapest path that could still reach the goal."""

    first_slice = 1 << 16
    heed = (1.0, _TIE_BREAK)  #: the weights of the cost so far and of the estimate

    def __init__(
        self, maze: Maze, diagonal: bool = False, costs: Costs | ArrayLike | None = None
    ) -> None:
        self.diagonal = bool(diagonal)
        self.costs = None if costs is None else as_costs(maze, costs)
        super().__init__(maze)

    def prepare(self) -> None:
        board = self.board
        board.array("cost_so_far", len(board.marks), np.float64)[self.start] = 0
        board.array("keys", 1024, np.float64)[0] = 0
        board.array("squares", 1024, np.uint32)[0] = self.start
        self.size = 1
        self.targets = _targets(self.maze.goals)

    def loop(self) -> tuple[Kernel[..., State], tuple[Array, Array]]:
        """The variant of the search loop, and the `ground` that it reads."""
        if self.costs is None:
            return variant(DIAGONAL=self.diagonal), (_UNUSED, _UNUSED)
        return variant(DIAGONAL=self.diagonal, WEIGHTED=True), (self.costs.padded, _UNUSED)

    def advance(self, until: int) -> None:
        board, arrays = self.board, self.board.arrays
        expand, ground = self.loop()
        weights = self.heed[0], self.heed[1] * (self.costs.lowest if self.costs else 1.0)
        while self.status is None and self.steps < until:
            if self.size + _HEADROOM >= len(arrays["keys"]):
                for name in ("keys", "squares"):
                    arrays[name] = np.tile(arrays[name], 4)
            self.here, self.steps, self.size, self.touched = expand(
                board.marks,
                self.maze.stride,
                board.trail,
                (arrays["keys"], arrays["squares"]),
                arrays["cost_so_far"],
                ground,
                self.targets,
                weights,
                (self.here, self.steps, self.size, self.touched),
                until,
            )
            if board.marks[self.here] & GOAL:
                self.status = "solved"
            elif not self.size:
                self.status = "no-path"

    def length(self, path: Array) -> float:
        if self.diagonal or self.costs:
            return float(self.board.arrays["cost_so_far"][self.here])
        return len(path) - 1


class Dijkstra(AStar):
    """Expands the square that is cheapest to reach, wherever the goal lies."""

    heed = (1.0, 0.0)


class Greedy(AStar):
    """Expands the square that looks nearest to the goal, however far round it was reached."""

    heed = (0.0, 1.0)
