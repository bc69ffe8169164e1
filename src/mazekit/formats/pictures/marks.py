"""Coloured marks as ends. A mark is a compact spot; a longer streak is a route or a wash."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mazekit.core.source import Placement
from mazekit.formats.ends import lone_gaps
from mazekit.formats.outline import bounds
from mazekit.formats.pictures.colours import hue
from mazekit.formats.pictures.opening import Indexed
from mazekit.formats.pictures.plausibility import Reading
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Position

Marked = tuple[Position | None, list[Position]]
Locator = Callable[[Array], Position | None]

GREEN, BLUE, YELLOW, PURPLE, RED = range(1, 6)  # Of two marks, the earlier is the start.

_HUES = {28: YELLOW, 75: GREEN, 180: BLUE, 262: PURPLE, 338: RED}  # where each begins
_MOST_GOALS = 4  # More spots are likelier a dotted route.
_MOST_SHADES = 24  # More colours are a heat map, whose corners would pass for marks.


def hues(palette: Array) -> Array:
    """The name of each strong colour, and 0 for the others."""
    names = np.array(list(_HUES.values()), np.uint8)[np.digitize(hue(palette), list(_HUES)) - 1]
    return np.asarray(names * (np.ptp(palette, axis=1) > np.maximum(64, palette.max(axis=1) / 3)))


def spots(picture: Indexed, tinted: Array, reach: float, speck: float) -> dict[int, list[Array]]:
    """For each colour that draws nothing wider than `reach` pixels, the middles of its spots.

    Those no wider than a `speck` are left out, since JPEG makes them.
    """
    names = hues(picture.palette) * (tinted & (picture.counts > 0))
    broad = picture.counts >= max(reach**2 / 8, picture.pixels.size / 5000)
    if np.count_nonzero(tinted & broad) > _MOST_SHADES:
        return {}
    used = np.unique(names[names > 0]).tolist()
    return {name: _spots(picture.paint(names == name), reach, speck**2) for name in used}


def marked_ends(found: dict[int, list[Array]], locate: Locator, gaps: int, swap: bool) -> Marked:
    """Green or blue is the start and red a goal, or the reverse if `swap`."""
    ends: dict[Position, int] = {}
    for name, middles in found.items():
        squares = {square for each in middles[:50] if (square := locate(each))}
        if len(squares) <= _MOST_GOALS:
            ends = dict.fromkeys(squares, name) | ends  # A spot between two hues counts once.
    names = (GREEN, RED) if {GREEN, RED} <= set(ends.values()) else (GREEN, BLUE, RED)
    usual = {end: name for end, name in ends.items() if name in names}
    ends = usual if len(usual) > 1 or gaps == 2 or len(ends) > 2 else ends
    if gaps == 2 and len(ends) > 1 and len(set(ends.values())) == 1:
        return None, []  # Spots of one colour may be anything, and two gaps are better evidence.
    order = sorted(ends, key=lambda end: (ends[end], end), reverse=swap)
    starts = [end for end in order if (ends[end] == RED) == swap]
    if len(order) == 2 or len(starts) == 1:
        return order[0], sorted(order[1:])
    return None, order if len(order) == 1 else []


def lattice_ends(picture: Indexed, tinted: Array, reading: Reading, swap: bool) -> Marked:
    """The squares that are marked."""
    gaps, passage = reading.gaps or lone_gaps(reading.walls), reading.placement.passage
    ys, xs = reading.placement[:2]
    reach = 1 if passage == 1 else 2.5 * passage
    # Colours round about must not hide the marks, so look within the maze first.
    within: Marked = None, []
    for margin in (passage / 2, 5 * reach):
        low = np.maximum([ys.min() - margin, xs.min() - margin], 0).astype(int)
        part = picture.pixels[
            low[0] : int(ys.max() + margin + 0.5), low[1] : int(xs.max() + margin + 0.5)
        ]
        found = spots(picture._replace(pixels=part), tinted, reach, passage / 6)
        found = {name: [low + each for each in middles] for name, middles in found.items()}
        start, goals = marked_ends(found, partial(square_at, reading), len(gaps), swap)
        if (start and goals) or not found or passage == 1:
            return start, goals
        within = (start, goals) if start or goals else within
    return within


def are_on_posts(picture: Indexed, tinted: Array, reading: Reading) -> bool:
    """Whether the marks stand on the only open posts of a lattice, as when it is inside out."""
    posts = reading.walls[::2, ::2]
    if not 0 < posts.size - np.count_nonzero(posts) <= 1 + _MOST_GOALS:
        return False
    start, goals = lattice_ends(picture, tinted, reading, False)
    return {start, *goals} == {(2 * row, 2 * col) for row, col in np.argwhere(~posts).tolist()}


def _nearest(placement: Placement, spot: Array) -> Position:
    """The square whose middle is nearest to a point."""
    down, across = np.abs(placement.ys - spot[0]), np.abs(placement.xs - spot[1])
    if down.shape[1] == 1:
        return int(down.argmin()), int(across.argmin())
    return divmod(int(np.hypot(down, across).argmin()), len(down.T))


def _spots(coloured: Array, reach: float, least: float) -> list[Array]:
    box = bounds(coloured)
    part, corner = coloured[box], np.array([box[0].start, box[1].start])
    if not least <= np.count_nonzero(part) <= 8 * _MOST_GOALS * reach**2:
        return []
    if max(part.shape) <= max(reach / 2, 1):
        return [corner + np.array(part.shape) / 2]
    from scipy import ndimage

    found = ndimage.find_objects(ndimage.label(part, np.ones((3, 3)))[0])
    low = np.array([[side.start for side in each] for each in found])
    size = np.array([[side.stop for side in each] for each in found]) - low
    area = size.prod(axis=1)
    kept = (area >= max(area.max() / 6, least)) & (size.max() <= reach)
    return list((corner + low + size / 2)[kept])


def square_at(reading: Reading, spot: Array) -> Position | None:
    """The open square under a spot, or the gap that a spot outside the maze stands beside."""
    walls, placement = reading.walls, reading.placement
    gaps = reading.gaps or lone_gaps(walls)
    row, col = _nearest(placement, spot)
    rows, cols = walls.shape
    inside = 0 < row < rows - 1 and 0 < col < cols - 1
    inside = inside or np.abs(placement.middles((row, col)) - spot).max() <= placement.passage / 2
    around = [(row + down, col + across) for down in (0, -1, 1) for across in (0, -1, 1)]
    near = [
        (r, c)
        for r, c in (
            around
            if inside and not walls[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2].all()
            else gaps
        )
        if 0 <= r < rows and 0 <= c < cols and not walls[r, c]
        if not reading.lines or r % 2 == c % 2 or (r, c) in gaps
    ]
    away = np.linalg.norm(placement.middles(near) - spot, axis=1)
    return near[away.argmin()] if near and away.min() < 4 * placement.passage else None
