"""Reading a maze from a picture: propose readings, redraw each, and keep one that explains it.

`search` finds a square lattice, and `pixelwise` reads a picture that has none.
"""

from typing import Any

import numpy as np
from PIL import Image

from mazekit.core.maze import Maze
from mazekit.core.source import Picture, Placement
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, brief
from mazekit.formats.ends import Request, is_boxed_in, with_ends
from mazekit.formats.pictures import lattice, marks, own, search
from mazekit.formats.pictures.colours import INK, NAME_THE_WALL
from mazekit.formats.pictures.figures import plot_area
from mazekit.formats.pictures.opening import Indexed, check_sides, decode, indexed
from mazekit.formats.pictures.pitch import is_fine, is_regular
from mazekit.formats.pictures.plausibility import Reading, sign_of_depth
from mazekit.formats.pictures.views import SMALL, View, is_flat, views
from mazekit.formats.sources import vector_kind

MAX_FREEFORM_PIXELS = 2**26

_TOO_LARGE = f"a picture with no lattice may have at most {MAX_FREEFORM_PIXELS:,} pixels"


def read(data: bytes | Image.Image, request: Request, by_pixels: bool = False) -> Maze:
    """By the picture's lattice, or pixel by pixel if it has none."""
    kind = vector_kind(data) if isinstance(data, bytes) else None
    image, zoom = resolve(f"formats.pictures.vector:{kind}")(data) if kind else (decode(data), 1)
    if not request.wall and _is_occupancy_map(image):
        request.refuse("swap_colours")
        return resolve("formats.pictures.ros:occupancy")(image, request)  # type: ignore[no-any-return]
    request.refuse("unknown")
    ours = "mazekit" in image.info and not (request.wall or by_pixels)
    if ours and (tiled := resolve("formats.pictures.own_cells:read")(image, request)):
        if request.swap_colours:
            raise MazeError(
                "a tiled maze that mazekit drew lists its ends: give --start and --goal"
            )
        return own.with_costs(tiled, image)
    if not ours:
        _check_size(image, by_pixels)
    picture = indexed(image) if ours or is_flat(image) else None
    if picture and ours and (drawn := own.read(image, picture, request.swap_colours)):
        maze = with_ends(Maze(drawn[0].walls), request, *drawn[1], use_gaps=False)
        maze, placement = own.with_costs(maze, image), drawn[0].placement
    else:
        maze, placement = _read_unknown(image, picture, request, by_pixels)
    kept = data if isinstance(data, bytes) and not kind else image
    maze.source.picture = Picture(kept, placement, zoom)
    return maze


def read_pixels(data: bytes | Image.Image, request: Request) -> Maze:
    """Each pixel is a square, whatever lattice the picture has."""
    return read(data, request, by_pixels=True)


def _is_occupancy_map(image: Image.Image) -> bool:
    """Whether it has map_saver's greys: 254 for free space, and 205 for unknown."""
    if image.mode not in ("L", "LA", "P", "RGB", "RGBA") or "mazekit" in image.info:
        return False
    sample = image
    if image.mode != "L":
        size = min(image.width, 200), min(image.height, 200)
        sample = image.resize(size, Image.Resampling.NEAREST).convert("RGBA").convert("L")
    count = sample.histogram()
    pgm = image.format == "PPM" and image.mode == "L"
    others = sum(count) - count[0] - count[205] - count[254] - count[255] * bool(count[205])
    saved = others < sum(count) / 1000 and count[254] and (pgm or count[205])
    return bool(saved or (pgm and count[205] > 10 * count[204] and any(count[250:])))


def _check_size(image: Image.Image, by_pixels: bool) -> None:
    """Refuse a huge picture at once, if its middle shows no lattice."""
    if image.width * image.height > MAX_FREEFORM_PIXELS:
        x, y = (max(side // 2 - 1000, 0) for side in image.size)
        part = image.crop((x, y, min(x + 2000, image.width), min(y + 2000, image.height)))
        view = next(views(part, indexed(part), ""), None)
        regular = view and not by_pixels and is_regular(view.strength > INK)
        if not (regular or (view and is_fine(view.strength))):
            raise MazeError(_TOO_LARGE)


def _read_unknown(
    image: Image.Image, picture: Indexed | None, request: Request, by_pixels: bool
) -> tuple[Maze, Placement]:
    check_sides(image.size)
    named = bool(request.wall)
    if picture and not by_pixels and (area := plot_area(picture)):
        top, left = area[0].start, area[1].start
        plot = image.crop((left, top, area[1].stop, area[0].stop))
        if found := search.best_lattice(views(plot, indexed(plot), request.wall), [], named):
            maze, (ys, xs, passage, _) = _on_lattice(found.reading, found.view, request)
            return maze, Placement(ys + top, xs + left, passage)
    seen = views(image, picture, request.wall)
    tried: list[View] = []
    if not by_pixels and (found := search.best_lattice(seen, tried, named)):
        return _on_lattice(found.reading, found.view, request)
    if not (tried := tried or list(seen)):
        raise MazeError("the picture is all one colour, so it shows no walls")
    first, shape = tried[0], (image.height, image.width)
    if max(shape) <= SMALL or (by_pixels and first.flat and is_fine(first.strength)):
        whole = lattice.by_pixel(first.strength)
        if whole.doubt and not by_pixels:
            raise search.doubtful(whole)
        return _on_lattice(whole, first, request)
    if image.width * image.height > MAX_FREEFORM_PIXELS:
        raise MazeError(_TOO_LARGE)
    return resolve("formats.pictures.pixelwise:read")(tried, shape, request, by_pixels)  # type: ignore[no-any-return]


def _on_lattice(reading: Reading, view: View, request: Request) -> tuple[Maze, Placement]:
    """The maze, unless it seems to be other than it is drawn. Naming the wall settles that."""
    start, goals = marks.lattice_ends(view.picture, view.ink.tinted, reading, request.swap_colours)
    for mark in [] if request.wall else [*filter(None, [start]), *goals]:
        if reading.placement.passage > 1 and is_boxed_in(reading.walls, mark):
            raise MazeError(
                f"the mark at {mark} is walled in, perhaps by its own outline; if it truly is,"
                f" {NAME_THE_WALL}"
            )
    ys, xs, passage, _ = reading.placement
    if ys.shape[1] > 1:  # It was straightened.
        request = _in_squares(request, reading, view.step)
    maze = with_ends(Maze(reading.walls), request, start, goals, gaps=reading.gaps)
    if reading.lines and not request.wall and (sign := sign_of_depth(maze)):
        raise MazeError(f"{sign}, which a picture cannot give; to solve it flat, {NAME_THE_WALL}")
    return maze, Placement(ys * view.step, xs * view.step, passage * view.step)


def _in_squares(request: Request, reading: Reading, step: int) -> Request:
    """Nobody can count a photograph's squares, so ends that lie beyond them are pixels."""
    ends: list[Any] = [request.start]
    ends += request.goal if isinstance(request.goal, list) else [request.goal]
    pairs = [end for end in ends if isinstance(end, tuple) and [*map(type, end)] == [int, int]]
    if not any(row >= len(reading.walls) or col >= len(reading.walls.T) for row, col in pairs):
        return request
    for end in pairs:
        if not (square := marks.square_at(reading, np.divide(end, step))):
            raise MazeError(f"the end {brief(end)} is neither a square nor a pixel of the maze")
        ends[ends.index(end)] = square
    return request._replace(start=ends[0], goal=None if request.goal is None else ends[1:])
