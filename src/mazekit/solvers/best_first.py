"""Best-first search: always expand the position that looks best. The textbook's A* is:

    frontier = a priority queue that holds the start
    while the frontier is not empty:
        here = the one in the frontier with the lowest priority
        if here is a goal: stop, and follow came_from back
        for there in the open neighbours of here:
            cost = cost_so_far[here] + the cost of the move
            if there is not seen, or cost < cost_so_far[there]:
                cost_so_far[there], came_from[there] = cost, here
                queue there, at the priority cost + heuristic(there)

Dijkstra's algorithm leaves out the heuristic and greedy search the cost, so `expand` gives each
a weight. `came_from` is three bits of a position's mark. Jump point search is the same loop,
with moves that run on for many squares.
"""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.marks import BACK, DONE, GOAL, SEEN, WALL
from mazekit.core.scratch import note
from mazekit.kernels import constant, helper, hook, kernel, trailing_zeros, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.frontier import (
    Cursor,
    Frontier,
    cleared,
    is_crowded,
    pass_through,
    pop,
    push,
)
from mazekit.tilings.heuristic import heuristic
from mazekit.tilings.moves import WAYS, Layout, neighbour, row_and_col, way_back
from mazekit.tilings.square import DIAGONAL

WEIGHTED = constant(False)  # whether positions have costs
DIVING = constant(False)  # whether the position just reached is usually the next to be expanded
TABULATED = constant(False)  # whether the targets are a user's estimate for each position

_ROOT_2 = sqrt(2)
_MOVE_LENGTH = np.array([1.0] * 4 + [_ROOT_2] * 4)
# Equal priorities must tie, so that the newest goes first and open ground is crossed, not flooded.
# Adding this many of the least cost to each rounds off the noise in sums of fractions. It can
# lengthen a path by one part in 10⁹ at most.
_ROUNDING = 2.0**21


class Memory(NamedTuple):
    """The arrays that a search works on, each laid out like the padded grid but the trail."""

    marks: Array
    trail: Array
    cost_so_far: Array
    terrain: Array  #: the costs; for jump point search, where runs stop
    runs: Array  #: for jump point search, how far the last move ran


class Priority(NamedTuple):
    """How a position's place in the frontier is worked out."""

    targets: Array
    cost_weight: float
    heuristic_weight: float
    least_cost: float
    scale: float  #: the frontier's buckets to a unit of priority


#: The index last expanded, the next if it is known, the steps, the touched, and a `Cursor`.
State = tuple[int, int, int, int, tuple[int, ...]]


@helper
def first_state(start: int) -> State:
    """The `State` of a search that has marked its start."""
    return 0, start, 0, 1, (0, 0, 0, 0)


@kernel
def expand(arrays: Any, layout: Layout, heap: Any, order: Any, state: State, until: int) -> State:
    """Search on until step `until`, a goal, or an empty or full frontier.

    Its named tuples come as plain ones, which Numba takes in a microsecond sooner.
    """
    memory, frontier, priority = Memory(*arrays), Frontier(*heap), Priority(*order)
    marks, cost_so_far, scale = memory.marks, memory.cost_so_far, priority.scale
    here, best, steps, touched, plain = state
    cursor = Cursor(*plain)
    if steps == 0:
        cost_so_far[best] = 0.0
        cursor = cleared(frontier, scale, _priority(priority, layout, best, 0.0))
    while best or cursor.size:
        if not best:
            best, cursor = pop(frontier, cursor, scale)
        if marks[u64(best)] & DONE:  # It was queued again at a lower cost, and that came first.
            best = 0
            continue
        if marks[u64(best)] & GOAL:
            here = best
            break
        if steps >= until or is_crowded(frontier, cursor.size):
            break
        here, best = best, 0
        marks[u64(here)] |= DONE
        steps += 1
        for way in range(WAYS):
            look_ahead(layout, priority.targets, neighbour(layout, here, way))
        ways = ways_out(memory, layout, here)
        while ways:
            way = trailing_zeros(ways)
            ways &= ways - 1
            there, cost = move(memory, layout, here, way)
            if not there:
                continue
            cost_so_far[u64(there)] = cost
            came_from = way_back(layout, here, way) << BACK
            marks[u64(there)] = marks[u64(there)] & GOAL | SEEN | came_from
            touched = note(memory.trail, touched, there)
            key = _priority(priority, layout, there, cost)
            if DIVING and not ways:  # If it would be popped at once, it need not be pushed.
                is_next, cursor = pass_through(frontier, cursor, scale, key)
                if is_next:
                    best = there
                    break
            cursor = push(frontier, cursor, scale, key, there)
    return here, best, steps, touched, (cursor.size, cursor.most, cursor.first, cursor.far)


