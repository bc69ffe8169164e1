"""A maze of cells in pixels.

A film makes a picture of cell numbers once, so that a frame's ground is `inks[picture]`, unless
woven corridors are changing shape as they are carved. The pixels that the walls cover are kept
too, for as long as the passages stay the same.
"""

import numpy as np

from mazekit.core.maze import Maze
from mazekit.kernels.arrays import Array
from mazekit.render.geometry.base import path_ink
from mazekit.render.geometry.cells import CellGeometry
from mazekit.render.geometry.shapes import Strokes
from mazekit.render.look import Look
from mazekit.render.palette import FLOOR, WALL
from mazekit.render.raster.canvas import Canvas, Cover
from mazekit.render.scene import Scene


class CellCanvas(Canvas):
    """Edges are smooth, except at the least scale, where that would only blur them."""

    geometry: CellGeometry
    max_pixels = 2**28

    def __init__(self, maze: Maze, look: Look, film: bool = False) -> None:
        super().__init__(maze, look, film)
        self._keeps_shape = film  # whether the same cells will be drawn again
        self._numbers: Array | None = None
        self._walls: Cover | None = None

    def _draw_maze(self, scene: Scene) -> Array:
        passages = scene.maze.layout.passages
        if self.film and passages is not self.geometry.passages:  # It is being carved.
            self.geometry, self._walls = self.geometry.with_passages(passages), None
            self._keeps_shape = scene.maze.tiling.crossings is None
        pixels = self._ground(scene.inks)
        walls = self._walls or self._cover(self.geometry.walls().strokes, self.wall)
        if self.film:
            walls = self._walls = list(walls)
        route = Strokes.joined([line.strokes for line in self.geometry.route(scene)])
        layers = [(self._cover(route, self._path_width(scene)), path_ink(scene)), (walls, WALL)]
        # A film's path may be wider than its corridor, to be seen. A still's walls stay whole.
        for cover, ink in layers[::-1] if self.film else layers:
            self._paint(pixels, cover, ink)
        return pixels

    def _ground(self, inks: Array) -> Array:
        if np.array_equal(inks, self.geometry.maze.walls):
            return np.full((self.height, self.width), FLOOR, np.uint8)
        y, x = (
            (np.arange(count) - origin + (0 if self.wall % 2 else 0.5)) / self.scale
            for count, origin in zip((self.height, self.width), self.origin, strict=True)
        )
        if not self._keeps_shape:
            return self.geometry.values_at(y, x, inks, FLOOR)
        if self._numbers is None:
            self._numbers = self.geometry.numbers_at(y, x).astype(np.intp)
        table = np.append(inks, np.uint8(FLOOR))  # The last is for -1.
        return table.take(self._numbers, mode="wrap")
