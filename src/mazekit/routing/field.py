"""A field: the way to the nearest goal from every position."""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.marks import BACK, ROOT, SEEN, WALL
from mazekit.core.maze import Maze
from mazekit.core.scratch import Scratch
from mazekit.kernels import kernel, u64
from mazekit.kernels.arrays import Array, filled
from mazekit.kernels.lazy import cached_property
from mazekit.routing.places import index_of
from mazekit.routing.terrain import Terrain
from mazekit.routing.workspace import Workspace
from mazekit.solvers.breadth_first import MEASURING, spread
from mazekit.solvers.costs import Prices
from mazekit.solvers.distances import count_moves
from mazekit.solvers.fields import Measurement, measure
from mazekit.solvers.routes import moves_to_root, retrace
from mazekit.tilings.moves import Layout, neighbour, row_and_col

_flood = spread.bind({MEASURING: True})


class Field:
    """What `Router.field` found. Later updates of the router leave it as it is.

    Each array is made when it is first read. `positions` and `lengths` are only as long as there
    are positions in range, so with a limit they cost the same on a map of any size.

    >>> from mazekit import Router
    >>> field = Router([[0, 0, 0, 0]]).field((0, 0), limit=2)
    >>> field.distance.tolist(), field.next[0, 2].tolist(), field.path((0, 1)).tolist()
    ([[0.0, 1.0, 2.0, inf]], [0, 1], [[0, 1], [0, 0]])
    """

    def __init__(self, maze: Maze, **found: Any) -> None:
        self._maze = maze
        self.__dict__.update(found)  # `_whole` or `_listed`. Each can be made from the other.

    @cached_property
    def _whole(self) -> tuple[Array, Array]:
        """The marks and the distances, laid out like the padded grid."""
        (indices, their_marks, lengths), size = self._listed, self._maze.tiling.size
        marks, distance = np.zeros(size, np.uint8), filled(size, inf, float)
        marks[indices], distance[indices] = their_marks, lengths
        return marks, distance

    @cached_property
    def _listed(self) -> tuple[Array, Array, Array]:
        """The indices in range, their marks and their distances."""
        marks, distance = self._whole
        indices = np.flatnonzero(marks & SEEN)
        return indices, marks[indices], distance[indices]

    @property
    def distance(self) -> Array:
        """Float64, of the map's shape: the length of the way to a goal, or infinity."""
        return self._maze.tiling.unpadded(self._whole[1])

    @cached_property
    def positions(self) -> Array:
        """The int32 positions that have a way to a goal, in no particular order."""
        return self._maze.tiling.to_positions(self._listed[0])

    @property
    def lengths(self) -> Array:
        """The `distance` of each of the `positions`."""
        return self._listed[2]

    @cached_property
    def next(self) -> Array:
        """For each position, the one to move to: itself at a goal, and -1 where there is no way."""
        tiling, (marks, _) = self._maze.tiling, self._whole
        ahead = np.empty((len(marks), 2), np.int32)
        tiling.all_moves.bind(_look_ahead)(marks, self._maze.layout, ahead)
        if tiling.levels > 1:
            ahead = np.where(ahead[:, 1:] < 0, -1, tiling.with_levels(ahead))
        return ahead.reshape(*tiling.padded_shape, -1)[(slice(1, -1),) * len(tiling.shape)]

    def path(self, start: ArrayLike) -> Array:
        """The int32 positions from a start to its nearest goal; none if there is no way."""
        tiling, layout, (marks, _) = self._maze.tiling, self._maze.layout, self._whole
        here, count = index_of(tiling, "start", start), 0
        if marks[here] & SEEN:
            count = tiling.all_moves.bind(moves_to_root)(marks, layout, here, len(marks))[1] + 1
        path = np.empty((count, 2), np.int32)
        tiling.all_moves.bind(retrace)(marks, layout, here, path, count)
        return tiling.with_levels(path[::-1].copy())

    def __repr__(self) -> str:
        return f"<Field with {len(self.lengths):,} positions in range>"


