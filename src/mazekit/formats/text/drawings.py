"""Reading walls that are drawn as lines: `+--+`, `o---o`, `_|` and box-drawing characters.

Posts stand at a regular pitch, and the strokes between two posts make one wall or none.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.edges import from_edges
from mazekit.formats.ends import Request
from mazekit.formats.text import grids, margins
from mazekit.formats.text.characters import SPACE, Sheet, Text, blocks, codes_of, to_bytes, to_sheet
from mazekit.formats.text.headers import Notes
from mazekit.formats.text.marks import (
    NO_ROLES,
    TRAIL,
    WALLS,
    Marks,
    find_marks,
    settle,
    unknown_symbol,
)
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Position

_FILLING = TRAIL | set(" .*·•,←↑→↓")
_AS_GRID = "to read each character as a square, name the walls with --wall CHARS"
_ARMS = {"UP": "U", "DOWN": "D", "LEFT": "L", "RIGHT": "R", "VERTICAL": "UD", "HORIZONTAL": "LR"}
_ARM_BITS = {"U": 1, "D": 2, "L": 4, "R": 8}


class Lattice(NamedTuple):
    """What a kind of drawing shows."""

    kind: str  #: the row of the table of formats that draws alike
    across: Array
    down: Array
    pitch: tuple[int, int]  #: lines and columns from one post to the next


@cache
def arms(symbol: str) -> set[str]:
    """Which of U, D, L and R a box-drawing character reaches towards."""
    words = unicodedata.name(symbol, "").split() if len(symbol) == 1 else []
    return {arm for word in words for arm in _ARMS.get(word, "")} if "BOX" in words else set()


def is_drawing(text: Text) -> bool:
    """Whether the text has strokes both ways, and no wall of blocks on top."""
    sample = text.data[: 1 << 20]
    boxes = [code for code, name in enumerate(text.names[128:], 128) if arms(name)]
    strokes = b"|" in text.data and (b"-" in sample or b"_" in sample)
    return not sample.startswith(b"###") and (strokes or any(code in sample for code in boxes))


def to_maze(text: Text, request: Request, notes: Notes) -> Maze:
    """Two squares for each cell, and one more for the border."""
    sheet = margins.trim(to_sheet(text)[0])
    counts = sheet.census()
    strokes = {each for each in counts if arms(each) or each in "+-|_"}
    if (tidy := _tidied(sheet, strokes)) is not sheet:
        sheet, counts = tidy, tidy.census()
    if any(map(arms, counts)):
        lattice = _boxed(sheet, strokes)
    elif counts.get("_", 0) > counts.get("-", 0):
        lattice, strokes = _underscored(sheet), {"_", "|"}
    else:
        lattice, strokes = _dashed(sheet), {"+", "-", "|"}
    if lattice.down.size == 2 and len(wall := WALLS & counts.keys()) == 1:  # a frame round blocks
        (code,) = codes_of(wall, sheet.names)
        sheet = sheet.holding(np.where(sheet.mask(strokes), np.uint8(code), sheet.codes))
        return grids.to_maze(sheet, sheet.census(), request, notes)
    maze = from_edges(lattice.across, lattice.down)
    maze.source.in_cells, maze.source.style = True, lattice.kind
    marks = _marks(sheet, counts, strokes, lattice, maze, request)
    return settle(maze, marks, notes, request, sheet.codes.shape)


def _tidied(sheet: Sheet, strokes: set[str]) -> Sheet:
    """Without stray blank lines, and with labels moved into their gaps."""
    filled = margins.filled(sheet.codes)
    blank, first = np.flatnonzero(~filled), sheet.codes[:, 0]
    if len(blank):
        # A blank line between two lines of posts is a row of cells that runs from gap to gap.
        beside = first[[blank - 1, (blank + 1) % len(first)]]
        if first[0] == SPACE or (beside != first[0]).any():
            sheet = sheet.cut(filled)
    return margins.with_marks_drawn_in(sheet, strokes if "+" in strokes else strokes | {"o"})


def _dashed(sheet: Sheet) -> Lattice:
    codes, dashes, bars = sheet.codes, sheet.mask({"-"}), sheet.mask({"|"})
    corner = codes[0, 0]
    rows = dashes.any(axis=1) | ((codes[:, 0] == corner) & (corner not in b" |"))
    posts = sheet.mask({"+"}).any(axis=0) | _posts_in(codes[0]) | _posts_in(codes[-1])
    pitch = _pitch(rows), _pitch(posts | bars.any(axis=0))
    # Bars between evenly spaced posts would be a drawn path, which must not halve the cells.
    step = _pitch(posts)
    if min(pitch) < 2 or (step > pitch[1] and posts[::step].all() and posts.sum() > 3):
        raise MazeError(f"the drawing's posts are not evenly spaced; {_AS_GRID}")
    for edge in (0, -1):  # A mark in the outer wall, as in +-S-+, opens that whole stretch.
        line = codes[edge, :-1]
        letters = ((line != ord("-")) & (line != SPACE)).reshape(-1, pitch[1])
        dashes[edge, :-1] &= ~letters[:, 1:].any(axis=1).repeat(pitch[1])
    across = _walls(sheet, dashes[:: pitch[0]], pitch, axis=1)
    down = _walls(sheet, bars[:, :: pitch[1]], pitch, axis=0)
    return Lattice("micromouse" if corner == ord("o") else "drawing", across, down, pitch)


def _posts_in(line: Array) -> Array:
    """Where the line's first symbol stands beside a dash."""
    dashes, alike = line == ord("-"), (line == line[0]) & (line != SPACE)
    ring = np.concatenate([dashes[-1:], dashes, dashes[:1]])
    return (ring[:-2] | ring[2:]) & ~dashes & alike  # type: ignore[no-any-return]


