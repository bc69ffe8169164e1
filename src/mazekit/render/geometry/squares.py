"""The plain grid's geometry. The square (row, col) is centred on x = col, y = row."""

from copy import copy
from itertools import takewhile
from typing import Any, Self

import numpy as np

from mazekit.core.maze import Maze
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.render.geometry.base import MAX_DOORS, Door, Geometry, Sizes
from mazekit.render.geometry.shapes import Line, Strokes, Tiles, arrowheads, runs
from mazekit.render.palette import FLOOR, TRAIL, WALL
from mazekit.tilings.tiling import Position, Shape

_THIN = Sizes(wall=0.28, path=0.6, end=0.62, room=0.62, barb=0.42)
_BLOCKS = Sizes(wall=1.0, path=0.5, end=0.5, room=0.32, barb=0.18)


class SquareGeometry(Geometry):
    """Thin walls are for a lattice, whose cells then take the room that the walls give up."""

    def __init__(self, maze: Maze, thin: bool) -> None:
        self.maze, self.thin = maze, thin
        self.sizes, self.least_scale = _THIN if thin else _BLOCKS, 1 + thin
        self.shape = maze.shape[0], maze.shape[1]
        self.cell = 1.0 + thin

    @cached_property
    def outside(self) -> Array | None:
        """The wall squares that touch no cell, which thin walls leave blank. None if all do."""
        if not (self.thin and self.maze.walls[1::2, 1::2].any()):
            return None
        near = np.zeros(self.shape, bool)
        near[1::2, 1::2] = ~self.maze.walls[1::2, 1::2]
        for lines in (near, near.T):
            lines[:-1:2] |= lines[1::2]
            lines[2::2] |= lines[1::2]
        return np.asarray(self.maze.walls > near)

    def cleared(self, squares: Array) -> Array:
        """Inks or walls, changed in place to have nothing outside the maze or in its doors."""
        if self.outside is not None:
            squares[self.outside] = FLOOR
        for door in self.doors.values():
            squares[_square_of(door)] = FLOOR
        return squares

    def through_doors(self, path: Array) -> Array:
        """A path that comes in and goes out by the doors of its ends."""
        if not (self.doors and len(path)):
            return path
        first, last = (
            [_square_of(door)] if door and _square_of(door) != end else []
            for end in map(tuple, path[[0, -1]].tolist())
            for door in [self.doors.get(end)]
        )
        return np.vstack([*first, path, *last * (len(path) > 1)])

    def centres(self, positions: Any) -> Array:
        rows, cols = np.reshape(positions, (-1, 2)).T
        return np.asarray(cols + 1j * rows)

    def numbers_at(self, y: Array, x: Array) -> Array:
        rows, cols = (
            (at // 2 * 2 + 1 if self.thin else at.round()).astype(np.int32) for at in (y, x)
        )
        inside = (
            ((rows >= 0) & (rows < self.shape[0]))[:, None] & (cols >= 0) & (cols < self.shape[1])
        )
        numbers = np.where(inside, rows[:, None] * self.shape[1] + cols, -1)
        return (
            numbers if self.outside is None else np.where(self.outside.flat[numbers], -1, numbers)
        )

    def grid(self) -> list[Line]:
        rows, cols = self.shape
        level = Strokes.of(1j * np.arange(rows + 1) - 0.5 - 0.5j, complex(cols))
        upright = Strokes.of(np.arange(cols + 1) - 0.5 - 0.5j, 1j * rows)
        return [] if self.thin else [Line("grid", Strokes.joined([level, upright]), TRAIL, 0.015)]

    def roomy(self, positions: Array) -> Array:
        return positions[(positions % 2).all(axis=1)] if self.thin else positions

    def ground(self, inks: Array) -> Tiles:
        if self.thin:
            return Tiles(self.cleared(inks)[1::2, 1::2], 2, 0.0)
        return Tiles(np.where(inks == WALL, FLOOR, inks), 1, -0.5)

    def walls(self) -> Line:
        lines = _wall_lines(self.cleared(self.maze.walls.copy()))
        return Line("walls", _strokes(lines), WALL, self.sizes.wall, "square")

    def path(self, path: Array) -> Strokes:
        path = self.through_doors(path)
        ways, fresh = fresh_moves(path, self.shape)
        _, firsts, lengths = runs((ways + 1)[None] * fresh).T
        return _strokes(np.hstack([path[firsts], path[firsts + lengths] - path[firsts]]))

    def arrows(self, path: Array) -> Strokes:
        moves = last_moves(path, self.shape)
        if self.thin:  # The gaps between cells have no room for one.
            moves = moves[(moves[:, :2] % 2).all(axis=1)]
        last = _strokes(moves)
        tips = last.starts + (1.1 if self.thin else 0.55) * last.chords
        return arrowheads(tips, last.chords * self.sizes.barb)

    @property
    def is_open(self) -> bool:
        start = self.maze.start
        on_edge = start and any(
            at in (0, side - 1) for at, side in zip(start, self.shape, strict=True)
        )
        return self.thin and bool(on_edge or self.outside is not None)

    def opened(self) -> Self:
        other, ends = copy(self), filter(None, (self.maze.start, *self.maze.goals[:MAX_DOORS]))
        other.doors = {end: door for end in ends if (door := self._door(end))}
        return other

    def _door(self, end: Position) -> Door | None:
        """The outline's square that is an end or lies behind it, unless it would be a short cut."""
        found, (row, col) = [], end
        for depth in (0, 1):
            for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                ray = [(row + far * down, col + far * across) for far in range(depth, depth + 12)]
                (y, x), room = ray[0], len([*takewhile(self._is_outside, ray[1:])])
                beside = (y + across, x + down), (y - across, x - down)
                walled = all(self._is_wall(each) for each in beside)
                needed = 1 if not depth or not self._is_inside(ray[1]) else 3
                if room >= needed and not self._is_outside(ray[0]) and (walled or not depth):
                    found.append(((-depth, room), Door(complex(x, y), complex(across, down))))
        return max(found, key=lambda each: each[0])[1] if found else None

    def _is_inside(self, square: Position) -> bool:
        return 0 <= square[0] < self.shape[0] and 0 <= square[1] < self.shape[1]

    def _is_wall(self, square: Position) -> bool:
        return self._is_inside(square) and bool(self.maze.walls[square])

    def _is_outside(self, square: Position) -> bool:
        blank = self.outside
        return not self._is_inside(square) or (blank is not None and bool(blank[square]))


def _square_of(door: Door) -> Position:
    return int(door.point.imag), int(door.point.real)


def fresh_moves(path: Array, shape: Shape) -> tuple[Array, Array]:
    """Each move's way, as 3 * down + across + 4, and whether it needs drawing.

    A path that keeps its loops can be far longer than the maze, and then repeats are left out.
    """
    moves = np.diff(path, axis=0)
    ways = (3 * moves[:, 0] + moves[:, 1] + 4).astype(np.uint8)
    if len(path) <= shape[0] * shape[1]:
        return ways, np.ones(len(ways), bool)
    names = np.ravel_multi_index((*path[:-1].T, ways), (*shape, 9))
    last = np.empty((*shape, 9), np.intp).ravel()
    last[names] = order = np.arange(len(names))
    return ways, last[names] == order


def last_moves(path: Array, shape: Shape) -> Array:
    """The (row, col, down, across) of the move by which a path last left each of its squares."""
    when = np.full(shape, -1)
    when[tuple(path[:-1].T)] = np.arange(len(path[:-1]))  # Of a repeated index, the last one stays.
    last = when[when >= 0]
    return np.hstack([path[last], path[last + 1] - path[last]])


def _wall_lines(walls: Array) -> Array:
    """The (row, col, down, across) of the fewest lines that join the walls' centres."""
    across, down = walls[:, 1:] & walls[:, :-1], walls[1:] & walls[:-1]
    lone = walls.copy()
    for squares, joined in ((lone, down), (lone.T, across.T)):
        squares[1:] &= ~joined
        squares[:-1] &= ~joined
    level = np.insert(runs(across), 2, 0, axis=1)
    upright = np.insert(runs(down.T)[:, [1, 0, 2]], 3, 0, axis=1)
    return np.concatenate([level, upright, np.pad(np.argwhere(lone), ((0, 0), (0, 2)))])


def _strokes(lines: Array) -> Strokes:
    row, col, down, across = lines.T
    return Strokes(col, row, across, down, np.zeros(len(lines), np.int8))
