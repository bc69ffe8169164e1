"""Laying a proposed lattice over a picture, and scoring its redrawing against the pixels.

A lattice is either *lines*, where thin or thick wall bands alternate with cells, or *tiles* of one
size, each wall or floor, perhaps with seams between them.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mazekit.core.source import Placement
from mazekit.formats.ends import lone_gaps
from mazekit.formats.outline import bounds, sides, span
from mazekit.formats.pictures.colours import INK
from mazekit.formats.pictures.figures import Box, long_strokes
from mazekit.formats.pictures.pitch import REGULAR, Period, is_narrow, periods
from mazekit.formats.pictures.plausibility import Reading, corners, is_closed, is_perfect, settle
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import is_lattice

ASTRAY = "strokes run through some of its cells"

_THIN = 0.3  # of the pitch: a thinner band is a line or a seam, which need not be hit exactly
_MIXED = 0.3  # of a square: with more of the other colour, its redrawing does not match
_MISFITS = 0.06  # of the squares: with more that do not match, the lattice is the wrong one
_STRETCH = 2.5  # the most that a square's sides may differ

Pair = tuple[Period, Period]  # down and across


class Bands(NamedTuple):
    """The stretches of pixels that make the squares along one axis."""

    low: Array
    high: Array
    thin: Array  #: which are lines, to be looked for a little to either side too

    def part(self, chosen: slice) -> "Bands":
        """Some of them."""
        return Bands(*(each[chosen] for each in self))

    @property
    def middles(self) -> Array:
        """The middle of each."""
        return np.asarray((self.low + self.high) / 2)


def read(strength: Array, box: Box, figure: Array | None = None) -> Reading | None:
    """The coarsest lattice that explains a box of a picture of wall levels.

    The pitch is taken from the `figure` alone, if there is one.
    """
    ink = strength[box] > INK if figure is None else figure[box]
    pairs = [pair for pair in product(periods(ink.T), periods(ink)) if _stretch(pair) < _STRETCH]
    firm = 0.9 * max((a.coherence * b.coherence for a, b in pairs), default=0)
    for pair in sorted(pairs, key=lambda pair: -pair[0].pitch * pair[1].pitch):
        # Letters and routes blur the pitch of lines, but blocks that keep to it less are chance.
        thin = all(each.thickness < 0.4 * each.pitch for each in pair)
        loose = pair[0].coherence * pair[1].coherence < firm
        for kind in (_as_lines, _as_tiles) if not loose else (_as_lines,) if thin else ():
            if (found := kind(strength, box, pair)) and _is_regular_enough(found, pair):
                return _undivided(found)
    return None


def _is_regular_enough(reading: Reading, pair: Pair) -> bool:
    """The less it is like a maze, the more exactly the edges must keep to square cells."""
    walls, coherence = reading.walls, min(each.coherence for each in pair)
    intricate, square = corners(walls) > 24 and is_narrow(~walls), _stretch(pair) < 1.2
    if intricate and square:
        return coherence > REGULAR or (is_closed(walls) and not reading.doubt)
    return (intricate or square) and (coherence > 0.9 or is_perfect(walls))


def _stretch(pair: Pair) -> float:
    return max(pair[0].pitch / pair[1].pitch, pair[1].pitch / pair[0].pitch)


def by_pixel(strength: Array) -> Reading:
    """Each pixel as a square, without any margin round a closed border."""
    ink = strength > INK
    box = _walled(ink, 1)
    if not (len(lone_gaps(ink[box])) == 2 or box == bounds(ink)):  # Rows of wall alone stay.
        box = np.s_[:, :]
    rows, cols = (np.arange(size)[side] + 0.5 for size, side in zip(ink.shape, box, strict=True))
    walls, doubt = settle(strength[box])
    return Reading(walls, Placement(rows[:, None], cols[None], 1), doubt)


def _as_lines(strength: Array, box: Box, pair: Pair) -> Reading | None:
    if not all(0.5 < each.thickness < each.pitch - 0.5 for each in pair):
        return None
    share = max(each.thickness / each.pitch for each in pair)
    even = all(abs(each.thickness - each.pitch / 2) < 0.3 + each.pitch / 16 for each in pair)
    rows, cols = (_lines(*each, even) for each in zip(pair, box, strict=True))
    if min(len(rows.low), len(cols.low)) < 5:
        return None
    levels, cover, rows, cols = _sample(strength, rows, cols, 1 if even else 2)
    if even:  # Blocks, of which every second row and column is the one to have walls.
        return _judged(levels, cover, rows, cols) if is_narrow(cover < 0.5) else None
    if _is_overtone(cover) or _is_overtone(cover.T) or _is_halved(cover):
        return None
    posts, cells = np.s_[::2, ::2], np.s_[1::2, 1::2]
    filled = cover[cells] > 1 - _MIXED / 3
    if cover[posts].mean() < 0.4 or filled.mean() > _MISFITS:
        return None
    stray = (cover[cells] > _MIXED / 4) & ~filled
    levels[posts], levels[cells] = 255, 255 * filled
    cover[posts] = cover[cells] = 0
    _restore_border(levels)
    if not (reading := _judged(levels, cover, rows, cols, lines=share < _THIN)):
        return None
    walls = reading.walls
    built = np.r_[walls[2:-1:2, 1::2].flat, walls[1::2, 2:-1:2].flat].mean()
    if share < _THIN and not 0.08 < built < 0.9:
        return None  # squared paper, or tiles with seams
    if share > 1 - _THIN and len(lone_gaps(walls)) != 2:
        return None  # seams or lines, read inside out
    if not stray.any() or (stray.mean() < 0.5 and is_perfect(walls)):
        return reading
    # Letters stand free, and an end's mark may not. Any more are walls off the lattice.
    stray &= _means(long_strokes(strength > INK, pair[0].pitch), rows, cols)[cells] > _MIXED / 4
    few = np.count_nonzero(stray) <= min(2, stray.size // 12)
    return reading if few else None if stray.mean() > _MIXED else reading._replace(doubt=ASTRAY)


def _is_overtone(cover: Array) -> bool:
    """Whether half of the lines hold no wall, so that the pitch is a fraction of the true one."""
    used = cover[::2, 1::2].max(axis=1) > 0.5
    return bool(used.mean() < 0.55 or min(used[::2].mean(), used[1::2].mean()) < 0.3)


def _is_halved(cover: Array) -> bool:
    """Whether every other post is mostly missing: those are cells' middles, which a route inks."""
    middles, posts = cover[2:-1:4, 2:-1:4] > 0.5, cover[4:-1:4, 4:-1:4] > 0.5
    return bool(posts.size > 15 and middles.mean() < 0.6 * posts.mean())


