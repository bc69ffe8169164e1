"""Hex, round and irregular mazes, in which each pixel is a square.

The outside is wherever a disc much wider than a corridor can roll in from the picture's edge.
It is filled in, so that no path goes round it, and the places where it meets the corridors are
the gaps in the outline.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage

from mazekit.core.ends import PLACES, locate
from mazekit.core.maze import Maze
from mazekit.formats.outline import bounds
from mazekit.formats.pictures.figures import Box, long_strokes
from mazekit.formats.pictures.pitch import width
from mazekit.kernels.arrays import Array
from mazekit.solvers.distances import distances
from mazekit.tilings.square import Position

_DETAIL = 12  # pixels across a corridor, which are enough to find the outline
_DISC = 2  # corridors: the radius of the disc


class Enclosure(NamedTuple):
    """A figure whose outline is nearly all wall."""

    walls: Array  #: with the outside filled in
    corridor: float
    gaps: list[Position]  #: in reading order
    opening: float  #: the gaps' total width in pixels
    centre: Position  #: the open pixel nearest to the figure's middle, away from the walls
    has_court: bool  #: whether the centre is a room, as in a round maze


def mended(ink: Array) -> Array:
    """The ink with the cracks closed that a pen leaves where strokes should meet."""
    corridor = width(~ink[bounds(ink)])
    strokes = long_strokes(ink, 0.6 * corridor)  # Letters and arrows must not be joined up.
    labels, count = ndimage.label(strokes, np.ones((3, 3)))
    reach = int(corridor / 2.5) | 1
    lowest = ndimage.minimum_filter(np.where(strokes, labels, count + 1), reach)
    return np.asarray(ink | (lowest < ndimage.maximum_filter(labels, reach)))  # near two strokes


def enclosure(ink: Array, figure: Array) -> Enclosure | None:
    """The inside of a figure, if it holds corridors."""
    box, figure = bounds(figure), figure.copy()
    figure[box] = long_strokes(figure[box], min(figure[box].shape) / 6)  # without arrows
    box = bounds(figure)
    corridor = width(~figure[box])
    found = _enclosure(ink, figure, box, corridor)
    if not found or len(found.gaps) > 2:  # Hollow walls make the corridors seem narrower.
        wider = _enclosure(ink, figure, box, 2 * corridor)
        found = wider if wider and len(wider.gaps) <= 2 else found
    return found


def _enclosure(ink: Array, figure: Array, box: Box, corridor: float) -> Enclosure | None:
    step = max(int(corridor // _DETAIL), 1)
    radius = _DISC * corridor / step
    pad = int(radius) + 3
    strokes = np.pad(_pooled(figure[box], step), pad)
    clearance = ndimage.distance_transform_edt(~strokes)
    rolls = ndimage.label(clearance > radius)[0] == 1
    swept = ndimage.distance_transform_edt(~rolls) <= radius + 1.5
    outside = ndimage.label(swept & ~strokes)[0] == 1
    rooms = ndimage.label(~outside & ~strokes)[0]
    sizes = np.bincount(rooms.ravel(), minlength=2)[1:]
    if corridor < 3 or sizes.max() < max(8 * (corridor / step) ** 2, sizes.sum() / 5):
        return None
    main = rooms == 1 + sizes.argmax()
    rim = ndimage.binary_dilation(outside) & ~outside
    if np.count_nonzero(rim & main) > np.count_nonzero(rim) / 4:
        return None
    mouths, count = ndimage.label(rim & main, np.ones((3, 3)))
    widest = ndimage.maximum_position(clearance, mouths, range(1, count + 1)) if count else []
    gaps = [at for at in widest if clearance[at] > corridor / step / 5]
    # A notch in the outline is a room too, but a shallow one.
    notches = np.r_[False, sizes < sizes.max() / 20] & (
        np.bincount(rooms[rim], None, len(sizes) + 1) > 0
    )
    beyond = outside | notches[rooms]
    inside = ~(beyond | strokes & ndimage.binary_dilation(beyond, np.ones((3, 3))))
    roomy = np.argwhere(main & (clearance >= min(corridor / step / 4, clearance[main].max())))
    middle = np.array(strokes.shape) // 2
    centre = roomy[np.linalg.norm(roomy - middle, axis=1).argmin()]
    walls = np.ones_like(ink)
    walls[box] = ink[box] | ~enlarged(inside[pad:-pad, pad:-pad], step, ink[box].shape)

    def placed(at: Any) -> Position:
        return nearest_open(walls, (np.subtract(at, pad) + 0.5) * step + [s.start for s in box])

    opening = step * int(np.count_nonzero(rim & ~strokes & ~beyond))
    court = bool(main[*middle] and clearance[*middle] > 0.6 * corridor / step)
    if walls.all():
        return None
    return Enclosure(
        walls,
        corridor,
        sorted(map(placed, gaps)),
        opening,
        placed(centre),
        court,
    )


def sealed(walls: Array) -> tuple[Box, Array, list[Position]] | None:
    """The same for squares: the box round an outline if there is one, its walls, and its gaps."""
    block = np.ones((3, 3), bool)
    floor = np.pad(
        ~walls | (ndimage.convolve(walls.view(np.uint8), block, mode="constant") == 1),
        3,
        constant_values=True,
    )
    wide = ndimage.binary_erosion(floor, block, border_value=True)
    outside = ndimage.binary_dilation(ndimage.label(wide)[0] == 1, block)
    rooms = ndimage.label(floor & ~outside)[0]
    main = (rooms == 1 + np.bincount(rooms.ravel(), minlength=2)[1:].argmax())[3:-3, 3:-3] & ~walls
    gaps = main & ndimage.binary_dilation(outside)[3:-3, 3:-3]
    within = ndimage.binary_fill_holes(ndimage.binary_dilation(main, block)) & ~main
    rooms[np.isin(rooms, rooms[wide & np.pad(within, 3)])] = 0  # holes, as in a ring or a letter
    if gaps.sum() > 2 or main.sum() < 0.8 * np.count_nonzero(rooms) or main.mean() < 0.1:
        return None
    box = bounds(ndimage.binary_dilation(main) & ~outside[3:-3, 3:-3])
    return box, ~main[box], [(row, col) for row, col in np.argwhere(gaps[box]).tolist()]


def enlarged(pixels: Array, step: int, shape: tuple[int, ...]) -> Array:
    """Each pixel as `step` × `step`, cut to a shape."""
    return pixels.repeat(step, 0).repeat(step, 1)[: shape[0], : shape[1]] if step > 1 else pixels


def nearest_open(walls: Array, point: Array) -> Position:
    """The open pixel nearest to a point."""
    reach = 4
    while True:
        corner = np.maximum(point - reach, 0).astype(int)
        found = corner + np.argwhere(~walls[tuple(slice(at, at + 2 * reach) for at in corner)])
        if len(found):
            row, col = found[np.linalg.norm(found + 0.5 - point, axis=1).argmin()].tolist()
            return row, col
        reach *= 2


def admitted(found: Enclosure, ink: Array, role: str, given: Any) -> Any:
    """The user's ends, with `centre` found. One that lies outside gets a way in, and no more."""
    if isinstance(given, str):
        return found.centre if given.lower() in PLACES[-2:] else given
    if isinstance(given, list | tuple) and any(isinstance(each, str) for each in given):
        return [admitted(found, ink, role, each) for each in given]
    for end in () if given is None else locate(ink, role, given):
        if found.walls[end]:
            maze = Maze(ink)
            out = distances(maze, end)
            ways = [gap for gap in found.gaps if out[gap] >= 0]
            gap = min(ways, key=lambda each: out[each], default=end)
            found.walls[(out >= 0) & (out + distances(maze, gap) == out[gap])] = False
    return given


