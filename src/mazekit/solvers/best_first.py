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

from functools import cache
from itertools import product
from math import nan, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mazekit.core.marks import BACK, DONE, GOAL, SEEN, WALL
from mazekit.core.maze import Maze
from mazekit.core.scratch import note
from mazekit.core.search import path_length
from mazekit.core.tables import resolve
from mazekit.errors import real
from mazekit.kernels import Kernel, constant, helper, hook, kernel, trailing_zeros, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.breadth_first import BreadthFirst
from mazekit.solvers.costs import Costs
from mazekit.solvers.frontier import (
    Cursor,
    Frontier,
    cleared,
    grown,
    is_crowded,
    new_frontier,
    pass_through,
    pop,
    push,
)
from mazekit.solvers.scratch_search import ScratchSearch
from mazekit.tilings.heuristic import CHOSEN, heuristic, may_overestimate, targets_for, with_metric
from mazekit.tilings.moves import WAYS, Layout, neighbour, row_and_col, way_back
from mazekit.tilings.square import DIAGONAL

if TYPE_CHECKING:
    from mazekit.solvers.heuristics import Estimates

MAX_WEIGHT = 1e6

WEIGHTED = constant(False)  # whether positions have costs
DIVING = constant(False)  # whether the position just reached is usually the next to be expanded
TABULATED = constant(False)  # whether the targets are a user's estimate for each position

_ROOT_2 = sqrt(2)
_MOVE_LENGTH = np.array([1.0] * 4 + [_ROOT_2] * 4)
# Equal priorities must tie, so that the newest goes first and open ground is crossed, not flooded.
# Adding this many of the least cost to each rounds off the noise in sums of fractions. It can
# lengthen a path by one part in 10⁹ at most.
_ROUNDING = 2.0**21
_UNUSED = np.empty(0, np.uint32)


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


@helper
def _look_up(layout: Layout, table: Array, least_cost: float, here: int) -> float:
    return float(table[u64(here)])


@kernel
def _estimate_all(grid: Array, layout: Layout, targets: Array, least: float, h: Array) -> None:
    for here in range(len(grid)):
        h[here] = nan if grid[here] else estimate(layout, targets, least, here)


@cache
def _steered(loop: Kernel[..., Any], tabulated: bool) -> Kernel[..., Any]:
    return loop.bind({TABULATED: True, estimate: _look_up} if tabulated else {CHOSEN: True})


_LOOPS = {
    (weighted, diving): expand.bind({WEIGHTED: weighted, DIVING: diving})
    for weighted, diving in product((False, True), repeat=2)
}


class AStar(ScratchSearch):
    """Expands the position on the cheapest path that could still reach the goal."""

    first_slice = 1 << 16
    cost_weight = heuristic_weight = 1.0
    usual_rise = 4.0  #: about the most that a priority exceeds its parent's, where all costs are 1

    def __init__(self, maze: Maze, diagonal: bool = False, costs: Costs | None = None) -> None:
        self.diagonal, self.costs = diagonal, costs
        super().__init__(maze)

    def prepare(self) -> None:
        maze, kept = self.maze, self.scratch.kept
        if "frontier" not in kept:
            kept["buckets"] = min(16 << sum(maze.shape).bit_length(), 1 << 13)
            kept["frontier"] = tuple(new_frontier(kept["buckets"]))
            self.scratch.array("cost_so_far", maze.grid.size, float)
        self.best, self.cursor = self.start, (0, 0, 0, 0)
        least = usual = 1.0
        if costs := self.costs:
            least, usual = costs.lowest, min(costs.highest, 4 * costs.middling)
        scale = kept["buckets"] / (self.usual_rise * usual) if costs or self.diagonal else 1.0
        self.priority = self.targets(), self.cost_weight, self.heuristic_weight, least, scale

    def targets(self) -> Array:
        """What `estimate` works from."""
        return targets_for(self.maze.tiling, self.maze.goals)

    def bound(self, loop: Kernel[..., Any]) -> Kernel[..., Any]:
        """A kernel's variant for the moves that this search may make."""
        tiling = self.maze.tiling
        return (tiling.all_moves if self.diagonal else tiling.moves).bind(loop)

    def loop(self) -> tuple[Kernel[..., Any], Array, Array]:
        """The variant of the search loop, with its `terrain` and `runs`."""
        terrain = self.costs.padded if self.costs else _UNUSED
        return _LOOPS[self.costs is not None, not self.cost_weight], terrain, _UNUSED

    def advance(self, until: int) -> None:
        scratch, kept = self.scratch, self.scratch.kept
        loop, terrain, runs = self.loop()
        memory = scratch.marks, scratch.trail, kept["cost_so_far"], terrain, runs
        while self.status is None and self.steps < until:
            state = self.here, self.best, self.steps, self.touched, self.cursor
            self.here, self.best, self.steps, self.touched, self.cursor = self.bound(loop)(
                memory, self.maze.layout, kept["frontier"], self.priority, state, until
            )
            if not self.best:
                self.status = "no-path"
            elif self.here == self.best:
                self.status = "solved"
            elif self.steps < until:
                kept["frontier"] = tuple(grown(Frontier(*kept["frontier"])))

    def length(self, path: Array) -> float:
        return self.cost() if self.diagonal or self.costs else len(path) - 1

    def cost(self) -> float:
        """The cost of the way to `here`."""
        return self.scratch.kept["cost_so_far"].item(self.here) if self.steps else 0.0

    def frontier(self) -> Array:
        marks = self._look(lambda search: search.scratch.marks & (SEEN | DONE))
        return np.asarray(self.maze.tiling.unpadded(marks) == SEEN)

    def g(self) -> Array:
        return self.maze.tiling.unpadded(self._look(AStar._costs_so_far))

    def _costs_so_far(self) -> Array:
        costs = np.where(self.scratch.marks & SEEN, self.scratch.kept["cost_so_far"], nan)
        costs[self.start] = 0
        return costs

    def h(self) -> Array | None:
        if not self.heuristic_weight:
            return super().h()
        maze, least = self.maze, self.costs.lowest if self.costs else 1.0
        h = np.empty(maze.grid.size)
        self.bound(_estimate_all)(maze.grid, maze.layout, self.targets(), least, h)
        return maze.tiling.unpadded(h)

    def f(self) -> Array:
        return np.asarray(self.cost_weight * self.g() + self.heuristic_weight * np.array(self.h()))


