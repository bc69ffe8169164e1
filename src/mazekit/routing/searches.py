"""The searches of `solve`, each as a `route` that runs to its end and clears its marks."""

from typing import Any

import numpy as np

from mazekit.core.marks import GOAL, ROOT, SEEN
from mazekit.core.scratch import EVERYTHING
from mazekit.kernels import helper, u64
from mazekit.kernels.arrays import Array
from mazekit.routing.batch import CROWDED, Method, answer, route
from mazekit.routing.landmarks import by_landmarks, fetch_landmarks, guide_for, guide_to
from mazekit.routing.workspace import Workspace
from mazekit.solvers.a_star import AStar
from mazekit.solvers.best_first import WEIGHTED, estimate, expand, first_state, look_ahead
from mazekit.solvers.breadth_first import Wave, first_wave, spread
from mazekit.solvers.frontier import grown
from mazekit.solvers.routes import moves_to_root, retrace
from mazekit.solvers.square_only.hadlock import Progress, take_detours
from mazekit.solvers.square_only.jump_points import (
    JumpPoints,
    expand_by_jumps,
    forget,
    moves_by_jumps,
    unfold,
)
from mazekit.tilings.moves import Layout, row_and_col

_AT_FIRST = tuple(Progress())


@helper
def begin(marks: Array, trail: Array, start: int, goal: int) -> None:
    """Mark the ends."""
    marks[goal] = GOAL
    marks[start] |= SEEN | ROOT
    trail[0] = start


@helper
def trace(marks: Array, layout: Layout, goal: int, moves: int, path: Array) -> int:
    """Write the path, if one is wanted, and return how many positions it has."""
    if len(path):
        retrace(marks, layout, goal, path, moves + 1)
    return moves + 1


@helper
def trace_back(marks: Array, layout: Layout, goal: int, path: Array) -> int:
    """`trace`, for a search that has not counted the moves."""
    _, moves = moves_to_root(marks, layout, goal, len(path))
    return trace(marks, layout, goal, moves, path)


@helper
def wipe(grid: Array, marks: Array, trail: Array, touched: int, goal: int) -> None:
    """Clear a search's marks."""
    if touched > len(marks) >> 5:
        for index in range(len(marks)):
            marks[u64(index)] = grid[u64(index)]
    else:
        for place in range(touched):
            marks[u64(trail[u64(place)])] = 0
        marks[goal] = 0


@helper
def _flood(work: Any, layout: Layout, start: int, goal: int, path: Array) -> tuple[float, int]:
    grid, marks, trail = work
    begin(marks, trail, start, goal)
    moves, touched = 0, 1
    if start != goal:
        wave, _, _ = spread(marks, layout, trail, first_wave(1, 0), EVERYTHING, trail)
        moves, touched = Wave(*wave).moves + 1, Wave(*wave).tail
    positions = trace(marks, layout, goal, moves, path)
    wipe(grid, marks, trail, touched, goal)
    return float(moves), positions


class BreadthFirstRoutes(Method):
    """Breadth-first search."""

    kernel = answer.bind({route: _flood})
    straight = True

    def work(self, workspace: Workspace) -> Any:
        return self.terrain.grid, workspace.marks, workspace.trail


@helper
def _hadlock(work: Any, stride: int, start: int, goal: int, path: Array) -> tuple[float, int]:
    grid, marks, trail, stack = work
    begin(marks, trail, start, goal)
    marks[goal] ^= GOAL  # It is reached like any other square.
    at = Progress(*take_detours(marks, stride, goal, trail, stack, _AT_FIRST, EVERYTHING))
    (row, col), (goal_row, goal_col) = row_and_col(stride, start), row_and_col(stride, goal)
    moves = abs(row - goal_row) + abs(col - goal_col) + 2 * at.detours
    positions = trace(marks, stride, goal, moves, path)
    wipe(grid, marks, trail, at.tail, goal)
    return float(moves), positions


class HadlockRoutes(Method):
    """Hadlock's search."""

    kernel = answer.bind({route: _hadlock})

    def work(self, workspace: Workspace) -> Any:
        stack = np.empty(sum(self.terrain.tiling.shape) + 2, np.uint32)
        return self.terrain.grid, workspace.marks, workspace.trail, stack


@helper
def _aim(marks: Array, trail: Array, layout: Layout, start: int, goal: int, guide: Any) -> Any:
    """Mark the ends, and return the `Priority` of a search between them."""
    bounds, least_cost, scale = guide
    begin(marks, trail, start, goal)
    return guide_to(layout, bounds, start, goal), 1.0, 1.0, least_cost, scale


@helper
def _a_star(work: Any, layout: Layout, start: int, goal: int, path: Array) -> tuple[float, int]:
    grid, memory, frontier, guide = work
    marks, trail, cost_so_far, _, _ = memory
    order, state = _aim(marks, trail, layout, start, goal, guide), first_state(start)
    here, _, _, touched, _ = expand(memory, layout, frontier, order, state, EVERYTHING)
    positions = trace_back(marks, layout, goal, path) if here == goal else CROWDED
    wipe(grid, marks, trail, touched, goal)
    return cost_so_far[goal], positions


class AStarRoutes(Method):
    """A*, which landmarks steer if there are any."""

    kernel = answer.bind(
        {route: _a_star, WEIGHTED: True, estimate: by_landmarks, look_ahead: fetch_landmarks}
    )
    usual_rise = AStar.usual_rise

    def work(self, workspace: Workspace) -> Any:
        terrain, frontier = self.terrain, workspace.frontier
        memory = workspace.marks, workspace.trail, workspace.cost_so_far, *self.ground(workspace)
        scale = len(frontier.roots) / (self.usual_rise * min(terrain.highest, 4 * terrain.middling))
        guide = guide_for(terrain, self.index), terrain.lowest, scale
        return terrain.grid, memory, tuple(frontier), guide

    def grow(self, workspace: Workspace) -> None:
        workspace.frontier = grown(workspace.frontier)

    def ground(self, workspace: Workspace) -> tuple[Any, Any]:
        """The `terrain` and `runs` of its `Memory`."""
        return self.terrain.padded, 0


@helper
def _jump_points(work: Any, stride: int, start: int, goal: int, path: Array) -> tuple[float, int]:
    grid, memory, frontier, guide = work
    marks, trail, cost_so_far, stops, runs = memory
    order, state = _aim(marks, trail, stride, start, goal, guide), first_state(start)
    forget(stops, stride, goal)  # Runs stop at the goal.
    here, _, _, touched, _ = expand_by_jumps(memory, stride, frontier, order, state, EVERYTHING)
    forget(stops, stride, goal)
    positions = CROWDED
    if here == goal:
        positions = moves_by_jumps(marks, stride, runs, goal) + 1
        if len(path):
            unfold(marks, stride, runs, goal, path[:positions])
    wipe(grid, marks, trail, touched, goal)
    return cost_so_far[goal], positions


class JumpRoutes(AStarRoutes):
    """Jump point search."""

    kernel = answer.bind({route: _jump_points, estimate: by_landmarks})
    usual_rise = JumpPoints.usual_rise

    def ground(self, workspace: Workspace) -> tuple[Any, Any]:
        return workspace.stops, workspace.array("runs", len(workspace.marks), np.uint8)
