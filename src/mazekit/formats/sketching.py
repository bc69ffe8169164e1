"""Writing a lattice maze with its walls as lines."""

import numpy as np

from mazekit.core.source import Style
from mazekit.formats.edges import to_edges
from mazekit.formats.printing import Thing, joined, maze_of, squares
from mazekit.kernels.arrays import Array

_JOINTS = "·╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by arms: up 1, right 2, down 4, left 8
_FIRST_JOINT = 128


def drawing(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """`+---+` and `|`, with S and E."""
    return joined(_sketch(thing, "drawing", Style(), breadcrumbs, b"+-|"))


def micromouse(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """`o---o` and `|`, with S and G. A path is drawn with `*`, since `o` is a post."""
    codes = _sketch(thing, "micromouse", Style(goal="G"), breadcrumbs, b"+-|")
    return joined(codes).translate(bytes.maketrans(b"+o", b"o*"))


def box(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """Box-drawing characters, with S and E."""
    strokes = bytes(_FIRST_JOINT + _JOINTS.index(each) for each in "·─│")
    codes = _sketch(thing, "box", Style(), breadcrumbs, strokes)
    across, down = to_edges(maze_of(thing), "box")
    across = np.pad(across, ((0, 0), (1, 1))).view(np.uint8)
    down = np.pad(down, ((1, 1), (0, 0))).view(np.uint8)
    codes[::2, ::4] += down[:-1] + 2 * across[:, 1:] + 4 * down[1:] + 8 * across[:, :-1]
    points = np.array([*range(_FIRST_JOINT), *map(ord, _JOINTS)], "<u2")
    return (
        points.take(np.frombuffer(joined(codes), np.uint8)).tobytes().decode("utf-16-le").encode()
    )


def underscore(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """`_` and `|`, one line for each row of cells. There is no room for ends or a path."""
    across, down = to_edges(maze_of(thing), "underscore")
    codes = np.full((len(across), 2 * across.shape[1] + 1), ord(" "), np.uint8)
    codes[0, ::2] = ord(".")  # Posts keep the size when the top or a side is open.
    codes[:, 1::2] = _either(across, ord("_"), ord(" "))
    codes[1:, ::2] = _either(down, ord("|"), ord("."))
    return joined(codes)


def _sketch(thing: Thing, name: str, style: Style, breadcrumbs: bool, strokes: bytes) -> Array:
    """Four columns and two lines a cell. `strokes` are the post, the dash and the bar."""
    post, dash, bar = strokes
    across, down = to_edges(maze_of(thing), name)
    marks = squares(thing, style, breadcrumbs)
    codes = np.full((len(marks), 2 * marks.shape[1] - 1), ord(" "), np.uint8)
    codes[:, ::2] = marks
    codes[::2, ::4] = post
    codes[1::2, ::4] = _either(down, bar, marks[1::2, ::2])
    codes[::2, 2::4] = _either(across, dash, marks[::2, 1::2])
    codes[::2, 1::4] = codes[::2, 3::4] = _either(across, dash, ord(" "))
    return codes


def _either(walls: Array, stroke: int, otherwise: Array | int) -> Array:
    # Arithmetic, because np.where stumbles over a maze's unpredictable branches.
    floor = np.asarray(otherwise, np.uint8)
    return floor + walls.view(np.uint8) * np.subtract(stroke, floor, dtype=np.uint8)