def _restore_border(levels: Array) -> None:
    """A line along the picture's edge often falls just outside it, though walls run up to it."""
    reached = levels[1, ::2], levels[-2, ::2], levels[::2, 1], levels[::2, -2]
    for side, met in zip(sides(levels), [np.flatnonzero(at > INK) for at in reached], strict=True):
        tip = len(met) == 2 and 0 < met[0] == met[1] - 1 < len(side) // 2 - 1  # a shape's gap
        if len(met) and not tip and (side[1::2] <= INK).all():
            side[:] = 255


def _as_tiles(strength: Array, box: Box, pair: Pair) -> Reading | None:
    rows, cols = (_tiles(*each) for each in zip(pair, box, strict=True))
    if any(abs(at.seam) > _THIN * at.pitch for at in pair) or min(len(rows.low), len(cols.low)) < 3:
        return None
    levels, cover, rows, cols = _sample(strength, rows, cols, 1)
    impure = np.minimum(cover, 1 - cover) > _MIXED / 4
    if impure.mean() > 2 * _MISFITS or not (reading := _judged(levels, cover, rows, cols)):
        return None
    walls = reading.walls
    # Small enough tiles can cover any picture, so wide passages need a better reason.
    exact = not impure.any() and (pair[0].pitch >= 4 or walls.size < 200)
    snug = all(
        max(abs(bands.low[0] - side.start), abs(bands.high[-1] - side.stop)) < each.pitch / 3
        for bands, side, each in zip((rows, cols), box, pair, strict=True)
    )
    fits = (snug or is_closed(walls)) and (exact or is_narrow(~walls))
    turned = (strength, walls, rows, cols), (strength.T, walls.T, cols, rows)
    return reading if fits and all(_even_seams(*each) for each in turned) else None


