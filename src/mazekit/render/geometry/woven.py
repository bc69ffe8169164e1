"""A woven maze's geometry. Corridors are narrower than their cells, so that one can be seen to
pass under another: each cell is a room, with a short passage to each of its open sides.
"""

import numpy as np

from mazekit.kernels.arrays import Array
from mazekit.render.geometry.base import Sizes
from mazekit.render.geometry.cells import CellGeometry
from mazekit.render.geometry.shapes import Line, Patches, Strokes, runs
from mazekit.render.palette import WALL
from mazekit.tilings.moves import DOWN, LEFT, RIGHT, UP

_ROOM = 2 / 3  # from a cell's centre to its walls
_STUB = 1 - _ROOM
_OUTWARD = np.array([-1j, 1, 1j, -1])  # by way


class WovenGeometry(CellGeometry):
    """Square cells with crossings."""

    least_scale = 3
    widest_wall = 0.55
    sizes = Sizes(wall=0.17, path=0.46, end=0.48, room=0.36, barb=0.3, corridor=1.0)

    def walls(self) -> Line:
        """A row or column of cells has two lines of wall, each in runs of thirds of a cell."""
        shape, parts = (-1, self.tiling.rows, self.tiling.cols), []
        everywhere = self.tiling.unpadded(np.arange(self.tiling.size)).reshape(shape)
        is_cell = ~self.maze.walls.reshape(shape)
        reaches = np.array([self._stubs(everywhere, way) for way in range(4)])
        for before, after, flanks, along in (
            (LEFT, RIGHT, (UP, DOWN), 1),
            (UP, DOWN, (LEFT, RIGHT), 1j),
        ):
            stubs, cells = (
                (reaches, is_cell)
                if along == 1
                else (reaches.swapaxes(2, 3), is_cell.swapaxes(1, 2))
            )
            thirds = np.stack([stubs[before] > 0, cells, stubs[after] > 0], axis=-1)
            thirds[:, :, :-1, 2] |= stubs[before][:, :, 1:] == 2  # These lead under a bridge.
            thirds[:, :, 1:, 0] |= stubs[after][:, :, :-1] == 2
            _, count, length = cells.shape
            edges = np.add.outer(2 * np.arange(length + 1), [0, _STUB, 2 - _STUB]).ravel()
            for flank, aside in zip(flanks, (_STUB, 2 - _STUB), strict=True):
                thirds[..., 1] = cells & (stubs[flank] == 0)
                lines, firsts, sizes = runs(thirds.reshape(-1, 3 * length)).T
                starts = np.add.outer(
                    self.origins, (2 * np.arange(count) + aside) * 1j / along
                ).ravel()
                chords = (edges[firsts + sizes] - edges[firsts]) * complex(along)
                parts.append(Strokes.of(starts[lines] + edges[firsts] * along, chords))
        return Line("walls", Strokes.joined(parts), WALL, self.sizes.wall, "square")

    def ground(self, inks: Array) -> Patches:
        """Each cell is a cross, of twelve corners."""
        cells, tints = self._tinted(inks)
        corners = []
        for way, outward in enumerate(_OUTWARD):
            left, right = _ROOM * outward * (1 - 1j), _ROOM * outward * (1 + 1j)
            stub = self._stubs(cells, way) * _STUB * outward
            corners += [np.full(len(cells), left), left + stub, right + stub]
        points = np.stack(corners, axis=1) + self._centres[cells, None]
        return Patches(tints, points, np.zeros(points.shape))

    def values_at(self, y: Array, x: Array, values: Array, outside: int) -> Array:
        levels, rows, cols = len(self.origins), self.tiling.rows, self.tiling.cols
        indices = self.tiling.unpadded(np.arange(self.tiling.size)).reshape(levels, rows, cols)
        own = np.where(self.maze.walls, outside, values).reshape(indices.shape)
        # Each cell is cut in three each way, and a border of one cell goes round each level.
        thirds = np.full((levels, 3 * rows + 6, 3 * cols + 6), outside, values.dtype)

        def third(down: int, across: int) -> Array:
            return thirds[:, 4 + down :: 3, 4 + across :: 3][:, :rows, :cols]

        third(0, 0)[...] = own
        for way, outward in enumerate(_OUTWARD):
            reach, down, across = self._stubs(indices, way), int(outward.imag), int(outward.real)
            np.copyto(third(down, across), own, where=reach > 0)
            np.copyto(third(2 * down, 2 * across), own, where=reach == 2)
        picture = np.full((len(y), len(x)), outside, values.dtype)
        for origin, table in zip(self.origins.tolist(), thirds, strict=True):
            ys, xs = self._level_among(y, x, origin)
            table = table.take(_thirds(x[xs] - origin.real), axis=1)
            picture[ys, xs] = table[_thirds(y[ys] - origin.imag)]
        return picture

    def _stubs(self, cells: Array, way: int) -> Array:
        """How far a passage runs from each room: 0 if shut, 1 to its side, 2 on to a bridge."""
        return np.asarray((self.passages[cells] >> way & 1) << self._dives(cells, way))

    def _dives(self, cells: Array, ways: Array | int) -> Array:
        apart = np.abs(self.tiling.offsets(cells, np.asarray(ways)))
        is_two = (apart == 2) | (apart == 2 * self.tiling.stride)
        return np.asarray(is_two & (self._seams[cells] >> ways & 1 == 0))

    def _overshoot(self, cells: Array, ways: Array) -> Array:
        """A path that goes under a bridge stops at its rail."""
        to_rail = _STUB - (self.sizes.path + self.sizes.wall) / 2
        return np.asarray(super()._overshoot(cells, ways) + self._dives(cells, ways) * to_rail)


def _thirds(at: Array) -> Array:
    """Which third of a cell each x or y of a level lies in, counted from the border's first."""
    return np.asarray(3 + 3 * (at // 2) + np.digitize(at % 2, [_STUB, 2 - _STUB]), np.intp)
