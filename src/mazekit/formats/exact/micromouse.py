"""Micromouse's .maz and .num files, which list the four walls of each cell.

Both count x to the right and y upward. The start is the bottom-left cell and the goal the centre.
"""

import math

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.edges import from_sides, to_edges
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.exact.cell_tables import LINE, PUNCTUATION, sides_of_cells
from mazekit.formats.printing import Thing, maze_of
from mazekit.formats.text.characters import Text
from mazekit.kernels.arrays import Array

_BITS = np.array([1, 2, 4, 8], np.uint8)  # north, east, south, west
_SIDES = (16, 32)


def read_maz(data: bytes, request: Request) -> Maze:
    """One byte a cell, column by column."""
    side = math.isqrt(len(data))
    if side not in _SIDES or side * side != len(data):
        raise MazeError(f"a .maz file has 256 or 1,024 bytes, not {len(data):,}")
    return _to_maze(np.frombuffer(data, np.uint8).reshape(side, side, 1) & _BITS > 0, request)


def write_maz(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """The bytes that `read_maz` reads."""
    sides = _to_sides(maze_of(thing), "maz")
    width, height, _ = sides.shape
    if width != height or width not in _SIDES:
        raise MazeError(f"maz holds 16 x 16 or 32 x 32 cells, not {height} x {width}; use num")
    return bytes((sides * _BITS).sum(axis=2, dtype=np.uint8).tobytes())


def is_num(text: Text) -> bool:
    """Whether the first lines list different cells, as no matrix of 0 and 1 can for long."""
    lines = [line for line in text.data[:400].translate(PUNCTUATION).split(b"\n") if line.strip()]
    found = [cell for line in lines[:5] if (cell := LINE.fullmatch(line))]
    if len({(cell[1], cell[2]) for cell in found}) < len(lines[:5]):
        return False
    if len(found) == 5:
        return any(int(cell[1]) + int(cell[2]) > 2 or b"2" in cell[0] for cell in found)
    try:
        walls = from_num(text, Request()).walls
    except MazeError:
        return False
    return bool(walls[[0, -1]].all() and walls[:, [0, -1]].all())


def from_num(text: Text, request: Request) -> Maze:
    """A line `x y N E S W` for each cell, in any order."""
    return _to_maze(sides_of_cells(text, "'x y N E S W'", 0), request)


def write_num(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """The lines that `from_num` reads."""
    sides = _to_sides(maze_of(thing), "num")
    xs, ys = (np.array([b"%d " % n for n in range(size)]) for size in sides.shape[:2])
    flags = np.array([b"%d %d %d %d\n" % tuple(code & _BITS > 0) for code in range(16)])
    lines = np.strings.add(np.strings.add(xs[:, None], ys), flags[sides @ _BITS])
    return bytes(lines.tobytes()).replace(b"\0", b"")


def _to_maze(sides: Array, request: Request) -> Maze:
    """`sides[x, y]` tells whether a cell has a wall to the north, east, south and west."""
    maze = from_sides(*sides.transpose(2, 1, 0)[:, ::-1])
    maze.source.style = "micromouse"
    usual = maze.with_ends((maze.shape[0] - 2, 1), "centre")
    return with_ends(maze, request, usual.start, usual.goals)


def _to_sides(maze: Maze, target: str) -> Array:
    across, down = to_edges(maze, target)
    sides = np.stack([across[:-1], down[:, 1:], across[1:], down[:, :-1]])
    return sides[:, ::-1].transpose(2, 1, 0)
