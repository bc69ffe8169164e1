"""The shape of the cells of one level. Its top left corner is the point 0.

A cell's sides are numbered as its ways are in `tilings`, and each is drawn clockwise round it.
"""

from collections.abc import Mapping
from math import sqrt, tau
from types import MappingProxyType
from typing import Any

import numpy as np

from mazekit.kernels.arrays import Array
from mazekit.render.geometry.shapes import Strokes
from mazekit.tilings import polar
from mazekit.tilings.cells import Cells
from mazekit.tilings.moves import DOWN, LEFT, RIGHT, UP


class Floor:
    """Methods take arrays of rows, columns and ways, and broadcast them."""

    height: float
    width: float
    hub: complex | None = None  #: the point that its rows curve round, if they do
    period: int | None = None  #: the width after which its columns repeat, if they do
    #: by way: the (down, across) to the cell whose same side carries that side on, if any does
    onward: Mapping[int, tuple[int, int]] = MappingProxyType({})

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols

    def centres(self, rows: Array, cols: Array) -> Array:
        """The middle of each cell."""
        raise NotImplementedError

    def sides(self, rows: Array, cols: Array, ways: Any, centres: Array) -> Strokes:
        """A side of each cell, moved so that the cell has the centre given."""
        raise NotImplementedError

    def outlines(self, rows: Array, cols: Array) -> tuple[Array, Array]:
        """Cells × corners: each corner, from the cell's centre, and the bend of the next side."""
        raise NotImplementedError

    def cells_at(self, y: Array, x: Array) -> tuple[Array, Array]:
        """The row and column that each point lies in, which may be out of range."""
        raise NotImplementedError

    def stretches(self, way: int) -> Array | int:
        """Rows × cols numbers above 0. `onward` holds only between cells with the same one."""
        return 1


class _Regular(Floor):
    """Regular polygons."""

    corners: Array  #: orientations × ways, from the centre; side `way` begins at corner `way`

    def _orientations(self, rows: Array, cols: Array) -> Any:
        return (rows + cols) & 1 if len(self.corners) > 1 else 0

    def sides(self, rows: Array, cols: Array, ways: Any, centres: Array) -> Strokes:
        which = self._orientations(rows, cols), ways
        chords = np.roll(self.corners, -1, axis=1) - self.corners
        return Strokes.of(centres + self.corners[which], chords[which])

    def outlines(self, rows: Array, cols: Array) -> tuple[Array, Array]:
        shape = len(rows), self.corners.shape[1]
        return np.broadcast_to(self.corners[self._orientations(rows, cols)], shape), np.zeros(shape)


class Squares(_Regular):
    """Squares of side 2."""

    corners = np.array([[-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]])
    period = 2
    onward = MappingProxyType({UP: (0, 1), RIGHT: (1, 0), DOWN: (0, -1), LEFT: (-1, 0)})

    def __init__(self, rows: int, cols: int) -> None:
        super().__init__(rows, cols)
        self.height, self.width = 2 * rows, 2 * cols

    def centres(self, rows: Array, cols: Array) -> Array:
        return np.asarray(2 * cols + 1 + 1j * (2 * rows + 1))

    def cells_at(self, y: Array, x: Array) -> tuple[Array, Array]:
        return _floor(y / 2), _floor(x / 2)


class Hexagons(_Regular):
    """Hexagons whose centres are 2 apart."""

    _SIDE, _PITCH = 2 / sqrt(3), sqrt(3)
    corners = -1j * _SIDE * np.exp(1j * tau / 6 * np.arange(6))[None]
    period = 2

    def __init__(self, rows: int, cols: int) -> None:
        super().__init__(rows, cols)
        self.height, self.width = rows * self._PITCH + self._SIDE / 2, 2 * cols + (rows > 1)

    def centres(self, rows: Array, cols: Array) -> Array:
        return np.asarray(2 * cols + (1 + (rows & 1) + 1j * (rows * self._PITCH + self._SIDE)))

    def cells_at(self, y: Array, x: Array) -> tuple[Array, Array]:
        rows = _floor(y / self._PITCH)
        # Beside a hexagon's top point lie the cells of the row above.
        aside = np.abs((x - (rows & 1)) % 2 - 1)
        rows = rows - (y - rows * self._PITCH < aside * self._SIDE / 2)
        return rows, _floor((x - (rows & 1)) / 2)