@hook
def ways_out(memory: Memory, layout: Layout, here: int) -> int:
    """A bit for each move that reaches a position for the first time, or more cheaply."""
    ways = 0
    for way in range(WAYS):
        there, cost = move(memory, layout, here, way)
        ways |= improves(memory, there, cost) << way
    return ways & legal_ways(memory.marks, layout, here)


@hook
def move(memory: Memory, layout: Layout, here: int, way: int) -> tuple[int, float]:
    """Where a move leads, or 0 if it is not worth making, and the cost of getting there by it."""
    there = neighbour(layout, here, way)
    return there, memory.cost_so_far[u64(here)] + price(memory.terrain, way, there)


@helper
def legal_ways(marks: Array, layout: Layout, here: int) -> int:
    """A bit for each way whose move meets no wall and cuts no corner."""
    ways = 0
    for way in range(WAYS):
        ways |= (marks[u64(neighbour(layout, here, way))] & WALL == 0) << way
    straight = ways & 15
    return straight | ways & (straight & (straight >> 1 | straight << 3)) << 4 if DIAGONAL else ways


@helper
def price(costs: Array, way: int, there: int) -> float:
    """What one move costs."""
    length = float(_MOVE_LENGTH[u64(way)]) if DIAGONAL else 1.0
    return length * costs[u64(there)] if WEIGHTED else length


@helper
def improves(memory: Memory, there: int, cost: float) -> bool:
    """Whether this is the cheapest way to a position yet. `&` and `|` spare a branch."""
    mark = memory.marks[u64(there)]
    if TABULATED:  # Such a heuristic may be inconsistent, and have a position expanded too soon.
        return bool(mark & SEEN == 0 or cost * (1 + 1e-12) < memory.cost_so_far[u64(there)])
    if DIVING and not DIAGONAL and mark & (SEEN | DONE) != SEEN:
        return bool(mark & SEEN == 0)  # Where that is usual, it beats waiting for the old cost.
    return bool((mark & DONE == 0) & ((mark & SEEN == 0) | (cost < memory.cost_so_far[u64(there)])))


@helper
def _priority(priority: Priority, layout: Layout, here: int, cost: float) -> float:
    least = priority.least_cost
    to_come = estimate(layout, priority.targets, least, here)
    return priority.cost_weight * cost + priority.heuristic_weight * to_come + _ROUNDING * least


@hook
def estimate(layout: Layout, targets: Array, least_cost: float, here: int) -> float:
    """The cost to come. The heuristic's moves are all priced at the least cost."""
    return least_cost * heuristic(layout, targets, here)


@helper
def to_one_square(stride: int, goal: tuple[int, int], least_cost: float, here: int) -> float:
    """A quicker `estimate`, for one goal that is given by its `row_and_col`."""
    row, col = row_and_col(stride, here)
    rows, cols = abs(row - goal[0]), abs(col - goal[1])
    return least_cost * (rows + cols - ((2 - _ROOT_2) * min(rows, cols) if DIAGONAL else 0.0))


@helper
def no_estimate(layout: Layout, targets: Any, least_cost: float, here: int) -> float:
    """The `estimate` of a search that has no goal to head for."""
    return 0.0


@hook
def look_ahead(layout: Layout, targets: Array, here: int) -> None:
    """A chance to prefetch what `estimate` will need for a position."""
