"""Proposals for which colours are wall. Each gives every colour a level: 0 floor, 255 wall."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

from mazekit.errors import MazeError, brief
from mazekit.formats.pictures.opening import Indexed
from mazekit.kernels.arrays import Array

INK = 90  # of 255: a line one pixel thick may be spread over two, each half as strong
NAME_THE_WALL = "give --wall dark, --wall light or --wall COLOUR"

_DISTINCT = 40  # in RGB: nearer colours are one colour with noise


class Ink(NamedTuple):
    """One proposal, as a value for each colour of the palette."""

    levels: Array
    tinted: Array  #: neither wall nor floor, so a mark, a drawn route or a wash
    sweeping: bool = False  #: whether it lumps all colours but one together


def inks(picture: Indexed, wall: str, pairs: int = 3) -> Iterator[Ink]:
    """The proposals that `wall` allows, from this many pairs of colours, likeliest first."""
    counts, found = picture.counts, _pairs(picture, wall, pairs)
    blends = (_blend(picture, *pair) for pair in found)
    sweeps = (ink for pair in found[:2] for ink in _sweeps(picture.palette, *pair))
    earlier: list[Array] = []
    for ink in chain(blends, sweeps):
        # Leave out one that only makes an earlier one's strokes a little thicker or thinner.
        flipped = (counts[np.abs(ink.levels - each) > 180].sum() for each in earlier)
        if all(each > counts.sum() / 500 for each in flipped) and (ink.levels > INK).any():
            earlier.append(ink.levels.astype(int))
            yield ink


def hue(colours: Array) -> Array:
    """In degrees, with red at 0."""
    red, green, blue = colours.T
    return np.asarray(np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360)


def _pairs(picture: Indexed, wall: str, count: int) -> list[tuple[Array, Array]]:
    """Wall and floor: the colours that most often face each other across a strong edge."""
    groups = np.unique(picture.palette.astype(int) // 32 @ (64, 8, 1), return_inverse=True)[1]
    counts = np.bincount(groups, picture.counts).clip(1)
    sums = [np.bincount(groups, picture.counts * channel) for channel in picture.palette.T]
    colours = np.transpose(sums) / counts[:, None]  # Noise spreads one colour over many.
    away = np.linalg.norm(colours[:, None] - colours, axis=2)
    present = np.bincount(groups, picture.counts) > 0
    facing = np.outer(present, present).ravel() * float(present.sum() == 2)  # Two leave no choice.
    for side in () if facing.any() else (picture.pixels, picture.pixels.T):
        sample = groups[side[:: len(side) // 150 + 1 | 1, :20_000]]
        for apart in (1, max(side.shape) // 300 + 3, max(side.shape) // 100 + 3):  # across seams
            pairs = sample[:, apart:] * len(away) + sample[:, :-apart]
            facing += np.bincount(pairs.ravel(), minlength=away.size)
    scores = facing.reshape(away.shape) * away**2 * (away > _DISTINCT)
    scores += scores.T
    if wall.lower() not in ("", "dark", "light"):
        near = np.linalg.norm(colours - _colour(wall), axis=1)
        named = (counts / (near + 8) ** 4).argmax()
        if near[named] > 4 * _DISTINCT:
            raise MazeError(f"the picture has no colour like {brief(wall)}")
        return [(colours[named], colours[scores[named].argmax()])] * bool(scores[named].any())
    found: list[tuple[Array, Array]] = []
    while len(found) < 2 * count and scores.any():
        one, other = divmod(int(scores.argmax()), len(away))
        dark, light = sorted(colours[[one, other]], key=lambda each: float(each @ (3, 6, 1)))
        found += [(dark, light), (light, dark)]
        alike = np.outer(*(away[each] < away[one, other] / 3 for each in (one, other)))
        scores[alike | alike.T] = 0
    return found[wall.lower() == "light" :: 2] if wall else found


def _blend(picture: Indexed, wall: Array, floor: Array) -> Ink:
    """How much wall is in each colour, taken as a mix of wall, floor and one mark's colour."""
    palette, counts = picture.palette, picture.counts
    axis = wall - floor
    along = (palette - floor) @ axis / (axis @ axis)
    # JPEG smears the walls' colour and drains it, so only a colour beyond that range is a tint.
    chroma, base, span = (
        each - each.mean(axis=-1, keepdims=True) for each in (palette, floor, axis)
    )
    share = ((chroma - base) @ span / (span @ span + 1)).clip(0, 4)
    aside = np.linalg.norm([chroma, chroma - base - share[:, None] * span], axis=2).min(axis=0)
    if axis.sum() < 0:  # Dark colours look alike.
        aside *= np.linalg.norm(palette - wall, axis=1) > np.linalg.norm(axis) / 4.5
    tinted = (aside > min(_DISTINCT, np.linalg.norm(axis) / 4)) & (counts > 0)
    sectors = (hue(palette) + 15) // 30 % 12
    for sector in np.unique(sectors[tinted]):
        alike = sectors == sector
        marks = alike & tinted
        if np.count_nonzero(counts) > 32:  # There are blends, which are rare and less colourful.
            marks &= counts > counts[marks].max() / 8
            marks &= (aside > 0.8 * aside[marks].max()) | (counts > picture.pixels.size / 500)
        slope = max((along[marks] / aside[marks]).max(), 0)
        along[alike] -= slope * aside[alike]
        along[alike & (aside > aside[marks].max())] = 0
    levels = (along.clip(0, 1) * 255).astype(np.uint8)
    return Ink(levels, tinted & (levels < INK))


def _sweeps(palette: Array, wall: Array, floor: Array) -> Iterator[Ink]:
    """All but the floor is wall, as with a texture; then the reverse, as under a heat map."""
    reach = min(np.linalg.norm(wall - floor), 2 * _DISTINCT)
    from_floor, from_wall = (np.linalg.norm(palette - each, axis=1) for each in (floor, wall))
    for share in (from_floor / reach - 0.2, 1 - from_wall / reach):
        levels = (share.clip(0, 1) * 255).astype(np.uint8)
        yield Ink(levels, (levels < INK) & (from_floor > reach), sweeping=True)


def _colour(name: str) -> Array:
    try:
        return np.array(ImageColor.getrgb(name)[:3])
    except ValueError:
        raise MazeError(
            f"for a picture --wall takes dark, light or a colour such as navy, not {brief(name)}"
        ) from None
