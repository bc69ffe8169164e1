"""The connected pieces of a mask, and how long a random walk takes to cross them."""

from typing import Any

import numpy as np

from mazekit.core.maze import Maze
from mazekit.generators.workspace import LARGEST
from mazekit.kernels.arrays import Array
from mazekit.solvers.distances import flood

_PART = 1 << 18  # cells whose links are listed at a time


def pieces_of_squares(mask: Array) -> tuple[Array, Array]:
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


def pieces_of_cells(
    tiling: Any, doors: Array, cells: Array, masked: bool
) -> tuple[Array, Array, Array]:
    """The same for a tiling of cells, all padded, with the number of each cell's piece."""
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
        ranks, pieces, _ = pieces_of_cells(tiling, tiling.doors, mask, True)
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
