"""The geometry of a maze of cells: its levels side by side, with stairs, seams and entrances.

Cells are given by their index in the padded grid, as in `tilings`.
"""

from copy import copy
from math import ceil, log, tau
from typing import Any, Self

import numpy as np

from mazekit.core.maze import Maze
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.render.geometry.base import MAX_DOORS, Door, Geometry, Joints, Sizes
from mazekit.render.geometry.floors import floor_of
from mazekit.render.geometry.shapes import (
    NO_STROKES,
    Label,
    Line,
    Patches,
    Strokes,
    arrowheads,
    runs,
)
from mazekit.render.palette import FLOOR, PATH, TEXT, WALL
from mazekit.tilings.cells import Cells

_OVERSHOOT = 0.3  # how far a path runs out of an entrance or a seam
_ASPECT = 2.0  # the width over the height that levels are arranged for
_BAND = 1 << 16  # points located at a time, so that they stay in the processor's cache
_TRIANGLE = -1j * np.exp(1j * tau / 3 * np.arange(4))  # closed, and pointing up


class CellGeometry(Geometry):
    """Any tiling of cells without crossings."""

    thin = True
    least_scale = 2
    sizes = Sizes(wall=0.24, path=0.52, end=0.6, room=0.48, barb=0.36)

    def __init__(self, maze: Maze) -> None:
        assert isinstance(maze.tiling, Cells)
        self.maze, self.tiling, self.passages = maze, maze.tiling, maze.layout.passages
        self.floor = floor_of(self.tiling)
        #: for each kind of cell, its ways that are not stairs
        self._flat_ways = np.maximum(self.tiling.sides, 2) - 2 * (self.tiling.levels > 1)
        if self.tiling.name == "triangle":
            self.cell, self.widest_wall = 3.0, 0.9
        if self.tiling.wrap == "torus":
            self.seam_reach = _OVERSHOOT + self.sizes.path / 2
        self._arrange()

    def _arrange(self) -> None:
        """Set the levels in rows, each under its label."""
        levels, height, width = self.tiling.levels, ceil(self.floor.height), ceil(self.floor.width)
        letter = max(max(width, height) * levels**0.5 / 36, 0.8)
        above, gap = (
            ceil(1.8 * letter + 0.9) * (levels > 1),
            ceil(letter + 2 * bool(self.tiling.wrap) + 1),
        )
        tall, wide = above + height + gap, width + gap

        def misfit(across: int) -> float:
            down = ceil(levels / across)
            return abs(log(across * wide / (down * tall) / _ASPECT)) + 3 * (
                across * down / levels - 1
            )

        across = min(range(1, levels + 1), key=misfit)
        row, col = np.divmod(np.arange(levels), across)
        self.origins = col * wide + 1j * (row * tall + above)  #: each level's top left corner
        self.shape = ceil(levels / across) * tall - gap + 1, across * wide - gap + 1
        if levels > 1:
            size = min(letter, wide / 11)
            self.labels = tuple(
                Label(
                    _level_name(level, levels),
                    at.real + width / 2,
                    at.imag - 0.9 - 0.9 * size,
                    size,
                )
                for level, at in enumerate(self.origins.tolist())
            )

    def with_passages(self, passages: Array) -> Self:
        """The same cells in the same places, with other padded passages."""
        other = copy(self)
        other.passages = passages
        return other

    @cached_property
    def cells(self) -> Array:
        """All that there are."""
        return np.flatnonzero(self.maze.grid == 0)

    @cached_property
    def _centres(self) -> Array:
        flat = self.floor.centres(*np.ogrid[: self.tiling.rows, : self.tiling.cols])
        return self.tiling.padded(self.origins[:, None, None] + flat, 0, complex)

    @cached_property
    def _seams(self) -> Array:
        """For each index, a bit for each way that wraps round to the opposite edge."""
        seams = np.zeros(self.tiling.size, np.uint8)
        if self.tiling.wrap:
            cells, ways = self._rim()
            np.bitwise_or.at(seams, cells, (self._is_cell(cells, ways) << ways).astype(np.uint8))
        return seams

    def centres(self, positions: Any) -> Array:
        return np.asarray(self._centres[self._indices(positions)])

    def sides(self, cells: Array, ways: Any) -> Strokes:
        """A side of each cell, drawn clockwise round it."""
        return self.floor.sides(*self._rows_and_cols(cells), ways, self._centres[cells])

    def numbers_at(self, y: Array, x: Array) -> Array:
        numbers = np.arange(self.maze.walls.size, dtype=np.int32).reshape(self.maze.shape)
        return self.values_at(y, x, numbers, -1)

    def values_at(self, y: Array, x: Array, values: Array, outside: int) -> Array:
        """Ys × xs: the value of the cell that each point lies in, or else `outside`."""
        picture = np.full((len(y), len(x)), outside, values.dtype)
        rows, cols = self.tiling.rows, self.tiling.cols
        known = np.where(self.maze.walls, outside, values).reshape(-1, rows, cols)
        tables = np.pad(known, ((0, 0), (1, 1), (1, 1)), constant_values=outside)
        for origin, table in zip(self.origins.tolist(), tables, strict=True):
            down, across = self._level_among(y, x, origin)
            step = _BAND // max(across.stop - across.start, 1) + 1
            for first in range(down.start, down.stop, step):
                band = slice(first, min(first + step, down.stop))
                row, col = self._cells_at(y[band] - origin.imag, x[across] - origin.real)
                at = (row.clip(-1, rows) + 1) * (cols + 2) + col.clip(-1, cols) + 1
                picture[band, across] = table.take(at)
        return picture

    def _level_among(self, y: Array, x: Array, origin: complex) -> tuple[slice, slice]:
        """Which of some rising ys and xs lie on the level that has this corner."""
        top, bottom = np.searchsorted(y, [origin.imag, origin.imag + self.floor.height])
        left, right = np.searchsorted(x, [origin.real, origin.real + self.floor.width])
        return slice(top, bottom), slice(left, right)

    def _cells_at(self, y: Array, x: Array) -> tuple[Array, Array]:
        """Where evenly spaced xs repeat with the columns, only the first period is worked out."""
        period = self.floor.period
        count = int(np.searchsorted(x, x[0] + period - 1e-9)) if period and len(x) else len(x)
        if count == len(x) or not np.allclose(x[count:] - x[:-count], period or 0, 0, 1e-9):
            return self.floor.cells_at(y[:, None], x)
        row, col = map(np.atleast_2d, self.floor.cells_at(y[:, None], x[: count + 1]))
        repeats, within = np.divmod(np.arange(len(x), dtype=np.int32), count)
        row = row.take(within, axis=1) if row.shape[1] > 1 else row
        return row, col.take(within, axis=1) + repeats * (col[0, -1] - col[0, 0])

    def ground(self, inks: Array) -> Patches:
        cells, tints = self._tinted(inks)
        corners, bends = self.floor.outlines(*self._rows_and_cols(cells))
        return Patches(tints, corners + self._centres[cells, None], bends)

    def walls(self) -> Line:
        shut = ~self.passages & self._flat_bits * (self.maze.grid == 0)
        parts = []
        for way in range(self._flat_ways.max()):
            cells = np.flatnonzero((shut >> way & 1).view(bool))
            ahead = (self.tiling.links[way::8] >> 3).take(self.tiling.kinds[cells])
            # Of the two cells that share a wall, the earlier one draws it.
            ours = (ahead > 0) | (self.maze.grid[cells + ahead] | self._seams[cells] >> way) & 1
            parts.append(self._long_sides(cells.compress(ours), way))
        return Line("walls", Strokes.joined(parts), WALL, self.sizes.wall)

    def _long_sides(self, cells: Array, way: int) -> Strokes:
        """The same side of each cell. Those that carry one another on are one stroke."""
        down, across = self.floor.onward.get(way, (0, 0))
        if not (step := down * self.tiling.stride + across) or not len(cells):
            return self.sides(cells, way)
        # Folded so, the cells that are a step apart lie along one row.
        folded = np.zeros((self.tiling.size // abs(step) + 1, abs(step)), np.uint8)
        stretches = np.broadcast_to(self.floor.stretches(way), self.maze.shape)
        folded.reshape(-1)[cells] = self.tiling.padded(stretches, 0, np.uint8)[cells]
        lines, firsts, counts = runs(folded.T).T
        firsts = lines + abs(step) * (firsts if step > 0 else firsts + counts - 1)
        return self.sides(firsts, way).extended(counts)

    def links(self, cells: Array) -> Array:
        """Cells × ways: the cell that each open way leads to, or 0."""
        return self.maze.links(cells)

    def joints(self, cells: Array, ways: Array) -> Joints:
        """Where a path runs in each cell, to leave it by a way. Stairs are in the middle."""
        centres, is_stair = self._centres[cells], self._is_stair(cells, ways)
        gates, outward = self._gates(cells, ways * ~is_stair)
        feet = centres
        if self.floor.hub is not None:  # A path follows its ring, and leaves it along a radius.
            hubs = self.hubs(cells)
            feet = hubs + np.abs(centres - hubs) * np.exp(1j * np.angle(gates - hubs))
        gates = gates + outward * self._overshoot(cells, ways)
        return Joints(np.where(is_stair, centres, gates), np.where(is_stair, centres, feet))

    def hubs(self, cells: Array) -> Array:
        """On rings: the centre of each cell's level."""
        above = cells // (self.tiling.stride * (self.tiling.rows + 2))
        return np.asarray(self.origins[above - (self.tiling.levels > 1)] + self.floor.hub)

    def _overshoot(self, cells: Array, ways: Array) -> Array:
        outer = (self._seams[cells] >> ways & 1 == 1) | ~self._is_cell(cells, ways)
        return np.asarray(outer * _OVERSHOOT)

    def path(self, path: Array) -> Strokes:
        if len(path) < 2:
            return NO_STROKES
        cells, ways, backs = self._moves(path)
        # Each visit has a way in and a way out. At an end that is its entrance, or else -1.
        ins, outs = np.r_[self.entrance(cells[0]), backs], np.r_[ways, -1]
        if tuple(path[-1].tolist()) in self.maze.goals:
            outs[-1] = self.entrance(cells[-1])
        if len(cells) > self.maze.walls.size:  # It keeps its loops, so leave out the repeats.
            fresh = np.unique(256 * cells + 16 * (ins + 1) + outs + 1, return_index=True)[1]
            cells, ins, outs = cells[fresh], ins[fresh], outs[fresh]
        parts, turns = [], []
        for each in (ins, outs):
            gates, feet = np.where(each < 0, self._centres[cells], self.joints(cells, each.clip(0)))
            parts.append(Strokes.of(feet, gates - feet))
            turns.append(feet)
        if self.floor.hub is not None:
            first, last = turns - self.hubs(cells)
            parts.append(Strokes.of(turns[0], last - first, np.angle(last * first.conj())))
        return Strokes.joined(parts)

    def arrows(self, path: Array) -> Strokes:
        cells, ways, _ = self._moves(path)
        last = len(ways) - 1 - np.unique(cells[-2::-1], return_index=True)[1]
        last = last[~self._is_stair(cells[last], ways[last])]
        gates, outward = self._gates(cells[last], ways[last])
        return arrowheads(gates + 0.1 * outward, outward * self.sizes.barb)

    def signs(self, path: Array) -> list[Line]:
        signs = []
        if self.tiling.wrap:  # A dot beyond each gap tells a seam from an entrance.
            gaps = self._seams & self.passages
            if len(path) > 1:  # The path shows its own.
                cells, ways, backs = self._moves(path)
                for ends, used in ((cells[:-1], ways), (cells[1:], backs)):
                    np.bitwise_and.at(gaps, ends, ~(1 << used).astype(np.uint8))
            rim = np.flatnonzero(gaps)
            which, ways = np.nonzero(gaps[rim, None] >> np.arange(8) & 1)
            gates, outward = self._gates(rim[which], ways)
            signs.append(Line("seams", Strokes.of(gates + _OVERSHOOT * outward, 0j), TEXT, 0.3))
        if self.tiling.levels > 1:
            signs.append(self._stairs("stairs", self.cells, TEXT))
            climbs = np.flatnonzero(np.diff(path[:, 0]))
            taken = np.unique(self._indices(path[np.r_[climbs, climbs + 1]]))
            ends = self._indices([end for end in (self.maze.start, *self.maze.goals) if end])
            discs = Strokes.of(self._centres[np.setdiff1d(taken, ends)], 0j)
            signs.append(Line("landings", discs, PATH, 2.2 * self.sizes.end))
            signs.append(self._stairs("stairs-taken", np.union1d(taken, ends), FLOOR))
        return signs

    def _stairs(self, name: str, cells: Array, ink: int) -> Line:
        """A triangle that points up to the next level, or down. A smaller one fills it."""
        stairs = self.passages[cells] >> self._flat_ways[self.tiling.kinds[cells]]
        parts = []
        for bit, upward in ((1, 1), (2, -1)):
            has = stairs & bit != 0
            both, centres = stairs[has, None] == 3, self._centres[cells[has], None]
            for share in (0.6, 0.2):
                corners = share * self.sizes.end * _TRIANGLE
                corners = np.where(both, 0.62 * corners - 0.5j * self.sizes.end, corners) * upward
                parts.append(Strokes.of(centres + corners[:, :3], np.diff(corners)))
        return Line(name, Strokes.joined(parts), ink, self.sizes.end / 3)

    def entrance(self, cell: int) -> int:
        """A cell's open way to the outside, or -1."""
        ways = np.arange(self._flat_ways[self.tiling.kinds[cell]])
        is_open = self.passages[cell] >> ways & 1 == 1
        return int([*ways[is_open & ~self._is_cell(np.array([cell]), ways)], -1][0])

    @property
    def is_open(self) -> bool:
        start, floor = self.maze.start, self.maze.walls.reshape(-1, *self.maze.shape[-2:])[0]
        is_masked = (floor & self.tiling.cells).any()
        return bool(is_masked or (start and self.entrance(self.tiling.to_index(start)) >= 0))

    def opened(self) -> Self:
        other, doors = self.with_passages(self.passages.copy()), {}
        for end in filter(None, (self.maze.start, *self.maze.goals[:MAX_DOORS])):
            cell = self.tiling.to_index(end)
            if (way := self.entrance(cell)) < 0:
                way = self.outer_side(cell, -1j if end == self.maze.start else 1j)
            if way >= 0:
                other.passages[cell] |= 1 << way
                gates, outward = self._gates(np.array([cell]), np.array([way]))
                doors[end] = Door(complex(gates[0]), complex(outward[0]))
        other.doors = doors
        return other

    def outer_side(self, cell: int, facing: complex) -> int:
        """A cell's side with room for an arrow outside, or -1. Of several, one that faces so."""
        ways = np.arange(self._flat_ways[self.tiling.kinds[cell]])
        cells = np.full(len(ways), cell)
        gates, outward = self._gates(cells, ways)
        gates += self.floor.centres(*self._rows_and_cols(cells)) - self._centres[cells]
        beyond = gates[:, None] + outward[:, None] * np.array([0.5, 1.7, 3])
        rows, cols = self.floor.cells_at(beyond.imag, beyond.real)
        floor = self.maze.walls.reshape(-1, *self.maze.shape[-2:])[0]
        inside = (rows >= 0) & (rows < floor.shape[0]) & (cols >= 0) & (cols < floor.shape[1])
        blocked = (inside > floor[rows * inside, cols * inside]).any(axis=1)
        fit = np.where(blocked | self._is_cell(cells, ways), -2, (outward * np.conj(facing)).real)
        return int(fit.argmax()) if fit.max() > -2 else -1

    def _rim(self) -> tuple[Array, Array]:
        """The cell and the way of each side that lies on a level's outline."""
        edge = np.ones(self.maze.shape, bool)
        edge[..., 1:-1, 1:-1] = False
        cells = np.flatnonzero(self.tiling.padded(edge > self.maze.walls, 0))
        which, ways = np.nonzero(np.arange(8) < self._flat_ways[self.tiling.kinds[cells], None])
        cells = cells[which]
        gates, outward = self._gates(cells, ways)
        beyond = gates + outward / 2 - self._centres[cells]
        beyond += self.floor.centres(*self._rows_and_cols(cells))
        rows, cols = self.floor.cells_at(beyond.imag, beyond.real)
        outer = (rows < 0) | (rows >= self.tiling.rows) | (cols < 0) | (cols >= self.tiling.cols)
        return cells[outer], ways[outer]

    def _moves(self, path: Array) -> tuple[Array, Array, Array]:
        """A path's cells, and each move's way and way back."""
        cells = self._indices(path)
        ways = (self.links(cells[:-1]) == cells[1:, None]).argmax(axis=1)
        return cells, ways, self.tiling.ways_back(cells[:-1])[np.arange(len(ways)), ways]

    def _gates(self, cells: Array, ways: Array) -> tuple[Array, Array]:
        """The middle of each side, and the direction out through it."""
        sides = self.sides(cells, ways)
        chords = sides.chords
        middles = sides.starts + chords / 2 * (1 - 1j * np.tan(sides.bend / 4))
        return middles, -1j * chords / np.abs(chords)

    def _tinted(self, inks: Array) -> tuple[Array, Array]:
        """The cells that are not the floor's colour, and their colours."""
        padded = self.tiling.padded(inks, FLOOR)
        cells = self.cells[padded[self.cells] != FLOOR]
        return cells, padded[cells]

    @property
    def _flat_bits(self) -> Array:
        return np.asarray(
            ((1 << self._flat_ways.astype(int)) - 1).astype(np.uint8)[self.tiling.kinds]
        )

    def _is_stair(self, cells: Array, ways: Array) -> Array:
        return np.asarray(ways >= self._flat_ways[self.tiling.kinds[cells]])

    def _is_cell(self, cells: Array, ways: Array) -> Array:
        """Whether there is a cell behind each side."""
        return np.asarray(self.maze.grid[cells + self.tiling.offsets(cells, ways)] == 0)

    def _indices(self, positions: Any) -> Array:
        return self.tiling.to_indices(
            np.asarray(positions, np.intp).reshape(-1, len(self.maze.shape))
        )

    def _rows_and_cols(self, cells: Array) -> tuple[Array, Array]:
        rows = cells // self.tiling.stride
        cols = cells - rows * self.tiling.stride
        return (rows % (self.tiling.rows + 2) if self.tiling.levels > 1 else rows) - 1, cols - 1


def _level_name(level: int, levels: int) -> str:
    """A level's number, and where its stairs lead."""
    down, up = f"  ▼{level - 1}" * (level > 0), f"  ▲{level + 1}" * (level < levels - 1)
    return f"level {level}{down}{up}"