def _even_seams(strength: Array, walls: Array, rows: Bands, cols: Bands) -> bool:
    """Whether open tiles are parted all alike. If only some are, those lines are walls."""
    seams = Bands(cols.high[:-1], cols.low[1:], np.ones(len(cols.low) - 1, bool))
    inked = _means(strength, rows, seams)[~walls[:, 1:] & ~walls[:, :-1]]
    return not inked.size or bool(
        (inked > INK).mean() < 0.03 or (inked > inked.max() / 4).mean() > 0.9
    )


def _judged(
    levels: Array, cover: Array, rows: Bands, cols: Bands, lines: bool = False
) -> Reading | None:
    """The reading, unless too many squares are part wall and part floor."""
    mixed = np.minimum(cover, 1 - cover) > _MIXED
    if mixed.mean() > _MISFITS:
        return None
    if lines:
        mixed &= levels > 255 * _MIXED  # A finer or paler stroke is pencil.
    if is_closed(inked := levels > INK) and is_lattice(inked, strictly=False):
        tips = np.s_[:: len(levels) - 1, :: levels.shape[1] - 1]
        levels[tips], mixed[tips] = 255, False  # The four corners are often cut off.
        mixed[1::2, 1::2] &= inked[1::2, 1::2]  # letters
        levels[1::2, 1::2] *= (inked & ~mixed)[1::2, 1::2]  # or a dead end may be filled in
        gaps = ~inked | (cover < 1 - _MIXED / (1 + lines))  # Arrows may point into them.
        gaps[1:-1, 1:-1] = gaps[::2, ::2] = False
        if np.count_nonzero(gaps) == 2:
            levels[gaps], mixed[gaps] = 0, False
    walls, doubt = settle(levels, blurred=lines)
    # One square misread would spoil a perfect maze, so there a few may be forgiven.
    if mixed.any() and not (mixed.mean() < _MISFITS / 3 and is_perfect(walls)):
        doubt = f"square {tuple(np.argwhere(mixed)[0].tolist())} is partly wall"
    if walls[1:-1, 1:-1].all() or not walls[1:-1, 1:-1].any():
        return None
    passage = float(min((each.high - each.low)[1] for each in (rows, cols)))
    place = Placement(rows.middles[:, None], cols.middles[None], passage)
    return Reading(walls, place, doubt, lines)


def _undivided(reading: Reading) -> Reading:
    """With rows and columns joined if all are repeated alike, as when grid lines halve tiles."""
    walls, (ys, xs, passage, _) = reading.walls, reading.placement
    changes = [1 + np.flatnonzero((at[1:] != at[:-1]).any(axis=1)) for at in (walls, walls.T)]
    fold = int(np.gcd.reduce(np.r_[*map(np.diff, changes)]))
    if fold < 2 or min(map(len, changes)) < 6:
        return reading
    rows, cols = (
        np.unique(np.arange(at[0] % fold - fold, size, fold).clip(0))
        for at, size in zip(changes, walls.shape, strict=True)
    )
    shift = (fold - 1) * passage / 2
    place = Placement(ys[rows] + shift, xs[:, cols] + shift, passage * fold)
    return reading._replace(walls=walls[np.ix_(rows, cols)], placement=place)


