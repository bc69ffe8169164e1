"""Mazes from and to files. Reading goes by content, and refuses what is ambiguous.

>>> maze = loads("S#E\\n...")
>>> print(dumps(maze, "csv"), end="")
S,1,E
0,0,0
"""

import os
import re
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal

import numpy as np

from mazekit.core.ends import End, Ends
from mazekit.core.files import PathLike
from mazekit.core.maze import Maze, as_maze
from mazekit.core.result import Result
from mazekit.core.tables import check_options, resolve
from mazekit.errors import MazeError, brief, one_of
from mazekit.formats import sources
from mazekit.formats.ends import Request
from mazekit.formats.table import FORMATS
from mazekit.kernels.arrays import Array

if TYPE_CHECKING:
    from PIL.Image import Image

Unknown = Literal["wall", "open"]

_OBJECT, _CELLS = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{"), re.compile(rb'"mazekit"\s*:')
_PICTURES = ("picture", "pixels")


def load(
    source: "PathLike | IO[bytes] | IO[str] | Image | Array",
    *,
    start: End | None = None,
    goal: Ends | None = None,
    wall: str | None = None,
    format: str | None = None,
    swap_colours: bool = False,
    unknown: Unknown | None = None,
) -> Maze:
    """Read a maze from a file, whatever its suffix, or from an image.

    source: a path, an open file, a Pillow image, or an array of grey, RGB or RGBA pixels.
    start, goal: replace the file's own ends.
    wall: the characters that are walls; for a picture "dark", "light" or a colour.
    format: skips detection, as "csv", "drawing", "bits" or "pixels" do.
    swap_colours: a picture's red mark is the start, and its green or blue one the goal.
    unknown: "open" lets paths cross the unknown space of a robot's map.

    Raises `MazeError` for a file that is missing, is no maze, or can be read in more than one way.

    >>> load(np.array([[0, 255, 0], [0, 255, 0], [0, 255, 0]], np.uint8))
    <Maze of 3 x 3 squares, start=(0, 1), goals=((2, 1),)>
    """
    request = _request(start, goal, wall, swap_colours, unknown)
    if isinstance(source, np.ndarray) or hasattr(source, "getbands"):
        name = one_of("format for an image", format or "picture", _PICTURES)
        if isinstance(source, np.ndarray):
            source = resolve("formats.pictures.opening:from_array")(source, request.wall)
        return resolve(FORMATS[name].reader)(source, request)  # type: ignore[no-any-return]
    data, path = sources.content(source), getattr(source, "name", None)
    path = source if isinstance(source, str | os.PathLike) else path
    folder = Path(path).parent if isinstance(path, str | os.PathLike) else None
    return _read(data, format, request._replace(folder=folder))


def loads(
    content: str | bytes,
    *,
    start: End | None = None,
    goal: Ends | None = None,
    wall: str | None = None,
    format: str | None = None,
    swap_colours: bool = False,
    unknown: Unknown | None = None,
) -> Maze:
    """Read a maze from text or bytes.

    content: what a file would hold.
    start, goal, wall, format, swap_colours, unknown: as for `load`.

    >>> loads("S.#\\n#.E")
    <Maze of 2 x 3 squares, start=(0, 0), goals=((1, 2),)>
    """
    if isinstance(content, str):
        content = content.encode(errors="replace")
    if not isinstance(content, bytes | bytearray | memoryview):
        raise MazeError(f"loads() takes text or bytes, not {brief(content)}")
    return _read(bytes(content), format, _request(start, goal, wall, swap_colours, unknown))


def _request(start: Any, goal: Any, wall: Any, swap_colours: bool, unknown: Any) -> Request:
    if wall is not None and not (isinstance(wall, str | int) and str(wall)):
        raise MazeError(f"wall must name the characters that are walls, not {brief(wall)}")
    unknown = "" if unknown is None else one_of("kind of unknown space", unknown, ("wall", "open"))
    return Request(start, goal, "" if wall is None else str(wall), bool(swap_colours), unknown)


def _read(data: bytes, format: str | None, request: Request) -> Maze:
    if not data:
        raise MazeError("the file is empty")
    name = sources.sniff(data) if format is None else one_of("format", format, FORMATS)
    if name not in _PICTURES:
        request.refuse("swap_colours")
    if name not in (*_PICTURES, "ros"):
        request.refuse("unknown")
    own = name in ("text", "json") and _OBJECT.match(data) and b'"mazekit"' in data
    own = own and bool(_CELLS.search(data))
    return resolve("formats.exact.cells:read" if own else FORMATS[name].reader)(data, request)  # type: ignore[no-any-return]


def dumps(thing: Maze | Result, format: str | None = None, *, breadcrumbs: bool = False) -> str:
    """A maze or a result as text.

    thing: a path is drawn with `o`, or with `< > ^ v` where it may keep loops.
    format: such as "blocks", "csv" or "box". By default the characters that the maze was read in,
        or JSON if it is not on the plain square grid.
    breadcrumbs: adds a dot on the other squares that the solver touched.
    """
    on_squares = getattr(getattr(thing, "maze", thing), "on_squares", True)
    name = one_of("format", format or ("text" if on_squares else "json"), FORMATS)
    if FORMATS[name].binary:
        raise MazeError(f"{name} is not a text format; save() writes it to a file")
    return encode(thing, name, breadcrumbs=breadcrumbs).decode()


def encode(thing: Maze | Result, format: str, **options: Any) -> bytes:
    """The bytes of a file. Raises `MazeError` if the format cannot hold these walls."""
    name = one_of("format", format, FORMATS)
    check_options(f"the {name} format", options, ("breadcrumbs",))
    if (writer := FORMATS[name].writer) is None:
        raise MazeError(f"{name} is only read; write a picture as png, and text as blocks or csv")
    thing = thing if isinstance(thing, Result) else as_maze(thing)
    if not (maze := thing.maze if isinstance(thing, Result) else thing).on_squares:
        if name != "json":
            maze.require_squares(f"the {name} format", "write .json, or a picture such as .png")
        writer = "formats.exact.cells:write"
    return resolve(writer)(thing, bool(options.get("breadcrumbs")))  # type: ignore[no-any-return]


def length_in_cells(result: Result) -> int | None:
    """The moves of `result` from cell to cell, if it came from a micromouse file or a drawing."""
    if not (result.solved and result.maze.source.in_cells):
        return None
    return max(int(np.count_nonzero((result.path & 1).all(axis=1))) - 1, 0)


def in_its_own_terms(result: Result) -> dict[str, Any]:
    """What `solve --json` adds to `result` for the kind of file that it came from.

    `length_in_cells` is for a drawing, `pixels` is the path as [row, col] in a picture, and
    `metres` is the path as [x, y] on a ROS map.
    """
    source, found = result.maze.source, dict[str, Any]()
    if (cells := length_in_cells(result)) is not None:
        found["length_in_cells"] = cells
    if source.picture:
        found["pixels"] = resolve("formats.pictures.overlay:pixels")(result, source.picture)
    if source.world:
        found["metres"] = source.world.points(result.path).round(6).tolist()
    return found


def overlay(result: Maze | Result) -> "Image | None":
    """`result` drawn on the picture that its maze was read from, if there was one."""
    if not isinstance(result, Result) or not (picture := result.maze.source.picture):
        return None
    return resolve("formats.pictures.overlay:draw")(result, picture)  # type: ignore[no-any-return]
