"""What the media may ask of a geometry."""

from collections.abc import Mapping
from copy import copy
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.render.geometry.shapes import Label, Line, Patches, Strokes, Tiles, arrowheads
from mazekit.render.palette import FAULT, FLOOR, GOAL_INK, PATH, START_INK, TEXT, TRAIL, WALKER
from mazekit.render.scene import Scene, written
from mazekit.tilings.tiling import Position

MAX_VECTOR_SQUARES = 2**24
MAX_DOORS = 16  # Any further goals keep their marks.
MAX_DOTS = 2000  # Past this, more particles show only in the density.
_SQUARES_A_CELL = 8  # A cell takes about as much to draw as this many squares.
_DIGIT, _FIGURE = 0.64, 0.73  # a digit's width and height, as shares of its font's size
_ARROWED_SIDE = 250  # squares; past this an arrow is too small to see


class Sizes(NamedTuple):
    """How large things are drawn."""

    wall: float  #: a wall's thickness
    path: float  #: the path's width
    end: float  #: the radius of the start's and the goals' marks
    room: float  #: how far a particle may be drawn from its position's centre
    barb: float  #: how far an arrowhead reaches to each side
    corridor: float = 2.0  #: the widest that the path may be made, to be seen in a large maze


class Door(NamedTuple):
    """Where an end meets the outside."""

    point: complex  #: in the middle of the opening
    outward: complex  #: of length 1


class Joints(NamedTuple):
    """How a path runs inside a cell: from a gate to its foot, on to another foot, and out."""

    gates: Array  #: where it leaves the cell
    feet: Array  #: where it turns towards that gate


