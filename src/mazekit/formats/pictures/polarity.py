"""Dark walls or light ones: the walls are the colour that makes a closed maze."""

import numpy as np

from mazekit.core.errors import MazeError
from mazekit.core.flood import distances
from mazekit.core.grid import Array
from mazekit.core.maze import Maze
from mazekit.formats.ends import border
from mazekit.formats.pictures import framing, lattice
from mazekit.formats.pictures.lattice import Reading
from mazekit.formats.pictures.opening import Picture
from mazekit.formats.pictures.tones import NAME_THE_WALL, Tones

_TINY = 13  # squares a side, below which a passage right round the maze is no surprise


def either_way(picture: Picture, tones: Tones) -> Reading | None:
    """With the darker colour as wall, unless the lighter makes the more likely maze."""
    dark = lattice.recover(tones.strength(picture))
    if dark and _is_closed(dark.walls) and not (_is_margin(dark.walls) or _is_fat(dark)):
        if min(dark.walls.shape) >= _TINY * 2 or _is_connected(dark.walls):
            return dark
    light = lattice.recover(tones.swapped().strength(picture))
    if not (light and _is_closed(light.walls) and _is_connected(light.walls)):
        return dark
    if dark is None or _is_fat(dark) != _is_fat(light):
        return dark if _is_fat(light) else light
    # Either colour may be only a margin round a maze of the other.
    inner, outer = sorted((dark, light), key=lambda each: each.walls.size)
    if not _is_connected(dark.walls) and not _is_margin(light.walls):
        return light
    if not _is_closed(dark.walls):
        return dark if light is outer else light
    if not _is_margin(outer.walls):
        return outer
    if not outer.fills(picture.index.shape) or len(outer.walls) > len(inner.walls) + 2:
        return inner
    if min(outer.walls.shape) < _TINY:
        return dark
    raise MazeError(f"the picture is a maze with dark walls and with light ones; {NAME_THE_WALL}")


def _is_closed(walls: Array) -> bool:
    """Whether the border is a wall with its four corners and at most two gaps."""
    if min(walls.shape) < 3 or not walls[:: len(walls) - 1, :: walls.shape[1] - 1].all():
        return False
    ring = border(walls)
    return bool(np.count_nonzero(ring > np.roll(ring, 1)) <= 2 and ring.mean() > 0.8)


def _is_fat(reading: Reading) -> bool:
    """Whether the passages are mere lines, as they are in a line drawing read inside out."""
    return reading.line_share > 0.7 or (reading.rows.lines is None and reading.walls.mean() > 0.68)


def _is_margin(walls: Array) -> bool:
    """Whether the unbroken border only surrounds a nearly whole ring of the other colour."""
    if not border(walls).all():
        return False
    inner = walls[1:-1, 1:-1]
    return _is_closed(~(inner[framing.bounds(~inner)] if border(inner).all() else inner))


def _is_connected(walls: Array) -> bool:
    """Whether nearly all the open squares are one network that fills a fair part of the maze."""
    floor = np.flatnonzero(~walls)
    if len(floor) < 0.35 * walls[1:-1, 1:-1].size or not len(floor):
        return False
    maze = Maze(walls)
    probes = (divmod(int(floor[len(floor) * part // 3]), walls.shape[1]) for part in (1, 2))
    return any(np.count_nonzero(distances(maze, at) >= 0) > 0.9 * len(floor) for at in probes)
