"""Tilings on which a position is a cell, and walls stand between cells.

The grid says only where there are cells. A second array, `passages`, has a bit for each side of
a cell that is open. A side on the outline may be open too, as an entrance; it leads nowhere.
"""

from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import MazeError, one_of, whole
from mazekit.kernels import i64, u64
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.tilings import hex, polar, triangle
from mazekit.tilings.moves import (
    CELL_VERSIONS,
    WAYS,
    Moves,
    kind_of,
    neighbour,
    on_cells,
    sides,
    stride_of,
    way_back,
)
from mazekit.tilings.pattern import LEVEL, UPRIGHT, Pattern, square_cells, stacked, woven, wrapped
from mazekit.tilings.table import TILINGS, WRAPS
from mazekit.tilings.tiling import Tiling

MAX_CELLS = 2**27  # with the border; an offset and a way back share 32 bits
MAX_LEVELS = 1000

_FLAT = {"square": square_cells, "hex": hex.pattern, "triangle": triangle.pattern}
_UNDER = np.array([0, 0b0101, 0b1010, 0b1111], np.uint8)  # the sides of a crossing that are shut


class CellLayout(NamedTuple):
    """A maze of cells, as kernels take it."""

    passages: Array  #: uint8, padded
    kinds: Array  #: uint16, padded
    links: Array  #: at 8 × kind + way: 8 × what the move adds to an index, plus the way back
    side_counts: Array  #: for each kind
    stride: int


@on_cells(neighbour)
def _neighbour(layout: CellLayout, here: int, way: int) -> int:
    there = here + (i64(layout.links[u64(8 * i64(layout.kinds[u64(here)]) + way)]) >> 3)
    return there & -(i64(layout.passages[u64(here)]) >> way & 1)


@on_cells(way_back)
def _way_back(layout: CellLayout, here: int, way: int) -> int:
    return i64(layout.links[u64(8 * i64(layout.kinds[u64(here)]) + way)]) & 7


@on_cells(sides)
def _sides(layout: CellLayout, here: int) -> int:
    return i64(layout.side_counts[u64(layout.kinds[u64(here)])])


@on_cells(kind_of)
def _kind(layout: CellLayout, here: int) -> int:
    return i64(layout.kinds[u64(here)])


@on_cells(stride_of)
def _stride(layout: CellLayout) -> int:
    return layout.stride


@cache
def _moves(ways: int) -> Moves:
    return Moves(CELL_VERSIONS, {WAYS: ways})


