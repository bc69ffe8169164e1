"""Proposals for where the maze is, in a picture that also has a title, a frame or a table top."""

from collections.abc import Iterator

import numpy as np

from mazekit.formats.outline import bounds, sides, span
from mazekit.formats.pictures.opening import Indexed
from mazekit.formats.pictures.pitch import width
from mazekit.kernels.arrays import Array

Box = tuple[slice, slice]


def figures(ink: Array) -> Iterator[Array]:
    """Groups of strokes that lie a corridor apart, as masks, the most intricate first."""
    from scipy import ndimage

    labels, low, high = _strokes(ink)
    outline = np.bincount(labels[edges(ink)], minlength=len(low))
    outline[0] = 0
    outline[np.isclose(outline, 2 * (high - low).sum(axis=1), 0.03)] = 0  # a bare frame
    size = (high - low).max(axis=1)
    least = outline.max() / 8  # Far less is a title.
    for _ in range(3):
        seed = int(outline.argmax())
        if outline[seed] <= least:
            return
        corridor = width(labels[tuple(map(slice, low[seed], high[seed]))] != seed)
        inside = ((low > low[seed]) & (high < high[seed])).all(axis=1)
        long = size > np.minimum(2 * corridor, size[seed] / np.where(inside, 8, 2))
        frames = ((low < low[seed]) & (high > high[seed])).all(axis=1)
        for allowed in [long & ~frames, long][: 1 + frames.any()]:
            strokes = allowed[labels]
            near = ndimage.label(ndimage.maximum_filter(strokes, int(1.5 * corridor) + 2))[0]
            figure = strokes & (near == near.flat[(labels == seed).argmax()])
            if np.count_nonzero(edges(figure)) > 1.5 * sum(figure[bounds(figure)].shape):
                yield figure  # It is more than the outline of a page or a window.
        done = np.unique(labels[figure])  # A large stroke within a window gets its own turn.
        outline[done[~inside[done] | (outline[done] < outline[seed] / 3)]] = 0


def plot_area(picture: Indexed) -> Box | None:
    """The box of a lone plot on a white page, without its ticks, legend and colour bar.

    It is known by the ticks along its left side, or by having none of the page's white inside.
    """
    coloured = picture.palette.min(axis=1) < 200
    if any(coloured[side].any() for side in sides(picture.pixels)):
        return None
    drawn = picture.paint(coloured)
    heights = np.count_nonzero(drawn, axis=0)
    left = int((heights > heights.max() / 2).argmax())
    reach = drawn[:, left:].argmin(axis=1)  # how far each row runs on from the left spine
    rows, cols = span(reach > 0.9 * reach.max()), slice(left, left + int(reach.max()))
    area = drawn[rows, cols]
    if min(area.shape) < 50 or (np.divide(drawn[bounds(drawn)].shape, area.shape) > 1.8).any():
        return None
    ticks = drawn[rows, max(left - 2, 0)]
    ticked = np.count_nonzero(ticks[1:] > ticks[:-1]) > 1 and ticks.mean() < 0.25
    framed = area[:, 0].all() and area[:, -3:].any(axis=1).all()
    return (rows, cols) if framed and (ticked or area.mean() > 0.999) else None


def long_strokes(ink: Array, length: float) -> Array:
    """The ink without the specks and letters that are shorter than this."""
    labels, low, high = _strokes(ink)
    return np.asarray(((high - low).max(axis=1) > length)[labels])


def grown(box: Box, by: int, shape: tuple[int, ...]) -> Box:
    """A box with a margin, as far as the picture has room."""
    rows, cols = (
        slice(max(side.start - by, 0), min(side.stop + by, size))
        for side, size in zip(box, shape, strict=True)
    )
    return rows, cols


def edges(ink: Array) -> Array:
    """The pixels of ink that have floor above them or to their left."""
    found = np.zeros_like(ink)
    found[1:] = ink[1:] > ink[:-1]
    found[:, 1:] |= ink[:, 1:] > ink[:, :-1]
    return found


def _strokes(ink: Array) -> tuple[Array, Array, Array]:
    """Each pixel's stroke, from 1, and each stroke's top left and bottom right corner."""
    from scipy import ndimage

    labels = ndimage.label(ink, np.ones((3, 3)))[0]
    boxes = [(r.start, c.start, r.stop, c.stop) for r, c in ndimage.find_objects(labels)]
    corners = np.array([(0, 0, 0, 0), *boxes])
    return labels, corners[:, :2], corners[:, 2:]
