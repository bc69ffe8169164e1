"""The cost of the way to every position: the searches of `solve`, run with no goal.

Each function here begins from sources that the scratch memory knows nothing of, and leaves in it
a mark and a cost for each position reached. A few positions past the limit may be among them,
with a cost that is past it too.
"""

from math import inf, nextafter
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.marks import ROOT, SEEN
from mazekit.core.scratch import EVERYTHING, Scratch, is_full, new_queue
from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers import fringe
from mazekit.solvers.best_first import (
    WEIGHTED,
    Memory,
    State,
    estimate,
    expand,
    move,
    no_estimate,
    price,
)
from mazekit.solvers.costs import Prices
from mazekit.solvers.frontier import (
    Cursor,
    Frontier,
    cleared,
    grown,
    is_crowded,
    new_frontier,
    push,
)
from mazekit.solvers.square_only.canonical import CANONICAL
from mazekit.tilings.moves import Layout, Moves, neighbour
from mazekit.tilings.square import EIGHT_WAYS

_SLICE = 1 << 19  # steps between looks at Ctrl-C
_BUCKETS = 1 << 12
_STRIDE = 16  # Dijkstra's steps between looks at the limit


class Measurement(NamedTuple):
    """What a field is measured on, and how."""

    moves: Moves
    layout: Layout
    costs: Prices
    limit: float = inf
    backward: bool = False  #: whether the costs are of the way to the sources, not from them


def measure(measurement: Measurement, scratch: Scratch, sources: Array, cost_so_far: Array) -> None:
    """Fill in `cost_so_far`, by the method that suits the costs. The sources are all different."""
    scratch.touched = EVERYTHING  # in case of Ctrl-C
    scratch.marks[sources] = SEEN | ROOT
    cost_so_far[sources] = 0.0
    method = by_fringe if fringe.suits(measurement.costs) else by_dijkstra
    scratch.touched = method(measurement, scratch, sources, cost_so_far)


def by_fringe(
    measurement: Measurement, scratch: Scratch, sources: Array, cost_so_far: Array
) -> int:
    """Search from marked sources. Returns how many positions the trail then lists."""
    moves, layout, costs, limit, backward = measurement
    is_even = moves is EIGHT_WAYS and costs.lowest == costs.highest
    search = moves.bind(_canonical if is_even else fringe.delta_stepping)
    ground = scratch.marks, scratch.trail, cost_so_far, costs.padded, costs.lowest, backward
    pace = (costs.lowest, costs.lowest, fringe.FLOOD) if is_even else fringe.blind_pace(costs)
    fringe.lists_of(scratch, len(sources) + 1024)[0][: len(sources)] = sources
    at = fringe.Progress(len(sources), nextafter(limit, inf))
    while True:
        until, lists = at.steps + _SLICE, scratch.kept["fringe"]
        at = fringe.Progress._make(search(ground, layout, lists, 0, pace, tuple(at), until))
        if at.end == fringe.ENDED:
            return at.touched
        if at.steps < until:
            fringe.grow(scratch)


def by_dijkstra(
    measurement: Measurement, scratch: Scratch, sources: Array, cost_so_far: Array
) -> int:
    """Likewise."""
    if is_full(scratch.trail, len(sources)):
        scratch.trail = new_queue(len(scratch.marks), len(sources))
    scratch.trail[: len(sources)] = sources
    moves, layout, costs, limit, backward = measurement
    frontier = scratch.kept.get("field_frontier") or new_frontier(_BUCKETS)
    scale = _BUCKETS / (4 * min(costs.highest, 4 * costs.middling) or 1.0)
    memory = scratch.marks, scratch.trail, cost_so_far, (costs.padded, backward), 0
    state: State = (0, 0, 0, len(sources), (len(sources), 0, 0, 0))
    waiting = len(sources)
    while True:
        while is_crowded(frontier, waiting):
            frontier = grown(frontier)
        state = moves.bind(_dijkstra)(memory, layout, tuple(frontier), scale, limit, state)
        _, best, _, touched, (waiting, *_) = state
        if not best:
            scratch.kept["field_frontier"] = frontier
            return touched


@kernel
def _settle(
    arrays: Any, layout: Layout, heap: Any, scale: float, limit: float, state: State
) -> State:
    """A slice of Dijkstra's algorithm. It has ended when there is no next position."""
    memory, frontier = Memory(*arrays), Frontier(*heap)
    here, best, steps, touched, plain = state
    if steps == 0:
        cursor = cleared(frontier, scale, 0.0)
        for place in range(touched):
            cursor = push(frontier, cursor, scale, 0.0, i64(memory.trail[place]))
        steps, plain = 1, (cursor.size, cursor.most, cursor.first, cursor.far)
    last = steps + _SLICE
    while True:
        state, order = (here, best, steps, touched, plain), (0, 1.0, 0.0, 0.0, scale)
        here, best, steps, touched, plain = expand(
            arrays, layout, heap, order, state, steps + _STRIDE
        )
        if best and memory.cost_so_far[best] > limit:
            best = 0
        if not best or steps >= last or is_crowded(frontier, Cursor(*plain).size):
            return here, best, steps, touched, plain


@helper
def _either_way(memory: Memory, layout: Layout, here: int, way: int) -> tuple[int, float]:
    costs, backward = memory.terrain
    there = neighbour(layout, here, way)
    return there, memory.cost_so_far[u64(here)] + price(costs, way, here if backward else there)


_dijkstra = _settle.bind({WEIGHTED: True, move: _either_way, estimate: no_estimate})
_canonical = fringe.search.bind({**CANONICAL, estimate: no_estimate})


def within(cost_so_far: Array, limit: float) -> Array:
    """Put infinity in place of each cost past the limit, and in the last, which searches spoil."""
    if limit < inf:
        np.putmask(cost_so_far, cost_so_far > limit, inf)
    cost_so_far[-1] = inf
    return cost_so_far
