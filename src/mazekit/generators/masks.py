"""Masks: which cells a maze may use, from an array or a picture."""

import os
from contextlib import suppress
from typing import Any

import numpy as np

from mazekit.errors import MazeError, brief
from mazekit.kernels.arrays import Array
from mazekit.tilings import polar
from mazekit.tilings.tiling import Tiling


def as_mask(given: Any, rows: int, cols: int, tiling: Tiling) -> Array:
    """A rows × cols bool array, true for the cells in use."""
    if _is_picture(given):
        sampled = tiling.name == "polar"
        mask = _from_picture(given, *((4 * rows,) * 2 if sampled else (rows, cols)))
    else:
        mask = _from_array(given)
        sampled = tiling.name == "polar" and mask.ndim == 2 and mask.shape != (rows, cols)
    if sampled and mask.size:  # It is a picture of the whole disc.
        spots = zip(polar.middles(rows), mask.shape, strict=True)
        mask = mask[tuple(((each + 1) / 2 * side).astype(int) for each, side in spots)]
    if mask.shape != (rows, cols):
        raise MazeError(f"the mask's shape is {mask.shape}, but the maze has {rows} x {cols} cells")
    mask = mask & tiling.cells
    if not mask.any():
        raise MazeError("the mask leaves no cell: it must be non-zero, or dark, where cells go")
    return np.asarray(mask)


def _from_array(given: Any) -> Array:
    with suppress(ValueError):  # Rows of different lengths.
        if (array := np.asarray(given)).dtype.kind in "biuf":
            return np.asarray(array != 0)
    raise MazeError(f"a mask must be a picture or equal rows of numbers, not {brief(given)}")


def as_ink(given: Any) -> Any:
    """A picture or an array as a Pillow image that is white where cells go."""
    from PIL import Image

    if _is_picture(given):
        return _ink_of(given)
    if (array := _from_array(given)).ndim != 2 or not array.size:
        raise MazeError(f"a shape must have rows and columns, not the shape {array.shape}")
    return Image.fromarray(array * np.uint8(255))


def _is_picture(given: Any) -> bool:
    return isinstance(given, str | os.PathLike) or hasattr(given, "getbands")


def _from_picture(given: Any, rows: int, cols: int) -> Array:
    """A picture, stretched over the cells."""
    from PIL import Image

    return np.asarray(_ink_of(given).resize((cols, rows), Image.Resampling.BOX)) >= 128


def _ink_of(given: Any) -> Any:
    """The dark part of a picture, or of a cut-out the opaque part."""
    from PIL import Image, ImageOps

    try:
        with given.copy() if hasattr(given, "getbands") else Image.open(given) as opened:
            picture = ImageOps.exif_transpose(opened)
            if picture.mode.startswith("I;16"):  # Pillow would clip these, not scale them.
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            light, opaque = picture.convert("RGBA").convert("LA").split()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or "it is not a picture that can be opened"
        raise MazeError(f"cannot read the picture {str(given)!r}: {cause}") from None
    cut_out = opaque.getextrema()[0] == 0
    return opaque if cut_out else ImageOps.invert(ImageOps.autocontrast(light))