def _lines(period: Period, side: slice, even: bool) -> Bands:
    """Wall bands and cells by turns. Unless they are `even`, walls come first and last."""
    pitch, begin, thickness, _ = period
    begins = begin + pitch * np.arange(-2 - begin // pitch, (side.stop - side.start) // pitch + 2)
    cuts = side.start + (begins[:, None] + (0, thickness)).ravel()
    is_wall = np.arange(len(cuts) - 1) % 2 == 0
    bands = Bands(cuts[:-1], cuts[1:], is_wall & (thickness < _THIN * pitch))
    inside = (bands.middles > side.start - 0.4) & (bands.middles < side.stop + 0.4)
    found = span(inside if even else inside & ~is_wall)
    return bands.part(found if even else slice(max(found.start - 1, 0), found.stop + 1))


def _tiles(period: Period, side: slice) -> Bands:
    pitch, seam = period.pitch, period.seam
    first = (period.begin + seam / 2) % pitch - pitch
    cuts = side.start + np.arange(first, side.stop - side.start + pitch, pitch)
    bands = Bands(
        cuts[:-1] + abs(seam) / 2, cuts[1:] - abs(seam) / 2, np.zeros(len(cuts) - 1, bool)
    )
    return bands.part(span((bands.middles > side.start - 0.4) & (bands.middles < side.stop + 0.4)))


def _walled(walls: Array, step: int) -> Box:
    """The squares within the outer walls, if there are any, without arrows, labels or a mount."""
    if is_closed(walls) and len(lone_gaps(walls)) == 2:
        return np.s_[:, :]
    box = _between_walls(walls, step), _between_walls(walls.T, step)
    inner = walls[box]
    if is_closed(walls) and sum(walls.shape) - sum(inner.shape) == 1 and len(lone_gaps(inner)) != 2:
        return np.s_[:, :]  # One row that is nearly all wall is no mount.
    most = corners(inner) > 0.8 * corners(walls) and min(inner.shape) > 4
    return box if most and is_closed(inner) else np.s_[:, :]


def _between_walls(walls: Array, step: int) -> slice:
    """The rows from the first long wall to the last, less any that only lie outside another."""
    counts = walls.sum(axis=1)
    long = span((counts > 0.6 * counts.max()) & (np.arange(len(walls)) % step == 0))
    first, last = long.start, long.stop - 1
    solid, shut = counts > 0.75 * counts.max(), (walls[1:] | walls[:-1]).min(axis=1)
    while last - first > 4 * step and solid[first + 1] and shut[first]:
        first += step
    while last - first > 4 * step and solid[last - 1] and shut[last - 1]:
        last -= step
    return slice(first, last + 1)


def _sample(
    strength: Array, rows: Bands, cols: Bands, step: int
) -> tuple[Array, Array, Bands, Bands]:
    """The squares within the outer walls: their wall levels, inked shares and bands."""
    cover = _means(strength > INK, rows, cols)
    kept = _walled(cover > 0.5, step)
    cover, rows, cols = cover[kept], rows.part(kept[0]), cols.part(kept[1])
    levels = _means(strength, rows, cols, matched=True)
    if (drawn := levels[cover > 0.5]).size:  # Thin lines come out pale.
        levels *= 255 / max(np.sort(drawn)[3 * drawn.size // 5], INK)
    return levels.clip(0, 255).astype(np.uint8), cover, rows, cols


def _means(pixels: Array, rows: Bands, cols: Bands, matched: bool = False) -> Array:
    return _reduce(_reduce(pixels, rows, matched).T, cols, matched).T


def _reduce(pixels: Array, bands: Bands, matched: bool) -> Array:
    """A row for each band: the mean of its core, or for a thin one the strongest row near it.

    If `matched`, that is the strongest stripe as thick as the band, so a finer stroke is weak.
    """
    size, middles = bands.high - bands.low, bands.middles
    count = np.where(bands.thin, size * matched + 0.3, 0.75 * size - 0.8).astype(int).clip(1)
    slack = min(size.max() / 8 + 1, size.max() / 4) + (size - count) / 2
    first = np.floor(middles - count / 2 + 0.5).astype(int)
    found = np.zeros((len(size), pixels.shape[1]), np.float32)
    for thin in np.unique(bands.thin):
        chosen = bands.thin == thin
        deep, shift = count[chosen].min(), max(int(slack[chosen].max()), 1) * int(thin)
        at = first[chosen] + np.arange(-shift, deep + shift)[:, None]
        stack = pixels[at.clip(0, len(pixels) - 1)]
        stripes = sliding_window_view(stack, deep, 0).sum(-1, np.float32) if deep > 1 else stack
        found[chosen] = stripes.max(axis=0) / deep
    return found
