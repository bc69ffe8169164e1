"""Reading a maze from a picture: choose the wall's colour, recover the lattice, find the ends."""

import numpy as np

from mazekit.core.errors import MazeError
from mazekit.core.grid import Array, Position
from mazekit.core.maze import Maze
from mazekit.formats.ends import Request, border, with_ends
from mazekit.formats.pictures import framing, lattice, own
from mazekit.formats.pictures.lattice import Reading
from mazekit.formats.pictures.opening import Picture, decode, indexed
from mazekit.formats.pictures.spots import marked_ends
from mazekit.formats.pictures.tones import INK, Tones, guesses

MAX_FREEFORM_PIXELS = 2**26

_SMALL = 64  # pixels a side, below which a picture with no lattice is one pixel a square
_NAME_THE_WALL = "give --wall dark, --wall light or --wall COLOUR"


def read(data: bytes, request: Request) -> Maze:
    """By the picture's lattice, or pixel by pixel if it has none."""
    image = decode(data)
    picture = indexed(image)
    if not request.wall and (found := own.read(image, picture)):
        return _to_maze(data, request, *found, use_gaps=False)
    del image
    options = _guesses(picture, request)
    for tones in options:
        if reading := _recover(picture, tones, either_way=not request.wall):
            reach = (1.6 if reading.line_share > 0.4 else 2.6) * max(
                reading.rows.size, reading.cols.size
            )
            ends = marked_ends(picture, tones.tinted(picture.palette), reading, reach)
            return _to_maze(data, request, reading, *ends)
    strength = _strength(picture, options[0])
    if max(strength.shape) > _SMALL and lattice.seems_regular(strength):
        raise MazeError(
            "the picture has a lattice, but some of its squares are neither clearly wall nor open;"
            f" {_NAME_THE_WALL}, or --format pixels to solve it pixel by pixel"
        )
    return _by_pixels(data, request, picture, options[0], checked=True)


def read_pixels(data: bytes, request: Request) -> Maze:
    """Each pixel is a square, whatever lattice the picture has."""
    picture = indexed(decode(data))
    return _by_pixels(data, request, picture, _guesses(picture, request)[0], checked=False)


def _guesses(picture: Picture, request: Request) -> list[Tones]:
    if found := guesses(picture, request.wall):
        return found
    raise MazeError("the picture is all one colour, so it shows no walls")


def _strength(picture: Picture, tones: Tones) -> Array:
    return picture.paint(tones.strength(picture.palette))


def _recover(picture: Picture, tones: Tones, either_way: bool) -> Reading | None:
    """With the darker colour as wall, unless only the lighter makes a closed maze."""
    dark = lattice.recover(_strength(picture, tones))
    if not either_way or (dark and _is_closed(dark.walls) and not _is_margin(dark.walls)):
        return dark
    light = lattice.recover(_strength(picture, tones.swapped()))
    if not (light and _is_closed(light.walls) and _is_connected(light.walls)):
        return dark
    if not (dark and _is_closed(dark.walls)):
        return light
    if abs(light.line_share - dark.line_share) > 0.1:
        return light if light.line_share < dark.line_share else dark
    if dark.walls[1].all() or min(dark.walls.shape) - min(light.walls.shape) > 2:
        return light
    if min(dark.walls.shape) < 13 or not _is_connected(light.walls, 0.999):
        return dark
    raise MazeError(f"the picture is a maze with dark walls and with light ones; {_NAME_THE_WALL}")


def _is_closed(walls: Array) -> bool:
    corners = walls[:: max(len(walls) - 1, 1), :: max(walls.shape[1] - 1, 1)]
    ring = border(walls)
    return bool(min(walls.shape) > 2 and corners.all() and (~ring).sum() <= min(4, len(ring) / 6))


def _is_margin(walls: Array) -> bool:
    """Whether the unbroken border only surrounds a nearly whole ring of the other colour."""
    if not border(walls).all():
        return False
    inner = walls[1:-1, 1:-1]
    if border(inner).all():
        inner = inner[framing.bounds(~inner)]
    return min(inner.shape) > 2 and _is_closed(~inner)


def _is_connected(walls: Array, share: float = 0.9) -> bool:
    from scipy import ndimage

    sizes = np.bincount(ndimage.label(~walls)[0].ravel(), minlength=2)[1:]
    return bool(sizes.max() > max(share * sizes.sum(), 0.35 * walls[1:-1, 1:-1].size))


def _by_pixels(
    data: bytes, request: Request, picture: Picture, tones: Tones, checked: bool
) -> Maze:
    strength = _strength(picture, tones)
    tinted = tones.tinted(picture.palette)
    if max(strength.shape) <= _SMALL or lattice.is_pixel_maze(strength):
        if checked:
            _check_clear(picture, tones, 0.1)
        reading = lattice.pixel_by_pixel(strength)
        return _to_maze(data, request, reading, *marked_ends(picture, tinted, reading, 1))
    if strength.size > MAX_FREEFORM_PIXELS:
        raise MazeError(
            f"a picture with no lattice may have at most {MAX_FREEFORM_PIXELS:,} pixels"
        )
    if not request.wall and strength.mean() > 160:  # Strokes cover less than their ground.
        tones = tones.swapped()
        strength = _strength(picture, tones)
    if checked:
        _check_clear(picture, tones, 0.25)
    from mazekit.formats.pictures.freeform import sealed

    reading = lattice.pixel_by_pixel(strength, INK)
    start, goals = marked_ends(picture, tinted, reading, 0.1 * max(strength.shape))
    walls = sealed(reading.walls, request, [*filter(None, [start]), *goals])
    maze = _to_maze(data, request, reading._replace(walls=walls), start, goals, use_gaps=False)
    maze.memo.update(freeform=True, note="no square lattice: positions and lengths are in pixels")
    return maze


def _check_clear(picture: Picture, tones: Tones, share: float) -> None:
    """Refuse a photograph, a blur, or strokes in a colour that would be taken for floor."""
    strength = tones.strength(picture.palette)
    grey = picture.counts[(strength > 64) & (strength < 192)].sum()
    coloured = picture.counts[tones.tinted(picture.palette)].sum()
    if grey > share * picture.index.size or coloured > 2 * picture.counts[strength > INK].sum():
        raise MazeError(
            f"cannot tell the picture's walls from its floor; {_NAME_THE_WALL}, with --format pixels"
        )


def _to_maze(
    data: bytes,
    request: Request,
    reading: Reading,
    start: Position | None,
    goals: list[Position],
    use_gaps: bool = True,
) -> Maze:
    maze = Maze(reading.walls)
    maze.memo["picture"] = data, reading.rows, reading.cols
    return with_ends(maze, request, start, goals, use_gaps)
