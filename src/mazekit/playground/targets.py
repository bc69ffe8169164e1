"""What a pointer or the keyboard's cursor can be on: the cells of a maze, or their sides."""

import numpy as np
from scipy.spatial import KDTree

from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.render.geometry.base import Geometry
from mazekit.render.geometry.cells import CellGeometry

_STRAIGHTNESS = 3  # how much more it counts to lie aside from a heading than along it


class Targets:
    """Points of the drawing, each with a row that says what is there."""

    def __init__(self, points: Array, rows: Array) -> None:
        self.points, self.rows = points, rows

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(_as_pairs(self.points), balanced_tree=False)

    def joined(self, others: "Targets") -> "Targets":
        """The points of both, for the cursor to move among. Their rows say nothing."""
        points = np.concatenate([self.points, others.points])
        return Targets(points, points)

    def near(self, points: Array, within: float) -> Array:
        """The row of the target nearest to each point, where there is one within reach."""
        _, found = self._tree.query(_as_pairs(points), distance_upper_bound=within)
        return np.asarray(self.rows[found[found < len(self.rows)]])

    def around(self, points: Array, radius: float) -> Array:
        """The rows of all the targets within a radius of any of the points."""
        found = self._tree.query_ball_point(_as_pairs(points), radius)
        return np.asarray(self.rows[[*set().union(*found)]])

    def towards(self, point: complex, heading: complex) -> complex:
        """The next target from a point in a direction; with none, or at the edge, the nearest."""
        if not len(self.points):
            return point
        offsets = (self.points - point) * heading.conjugate()
        ahead = (offsets.real > 0.05) & (np.abs(offsets.imag) <= 2 * offsets.real)
        if not ahead.any():
            return complex(self.points[np.abs(self.points - point).argmin()])
        effort = offsets.real + _STRAIGHTNESS * np.abs(offsets.imag)
        return complex(self.points[np.where(ahead, effort, np.inf).argmin()])


def cells_of(geometry: Geometry) -> Targets:
    """Each row is a position. Where walls are blocks, every square is one."""
    maze = geometry.maze
    everywhere = ~maze.walls if geometry.thin else np.ones(maze.shape, bool)
    positions = geometry.roomy(np.argwhere(everywhere)).astype(np.int32)
    return Targets(geometry.centres(positions), positions)


def sides_of(geometry: Geometry) -> Targets:
    """Where thin walls can stand. A row is a square between cells, or a cell's index and a way."""
    if not isinstance(geometry, CellGeometry):
        rows, cols = np.indices(geometry.maze.shape, sparse=True)
        squares = np.argwhere((rows + cols) % 2)
        return Targets(geometry.centres(squares), squares)
    maze = geometry.maze
    which, ways = np.nonzero(maze.grid[maze.tiling.beyond(geometry.cells)] == 0)
    cells = geometry.cells[which]
    gates = geometry.joints(cells, ways).gates
    is_flat = gates != geometry.centres(maze.tiling.to_positions(cells))  # no stair
    return Targets(gates[is_flat], np.column_stack([cells, ways])[is_flat])


def _as_pairs(points: Array) -> Array:
    return np.column_stack([points.real, points.imag])
