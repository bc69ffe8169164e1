"""What a maze remembers of the file that it was read from."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazekit.kernels.arrays import Array

if TYPE_CHECKING:
    from PIL.Image import Image


class Style(NamedTuple):
    """The characters of a text picture."""

    wall: str = "#"
    open: str = " "
    start: str = "S"
    goal: str = "E"
    separator: str = ""


class Placement(NamedTuple):
    """Where a maze's squares lie in a picture, whose top left corner is at (0, 0)."""

    ys: Array  #: each square's middle; a single column where the rows are level
    xs: Array  #: likewise; a single row where the columns are upright
    passage: float  #: a corridor's width in pixels
    freeform: bool = False  #: whether each pixel is a square, so that a shortest path hugs walls

    def middles(self, positions: ArrayLike) -> Array:
        """The (y, x) of each (row, col)."""
        rows, cols = np.reshape(positions, (-1, 2)).T.astype(int)
        return np.stack([each[rows, cols] for each in np.broadcast_arrays(self.ys, self.xs)], 1)


class Picture(NamedTuple):
    """The picture that a maze was read from."""

    image: "bytes | Image"  #: a file's bytes, or the pixels if there was no file
    placement: Placement
    zoom: float = 1.0  #: pixels for each unit of an SVG or PDF


class World(NamedTuple):
    """Where a robot's map lies. The maze's bottom row is the map's first.

    >>> World(0.5, (-1.0, 2.0, 0.0), rows=4).points([(3, 0)]).tolist()
    [[-0.75, 2.25]]
    """

    resolution: float  #: metres a square
    origin: tuple[float, float, float]  #: x, y and yaw of the bottom left corner
    rows: int  #: the map's height in squares

    def points(self, positions: ArrayLike) -> Array:
        """The (x, y) in metres of the middle of each of these positions."""
        rows, cols = np.reshape(positions, (-1, 2)).T
        x, y, yaw = self.origin
        turn = self.resolution * complex(math.cos(yaw), math.sin(yaw))
        found = (cols + 0.5 + 1j * (self.rows - rows - 0.5)) * turn
        return np.stack([x + found.real, y + found.imag], 1)


class Source:
    """A reader fills this in, so that an answer can be given in the file's own terms."""

    style: Style | str = Style()  #: the file's characters, or the name of its format
    in_cells = False  #: whether its users count a path in cells, as in micromouse
    note = ""  #: how it was read, if the user should be told
    picture: Picture | None = None
    world: World | None = None  #: for a ROS map
