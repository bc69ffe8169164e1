"""A*'s trace in each of a block's mazes: every square that it queues, and every one it expands.

The search is `solvers.best_first.expand` itself. Only its `ways_out` hook is replaced, by one that
asks the usual one and writes down the answer.
"""

from typing import Any

import numpy as np

from mazekit.core.marks import GOAL, ROOT, SEEN
from mazekit.datasets.block import Block
from mazekit.datasets.runs import Runs
from mazekit.datasets.solving import indices_in, padded_grids
from mazekit.kernels import Kernel, expect, helper, i64, kernel, trailing_zeros, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.best_first import Memory, expand, move, ways_out
from mazekit.solvers.frontier import grown, new_frontier
from mazekit.tilings.moves import row_and_col
from mazekit.tilings.square import Shape

CREATE, CLOSE = range(2)

_BUCKETS = 64  # A priority rises by 0 or 2.
_EVENTS_PER_SQUARE = 5  # at most: it is queued from each side, and expanded


class Traces(Runs):
    """`traces[i]` is maze i's events in order, as int32 (kind, row, col, g, h).

    The kind is 0 when a square is queued ("create") and 1 when it is expanded ("close"). `g` is
    the moves from the start and `h` the Manhattan distance to the goal.
    """


def traced(block: Block, shape: Shape) -> tuple[Array, Array]:
    """The events, end to end, and how many each maze has."""
    grids, frontier = padded_grids(block.walls, shape), new_frontier(_BUCKETS)
    size, sizes = grids.shape[1], np.empty(len(block), np.int64)
    while len(frontier.keys) < 4 * size:
        frontier = grown(frontier)
    log = np.empty(1 + 3 * _EVENTS_PER_SQUARE * size, np.int64)
    nothing = np.empty(0, np.uint32)
    scratch = nothing, np.empty(size), nothing, log, np.empty((1, 4), np.int64)
    events = np.empty((_EVENTS_PER_SQUARE * grids.size, 5), np.int32)
    ends = indices_in(shape, block.starts), indices_in(shape, block.goals)
    expect(10 * grids.size)
    _trace_each(grids.ravel(), shape[1] + 2, ends, scratch, tuple(frontier), events, sizes)
    return events[: sizes.sum()].copy(), sizes


@helper
def _note(log: Array, kind: int, here: int, cost: float) -> None:
    """`log[0]` is the place of the last number written."""
    last = log[0]
    log[u64(last + 1)], log[u64(last + 2)], log[u64(last + 3)] = kind, here, int(cost)
    log[0] = last + 3


_usual_ways_out = Kernel(ways_out)


@helper
def _noting_ways_out(memory: Memory, stride: int, here: int) -> int:
    ways = left = _usual_ways_out(memory, stride, here)
    _note(memory.runs, CLOSE, here, memory.cost_so_far[u64(here)])
    while left:
        there, cost = move(memory, stride, here, trailing_zeros(left))
        _note(memory.runs, CREATE, there, cost)
        left &= left - 1
    return ways


_expand_noting = expand.bind({ways_out: _noting_ways_out})


@kernel
def _trace_each(
    grids: Array, stride: int, ends: Any, scratch: Any, frontier: Any, events: Array, sizes: Array
) -> None:
    trail, cost_so_far, terrain, log, targets = scratch
    size, count = len(cost_so_far), 0
    for maze in range(len(sizes)):
        marks, start, goal = grids[maze * size : (maze + 1) * size], ends[0][maze], ends[1][maze]
        marks[start] = SEEN | ROOT
        marks[goal] |= GOAL
        goal_row, goal_col = row_and_col(stride, goal)
        targets[0, 0] = targets[0, 2] = goal_row - 1
        targets[0, 1] = targets[0, 3] = goal_col - 1
        log[0] = zero = i64(0)
        _note(log, CREATE, start, 0.0)
        memory, priority = (marks, trail, cost_so_far, terrain, log), (targets, 1.0, 1.0, 1.0, 1.0)
        state = zero, start, zero, zero, (zero, zero, zero, zero)
        _expand_noting(memory, stride, frontier, priority, state, size)
        _note(log, CLOSE, goal, cost_so_far[goal])
        sizes[maze] = log[0] // 3
        for place in range(1, log[0], 3):
            row, col = row_and_col(stride, log[u64(place + 1)])
            event, to_come = u64(count), abs(row - goal_row) + abs(col - goal_col)
            events[event, 0], events[event, 1], events[event, 2] = log[u64(place)], row - 1, col - 1
            events[event, 3], events[event, 4] = log[u64(place + 2)], to_come
            count += 1