class Triangles(_Regular):
    """Triangles of side 3."""

    _PITCH = 1.5 * sqrt(3)
    corners = np.outer([1, -1], sqrt(3) * np.exp(1j * tau * (1 / 12 + np.arange(3) / 3)))
    period = 3
    onward = MappingProxyType({0: (0, -2), 1: (1, -1), 2: (1, 1)})

    def __init__(self, rows: int, cols: int) -> None:
        super().__init__(rows, cols)
        self.height, self.width = rows * self._PITCH, 1.5 * (cols + 1)

    def centres(self, rows: Array, cols: Array) -> Array:
        down = rows + (2 - self._orientations(rows, cols)) / 3
        return np.asarray(1.5 * (cols + 1) + 1j * self._PITCH * down)

    def cells_at(self, y: Array, x: Array) -> tuple[Array, Array]:
        down, across = y / self._PITCH, x / 1.5
        rows, strips = _floor(down), _floor(across)
        # One sloping side crosses each strip of half a triangle's width.
        slope = np.where((rows + strips) & 1, down - rows, 1 - down + rows)
        return rows, strips - (across - strips < slope)

    def stretches(self, way: int) -> Array:
        # Most walls are a bottom or a right side. The others run backwards, and stay single.
        rows, cols = (np.arange(count).astype(np.uint8) for count in (self.rows, self.cols))
        is_forward = (rows[:, None] + cols) & 1 == (way == 1)
        return np.where(is_forward, np.uint8(1), 2 + (cols >> (way == 0) & 1))


class Rings(Floor):
    """Rings 2 wide. A row is a ring, and a column a place in it."""

    hub: complex
    onward = MappingProxyType({polar.CLOCKWISE: (-1, 0), polar.OUTWARD: (0, 1)})

    def __init__(self, rows: int, cols: int) -> None:
        super().__init__(rows, cols)
        self.height = self.width = 4 * rows
        self.hub = 2 * rows * (1 + 1j)
        self._counts = np.array([polar.cells_in(min(ring, rows - 1)) for ring in range(rows + 1)])

        # Every corner and centre lies in one of these directions.
        self._directions = -1j * np.exp(1j * np.linspace(0, tau, 2 * cols + 1))

    def _point(self, rings: Any, turns: Any) -> Array:
        """So many rings out from the hub, and such a share of a turn clockwise from the top."""
        which = np.rint(turns * 2 * self.cols).astype(np.intp)
        return np.asarray(2 * rings * self._directions.take(which, mode="clip"))

    def centres(self, rows: Array, cols: Array) -> Array:
        return np.asarray(self.hub + self._from_hub(rows, cols))

    def _from_hub(self, rings: Array, places: Array) -> Array:
        return self._point((rings + 0.5) * (rings > 0), (places + 0.5) / self._counts[rings])

    def sides(self, rows: Array, cols: Array, ways: Any, centres: Array) -> Strokes:
        count = self._counts[rows]
        ways = ways + polar.OUTWARD * (rows == 0)
        children = self._counts[rows + 1] // count
        child, kind = (ways - polar.OUTWARD) / children, np.minimum(ways, polar.OUTWARD)
        # By kind of side: how far out in the ring, and how far round the cell, each end lies.
        begin, end = (
            np.choose(kind, [1, 1, 0, child]),
            np.choose(kind, [1, 0, 0, child + 1 / children]),
        )
        first = self._point(rows + np.array([1, 0, 0, 1])[kind], (cols + begin) / count)
        last = self._point(rows + np.array([0, 0, 1, 1])[kind], (cols + end) / count)
        hubs = centres - self._from_hub(rows, cols)
        return Strokes.of(hubs + first, last - first, tau * (end - begin) / count)

    def outlines(self, rows: Array, cols: Array) -> tuple[Array, Array]:
        rings, places = rows[:, None], cols[:, None]
        count = self._counts[rings]
        corners = self._point(
            rings + np.array([1, 1, 0, 0]), (places + np.array([0, 1, 1, 0])) / count
        )
        bends = tau / count * np.array([1, 0, -1, 0])
        corners[rows == 0], bends[rows == 0] = self._point(1, np.arange(4) / 4), tau / 4
        return corners - self._from_hub(rings, places), bends

    def cells_at(self, y: Array, x: Array) -> tuple[Array, Array]:
        up, right = (self.hub.imag - y).astype(np.float32), (x - self.hub.real).astype(np.float32)
        rings = (np.sqrt(up * up + right * right) / 2).astype(np.int32)
        turns = np.arctan2(-right, -up) * np.float32((1 - 1e-6) / tau) + np.float32(0.5)
        places = turns * self._counts.astype(np.float32).take(rings, mode="clip")
        return rings, places.astype(np.int32)

    def stretches(self, way: int) -> Array:
        """A spoke stops where the cells double, and an arc after a sixth of a turn."""
        counts, places = self._counts[:-1, None], np.arange(self.cols, dtype=np.int32)
        if way == polar.CLOCKWISE:
            return np.asarray(np.log2(2 * counts), np.uint8)
        cells_an_arc = np.where(self._counts[1:, None] > counts, 1, counts // 6).astype(np.int32)
        return np.asarray(1 + (places // cells_an_arc & 1), np.uint8)


def floor_of(tiling: Cells) -> Floor:
    """The floor that each level of a tiling has."""
    kinds = {"square": Squares, "hex": Hexagons, "triangle": Triangles, "polar": Rings}
    floor: Floor = kinds[tiling.name](tiling.rows, tiling.cols)
    return floor


def _floor(values: Array) -> Array:
    return np.asarray(np.floor(values), np.int32)
