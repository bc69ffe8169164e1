"""The plain grid in pixels, by repeating its rows and columns.

Squares' centres are `scale` pixels apart in both styles. Thin walls only move the edges between
them: even rows and columns are narrow, and odd ones wide.
"""

import numpy as np

from mazekit.kernels.arrays import Array
from mazekit.render.geometry.base import path_ink
from mazekit.render.geometry.squares import SquareGeometry, fresh_moves
from mazekit.render.palette import FLOOR, PATH
from mazekit.render.raster.canvas import Canvas, stamp_of
from mazekit.render.scene import Scene


class SquareCanvas(Canvas):
    """Every square is a rectangle of whole pixels."""

    geometry: SquareGeometry

    def _draw_maze(self, scene: Scene) -> Array:
        pixels = self._enlarge(self.geometry.cleared(scene.inks))
        self._draw_path(pixels, scene)
        return pixels

    def _enlarge(self, squares: Array) -> Array:
        if self.scale > 1:
            for axis in (1, 0):
                widths = np.resize([self.wall, 2 * self.scale - self.wall], squares.shape[axis])
                squares = squares.repeat(widths, axis)
        if not self.margin:
            return squares
        pixels = np.full((self.height, self.width), FLOOR, np.uint8)
        pixels[self.top :, self.left :][: self.extent[0], : self.extent[1]] = squares
        return pixels

    def _draw_path(self, pixels: Array, scene: Scene) -> None:
        path = self.geometry.through_doors(scene.path)
        radius, odd = self._path_width(scene) / 2, self.wall % 2
        ways, fresh = fresh_moves(path, scene.maze.shape)
        for way in np.flatnonzero(np.bincount(ways)).tolist():
            reach = (way // 3 - 1) * self.scale, (way % 3 - 1) * self.scale
            starts = path[:-1].compress((ways == way) & fresh, axis=0)
            self._stamp(pixels, starts * self.scale, path_ink(scene), stamp_of(radius, odd, reach))
        if self.geometry.has_arrows(scene):
            heads = self.geometry.arrows(scene.path)
            tips, reaches = self._pixels_at(heads.starts), self._pixels_at(heads.chords)
            for reach in set(map(tuple, reaches.tolist())):
                alike = (reaches == reach).all(axis=1)
                self._stamp(pixels, tips[alike], PATH, stamp_of(radius, odd, reach))