def _boxed(sheet: Sheet, strokes: set[str]) -> Lattice:
    up, down, left, right = _reaching(sheet, strokes)
    lone = sheet.mask({"·"})
    if lone[1::2].any() or lone[:, 1::2].any():  # These dots are a path, and no posts.
        lone[:] = False
    # Only a plain upright shows nothing about the rows, and only a plain dash about the columns.
    rows = _pitch((left | right | (up ^ down) | lone).any(axis=1))
    cols = _pitch((up | down | (left ^ right) | lone).any(axis=0))
    if len(up) == 3 and cols % 4 == 0:  # One corridor has no posts inside: take our own pitch.
        cols = 4
    if up.shape[1] == 5 and rows % 2 == 0:
        rows = 2
    pitch = rows, cols
    left, right, up, down = left[::rows], right[::rows], up[:, ::cols], down[:, ::cols]
    across = _walls(sheet, left & right, pitch, 1) if cols > 1 else right[:, :-1] & left[:, 1:]
    upright = _walls(sheet, up & down, pitch, 0) if rows > 1 else down[:-1] & up[1:]
    return Lattice("box", across, upright, pitch)


def _reaching(sheet: Sheet, strokes: set[str]) -> Array:
    """Where a stroke reaches up, down, left and right: four masks from one look-up."""
    table = bytearray(256)
    for code in codes_of(strokes, sheet.names):
        table[code] = sum(_ARM_BITS[arm] for arm in arms(sheet.names[code]))
    masks = np.empty((4, *sheet.codes.shape), bool)
    for top, block in blocks(sheet.codes):
        bits = np.frombuffer(to_bytes(block).translate(table), np.uint8).reshape(block.shape)
        for mask, bit in zip(masks, _ARM_BITS.values(), strict=True):
            np.not_equal(bits & bit, 0, out=mask[top : top + len(block)])
    return masks


def _underscored(sheet: Sheet) -> Lattice:
    floors, bars = sheet.mask({"_"}), sheet.mask({"|"})
    width = _pitch(bars.any(axis=0) | (sheet.codes[0] == ord(".")))
    pitch = _pitch(floors.any(axis=1)) if width > 2 else 1, width
    if width < 2 or len(bars) < 2 or bars[0].any():
        raise MazeError(f"the drawing needs a top line of _ and evenly spaced |; {_AS_GRID}")
    # A bar stands on the line of its floor, and a mark may hide part of a floor.
    across = np.atleast_2d(_between(floors[:: pitch[0]], pitch[1], axis=1).any(axis=2))
    upright = bars[1:, :: pitch[1]].reshape(len(across) - 1, pitch[0], -1).transpose(0, 2, 1)
    return Lattice("underscore", across, _whole(sheet, upright, pitch, 0), pitch)


