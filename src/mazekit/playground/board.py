"""The maze as it is being edited. A board never changes: an edit makes another."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.playground.targets import Targets, cells_of, sides_of
from mazekit.render.captions import size_of
from mazekit.render.geometry import geometry_of
from mazekit.render.geometry.base import Geometry, size_in_squares
from mazekit.render.look import Look
from mazekit.render.page_files import palettes
from mazekit.render.page_geometry import floor_plan, walls_and_ends
from mazekit.render.page_tape import tape
from mazekit.render.scene import Scene, bare, on_terrain, terrain_levels
from mazekit.solvers.costs import Costs
from mazekit.tilings.square import is_lattice
from mazekit.tilings.tiling import Position

MAX_SQUARES = 2**21  #: A cell counts as eight.
_RULED_SIDE = 100  # squares; a larger grid of blocks has no room for lines between them


class Plan:
    """What all edits of one maze in one style share. The page is sent it once."""

    def __init__(self, maze: Maze, thin: bool, name: str) -> None:
        self.thin, self.name, self.source = thin, name, maze.source
        self.key = secrets.token_hex(4)
        geometry = geometry_of(maze, thin)
        self.cells: Targets = cells_of(geometry)
        self.sides: Targets = sides_of(geometry) if thin else self.cells
        for targets in (self.cells, self.sides):  # Their index is built now, and not at an edit.
            targets.near(np.zeros(1, complex), 1)
        self.cells_and_sides = self.cells.joined(self.sides) if thin else self.cells
        self.described = {
            "geometry": floor_plan(geometry),
            "palettes": palettes(maze, Look(self.style)),
        }

    @property
    def style(self) -> str:
        """As `save` calls it."""
        return "thin" if self.thin else "blocks"


@dataclass(frozen=True, eq=False)
class Board:
    """A maze that has both ends, and its mud."""

    maze: Maze
    plan: Plan
    mud: Array  #: the cost of entering each position

    @classmethod
    def of(cls, maze: Maze, name: str, costs: Any = None) -> Board:
        """A maze to start from. Any end that it lacks goes to a corner."""
        if size_in_squares(maze) > MAX_SQUARES:
            most = MAX_SQUARES * maze.walls.size // size_in_squares(maze)
            limit = f"the playground's limit of {most:,} {maze.tiling.unit}s"
            raise MazeError(f"{maze.tiling.size_in_words()} is past {limit}")
        maze = maze.with_ends(maze.start or "top-left", maze.goals or "bottom-right")
        costs, maze = maze.costs if costs is None else costs, maze.with_costs(None)
        mud = np.ones(maze.shape)
        if costs is not None:
            mud = np.where(maze.walls, 1, np.asarray(Costs(maze, costs), float))
        thin = Look().thin(maze) and not (maze.on_squares and costs is not None)
        return cls(maze, Plan(maze, thin, name), mud)

    @cached_property
    def geometry(self) -> Geometry:
        """Where its positions and walls are drawn."""
        return geometry_of(self.maze, self.plan.thin)

    @cached_property
    def costs(self) -> Costs | None:
        """The mud as solvers take it, if there is any."""
        is_muddy = ((self.mud != 1) > self.maze.walls).any()
        return Costs(self.maze, self.mud) if is_muddy else None

    @property
    def on_lattice(self) -> bool:
        """Whether plain squares are shown as cells, with thin walls between them."""
        return self.plan.thin and self.maze.on_squares

    @property
    def ends(self) -> list[Position]:
        """The start, and then the goals."""
        assert self.maze.start is not None
        return [self.maze.start, *self.maze.goals]

    def position_at(self, point: complex) -> Position | None:
        """The open position that is drawn at a point. On a lattice it may lie between cells."""
        found = self.plan.cells.near(np.array([point]), 1.5).tolist()
        if self.on_lattice:
            found = self.plan.sides.near(np.array([point]), 0.45).tolist() + found
        return next((it for it in map(tuple, found) if not self.maze.walls[it]), None)

    def on_terrain(self, inks: Array) -> Array:
        """A scene's inks, with the mud showing through."""
        return on_terrain(inks, terrain_levels(self.costs), under_heat=False)

    def with_maze(self, maze: Maze) -> Board:
        """The same with other walls or ends."""
        return self if maze == self.maze else replace(self, maze=maze)

    def styled(self, style: str) -> Board:
        """The same in "thin" walls or "blocks". Raises `MazeError` if it cannot be drawn so."""
        if style == self.plan.style:
            return self
        return replace(self, plan=Plan(self.maze, Look(style).thin(self.maze), self.plan.name))

    def described(self, known_plan: object) -> dict[str, Any]:
        """All that the page needs, but for a plan that it has already."""
        maze, plan = self.maze, self.plan
        rules = self.geometry.grid() if max(maze.shape) <= _RULED_SIDE else []
        return {
            "planKey": plan.key,
            "plan": None if known_plan == plan.key else plan.described,
            "drawing": walls_and_ends(self.geometry, [it._replace(width=0.03) for it in rules]),
            "ground": tape(maze, [Scene(maze, self.on_terrain(bare(maze)))]),
            "about": f"{plan.name} · {size_of(maze)}",
            "onSquares": maze.on_squares,
            "levels": maze.tiling.levels,
            "thin": plan.thin,
            "isLattice": maze.on_squares and is_lattice(maze.walls, strictly=False),
            "hasMud": self.costs is not None,
            "hasPhotograph": plan.source.picture is not None,
        }
