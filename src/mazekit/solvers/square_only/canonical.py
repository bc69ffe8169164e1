"""Canonical ordering (Sturtevant and Rabin, 2016): jump point search's pruning, without its jumps.

    after a diagonal move, try only that way again and its two straight parts
    after a straight move, try only that way again, and the ways round the end of a wall beside it

That leaves one or two of the eight ways. Among scattered walls nearly every other square is a jump
point, so jumping spares little and costs much. This is a fringe search in which a step tries one
way, since a loop over so few would end when the processor least expects it.
"""

from typing import Any

import numpy as np

from mazekit.core.marks import BACK, WALL
from mazekit.kernels import helper, i64, trailing_zeros, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers import fringe
from mazekit.solvers.best_first import estimate, price, to_one_square
from mazekit.solvers.breadth_first import fetch_around
from mazekit.solvers.fringe import WAY_BITS, FringeSearch, Ground, Plan, relax
from mazekit.tilings.moves import neighbour
from mazekit.tilings.square import EIGHT_WAYS

PACE = 0.5, 1.25, fringe.FLOOD
_NO_COSTS = np.empty(0)


def _ways_onward() -> Array:
    """The ways to try, for each `mark >> BACK` and each set of walls round a square."""
    wall = np.arange(256) >> np.arange(8)[:, None] & 1
    legal = 1 - wall
    legal[4:] &= legal[:4] & legal[[1, 2, 3, 0]]
    tried = np.zeros((9, 8, 256), int)
    tried[8] = 1  # A root has no way back.
    for way in range(4):
        right, back, left = (way + 1) & 3, way ^ 2, (way + 3) & 3
        tried[4 + back, [4 + way, way, right]] = tried[back, way] = 1
        tried[back, [right, 4 + way]] = wall[4 + right]
        tried[back, [left, 4 + left]] = wall[4 + back]
    return np.packbits(tried & legal, axis=1, bitorder="little").ravel()


_ONWARD = _ways_onward()


@helper
def _ways_on(ground: Ground, stride: int, targets: Any, here: int) -> int:
    marks, walls = ground.marks, 0
    fetch_around(ground.cost_so_far, here, 2 * stride)
    for way in range(8):
        walls |= i64(marks[u64(neighbour(stride, here, way))] & WALL) << way
    return i64(_ONWARD[u64(i64(marks[u64(here)] >> BACK) << 8 | walls)])


@helper
def _try_one_way(
    ground: Ground, stride: int, entry: int, reached: Array, count: int
) -> tuple[int, int]:
    here, way = entry >> WAY_BITS, trailing_zeros(entry)
    there = reached[u64(count)] = neighbour(stride, here, way)
    cost = ground.cost_so_far[u64(here)] + ground.least_cost * price(ground.costs, way, there)
    return entry & entry - 1, count + relax(ground, there, cost, way ^ 2, 1)


@helper
def _keep_all(marks: Array, now: Array, first: int, count: int) -> int:
    return count


#: What makes `fringe.search` canonical. Every square must cost the same.
CANONICAL = {
    fringe.ways_on: _ways_on,
    fringe.expand: _try_one_way,
    fringe.without_repeats: _keep_all,
}
_to_one_goal = EIGHT_WAYS.bind(fringe.search.bind({**CANONICAL, estimate: to_one_square}))


class Canonical(FringeSearch):
    """For one goal, eight ways and no costs. A step tries a move."""

    first_slice = 1 << 20

    def plan(self) -> Plan:
        goal = divmod(self.scratch.goals[0], self.maze.stride)
        return _to_one_goal, _NO_COSTS, 1.0, goal, PACE
