"""The ground on which every path of a race is priced, whatever each solver knew of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.executors import checkpoint
from mazekit.core.maze import Maze
from mazekit.core.search import path_length
from mazekit.errors import MazeError, flag
from mazekit.kernels.arrays import Array
from mazekit.solvers import check_tiling, solve
from mazekit.solvers.costs import as_costs


class Terrain(NamedTuple):
    """What a move may be, and what it costs. Its fields are options of `solve`."""

    costs: Any = None
    diagonal: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Terrain":
        """The terrain that a solver with these options plans on."""
        return cls(options.get("costs"), flag("diagonal", options.get("diagonal")))

    def ignored_by(self, known: "Terrain") -> str:
        """What a solver that plans on `known` leaves out: "costs", "diagonals", both or nothing."""
        missed = {
            "costs": not _are_same(self.costs, known.costs),
            "diagonals": self.diagonal and not known.diagonal,
        }
        return " and ".join(name for name, is_missed in missed.items() if is_missed)

    def checked(self, maze: Maze) -> "Terrain":
        """The same, with its costs as `Costs`. Raises `MazeError` if it does not fit the maze."""
        check_tiling(maze, "shortest", self.diagonal)
        return self if self.costs is None else self._replace(costs=as_costs(maze, self.costs))

    def length(self, path: Array) -> float:
        """What a path costs here."""
        return path_length(path, self.diagonal, self.costs)

    def shortest(self, maze: Maze) -> float | None:
        """The least length of any path."""
        return solve(maze, costs=self.costs, diagonal=self.diagonal, progress=checkpoint).length


def common_terrain(shared: Terrain, known: Sequence[Terrain]) -> Terrain:
    """The experiment's terrain: the shared one, with whatever any solver was given besides."""
    costs = shared.costs
    if costs is None:
        own = [each.costs for each in known if each.costs is not None]
        if not all(_are_same(own[0], each) for each in own):
            raise MazeError(
                "the solvers have different costs: give costs= for the terrain that prices them all"
            )
        costs = own[0] if own else None
    return Terrain(costs, shared.diagonal or any(each.diagonal for each in known))


def _are_same(costs: Any, others: Any) -> bool:
    return costs is others or np.array_equal(costs, others)
