"""Pictures that mazekit drew of a maze of cells.

The text chunk holds the whole maze, and a checksum of the pixels. A picture that was edited
afterwards may show another maze, so it is refused.
"""

import json
import zlib
from base64 import b64decode, b64encode
from math import prod
from typing import Any

import numpy as np
from PIL import Image

from mazekit.core.maze import Maze
from mazekit.errors import MazeError, whole
from mazekit.formats.ends import Request
from mazekit.formats.exact.cells import checked, outline
from mazekit.kernels.arrays import Array
from mazekit.tilings import polar
from mazekit.tilings.cells import Cells

VERSION = 1


def chunk(maze: Maze, image: Image.Image) -> dict[str, Any]:
    """The fields of the text chunk for this picture of a maze."""
    tiling, passages = maze.tiling, maze.passages
    assert isinstance(tiling, Cells) and passages is not None
    return {
        "version": VERSION,
        **outline(tiling),
        "start": maze.start,
        "goals": maze.goals,
        "missing": _packed(maze.walls),
        "passages": _packed(passages),
        "crossings": None if tiling.crossings is None else _packed(tiling.crossings),
        "checksum": _checksum(image),
    }


def read(image: Image.Image, request: Request) -> Maze | None:
    """The maze, or None if this is no such picture."""
    text = image.info.get("mazekit")
    if not isinstance(text, str) or '"tiling"' not in text:
        return None
    if request.wall:
        raise MazeError("this picture names its own walls, so it takes no wall option")
    try:
        fields = json.loads(text)
        maze, start, goals = _maze(fields, image), fields["start"], fields["goals"]
    except MazeError:
        raise
    except (KeyError, TypeError, ValueError, RecursionError, zlib.error):
        raise MazeError("the maze that is stored in this picture is damaged") from None
    return maze.with_ends(
        start if request.start is None else request.start,
        goals if request.goal is None else request.goal,
    )


def _maze(fields: dict[str, Any], image: Image.Image) -> Maze:
    if (version := whole("the picture's version", fields["version"], 1)) > VERSION:
        raise MazeError(f"the picture has format version {version}: upgrade mazekit to read it")
    if fields["checksum"] != _checksum(image):
        raise MazeError(
            "the picture has been changed since mazekit drew it, so it may show another maze: "
            "read the original, or use --format pixels to solve it pixel by pixel"
        )
    levels = whole("levels", fields["levels"], 1)
    if "rings" in fields:
        rows = whole("rings", fields["rings"], 2, polar.MAX_RINGS)
        cols = polar.cells_in(rows - 1)
    else:
        rows, cols = whole("rows", fields["rows"], 1), whole("cols", fields["cols"], 1)
    if levels * rows * cols > image.width * image.height:  # A few bytes cannot claim gigabytes.
        raise ValueError
    tiling = Cells(fields["tiling"], rows, cols, levels, fields["wrap"])
    if fields["crossings"] is not None:
        tiling = tiling.with_crossings(_unpacked(fields["crossings"], tiling))
    missing = (_unpacked(fields["missing"], tiling) != 0) | np.logical_not(tiling.cells)
    return checked(tiling, np.where(missing, np.int16(-1), _unpacked(fields["passages"], tiling)))


def _checksum(image: Image.Image) -> int:
    """Of the grey levels, which stay as they are when a program only stores the colours anew."""
    checksum, rows = 0, 2**18 // image.width + 1  # In strips, to spare three copies of it all.
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if "transparency" in image.info:  # Pillow would warn that the grey loses it.
            strip = strip.convert("RGBA")
        checksum = zlib.crc32(strip.convert("L").tobytes(), checksum)
    return checksum


def _packed(values: Array) -> str:
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)  # Passages are too random for more to pay.
    return b64encode(packer.compress(values.tobytes()) + packer.flush()).decode()


def _unpacked(text: str, tiling: Cells) -> Array:
    data = zlib.decompressobj().decompress(b64decode(text), prod(tiling.shape) + 1)
    return np.frombuffer(data, np.uint8).reshape(tiling.shape)
