"""Ways of seeing a picture: in its own light or an even one, with a proposal for its walls."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from mazekit.formats.pictures.colours import Ink, inks
from mazekit.formats.pictures.opening import Indexed, flat_rgb, indexed
from mazekit.kernels.arrays import Array

SMALL = 64  # pixels a side, up to which a picture with no lattice is one pixel a square

_PHOTO_SIDE = 2048  # pixels, to which a larger photograph is reduced


class View(NamedTuple):
    """A picture in some light, perhaps reduced, with a proposal for its walls' colours."""

    picture: Indexed
    ink: Ink
    strength: Array  #: each pixel's wall level
    step: int = 1  #: the original's pixels for each of these
    evened: bool = False
    flat: bool = False

    @property
    def coloured(self) -> int:
        """How many pixels are neither wall nor floor."""
        return int(self.picture.counts[self.ink.tinted].sum())


def is_flat(image: Image.Image) -> bool:
    """Whether it has the even colours of a drawing, rather than a photograph's grain and shade."""
    if max(image.size) <= SMALL or image.mode == "1":
        return True
    size = min(image.width, 128), min(image.height, 128)
    middle = [side * share for share in (0.15, 0.85) for side in image.size]  # A table is even too.
    sample = flat_rgb(image.resize(size, Image.Resampling.NEAREST, tuple(middle)))  # type: ignore[arg-type]
    grain = min(max(4000 // max(image.size), 4), 24)  # JPEG leaves no even colour in a small one.
    colours = sample.point(lambda at: at // grain).getcolors(2**14) or []
    counts = sorted(count for count, _ in colours)
    return sum(counts[-4:]) > 0.55 * sum(counts)


def views(image: Image.Image, picture: Indexed | None, wall: str) -> Iterator[View]:
    """Each way of seeing the picture, the likeliest first. `picture` is given if it is flat."""
    if picture:
        for ink in inks(picture, wall):
            yield View(picture, ink, picture.paint(ink.levels), flat=True)
        two = np.sort(picture.counts)[-2:].sum() > 0.9 * picture.pixels.size  # so no shadow
        if two or max(image.size) <= SMALL:
            return
    from mazekit.formats.pictures.photograph import evened, lighter_or_darker

    step = -(-max(image.size) // _PHOTO_SIDE)
    small = flat_rgb(image).reduce(step)
    shade = wall.lower() or lighter_or_darker(small)
    for parts in () if shade not in ("dark", "light") else (12,) if picture else (7, 25):
        seen = indexed(evened(small, shade, parts, page_only=parts < 20))
        for ink in islice(inks(seen, shade), 1):
            yield View(seen, ink, seen.paint(ink.levels), step, evened=True)
    if not picture:
        seen = indexed(small)
        for ink in inks(seen, wall, pairs=1 if step > 1 else 3):
            yield View(seen, ink, seen.paint(ink.levels), step)