class Cells(Tiling):
    """Rows × cols cells, or `rows` rings. Raises `MazeError` for a tiling that cannot be."""

    unit = "cell"
    neighbour = staticmethod(_neighbour)

    def __init__(
        self,
        name: str,
        rows: int,
        cols: int | None = None,
        levels: int = 1,
        wrap: str | None = None,
        crossings: Array | None = None,
    ) -> None:
        self.name = name = one_of("tiling", name, TILINGS)
        self.levels = whole("levels", levels, 1, MAX_LEVELS)
        self.wrap = None if wrap is None else one_of("wrap", wrap, WRAPS)
        self.crossings = crossings
        if name == "polar":
            self.rows = whole("rings", rows, 2, polar.MAX_RINGS)
            self.cols = polar.cells_in(self.rows - 1)
        else:
            self.rows, self.cols = whole("rows", rows, 1), whole("cols", cols, 1)
        super().__init__((self.levels,) * (self.levels > 1) + (self.rows, self.cols))
        if self.size > MAX_CELLS:
            raise MazeError(f"{self.size_in_words()} is past the limit of {MAX_CELLS:,} cells")
        pattern = self._pattern()
        self.ways = pattern.backs.shape[1]
        self.moves = self.all_moves = _moves(self.ways)
        self.cells = name != "polar" or pattern.kinds.reshape(-1, *self.shape[-2:])[0] != 0
        # The border gets a last kind, with no sides.
        self.kinds = self.padded(pattern.kinds, len(pattern.sides), np.uint16)
        self.sides = np.append(pattern.sides, 0).astype(np.uint8)
        strides = [prod(self.padded_shape[axis + 1 :]) for axis in range(len(self.shape))]
        links = np.zeros((len(self.sides), 8), np.int32)
        links[:-1, : self.ways] = 8 * (pattern.steps @ strides) + pattern.backs
        self.links = links.ravel()

    def _pattern(self) -> Pattern:
        if self.name == "polar":
            pattern = polar.pattern(self.rows)
        else:
            pattern = _FLAT[self.name](self.rows, self.cols)
        for axis in {None: (), "cylinder": (1,), "torus": (1, 0)}[self.wrap]:
            self._check_wrap(axis)
            pattern = wrapped(pattern, axis)
        if self.levels > 1:
            pattern = stacked(pattern, self.levels)
        if self.crossings is not None:
            self._check_crossings(self.crossings)
            pattern = woven(pattern, self.crossings)
        return pattern

    def _check_wrap(self, axis: int) -> None:
        if self.name == "polar":
            raise MazeError("a polar maze goes round already: wrap is for square, hex or triangle")
        count, lines = (self.cols, "columns") if axis else (self.rows, "rows")
        if count < 3:
            raise MazeError(f"a {self.wrap} needs at least 3 {lines}, not {count}")
        if count % 2 and (self.name == "triangle" or (self.name == "hex" and not axis)):
            shape = f"a {self.wrap} of {self.name} cells"
            raise MazeError(f"{shape} needs an even number of {lines} to join up, not {count}")

    def _check_crossings(self, crossings: Array) -> None:
        if self.name != "square":
            raise MazeError(f"weave is for square cells, not {self.name}")
        used = crossings != 0
        if (
            np.count_nonzero(used[..., 1:-1, 1:-1]) < np.count_nonzero(used)
            or (used[..., 1:, :] & used[..., :-1, :]).any()
            or (used[..., 1:] & used[..., :-1]).any()
        ):
            raise MazeError("a crossing must not be on the edge or beside another")

    def with_crossings(self, crossings: Array) -> "Cells":
        """The same cells, woven so."""
        return Cells(self.name, self.rows, self.cols, self.levels, self.wrap, crossings)

    @cached_property
    def doors(self) -> Array:
        """Internal: the padded passages that a maze with no walls would have, read-only."""
        doors: Array = ((1 << self.sides.astype(int)) - 1).astype(np.uint8).take(self.kinds)
        if self.crossings is not None:
            self.unpadded(doors)[...] &= ~_UNDER.take(self.crossings & (UPRIGHT | LEVEL))
        doors.flags.writeable = False
        return doors

    def layout(self, passages: Array) -> CellLayout:
        """Internal: what kernels take, for a maze with these padded passages."""
        return CellLayout(passages, self.kinds, self.links, self.sides, self.stride)

    def sides_at(self, index: int) -> int:
        return int(self.sides[self.kinds[index]])

    def offsets(self, indices: Array, ways: Array) -> Array:
        return np.asarray(self.links.reshape(-1, 8)[self.kinds[indices], ways] >> 3)

    def beyond(self, indices: Array) -> Array:
        exists = self.doors[indices, None] >> np.arange(self.ways, dtype=np.uint8) & 1
        return np.asarray(super().beyond(indices) * exists)

    def ways_back(self, indices: Array) -> Array:
        """Indices × ways: the way from the cell behind each side to this one."""
        return np.asarray(self.links.reshape(-1, 8)[self.kinds[indices], : self.ways] & 7)

    def size_in_words(self) -> str:
        kind = "woven" if self.crossings is not None else self.name
        words = f"{self.rows:,} x {self.cols:,} {kind} cells"
        if self.name == "polar":
            words = f"{self.rows:,} rings"
        if self.levels > 1:
            words = f"{self.levels:,} levels of {words}"
        return f"{words} on a {self.wrap}" if self.wrap else words

    def _outline(self) -> tuple[Any, ...]:
        return self.name, self.rows, self.cols, self.levels, self.wrap

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells) or self._outline() != other._outline():
            return False
        return np.array_equal(self.crossings, other.crossings)  # type: ignore[arg-type]

    def __hash__(self) -> int:
        return hash(self._outline())

    def __reduce__(self) -> tuple[Any, ...]:
        return Cells, (*self._outline(), self.crossings)
