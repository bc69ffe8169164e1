"""Mazes as grids of codes, and as images with a pixel or a few for each square."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from mazekit.core.tables import resolve
from mazekit.datasets.block import Block, unpacked
from mazekit.datasets.paths import DatasetPaths, path_masks
from mazekit.errors import MazeError, brief, one_of, whole
from mazekit.kernels import kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Shape

PaletteName = Literal["plain", "light", "dark"]
Palette = PaletteName | Mapping[str, Any]

PARTS = ("open", "wall", "start", "goal", "path")
OPEN, WALL, START, GOAL, PATH = range(5)
# As in maze-dataset and the easy-to-hard mazes.
_PLAIN = ((255, 255, 255), (0, 0, 0), (0, 255, 0), (255, 0, 0), (0, 0, 255))


def path_squares(block: Block, shape: Shape) -> Array:
    """Bool, mazes × rows × cols: each path, with its ends."""
    paths = DatasetPaths(block.starts, block.lengths, block.moves)
    return path_masks(paths.positions, block.lengths + 1, shape)


def parts_of(block: Block, shape: Shape, path: bool) -> Array:
    """Each square's place in PARTS."""
    parts, mazes = unpacked(block.walls, shape).view(np.uint8), np.arange(len(block))
    if path:
        parts += path_squares(block, shape).view(np.uint8) * np.uint8(PATH)
    parts[mazes, *block.goals.T], parts[mazes, *block.starts.T] = GOAL, START
    return parts


def painted(parts: Array, table: Array, scale: int = 1, border: int = 0, edge: int = WALL) -> Array:
    """Mazes × height × width × channels: each square as a row of a table, within a border."""
    count, rows, cols = parts.shape
    size = rows * scale + 2 * border, cols * scale + 2 * border
    if scale > 1 or border:
        large = np.full((count, *size), edge, np.uint8)
        inside = large[:, border : size[0] - border, border : size[1] - border]
        wide = parts.repeat(scale, axis=2)
        for row in range(scale):
            inside[:, row::scale] = wide
        parts = large
    pixels = np.empty((count, *size, table.shape[1]), table.dtype)
    _look_up(parts.ravel(), table, pixels.ravel())
    return pixels


@kernel
def _look_up(parts: Array, table: Array, pixels: Array) -> None:
    if table.shape[1] == 3:
        for place in range(len(parts)):
            part = u64(parts[u64(place)])
            red, green, blue = table[part, 0], table[part, 1], table[part, 2]
            pixels[u64(3 * place)], pixels[u64(3 * place + 1)] = red, green
            pixels[u64(3 * place + 2)] = blue
    else:
        for place in range(len(parts)):
            pixels[u64(place)] = table[u64(parts[u64(place)]), 0]


def codes_of(given: Mapping[str, int] | None) -> Array:
    """A column of each part's number: uint8 if that holds them, else int32."""
    chosen = {name: whole(name, code, -(2**31), 2**31 - 1) for name, code in _by_part(given or {})}
    codes = np.array([[chosen.get(name, usual)] for usual, name in enumerate(PARTS)], np.int32)
    return codes.astype(np.uint8) if 0 <= codes.min() <= codes.max() < 256 else codes


def colours_of(palette: Palette) -> Array:
    """A row of RGB bytes for each part."""
    if isinstance(palette, str):
        themes = resolve("render.palette:THEMES")
        if (name := one_of("palette", palette, ["plain", *themes])) == "plain":
            return np.array(_PLAIN, np.uint8)
        theme = themes[name]
        palette = {part: getattr(theme, part.replace("open", "floor")) for part in PARTS}
    chosen = {name: _rgb(name, colour) for name, colour in _by_part(palette)}
    return np.array([chosen.get(*usual) for usual in zip(PARTS, _PLAIN, strict=True)], np.uint8)


def _by_part(given: Any) -> list[tuple[str, Any]]:
    if not isinstance(given, Mapping):
        raise MazeError(f"give a dict with any of {', '.join(PARTS)}, not {brief(given)}")
    return [(one_of("part of a maze", name, PARTS), value) for name, value in given.items()]


def _rgb(part: str, colour: Any) -> tuple[int, ...]:
    from PIL.ImageColor import getcolor

    try:
        channels: Any = getcolor(colour, "RGB") if isinstance(colour, str) else colour
        red, green, blue = (whole(part, each, 0, 255) for each in channels)
    except (ValueError, TypeError):
        kinds = 'three numbers to 255, "#rrggbb" or a name'
        raise MazeError(f"the {part}'s colour must be {kinds}, not {brief(colour)}") from None
    return red, green, blue
