"""Fringe search as a `route`, steered by landmarks if there are any."""

from typing import Any

from mazekit.core.scratch import EVERYTHING
from mazekit.kernels import helper
from mazekit.kernels.arrays import Array
from mazekit.routing.batch import CROWDED, Method, answer, route
from mazekit.routing.landmarks import (
    Guide,
    Landmarks,
    by_landmarks,
    fetch_landmarks,
    guide_for,
    guide_to,
)
from mazekit.routing.searches import begin, trace_back, wipe
from mazekit.routing.workspace import Workspace
from mazekit.solvers.best_first import WEIGHTED, estimate, look_ahead, to_one_square
from mazekit.solvers.fringe import (
    DIVE,
    ENDED,
    FLOOD,
    FROM_ONE,
    Fringe,
    Ground,
    Pace,
    Progress,
    grow,
    lists_of,
    pace_for,
    search,
)
from mazekit.solvers.square_only.canonical import CANONICAL, PACE
from mazekit.tilings.moves import Layout


@helper
def _route(work: Any, layout: Layout, start: int, goal: int, path: Array) -> tuple[float, int]:
    grid, arrays, lists, guide, pace = work
    ground = Ground(*arrays)
    begin(ground.marks, ground.trail, start, goal)
    ground.cost_so_far[start], Fringe(*lists).reached[0] = 0.0, start
    targets = guide_to(layout, guide, start, goal)
    at = Progress(*search(arrays, layout, lists, targets, pace, FROM_ONE, EVERYTHING))
    positions, touched = CROWDED, EVERYTHING
    if at.end == ENDED:
        positions, touched = trace_back(ground.marks, layout, goal, path), at.touched
    wipe(grid, ground.marks, ground.trail, touched, goal)
    return ground.cost_so_far[goal], positions


_fringe_routes = answer.bind({route: _route, estimate: by_landmarks, look_ahead: fetch_landmarks})


class FringeRoutes(Method):
    """For costs that a fringe search suits."""

    kernel = _fringe_routes.bind({WEIGHTED: True})

    def work(self, workspace: Workspace) -> Any:
        terrain = self.terrain
        memory = workspace.marks, workspace.trail, workspace.cost_so_far
        ground = *memory, terrain.padded, terrain.lowest, False
        guide = guide_for(terrain, self.index)
        return terrain.grid, ground, lists_of(workspace), guide, self.pace()

    def pace(self) -> Pace:
        """Landmarks leave little to search, so the limit must rise finely."""
        finest, delta, beam = pace_for(self.terrain)
        if isinstance(self.index, Landmarks):
            return delta / 128, delta, DIVE if self.index.ties else FLOOD
        return finest, delta, beam

    def grow(self, workspace: Workspace) -> None:
        grow(workspace)


@helper
def _without_landmarks(stride: int, guide: Guide, least_cost: float, here: int) -> float:
    return to_one_square(stride, guide.targets, least_cost, here)


class CanonicalRoutes(FringeRoutes):
    """For eight ways and no costs, among scattered walls."""

    kernel = _fringe_routes.bind({**CANONICAL, estimate: _without_landmarks})

    def pace(self) -> Pace:
        return PACE
