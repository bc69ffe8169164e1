"""The geometry that every medium shares, in squares: square (row, col) is centred on that point."""

from typing import NamedTuple

import numpy as np

from mazekit.core.grid import Array

MAX_DOTS = 2000  # Past this, more particles show only in the density.


class Sizes(NamedTuple):
    """How large things are drawn in a style."""

    wall: float  #: a wall's thickness
    path: float  #: the path's width
    end: float  #: the radius of the start's and the goals' marks
    room: float  #: how far a particle may be drawn from its square's centre


SIZES = {True: Sizes(0.28, 0.6, 0.62, 0.62), False: Sizes(1.0, 0.5, 0.46, 0.32)}  #: by thinness


def dots(walkers: Array, sizes: Sizes) -> tuple[Array, float]:
    """Where to draw the walkers, and their radius. Each keeps its own spot within a square."""
    if len(walkers) <= 1:
        return walkers, sizes.end * 0.8
    shown = walkers[:MAX_DOTS]
    # The fractions of these multiples cover a square evenly, with no random state.
    spots = np.arange(len(shown))[:, None] * np.array([0.7548776662, 0.5698402910]) % 1
    return shown + (2 * spots - 1) * sizes.room, sizes.end * (0.45 if len(shown) < 50 else 0.25)