class Geometry:
    """One maze's drawing, in the shapes of `shapes.py`.

    A position's number is its place in the flattened `maze.walls`.
    """

    maze: Maze
    thin: bool  #: whether the walls are lines, or else fill their squares
    sizes: Sizes
    shape: tuple[int, int]  #: the drawing reaches from 0 to one less than these, in y and x
    labels: tuple[Label, ...] = ()
    least_scale: int  #: the fewest pixels a square that can show it
    cell = 2.0  #: how far across a cell is, as people measure it
    widest_wall = 1.0
    seam_reach = 0.0  #: how far the marks of a seam reach above and below the drawing
    doors: Mapping[Position, Door] = MappingProxyType({})  #: of the ends that `opened` gave one

    def centres(self, positions: Any) -> Array:
        """The point in the middle of each position."""
        raise NotImplementedError

    def numbers_at(self, y: Array, x: Array) -> Array:
        """Ys × xs: the number of the position whose colour each point has, or -1."""
        raise NotImplementedError

    def ground(self, inks: Array) -> Tiles | Patches:
        """What lies under the lines, given a scene's colour for each position."""
        raise NotImplementedError

    def walls(self) -> Line:
        """The walls."""
        raise NotImplementedError

    def path(self, path: Array) -> Strokes:
        """The line along these positions."""
        raise NotImplementedError

    def arrows(self, path: Array) -> Strokes:
        """Arrowheads for the way that a path last left each position."""
        raise NotImplementedError

    def signs(self, path: Array) -> list[Line]:
        """What is drawn over all else: the marks of stairs and seams."""
        return []

    @property
    def is_open(self) -> bool:
        """Whether it is drawn as a puzzle: it has a shape of its own, or starts at an entrance."""
        raise NotImplementedError

    def opened(self) -> Self:
        """The same with a door and an arrow for each end that lies on the outline."""
        raise NotImplementedError

    def with_wall(self, width: float, path: float = 2.0) -> Self:
        """The same with walls so thick, and a path no wider than this. The rest shrinks to fit."""
        other, sizes = copy(self), self.sizes
        room = 2 * self.widest_wall
        shrink = min((room - width) / (room - sizes.wall), 1)
        other.sizes = Sizes(width, *(shrink * each for each in sizes[1:]))
        other.sizes = other.sizes._replace(path=min(other.sizes.path, path))
        return other

    @property
    def arrow(self) -> float:
        """How long an entrance's arrow is."""
        if self.labels:  # It must fit between the levels.
            return max(0.6 * self.labels[0].size, 0.9)
        return max(min(max(self.shape), 3 * min(self.shape)) / 36, 1.1)

    @property
    def overhang(self) -> float:
        """How far walls and arrows may reach past the drawing's edge."""
        return self.sizes.wall / 2 + (1.3 * self.arrow + 0.4 if self.doors else 0)

    def overhangs(self) -> tuple[float, float]:
        """The same in y and in x, which is less on an axis along which no arrow lies."""
        tips = np.array([at + self.overhang * way for at, way in self.doors.values()])
        down, across = (
            min(max(-at.min(), at.max() - side + 1) + self.arrow / 2, self.overhang)
            if self.doors
            else 0
            for at, side in zip((tips.imag, tips.real), self.shape, strict=True)
        )
        return max(down, self.sizes.wall / 2), max(across, self.sizes.wall / 2)

    def ends(self) -> tuple[Array, Array]:
        """Where the start and the goals have marks. An arrow is enough, but not under a stair."""
        shown = () if self.labels else self.doors
        starts, goals = (
            self.centres([end for end in ends if end and end not in shown])
            for ends in ([self.maze.start], self.maze.goals)
        )
        return starts, goals

    def _entrances(self) -> list[Line]:
        lines, length = [], self.arrow
        for end, (point, outward) in self.doors.items():
            near = point + outward * (self.sizes.wall / 2 + 0.3 + 0.15 * length)
            inward = end == self.maze.start
            tip, ahead = (near, -outward) if inward else (near + length * outward, outward)
            shaft = Strokes.of(np.array([tip]), -length * ahead)
            strokes = Strokes.joined([shaft, arrowheads(np.array([tip]), 0.36 * length * ahead)])
            name, ink = ("entrance", START_INK) if inward else ("exit", GOAL_INK)
            lines.append(Line(name, strokes, ink, length / 5.5))
        return lines

    def route(self, scene: Scene, least: float = 0.0) -> list[Line]:
        """A scene's path, at least so wide. If it has arrowheads it is finer, so that they show."""
        path = self.path(scene.path)
        if not self.has_arrows(scene):
            return [Line("path", path, path_ink(scene), max(self.sizes.path, least))]
        width = self.sizes.barb / 2
        return [
            Line("path", path, PATH, width),
            Line("arrows", self.arrows(scene.path), PATH, width),
        ]

    def marks(self, scene: Scene, least: float = 0.0) -> list[Line]:
        """What lies over the ends: signs, arrows, and on a fault a cross of at least this reach."""
        lines = self.signs(scene.path) + (self.grid() if scene.numbers else [])
        lines += self._entrances()
        if scene.fault is not None:
            reach = max(0.7 * self.sizes.end, least)
            arms = reach * np.array([1 + 1j, 1 - 1j])
            cross = Strokes.of(self.centres([scene.fault]) - arms, 2 * arms)
            lines += [Line("casing", cross, FLOOR, reach), Line("fault", cross, FAULT, reach / 1.7)]
        return lines

    def words(self, scene: Scene) -> list[Label]:
        """The labels, and a scene's numbers: the last in the middle, over a row of any others."""
        labels, reach, others = [*self.labels], 1.45 * self.sizes.room, len(scene.numbers) - 1
        ends = {self.maze.start, *self.maze.goals}.difference(() if self.labels else self.doors)
        for number, values in enumerate(scene.numbers):
            if number == others:
                aside, width, size = (-0.36j, 1.7, 0.85) if others else (0j, 1.85, 1.05)
            else:
                width, size = 1.9 / others, 0.56
                aside = (number - (others - 1) / 2) * width + 0.52j
            positions = self.roomy(np.argwhere(~np.isnan(values)))
            texts = [*map(written, values[tuple(positions.T)].tolist())]
            longest = max((len(text) - text.count(".") / 2 for text in texts), default=1)
            size = reach * min(size, 0.92 * width / (_DIGIT * longest))
            points = self.centres(positions) + reach * aside + 0.5j * _FIGURE * size
            for text, at, position in zip(texts, points.tolist(), positions.tolist(), strict=True):
                ink = FLOOR if tuple(position) in ends else TEXT
                labels.append(Label(text, at.real, at.imag, size, ink))
        return labels

    def grid(self) -> list[Line]:
        """Faint lines between numbered positions, where no walls show how they lie."""
        return []

    def roomy(self, positions: Array) -> Array:
        """Those of some positions that have room for a number."""
        return positions

    def end_radius(self, scene: Scene) -> float:
        """The size of the ends' marks. They grow to hold numbers."""
        return max(self.sizes.end, 1.5 * self.sizes.room * bool(scene.numbers))

    def has_arrows(self, scene: Scene) -> bool:
        """Whether a scene's path shows its direction."""
        return scene.directed and len(scene.path) > 1 and max(self.shape) <= _ARROWED_SIDE

    def dots(self, walkers: Array) -> tuple[Array, float]:
        """Where to draw the walkers, and their radius."""
        centres = self.centres(walkers[:MAX_DOTS])
        if len(centres) <= 1:
            return centres, self.sizes.end * 0.8
        radius = self.sizes.end * (0.35 if len(centres) < 50 else 0.25)
        return centres + self.scatter(len(centres)), radius

    def walkers(self, scene: Scene) -> list[Line]:
        """A scene's walkers, as lines of no length."""
        if not len(scene.walkers):
            return []
        centres, radius = self.dots(scene.walkers)
        return [Line("walkers", Strokes.of(centres, 0j), WALKER, 2 * radius)]

    def scatter(self, count: int) -> Array:
        """Each particle's own offset from its position's centre."""
        # An additive recurrence covers a square evenly, with no random state.
        down, across = 2 * (np.arange(count) * np.array([[0.7548776662], [0.5698402910]]) % 1) - 1
        return np.asarray((across + 1j * down) * self.sizes.room)


def path_ink(scene: Scene) -> int:
    """The path's colour, which is pale under numbers."""
    return TRAIL if scene.numbers else PATH


def size_in_squares(maze: Maze) -> int:
    """A maze's size as the limits count it, in squares."""
    return int(maze.walls.size) * (1 if maze.on_squares else _SQUARES_A_CELL)


def check_squares(mazes: list[Maze], limit: int, medium: str) -> None:
    """Refuse more than a medium can show."""
    if (total := sum(map(size_in_squares, mazes))) > limit:
        share, unit = (1, "squares") if mazes[0].on_squares else (_SQUARES_A_CELL, "cells")
        size = f"{total // share:,} {unit} is past the limit of {limit // share:,}"
        raise MazeError(f"{size} for {medium}: write a .png")


def check_vector_size(*mazes: Maze) -> None:
    """Refuse a drawing that no viewer could open."""
    check_squares(list(mazes), MAX_VECTOR_SQUARES, "a vector drawing")
