"""Scenes as lines of text for a terminal: in colour, or in glyphs alone."""

from functools import cache
from itertools import groupby

import numpy as np

from mazekit.core.grid import Array, Shape
from mazekit.render.palette import FLOOR, GOAL, HEAT, PATH, START, WALKER, Theme, colours
from mazekit.render.scene import Scene

_GLYPHS = " █SEo·*" + " " * (HEAT - 7) + "".join(each * 32 for each in "·:+*")  # by palette index
_CUBE = np.array([0, 95, 135, 175, 215, 255])  # the levels of xterm's colours 16 to 231
_GREYS = np.arange(8, 248, 10)  # and of 232 to 255


def size(shape: Shape, wide: bool, colour: bool) -> Shape:
    """The lines and columns that `draw` takes."""
    rows, cols = shape
    return (rows, 2 * cols) if wide else ((rows + 1) // 2 if colour else rows, cols)


def draw(scene: Scene, wide: bool, theme: Theme | None, true_colour: bool = False) -> list[str]:
    """A square is two characters if `wide`. Otherwise it is half of one, or one without a theme."""
    squares = _flatten(scene)
    if theme is None:
        glyphs = np.array([each * (1 + wide) for each in _GLYPHS])
        return ["".join(row) for row in glyphs[squares].tolist()]
    codes = _codes(theme, true_colour)
    if wide:
        return [_wide_line(row, codes) for row in squares.tolist()]
    rows = squares.tolist() + [[None] * squares.shape[1]] * (len(squares) % 2)
    return [_half_line(*pair, codes) for pair in zip(rows[::2], rows[1::2], strict=True)]


def _flatten(scene: Scene) -> Array:
    """The squares with everything else painted on them."""
    squares, maze = scene.squares, scene.maze
    squares[tuple(scene.path.T)] = PATH
    if len(scene.walkers) < squares.size // 50 + 2:  # A crowd shows better as its density.
        squares[tuple(scene.walkers.T)] = WALKER
    for goal in maze.goals:
        squares[goal] = GOAL
    if maze.start:
        squares[maze.start] = START
    return squares


def _wide_line(row: list[int], codes: list[str]) -> str:
    letters = {START: "S ", GOAL: "E "}
    runs = (
        f"\x1b[48;{codes[index]}m" + letters.get(index, "  ") * len(list(run))
        for index, run in groupby(row)
    )
    return f"\x1b[38;{codes[FLOOR]}m{''.join(runs)}\x1b[0m"


def _half_line(upper: list[int], lower: list[int | None], codes: list[str]) -> str:
    runs = (
        f"\x1b[38;{codes[top]}"
        + ("m" if under is None else f";48;{codes[under]}m")
        + "▀" * len(list(run))
        for (top, under), run in groupby(zip(upper, lower, strict=True))
    )
    return "".join(runs) + "\x1b[0m"


@cache
def _codes(theme: Theme, true_colour: bool) -> list[str]:
    """How an escape sequence names each palette colour: exactly, or the nearest of xterm's 256."""
    table = colours(theme)
    if true_colour:
        return [f"2;{red};{green};{blue}" for red, green, blue in table.tolist()]
    cube = np.stack(np.meshgrid(_CUBE, _CUBE, _CUBE, indexing="ij"), axis=-1).reshape(-1, 3)
    known = np.concatenate([cube, _GREYS[:, None].repeat(3, axis=1)])
    nearest = ((table[:, None] - known) ** 2).sum(axis=2).argmin(axis=1)
    return [f"5;{16 + number}" for number in nearest.tolist()]
