"""A router's map: the walls and costs as they are now, and the room that a wide unit has."""

from typing import Any, NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError, brief
from mazekit.kernels import loading
from mazekit.kernels.arrays import Array
from mazekit.solvers.costs import MAX_COST, MIN_COST, Prices, as_costs
from mazekit.solvers.shortest import CLUTTERED, is_open_ground
from mazekit.solvers.texture import texture
from mazekit.tilings.moves import Moves

_OVERHEAD = 4000  # squares that could be looked at in the time that Python spends on a window


class Change(NamedTuple):
    """What an update did to the positions that a unit can stand on, as indices."""

    opened: Array
    closed: Array
    cheaper: Array
    dearer: Array


class Footprint(NamedTuple):
    """The squares that a unit covers: a block to the right and below, or a disc all round."""

    size: int
    radius: float

    @property
    def reach(self) -> int:
        """The most rows or columns from a unit's position to a square that it covers."""
        return max(self.size - 1, int(self.radius))

    def blocked(self, walls: Array) -> Array:
        """Where a unit would cover a wall, or a square outside the array."""
        with loading():
            from scipy import ndimage
        if self.size > 1:
            corner = -(self.size // 2)
            wide = ndimage.maximum_filter(walls, self.size, mode="constant", cval=1, origin=corner)
            return np.asarray(wide)
        clearance = ndimage.distance_transform_edt(np.pad(walls == 0, 1))[1:-1, 1:-1]
        return np.asarray(clearance <= self.radius)


class Terrain(Prices):
    """The arrays are padded, and change in place."""

    def __init__(self, maze: Maze, costs: Any, diagonal: bool, footprint: Footprint) -> None:
        self.maze, self.diagonal, self.footprint = maze, diagonal, footprint
        self.tiling, costs = maze.tiling, maze.costs if costs is None else costs
        self.walls = self.grid = maze.grid.copy()  #: `grid` is where a unit cannot stand
        if footprint.reach:
            self.grid = self.tiling.padded(footprint.blocked(maze.walls.view(np.uint8)), 1)
        padded = self.tiling.padded(1.0 if costs is None else as_costs(maze, costs), 1, float)
        super().__init__(padded, 1.0, 1.0, 1.0)
        self.weighted = 0  #: how many positions that are no wall have a cost other than 1
        if costs is not None:
            self.sum_up_costs()
        self.sum_up_walls()

    @property
    def moves(self) -> Moves:
        """How kernels move here."""
        return self.tiling.all_moves if self.diagonal else self.tiling.moves

    def sum_up_costs(self) -> None:
        """Work out the `Prices` afresh."""
        costs = self.padded[self.walls == 0]
        self.weighted = int(np.count_nonzero(costs != 1))
        if len(costs):
            self.lowest, self.highest = float(costs.min()), float(costs.max())
            self.middling = float(np.exp(np.log(costs[:: len(costs) // 4096 | 1]).mean()))

    def sum_up_walls(self) -> None:
        """See how open the map is, which decides the quickest search."""
        now = self.maze.with_grid(self.grid.view())
        openness, clutter = texture(now)
        self.corridors = not openness  #: whether no 2 × 2 is open
        self.cluttered = clutter >= CLUTTERED
        self.open_ground = is_open_ground(now)

    def around(self, indices: Array) -> Array:
        """The positions, and all that a move could reach from one were there no walls."""
        if self.diagonal:
            near = indices[:, None] + self.tiling.offsets(indices, np.arange(8))
        else:
            near = self.tiling.beyond(indices)
        return np.union1d(indices, near)

    def update(self, indices: Array, wall: Any, cost: Any) -> Change:
        """Set walls, costs or both. Raises `MazeError`, with nothing changed, for a bad value."""
        old_walls, old_costs = self.walls[indices], self.padded[indices]
        walls = old_walls if wall is None else self._values("wall", wall, indices) != 0
        costs = old_costs if cost is None else self._values("cost", cost, indices)
        indices, last = np.unique(indices[::-1], return_index=True)  # The last word counts.
        old_walls, old_costs, walls, costs = (
            each[::-1][last] for each in (old_walls, old_costs, walls, costs)
        )
        floor = walls == 0
        self._check(indices[floor], costs[floor])
        self.walls[indices], self.padded[indices] = walls, costs

        self.weighted += int(np.count_nonzero(floor & (costs != 1)))
        self.weighted -= int(np.count_nonzero((old_walls == 0) & (old_costs != 1)))
        self.lowest = float(costs.min(initial=self.lowest, where=floor))
        self.highest = float(costs.max(initial=self.highest, where=floor))
        if not self.weighted:
            self.lowest = self.highest = self.middling = 1.0
        flipped = indices[walls != old_walls]
        if self.footprint.reach and len(flipped):
            flipped = self._make_room(flipped)
        is_wall, stands = self.grid[flipped] != 0, self.grid[indices] == 0
        if 16 * len(indices) > len(self.grid):
            self.sum_up_costs()
            self.sum_up_walls()
        elif self.corridors and self.diagonal:
            self.corridors = not self._has_open_block(flipped[~is_wall])
        cheaper, dearer = stands & (costs < old_costs), stands & (costs > old_costs)
        return Change(flipped[~is_wall], flipped[is_wall], indices[cheaper], indices[dearer])

    def _values(self, name: str, given: Any, indices: Array) -> Array:
        """A number for each index, from one for all, one for each, or an array of the map."""
        try:
            values = np.asarray(given)
        except (TypeError, ValueError):
            values = np.asarray(None)
        shapes = (), indices.shape, self.tiling.shape
        if values.dtype.kind not in "biuf" or values.shape not in shapes:
            kinds = f"one value, one for each position or an array of shape {self.tiling.shape}"
            raise MazeError(f"{name} must be {kinds}, not {brief(given)}")
        if values.ndim > 1:
            values = values[tuple(self.tiling.to_positions(indices).T)]
        if name == "wall" and np.isnan(values).any():
            raise MazeError("wall must be True or False, not NaN")
        return np.full(len(indices), values, float)

    def _check(self, floor: Array, costs: Array) -> None:
        """Refuse to have these positions open at these costs, unless they can be."""
        if not self.maze.on_squares and (missing := floor[self.maze.grid[floor] != 0]).size:
            raise MazeError(f"{self.tiling.to_position(int(missing[0]))} is no cell of this maze")
        if not (usable := (costs >= MIN_COST) & (costs <= MAX_COST)).all():
            first = usable.argmin()
            raise MazeError(
                f"{self.tiling.to_position(int(floor[first]))} would be open at a cost of"
                f" {costs[first]:g}: give a cost= from {MIN_COST:g} to {MAX_COST:g}, or wall=True"
            )

    def _make_room(self, flipped: Array) -> Array:
        """Bring `grid` into line with walls that have changed. Returns where it has changed."""
        reach, positions = self.footprint.reach, self.tiling.to_positions(flipped)
        grid, walls = self.tiling.unpadded(self.grid), self.tiling.unpadded(self.walls)
        low, high = positions.min(axis=0), positions.max(axis=0) + 1
        if np.prod(high - low) > len(flipped) * (
            _OVERHEAD + (4 * reach) ** 2
        ):  # They lie far apart.
            return np.concatenate([self._make_room(each) for each in flipped[:, np.newaxis]])
        first, seen = np.maximum(low - reach, 0), np.maximum(low - 2 * reach, 0)
        blocked = self.footprint.blocked(walls[tuple(map(slice, seen, high + 2 * reach))])
        blocked = blocked[tuple(map(slice, first - seen, high + reach - seen))]
        window = grid[tuple(map(slice, first, high + reach))]
        changed = np.argwhere(window != blocked) + first
        window[...] = blocked
        return self.tiling.to_indices(changed)

    def _has_open_block(self, squares: Array) -> bool:
        """Whether any of the squares is in an open 2 × 2."""
        walls = self.grid[squares[:, None] + self.tiling.offsets(squares, np.arange(8))]
        return not (walls[:, :4] | walls[:, [1, 2, 3, 0]] | walls[:, 4:]).all()
