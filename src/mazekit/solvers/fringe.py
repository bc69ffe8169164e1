"""Fringe search (Björnsson and others, 2005): A* with two lists in place of a priority queue.

    while anything waits whose priority is under the cost of the best goal so far:
        raise the limit, and move all that is under it from `later` to `now`
        expand `now`, in any order; each position reached goes to `now` or `later`, by its priority
        (what is reached more cheaply after it was expanded waits again)

Keeping the frontier in order is most of A*'s work, and this keeps none. The limit rises by up to
`delta` at a time, so with no heuristic it is delta-stepping (Meyer and Sanders).

Where many paths tie, a pass takes only a beam of the newest entries, so that even ground is
crossed and not flooded. Each position that proves to have been expanded too soon widens the beam.

Each pass over a list writes every entry to both places, and counts it in one: a processor would
guess an `if` there wrong half the time.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.marks import BACK, DONE, GOAL, SEEN, WALL
from mazekit.core.scratch import Scratch, note
from mazekit.kernels import Kernel, helper, hook, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.a_star import AStar
from mazekit.solvers.best_first import (
    WEIGHTED,
    estimate,
    legal_ways,
    look_ahead,
    no_estimate,
    price,
    to_one_square,
)
from mazekit.solvers.breadth_first import fetch_around
from mazekit.solvers.costs import Costs, Prices
from mazekit.tilings.moves import WAYS, Layout, neighbour, stride_of, way_back

WAY_BITS = 8  #: An entry of a list is an index, and below it a bit for each way yet to be tried.
_ALL_WAYS = (1 << WAY_BITS) - 1
ENDED = -1
DIVE, FLOOD = 4, 1 << 40  #: the two sizes of a beam

_DELTA = 0.75  # of a middling cost
_GROWTH = 1 / 32  # of how far the limit has risen: its next rise, within the bounds of the `Pace`
_TIE = 1e-10  # of the least cost: sums that differ by less differ only by rounding


class Fringe(NamedTuple):
    """The lists. All are equally long."""

    reached: Array  #: indices that have just got cheaper, and are in neither list yet
    now: Array
    later: Array
    priorities: Array  #: of each entry of `later`


class Ground(NamedTuple):
    """What the search works on. The arrays are laid out like the padded grid, but the trail."""

    marks: Array
    trail: Array
    cost_so_far: Array
    costs: Array
    least_cost: float
    backward: bool  #: whether a move pays for the position that it leaves


#: The least and the most that the limit rises by, and the entries of `now` that a pass takes.
Pace = tuple[float, float, int]


class Progress(NamedTuple):
    """The search between two calls."""

    reached: int  #: how many
    enough: float = inf  #: a cost that need not be reached: the best goal's, once there is one
    goal: int = 0
    steps: int = 0
    touched: int = 0
    kept: int = 0  #: entries at the front of `now`, which wait for another pass
    place: int = 0  #: of this pass
    end: int = 0  #: of this pass; `ENDED` once the search has
    later: int = 0  #: how many
    first: float = inf  #: the first limit
    limit: float = 0.0
    reopened: int = 0  #: how often, under this limit, an expanded position has got cheaper


FROM_ONE = tuple(Progress(reached=1))


def lists_of(scratch: Scratch, room: int = 1024) -> tuple[Array, ...]:
    """The `Fringe` that stays with some scratch memory, with at least so much room."""
    if "fringe" not in scratch.kept or len(scratch.kept["fringe"][0]) < room:
        lists = np.empty(room, np.uint32), *np.empty((2, room), np.int64), np.empty(room)
        scratch.kept["fringe"] = lists
    return scratch.kept["fringe"]  # type: ignore[no-any-return]


def grow(scratch: Scratch) -> None:
    """Give its lists more room, and keep what they hold."""
    scratch.kept["fringe"] = tuple(np.concatenate([each, each]) for each in lists_of(scratch))


def suits(costs: Prices) -> bool:
    """Whether no cost is extreme.

    A very dear position would wait through many rises of the limit, and very cheap ones would be
    expanded over and over within one.
    """
    return 0 < costs.highest <= 64 * costs.middling and costs.middling <= 256 * costs.lowest


def pace_for(costs: Prices) -> Pace:
    """The pace with the usual heuristic, under which paths tie where most costs the least."""
    delta = _DELTA * costs.middling
    if costs.middling < costs.lowest * max(1.25, (costs.highest / costs.lowest) ** 0.25):
        return delta / 8, delta, DIVE
    return delta / 2, delta, FLOOD


def blind_pace(costs: Prices) -> Pace:
    """The pace with no heuristic, where little is ever expanded too soon."""
    return 1.25 * costs.middling, 1.25 * costs.middling, FLOOD


@kernel
def search(
    arrays: Any, layout: Layout, lists: Any, targets: Any, pace: Any, progress: Any, until: int
) -> tuple[Any, ...]:
    """Search on until step `until`, the end, or full lists. Returns the `Progress`.

    Its named tuples come and go as plain ones, which is quicker.
    """
    ground, fringe, (finest, delta, beam) = Ground(*arrays), Fringe(*lists), pace
    marks, cost_so_far, now = ground.marks, ground.cost_so_far, fringe.now
    reached, enough, goal, steps, touched, kept, place, end, later, first, limit, reopened = (
        progress
    )
    while True:
        # Expand this pass's entries, as far as the steps and the room allow.
        room = (len(now) - end - reached - later) // (WAYS + 1)
        count = max(min(end - place, until - steps, room), 0)
        for turn in range(place, place + count):
            entry, reached = expand(ground, layout, now[u64(turn)], fringe.reached, reached)
            now[u64(kept)] = entry
            kept += entry & _ALL_WAYS != 0
        steps, place = steps + count, place + count
        if place < end:
            if count:
                continue
            break

        # List what they have reached, and look for goals in it.
        met = 0
        for turn in range(reached):
            here = i64(fringe.reached[u64(turn)])
            touched = note(ground.trail, touched, here)
            cost, mark = cost_so_far[u64(here)], marks[u64(here)]
            priority = cost + estimate(layout, targets, ground.least_cost, here)
            ways = ways_on(ground, layout, targets, here)
            now[u64(kept)] = fringe.later[u64(later)] = here << WAY_BITS | ways
            fringe.priorities[u64(later)] = priority
            due = i64(priority < limit)
            kept, later = kept + (due & (ways != 0)), later + (~due & (ways != 0))
            met, reopened = met | mark, reopened + (mark & DONE != 0)
        for turn in range(reached if met & GOAL else 0):
            here = i64(fringe.reached[u64(turn)])
            if marks[u64(here)] & GOAL and cost_so_far[u64(here)] < enough:
                goal, enough = here, cost_so_far[u64(here)] - _TIE * ground.least_cost
                limit = min(limit, enough)

        # Raise the limit until something is under it, and begin the next pass.
        while not kept and later and limit < enough:
            if later < 8 or first == inf:  # Among so few, the next may be far above the limit.
                limit = max(limit, _least(fringe.priorities, later))
                first = min(first, limit)
            limit = min(limit + min(max(finest, _GROWTH * (limit - first)), delta), enough)
            (kept, later), reopened = _fall_due(fringe, later, limit), 0
        if not kept:
            reached, place, end = 0, 0, ENDED
            break
        reached, place = 0, max(kept - beam - 4 * reopened, 0)
        end, kept = without_repeats(marks, now, place, kept), place
    marks[len(marks) - 1] = WALL
    return reached, enough, goal, steps, touched, kept, place, end, later, first, limit, reopened


@hook
def ways_on(ground: Ground, layout: Layout, targets: Any, here: int) -> int:
    """A bit for each way to try from a position that has been reached."""
    ground.marks[u64(here)] &= ~DONE
    for way in range(WAYS):
        look_ahead(layout, targets, neighbour(layout, here, way))
    return _ALL_WAYS


@hook
def without_repeats(marks: Array, now: Array, first: int, count: int) -> int:
    """Drop the entries that have been expanded at their present cost. Returns how many stay."""
    kept = first
    for place in range(first, count):
        entry = now[u64(kept)] = now[u64(place)]
        kept += marks[u64(entry >> WAY_BITS)] & DONE == 0
        marks[u64(entry >> WAY_BITS)] |= DONE
    return kept


@hook
def expand(
    ground: Ground, layout: Layout, entry: int, reached: Array, count: int
) -> tuple[int, int]:
    """Try an entry's ways. Returns what is left of it, and the new count of `reached`."""
    here = entry >> WAY_BITS
    spent, legal = ground.cost_so_far[u64(here)], legal_ways(ground.marks, layout, here)
    fetch_around(ground.cost_so_far, here, 2 * stride_of(layout))
    fetch_around(ground.costs, here, 2 * stride_of(layout))
    for way in range(WAYS):
        there = reached[u64(count)] = neighbour(layout, here, way)
        cost = spent + price(ground.costs, way, here if ground.backward else there)
        count += relax(ground, there, cost, way_back(layout, here, way), legal >> way & 1)
    return 0, count


