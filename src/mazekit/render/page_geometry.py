"""A geometry as JSON, for `page/geometry.js`, which knows no tiling.

Long arrays are deflated, and then in base 64. They are int32, or float32 pairs of x and y.
"""

import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from math import ceil
from typing import Any

import numpy as np

from mazekit.core.search import NOWHERE
from mazekit.kernels.arrays import Array
from mazekit.render import path_data
from mazekit.render.geometry.base import Geometry
from mazekit.render.geometry.cells import CellGeometry
from mazekit.render.geometry.shapes import Line, Strokes
from mazekit.render.palette import FLOOR
from mazekit.render.scene import bare
from mazekit.tilings.tiling import Shape

DOTS = 500  #: the most particles that a page shows
_PICTURE_SIDE = 900  # pixels, on average, of the picture of cell numbers
_BANDS, _LEAST_BAND = 12, 16  # of walls: how many, and how many squares high
_WOVEN_GAP = 2 / 3  # from one room's wall to the next's


def described(geometry: Geometry) -> dict[str, Any]:
    """All that a page needs to draw any scene of this maze."""
    return floor_plan(geometry) | walls_and_ends(geometry)


def floor_plan(geometry: Geometry) -> dict[str, Any]:
    """The part that stays the same when walls and ends are moved."""
    maze, (rows, cols) = geometry.maze, geometry.shape
    # Points a square of the picture of numbers, and where it begins.
    if isinstance(geometry, CellGeometry):
        density, edge, margin = max(_PICTURE_SIDE // ceil((rows * cols) ** 0.5), 1.0), 0.0, 1.0
        geometry = geometry.with_passages(geometry.tiling.doors)
    else:
        density, edge, margin = (0.5, 0.0, 0.7) if geometry.thin else (1.0, -0.5, 0.5)
    y, x = ((np.arange(int(side * density)) + 0.5) / density + edge for side in (rows, cols))
    numbers = np.diff(geometry.numbers_at(y, x).ravel(), prepend=np.int32(0))
    box = [edge, edge, len(x) / density, len(y) / density]
    return {
        "width": cols - 1 + 2 * margin,
        "height": rows - 1 + 2 * margin,
        "margin": margin,
        "sizes": geometry.sizes._asdict(),
        "cols": maze.shape[-1],
        "thin": geometry.thin,
        "picture": {"width": len(x), "height": len(y), "box": box, "steps": _integers(numbers)},
        "labels": [label._asdict() for label in geometry.labels],
        "scatter": pairs(geometry.scatter(DOTS)),
        "cells": _cells(geometry) if isinstance(geometry, CellGeometry) else None,
    }


def walls_and_ends(geometry: Geometry, rules: Iterable[Line] = ()) -> dict[str, Any]:
    """The part that an edit changes. `rules` are further lines, to draw as the walls are."""
    maze, entrances = geometry.maze, {}
    walls = [geometry.walls()] if geometry.thin else []
    ends = [end for end in (maze.start, *maze.goals) if end]
    if isinstance(geometry, CellGeometry):
        numbers = numbered(np.array(ends, int), maze.shape).tolist()
        ways = [geometry.entrance(maze.tiling.to_index(end)) for end in ends]
        entrances = dict(zip(numbers, ways, strict=True))
        if maze.tiling.crossings is not None:
            walls.insert(0, _shutters(geometry))
    return {
        "bare": packed(bare(maze).tobytes()),
        "walls": [band for line in (*rules, *walls) for band in _bands(line, geometry.shape[0])],
        "signs": [_traced(line) for line in geometry.signs(NOWHERE) if len(line.strokes.x)],
        "start": pairs(geometry.centres(maze.start or ())),
        "goals": pairs(geometry.centres(maze.goals)),
        "entrances": entrances,
    }


def numbered(positions: Array, shape: Shape) -> Array:
    """Each position's number."""
    return np.asarray(positions.reshape(-1, len(shape)) @ np.cumprod([1, *shape[:0:-1]])[::-1])


def _shutters(geometry: CellGeometry) -> Line:
    """Floor over the gaps between woven rooms that no passage joins, as the plan has them all."""
    shut = (geometry.tiling.doors & ~geometry.passages)[geometry.cells]
    sides = [geometry.sides(geometry.cells[shut >> way & 1 == 1], way) for way in range(4)]
    return Line("shutters", Strokes.joined(sides), FLOOR, _WOVEN_GAP)


def packed(data: bytes) -> str:
    """What the page's `unpack` undoes."""
    return b64encode(zlib.compress(data, 4)).decode()


def _cells(geometry: CellGeometry) -> dict[str, Any]:
    """Each position's centre, and for each way its joints and any neighbour, relative to it."""
    maze, tiling, cells = geometry.maze, geometry.tiling, geometry.cells
    own, shape = np.flatnonzero(~maze.walls), (maze.walls.size, tiling.ways)
    numbers = np.zeros(tiling.size, np.int32)
    numbers[cells] = own
    centres, hubs = np.zeros((2, maze.walls.size), complex)
    centres[own] = geometry.centres(tiling.to_positions(cells))
    if is_round := geometry.floor.hub is not None:
        hubs[own] = geometry.hubs(cells)
    links, joints = np.zeros(shape, np.int32), np.zeros((2, *shape), np.complex64)
    beyond = tiling.beyond(cells)
    links[own] = (numbers[beyond] - own[:, None]) * (maze.grid[beyond] == 0)
    which, ways = np.nonzero(np.arange(tiling.ways) < tiling.sides[tiling.kinds[cells], None])
    points = geometry.joints(cells[which], ways) - centres[own[which]]
    joints[:, own[which], ways] = points.round(3)
    return {
        "ways": tiling.ways,
        "floor": maze.walls.size // tiling.levels,  # positions a level
        "centres": _points(centres),
        "hubs": _points(hubs if is_round else hubs[:0]),
        "links": _integers(links),
        "gates": _points(joints[0]),
        "feet": _points(joints[1]),
    }


def _bands(line: Line, height: int) -> Iterator[dict[str, Any]]:
    """A line in level bands, with their heights, so that an edit's redrawing can be of few."""
    _, y, _, down, bend = strokes = line.strokes
    bulges = np.hypot(strokes.across, down) * np.abs(bend) / 4 + line.width + 0.5
    numbers = (y // max(height / _BANDS, _LEAST_BAND)).astype(int)
    for number in np.unique(numbers).tolist():
        own = np.flatnonzero(numbers == number)
        middles, reaches = y[own] + down[own] / 2, np.abs(down[own]) / 2 + bulges[own]
        extent = {"top": (middles - reaches).min(), "bottom": (middles + reaches).max()}
        yield _traced(line._replace(strokes=strokes.picked(own))) | extent


def _traced(line: Line) -> dict[str, Any]:
    """A line, as the data of an SVG path."""
    data, units = "".join(path_data.of_strokes(line.strokes)), path_data.precision(line.strokes)
    return {
        "data": data,
        "units": units,
        "ink": line.ink,
        "width": line.width,
        "cap": line.cap,
        "name": line.name,
    }


def pairs(points: Array) -> list[list[float]]:
    """A few points, as [x, y]."""
    return [[round(at.real, 3), round(at.imag, 3)] for at in points.tolist()]


def _points(points: Array) -> str:
    return packed(points.astype("<c8").tobytes())


def _integers(values: Array) -> str:
    return packed(values.astype("<i4").tobytes())