def centred(walls: Array, path: Array, corridor: float) -> Array:
    """A path of pixels, moved to the middle of its corridors and smoothed, as (y, x).

    Each point climbs away from the walls, so it never crosses one.
    """
    low = (path.min(axis=0) - corridor).clip(0).astype(int)
    high = (path.max(axis=0) + corridor).astype(int) + 1
    walls = walls[low[0] : high[0], low[1] : high[1]]
    step = int(max(min(corridor / _DETAIL, width(walls) / 4), 1))  # Walls stay several steps thick.
    floor = np.pad(~walls[::step, ::step], 1)
    clearance = np.pad(ndimage.distance_transform_edt(floor).clip(0, corridor / step / 2), 1)
    moves = np.array([(0, 0), *np.argwhere(np.ones((3, 3))) - 1])
    points = (path - low) // step + 2
    for _ in range(min(int(corridor / step), 100)):
        rise = clearance[*(points[:, None] + moves).T] - clearance[*points.T]
        rise = rise / np.hypot(*moves.T).clip(1)[:, None]
        points += moves[rise.argmax(axis=0)] * (rise.max(axis=0) > 0.3)[:, None]
    found, least = points + 0.5, 0.7 * clearance[*points.T]
    for _ in range(6):
        smooth = ndimage.uniform_filter1d(found, int(corridor / 2) | 1, axis=0, mode="nearest")
        found = np.where((clearance[*smooth.astype(int).T] > least)[:, None], smooth, found)
    found = (found - 2) * step + low
    return np.r_[path[:1] + 0.5, found, path[-1:] + 0.5]  # type: ignore[no-any-return]


def _pooled(mask: Array, step: int) -> Array:
    """Smaller by `step`, and true wherever any pixel was, so that thin walls stay whole."""
    for axis in (0, 1) if step > 1 else ():
        mask = np.logical_or.reduceat(mask, np.arange(0, mask.shape[axis], step), axis)
    return mask