class WeightedAStar(AStar):
    """A* that orders by g + weight × h, where the user may also have chosen h."""

    def __init__(
        self,
        maze: Maze,
        diagonal: bool,
        costs: Costs | None,
        heuristic: "str | Estimates | None",
        weight: float,
    ) -> None:
        self.heuristic = None if heuristic == "zero" else heuristic
        self.heuristic_weight = 0.0 if heuristic == "zero" else weight
        if isinstance(heuristic, str) and may_overestimate(heuristic, maze.tiling, diagonal):
            self.note = f"{heuristic} can overestimate here, so there may be a shorter path"
        elif self.heuristic_weight > 1:
            self.note = f"with a weight of {weight:g}, there may be a shorter path"
        super().__init__(maze, diagonal, costs)

    def targets(self) -> Array:
        if isinstance(self.heuristic, str):
            return with_metric(super().targets(), self.heuristic)
        return self.heuristic.padded if self.heuristic else super().targets()

    def bound(self, loop: Kernel[..., Any]) -> Kernel[..., Any]:
        if self.heuristic:
            loop = _steered(loop, not isinstance(self.heuristic, str))
        return super().bound(loop)

    def length(self, path: Array) -> float:
        """Summed anew: a position on the path may have got cheaper since the goal was queued."""
        return path_length(path, self.diagonal, self.costs)


class Dijkstra(AStar):
    """Expands the position that is cheapest to reach, wherever the goal lies."""

    heuristic_weight = 0.0


class Greedy(AStar):
    """Expands the position that looks nearest to the goal, however far round it was reached."""

    cost_weight = 0.0


def dijkstra(maze: Maze, diagonal: bool = False, costs: Costs | None = None) -> ScratchSearch:
    """Where every move costs 1, the cheapest position is the one that was queued first."""
    return Dijkstra(maze, diagonal, costs) if diagonal or costs else BreadthFirst(maze)


def a_star(
    maze: Maze,
    diagonal: bool = False,
    costs: Costs | None = None,
    heuristic: "str | Estimates | None" = None,
    weight: float | None = None,
) -> ScratchSearch:
    """On squares that all cost 1, with one goal, Hadlock's search gives the same order."""
    if heuristic is not None or weight is not None:
        weight = 1.0 if weight is None else real("weight", weight, 0, MAX_WEIGHT)
        if heuristic is not None or weight != 1:
            return WeightedAStar(maze, diagonal, costs, heuristic, weight)
    if not (diagonal or costs) and len(maze.goals) == 1 and maze.on_squares:
        return resolve("solvers.square_only.hadlock:Hadlock")(maze)  # type: ignore[no-any-return]
    return AStar(maze, diagonal, costs)
