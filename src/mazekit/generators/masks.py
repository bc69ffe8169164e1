"""Masks: which cells a maze may use, from an array or a picture."""

import os
from contextlib import suppress
from typing import Any

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError, brief
from mazekit.generators.workspace import LARGEST
from mazekit.kernels.arrays import Array
from mazekit.solvers.distances import flood
from mazekit.tilings import polar
from mazekit.tilings.tiling import Tiling

_PART = 1 << 18  # cells whose links are listed at a time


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


def survey(mask: Array) -> tuple[Array, Array]:
    """A mask as a plan holds it, and each piece's first cell, last cell and size, largest first."""
    from scipy import ndimage

    labels, count = ndimage.label(mask)
    labels = labels.ravel()
    # Only the ends of runs can be a piece's first or last cell, and there are far fewer of them.
    firsts = np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))
    lasts = np.append(firsts[1:], len(labels)) - 1
    owners = labels[firsts]
    pieces = np.zeros((count + 1, 3), np.int64)
    pieces[:, 0] = len(labels)
    np.minimum.at(pieces[:, 0], owners, firsts)
    np.maximum.at(pieces[:, 1], owners, lasts)
    np.add.at(pieces[:, 2], owners, lasts - firsts + 1)
    order = 1 + np.argsort(-pieces[1:, 2], kind="stable")
    ranks = mask.astype(np.uint8).ravel()
    ranks[labels == order[0]] = LARGEST
    return ranks, pieces[order]


def pieces_of(tiling: Any, doors: Array, cells: Array, masked: bool) -> tuple[Array, Array, Array]:
    """`survey` for a tiling of cells, all padded, with the number of each cell's piece."""
    ranks = tiling.padded(cells, 0) * np.uint8(LARGEST)
    if not masked:
        first = int(ranks.argmax())
        whole = np.array([[first, first, np.count_nonzero(ranks)]], np.int64)
        return ranks, whole, np.broadcast_to(0, ranks.shape)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    indices = np.flatnonzero(ranks)
    links = Maze.from_cells(tiling, (ranks == 0).view(np.uint8), doors.copy()).links(indices)
    starts, ways = np.nonzero(links)
    joins = np.ones(len(ways), bool), (indices[starts], links[starts, ways])
    _, labels = connected_components(csr_array(joins, shape=(len(ranks),) * 2), directed=False)
    _, firsts, owners, sizes = np.unique(labels[indices], True, True, True)
    order = np.lexsort((firsts, -sizes))
    labels[indices] = np.argsort(order)[owners]
    ranks[indices[labels[indices] > 0]] = 1
    return ranks, np.column_stack([indices[firsts], indices[firsts], sizes])[order], labels


def corridor_length(mask: Array, ignored: int, tiling: Any = None) -> float:
    """How long a plain corridor is that a random walk crosses no slower than the worst piece.

    Pieces of up to `ignored` cells are passed over.
    """
    if tiling is not None and tiling.unit == "cell":
        ranks, pieces, _ = pieces_of(tiling, tiling.doors, mask, True)
        maze = Maze.from_cells(tiling, (ranks == 0).view(np.uint8), tiling.doors)
        large = [(maze, int(first)) for first, _, size in pieces if size > ignored]
    else:
        from scipy import ndimage

        labels, _ = ndimage.label(mask)
        boxes, sizes = ndimage.find_objects(labels), np.bincount(labels.ravel())[1:]
        mazes = (Maze(labels[boxes[each]] != each + 1) for each in np.flatnonzero(sizes > ignored))
        large = [(maze, int(maze.grid.argmin())) for maze in mazes]
    return max((_as_corridor(*each) for each in large), default=0.0)


def _as_corridor(maze: Maze, first: int) -> float:
    """A walk's time between two cells goes by the piece's size times its electrical resistance.

    Any guess at the voltages bounds that resistance from below (Dirichlet's principle). The
    difference of the distances to the two cells is exact in a tree, and near it in wide passages.
    """
    voltage, piece = flood(maze, [int(flood(maze, [first])[0].argmax())])
    voltage -= flood(maze, [int(voltage.argmax())])[0]
    live = 0
    for low in range(0, len(piece), _PART):
        cells = piece[low : low + _PART].astype(np.int64)
        links = maze.links(cells)
        live += int(np.count_nonzero((voltage[links] > voltage[cells, None]) & (links > 0)))
    return float(voltage.max() * np.sqrt((len(piece) - 1) / live))
