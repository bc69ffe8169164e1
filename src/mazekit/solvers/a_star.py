"""A*, Dijkstra's algorithm and greedy search as solvers. Their one loop is in `best_first.py`."""

from functools import cache
from itertools import product
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np

from mazekit.core.marks import DONE, SEEN
from mazekit.core.maze import Maze
from mazekit.core.search import path_length
from mazekit.core.tables import resolve
from mazekit.errors import real
from mazekit.kernels import Kernel, helper, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.best_first import DIVING, TABULATED, WEIGHTED, estimate, expand
from mazekit.solvers.breadth_first import BreadthFirst
from mazekit.solvers.costs import Costs
from mazekit.solvers.frontier import (
    Frontier,
    grown,
    new_frontier,
)
from mazekit.solvers.scratch_search import ScratchSearch
from mazekit.tilings.heuristic import CHOSEN, may_overestimate, targets_for, with_metric
from mazekit.tilings.moves import Layout

if TYPE_CHECKING:
    from mazekit.solvers.heuristics import Estimates

MAX_WEIGHT = 1e6
_UNUSED = np.empty(0, np.uint32)


@helper
def _tabulated(layout: Layout, table: Array, least_cost: float, here: int) -> float:
    return float(table[u64(here)])


@kernel
def _estimate_all(grid: Array, layout: Layout, targets: Array, least: float, h: Array) -> None:
    for here in range(len(grid)):
        h[here] = nan if grid[here] else estimate(layout, targets, least, here)


@cache
def _steered(loop: Kernel[..., Any], tabulated: bool) -> Kernel[..., Any]:
    return loop.bind({TABULATED: True, estimate: _tabulated} if tabulated else {CHOSEN: True})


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