def field_of(
    terrain: Terrain, workspace: Workspace, goals: Array, limit: float, backward: bool = True
) -> Field:
    """Measure a field. Goals on walls count for nothing."""
    if limit == inf:
        whole = whole_field(terrain, workspace, goals, backward)
        return Field(terrain.maze, _whole=whole)
    measurement = Measurement(terrain.moves, terrain.maze.layout, terrain, limit, backward)
    measure(measurement, workspace, _open(terrain, goals), workspace.cost_so_far)
    if workspace.touched <= len(workspace.trail):
        indices = workspace.trail[: workspace.touched].copy()
    else:
        indices = np.flatnonzero(workspace.marks & SEEN).astype(np.uint32)
    marks, lengths = np.empty(len(indices), np.uint8), np.empty(len(indices))
    count = _gather(workspace.marks, workspace.cost_so_far, limit, indices, marks, lengths)
    listed = indices[:count], marks[:count], lengths[:count]
    return Field(terrain.maze, _listed=listed)


def whole_field(
    terrain: Terrain, scratch: Scratch, goals: Array, backward: bool
) -> tuple[Array, Array]:
    """The padded marks and distances, with no limit."""
    goals, layout = _open(terrain, goals), terrain.maze.layout
    distance = filled(len(terrain.grid), inf, float)
    if terrain.weighted or terrain.diagonal:
        measure(
            Measurement(terrain.moves, layout, terrain, inf, backward), scratch, goals, distance
        )
        distance[-1] = inf
    else:
        scratch.marks[goals], scratch.trail[: len(goals)] = SEEN | ROOT, goals
        flood = terrain.moves.bind(_flood)
        count_moves(flood, scratch.marks, layout, scratch.trail, len(goals), distance)
    marks, scratch.marks[:] = scratch.marks.copy(), terrain.grid
    return marks, distance


def load_fields(terrain: Terrain, workspace: Workspace) -> None:
    """Compile or load all that a field can need."""
    maze, moves, marks = terrain.maze, terrain.moves, workspace.marks
    none = np.empty(0, np.int64)
    for highest in (1.0, 2.0, 1e9):  # Each range of costs has its own method.
        costs = Prices(terrain.padded, 1.0, highest, 1.0)
        measure(Measurement(moves, maze.layout, costs), workspace, none, workspace.cost_so_far)
    if not terrain.diagonal:
        moves.bind(_flood)(marks, maze.layout, workspace.trail, (0,) * 5, 0, workspace.cost_so_far)
    field_of(terrain, workspace, none, 0.0)
    nowhere = np.empty((0, 2), np.int32)
    maze.tiling.all_moves.bind(moves_to_root)(marks, maze.layout, 0, 0)
    maze.tiling.all_moves.bind(retrace)(marks, maze.layout, 0, nowhere, 0)
    maze.tiling.all_moves.bind(_look_ahead)(marks[:0], maze.layout, nowhere)


def _open(terrain: Terrain, goals: Array) -> Array:
    if len(goals) == 1:
        return goals[: 1 - terrain.grid.item(goals.item())]
    return np.unique(goals[terrain.grid[goals] == 0])


@kernel
def _gather(
    marks: Array, cost: Array, limit: float, indices: Array, their_marks: Array, lengths: Array
) -> int:
    """Clear the marks at some indices, and list each that is in range once. Returns how many."""
    count = 0
    for place in range(len(indices)):
        here = u64(indices[u64(place)])
        indices[u64(count)], their_marks[u64(count)] = here, marks[here]
        lengths[u64(count)] = cost[here]
        count += (marks[here] > WALL) & (cost[here] <= limit)
        marks[here] = 0
    return count


@kernel
def _look_ahead(marks: Array, layout: Layout, ahead: Array) -> None:
    for here in range(len(marks)):
        mark, row, col = marks[u64(here)], 0, 0
        if mark & SEEN:
            there = here if mark & ROOT else neighbour(layout, here, mark >> BACK & 7)
            row, col = row_and_col(layout, there)
        ahead[u64(here), 0], ahead[u64(here), 1] = row - 1, col - 1