@helper
def relax(ground: Ground, there: int, cost: float, back: int, legal: int) -> int:
    """Record a move if it is legal and the cheapest way to a position yet. Returns 1 if so.

    Otherwise it writes to the border's last corner. `better` is all ones or all zeros: from a
    bool, the compiler would make a branch.
    """
    marks, cost_so_far, spare = ground.marks, ground.cost_so_far, len(ground.marks) - 1
    mark, cheaper = marks[u64(there)], cost + _TIE * ground.least_cost < cost_so_far[u64(there)]
    better = -legal & i64((mark & SEEN) - 1 - 2 * i64(cheaper)) >> 63
    at = u64(spare + (there - spare & better))
    cost_so_far[at], marks[at] = cost, mark & (GOAL | DONE) | SEEN | back << BACK
    return -better


@helper
def _least(priorities: Array, count: int) -> float:
    least = inf
    for place in range(count):
        least = min(least, priorities[u64(place)])
    return least


@helper
def _fall_due(fringe: Fringe, waiting: int, limit: float) -> tuple[int, int]:
    """Move what is under the limit from `later` to an empty `now`. Returns the size of each."""
    _, now, later, priorities = fringe
    due = 0
    for place in range(waiting):
        entry, priority = later[u64(place)], priorities[u64(place)]
        now[u64(due)] = later[u64(place - due)] = entry
        priorities[u64(place - due)] = priority
        due += priority < limit
    return due, waiting - due


