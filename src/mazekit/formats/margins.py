"""Finding a grid's edges where a space may be an open square, indentation or nothing at all."""

from dataclasses import replace

import numpy as np

from mazekit.core.errors import MazeError
from mazekit.core.grid import Array
from mazekit.formats.captions import Header
from mazekit.formats.ends import is_framed
from mazekit.formats.page import SPACE, Sheet

_SETTLE = "write open squares as '.', or put a line ROWS x COLS above the maze"


def fit_to_header(sheet: Sheet, header: Header) -> Sheet | None:
    """The grid that the header describes, if spaces lost or gained explain any difference."""
    used = _used(sheet.codes)
    (_, bottom), (left, right) = _span(used[0]), _span(used[1])
    for rows, cols in (header.numbers[:2], header.numbers[1::-1]):
        top = bottom - rows
        if top < 0 or rows < 1 or used[0][:top].any() or not right <= cols <= 2 * right + 8:
            continue
        part = sheet.cut(slice(top, bottom), slice(0, cols))
        first = np.count_nonzero(part.codes[used[0][top:bottom].argmax()] != SPACE)
        last = np.count_nonzero(part.codes[:, right - 1] != SPACE)
        if (cols > right and 2 * last > rows) or (not used[0][top] and first == right - left > 4):
            continue  # A wall already closes that side, so the header is what is wrong.
        lost = ((0, 0), (0, cols - part.codes.shape[1]))
        codes = np.pad(part.codes, lost, constant_values=SPACE) if lost[1][1] else part.codes
        return replace(part, codes=codes)
    return None


def trim(sheet: Sheet) -> Sheet:
    """Without the blank rows and columns round it."""
    rows, cols = _used(sheet.codes)
    return sheet.cut(slice(*_span(rows)), slice(*_span(cols)))


def without_blank_lines(sheet: Sheet, lengths: Array, walls: set[str]) -> Sheet:
    """Without the blank lines between rows, unless they are rows of open squares."""
    filled = _used(sheet.codes)[0]
    top, bottom = _span(filled)
    blank = top + np.flatnonzero(~filled[top:bottom])
    if not len(blank):
        return sheet
    rows = sheet.cut(filled)
    solid = trim(rows).mask(walls)
    alternate = 2 * len(blank) >= bottom - top - 1 > 2
    if not alternate and is_framed(solid):
        after = np.cumsum(filled)[blank]
        stacked = np.flatnonzero(np.minimum(*solid.mean(axis=1)[[after - 1, after]]) > 0.85)
        if len(stacked):
            where = sheet.where((blank[stacked[0]], 0))
            raise MazeError(f"a second maze seems to begin after {where}; keep one in a file")
    elif not alternate:
        if (lengths[blank] >= solid.shape[1]).all():
            return sheet
        where = sheet.where((blank[0], 0))
        raise MazeError(f"the blank {where.split(',')[0]} may or may not be a row; {_SETTLE}")
    return rows


def without_margins(sheet: Sheet, lengths: Array, walls: set[str], named: bool) -> Sheet:
    """Without blank margins. One blank row or column along an open side may be part of the maze."""
    inner = trim(sheet)
    if (lengths != sheet.codes.shape[1]).any() or inner.codes.shape == sheet.codes.shape:
        return inner
    rows, cols = sheet.codes.shape
    (top, bottom), (left, right) = map(_span, _used(sheet.codes))
    margins = top, rows - bottom, left, cols - right
    solid = inner.mask(walls)
    sides = solid[0], solid[-1], solid[:, 0], solid[:, -1]
    doubtful = [size == 1 and side.mean() < 0.7 for size, side in zip(margins, sides, strict=True)]
    if is_framed(solid) or not any(doubtful):
        return inner
    if any(doubtful[2:]) and not named:
        raise MazeError(f"a column of spaces may be a margin or open squares; {_SETTLE}")
    return sheet.cut(
        slice(top - doubtful[0], bottom + doubtful[1]),
        slice(left - doubtful[2], right + doubtful[3]),
    )


def with_marks_drawn_in(sheet: Sheet, walls: set[str]) -> Sheet:
    """A walled maze without the labels outside it: each moves to the gap that it stands beside.

    The blank squares round a label would otherwise open a way round the outside.
    """
    codes = sheet.codes
    edges = [Sheet(side[None], sheet.names) for side in (*codes[[0, -1]], *codes.T[[0, -1]])]
    if all(edge.mask(walls).any() for edge in edges):
        return sheet
    solid = sheet.mask(walls)
    (top, bottom), (left, right) = _span(solid.any(axis=1)), _span(solid.any(axis=0))
    if min(bottom - top, right - left) < 4 or not is_framed(solid[top:bottom, left:right]):
        return sheet
    outside = codes != SPACE
    outside[top:bottom, left:right] = False
    labels = np.argwhere(outside)
    symbols = [sheet.names[code] for code in codes[outside][:9]]
    if len(labels) > 8 or "o" in symbols:  # Floor or a path: the outside is part of the maze.
        return sheet
    inner = sheet.cut(slice(top, bottom), slice(left, right))
    codes = inner.codes.copy()
    for (row, col), symbol in zip(labels.tolist(), symbols, strict=True):
        if symbol in "<>^v-|.↑↓←→":
            continue
        gap = min(max(row, top), bottom - 1) - top, min(max(col, left), right - 1) - left
        if codes[gap] != SPACE:
            raise MazeError(
                f"{symbol!r} at {sheet.where((row, col))} is outside the maze and beside no gap"
            )
        codes[gap] = sheet.codes[row, col]
    return replace(inner, codes=codes)


def _used(codes: Array) -> tuple[Array, Array]:
    """Which rows and which columns hold anything but spaces."""
    return _holding(codes), _holding(codes.T)


def _holding(lines: Array) -> Array:
    # The first or last square settles nearly every line, which spares a pass over them all.
    used: Array = (lines[:, 0] != SPACE) | (lines[:, -1] != SPACE)
    if 4 * np.count_nonzero(used) < 3 * len(used):
        return (lines.max(axis=1) != SPACE) | (lines.min(axis=1) != SPACE)  # type: ignore[no-any-return]
    used[~used] = (lines[~used] != SPACE).any(axis=1)
    return used


def _span(used: Array) -> tuple[int, int]:
    return int(used.argmax()), len(used) - int(used[::-1].argmax())