def _pitch(places: ArrayLike) -> int:
    """The largest step that meets both ends and every used place between them."""
    used = np.asarray(places)
    if len(used) < 2:
        raise MazeError(f"the drawing is too small to hold a cell; {_AS_GRID}")
    return int(np.gcd.reduce(used.nonzero()[0], initial=len(used) - 1))


def _between(strokes: Array, pitch: int, axis: int) -> Array:
    """The characters between each two posts, along a new last axis."""
    if axis:
        return strokes[:, :-1].reshape(len(strokes), -1, pitch)[:, :, 1:]
    return strokes[:-1].reshape(-1, pitch, strokes.shape[1])[:, 1:].transpose(0, 2, 1)


def _walls(sheet: Sheet, strokes: Array, pitch: tuple[int, int], axis: int) -> Array:
    return _whole(sheet, _between(strokes, pitch[axis], axis), pitch, axis)


def _whole(sheet: Sheet, pieces: Array, pitch: tuple[int, int], axis: int) -> Array:
    """The walls, each of which must be drawn in full or not at all."""
    if pieces.shape[2] > 16:  # Comparing piece by piece is the quicker way only for short walls.
        pieces = np.dstack([pieces.all(axis=2), pieces.any(axis=2)])
    first = np.ascontiguousarray(pieces[:, :, 0])
    for piece in range(1, pieces.shape[2]):
        if (broken := pieces[:, :, piece] != first).any():
            row, col = np.argwhere(broken)[0].tolist()
            where = sheet.where((row * pitch[0] + 1 - axis, col * pitch[1] + axis))
            raise MazeError(f"the wall at {where} is only partly drawn; {_AS_GRID}")
    return first


def _marks(
    sheet: Sheet,
    counts: dict[str, int],
    strokes: set[str],
    lattice: Lattice,
    maze: Maze,
    request: Request,
) -> Marks:
    corner = sheet.names[sheet.codes[0, 0]]
    others = {each: counts[each] for each in counts.keys() - strokes - _FILLING}
    posts = (slice(0, None, step) for step in lattice.pitch)
    if corner in others and others[corner] == sheet.cut(*posts).census()[corner]:
        del others[corner]
    cells = lattice.down.size - len(lattice.down)
    for each in others.keys() - WALLS - set("EG"):
        if max(cells - 2, 3) <= others[each] <= cells:  # One in every cell is the floor.
            del others[each]
    marks = find_marks(sheet, others, request, NO_ROLES)
    strange = others.keys() - marks.start_symbols - marks.goal_symbols
    given = maze.with_ends(request.start, request.goal) if strange else maze
    if any(
        others[each] > 1
        or _square(sheet, sheet.find({each}, 1)[0], lattice, maze)
        not in (given.start, *given.goals)
        for each in strange
    ):
        raise unknown_symbol(sheet, strange, f"if it is an end give --start and --goal; {_AS_GRID}")
    start = marks.start and _square(sheet, marks.start, lattice, maze)
    goals = [_square(sheet, goal, lattice, maze) for goal in marks.goals]
    if start in goals:
        raise MazeError(f"the start and a goal lie in one cell of the drawing; {_AS_GRID}")
    return marks._replace(start=start, goals=goals)


def _square(sheet: Sheet, mark: Position, lattice: Lattice, maze: Maze) -> Position:
    """The square that a mark stands in."""
    row, col = (
        2 * (at // step) + (at % step > 0) for at, step in zip(mark, lattice.pitch, strict=True)
    )
    if lattice.kind == "underscore" and row % 2 == 0 < row:
        if lattice.pitch[1] == 2 and col % 2 and row < maze.shape[0] - 1:
            raise MazeError(
                f"the mark at {sheet.where(mark)} may hide a wall below it; remove it, and give"
                " --start and --goal"
            )
        row -= 1
    if maze.walls[row, col]:
        raise MazeError(f"the mark at {sheet.where(mark)} stands on a wall or a post")
    return row, col