_weighted = search.bind({WEIGHTED: True})
_to_one_square = _weighted.bind({estimate: to_one_square})
delta_stepping = _weighted.bind({estimate: no_estimate})


#: A variant of `search`, the costs, the least of them, the targets and the `Pace`.
Plan = tuple[Kernel[..., Any], Array, float, Any, Pace]


class FringeSearch(AStar):
    """For costs that it `suits`."""

    costs: Costs

    def prepare(self) -> None:
        scratch = self.scratch
        scratch.array("cost_so_far", len(scratch.marks), float)[self.start] = 0
        lists_of(scratch)[0][0] = self.start
        self.progress: tuple[Any, ...] = FROM_ONE

    def plan(self) -> Plan:
        """What the search is to run with."""
        maze, costs, goals = self.maze, self.costs, self.scratch.goals
        targets: Any
        if len(goals) == 1 and maze.on_squares:
            loop, targets = _to_one_square, divmod(goals[0], maze.stride)
        else:
            loop, targets = _weighted, self.targets()
        return self.bound(loop), costs.padded, costs.lowest, targets, pace_for(costs)

    def advance(self, until: int) -> None:
        scratch, layout = self.scratch, self.maze.layout
        loop, costs, least_cost, targets, pace = self.plan()
        ground = scratch.marks, scratch.trail, scratch.kept["cost_so_far"], costs, least_cost, False
        while self.status is None:
            lists = scratch.kept["fringe"]
            self.progress = loop(ground, layout, lists, targets, pace, self.progress, until)
            _, _, goal, self.steps, self.touched, _, _, end, _, _, _, _ = self.progress
            if end == ENDED:
                self.status, self.here = ("solved", goal) if goal else ("no-path", self.start)
            elif self.steps < until:
                grow(scratch)
            else:
                return

    def frontier(self) -> Array:
        return self.maze.tiling.unpadded(self._look(FringeSearch._waiting))

    def _waiting(self) -> Array:
        marks, at = self.scratch.marks, Progress(*self.progress)
        reached, now, later, _ = self.scratch.kept["fringe"]
        waiting = np.zeros(len(marks), bool)
        waiting[later[: at.later] >> WAY_BITS] = True
        waiting &= marks & DONE == 0
        waiting[reached[: at.reached]] = waiting[now[: at.kept] >> WAY_BITS] = True
        waiting[now[at.place : max(at.end, 0)] >> WAY_BITS] = True
        return waiting


class DeltaStepping(FringeSearch):
    """For where a heuristic would spare too little to repay working it out."""

    heuristic_weight = 0.0

    def plan(self) -> Plan:
        costs = self.costs
        return self.bound(delta_stepping), costs.padded, costs.lowest, 0, blind_pace(costs)
