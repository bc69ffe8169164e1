"""Finding a grid of characters, where a space may be an open square, layout or nothing at all."""

import re
from collections import Counter

import numpy as np

from mazekit.errors import MazeError
from mazekit.formats.outline import bounds, is_framed, sides, span
from mazekit.formats.text.characters import (
    NEWLINE,
    SPACE,
    Sheet,
    Text,
    codes_of,
    to_bytes,
    to_sheet,
)
from mazekit.formats.text.headers import Notes
from mazekit.formats.text.marks import FLOOR, TRAIL, WALLS
from mazekit.kernels.arrays import Array

_SAMPLE = 1 << 16  # bytes that show how a grid is laid out
_SETTLE = "write open squares as '.', or put a line ROWS x COLS above the maze"


def squares(text: Text, notes: Notes, wall: str) -> list[Sheet]:
    """Rows of characters, side by side or an even distance apart.

    Where blank columns at a side may be floor or a margin, a second sheet is without them.
    """
    sheet, lengths = to_sheet(text)
    data, corners = text.data, sheet.codes[0, :2].tobytes() + sheet.codes[-1, -1:].tobytes()
    walled = corners == data[:1] * 3 != b"   " and b"0" not in data
    even = len(data) + (data[-1] != NEWLINE) == sheet.codes.size + len(lengths)
    if corners and even and (walled or b" " not in data):
        return [sheet]
    if _blanks_are_layout(text, wall, notes.size_at(sheet.codes.shape) is not None):
        return [packed_rows(text)]
    if len(notes.above) > 1 and (fitted := _fit_to_header(sheet, notes)):
        return [fitted]
    walls = set(wall) or {text.names[each] for each in codes_of(WALLS, text.names) if each in data}
    walls = walls or {text.spell(data[:_SAMPLE].lstrip()[:1])}
    if (rows := _without_blank_lines(sheet, lengths, walls)) is not sheet:
        sheet, lengths = rows, lengths[filled(sheet.codes)]
    inner = trim(sheet)
    if notes.listed and not is_framed(inner.cut(slice(None), slice(0, None, 2)).mask(walls)):
        return [sheet]  # Quotes show where its rows begin and end.
    step = 1
    if inner.codes.shape[1] > 2 and not to_bytes(inner.codes[0, 1:2]).strip():
        step = int(np.gcd.reduce(filled(inner.codes.T).nonzero()[0]))
    if step <= 1:
        sheets = _without_margins(sheet, lengths, walls)[: 1 if wall else 2]
    else:
        sheets = [inner.cut(slice(None), slice(0, None, step))._replace(separator=" ")]
        if not is_framed(sheets[0].mask(walls)) and (step > 2 or SPACE in sheets[0].codes):
            raise MazeError(f"the columns of spaces may be layout or open squares; {_SETTLE}")
    return [with_marks_drawn_in(each, walls) for each in sheets]


def packed_rows(text: Text) -> Sheet:
    """The rows with every space and blank line taken out. They must be equally long."""
    sheet, lengths = to_sheet(without(text, b" \t"))
    if lengths.min() != lengths.max():
        sheet, lengths = sheet.cut(lengths > 0), lengths[lengths > 0]
    if len(odd := np.flatnonzero(lengths != lengths[0])):
        usual = np.bincount(lengths).argmax()
        row = odd[0] if lengths[0] == usual else 0
        line = sheet.line(row)
        raise MazeError(f"most rows have {usual} squares, but {line} has {lengths[row]}")
    first = re.match(rb"\n*( *)(?:\S( +)\S)?", text.data[:_SAMPLE]) or (b"", b"", b"")
    gap = len(first[2] or b"")
    return sheet._replace(left=len(first[1]), step=gap + 1, separator=" " * bool(gap))


def without(text: Text, junk: bytes) -> Text:
    """Without these characters. Looking for one is far quicker than a pass that deletes it."""
    found = bytes([each for each in junk if each in text.data])
    return text.holding(text.data.translate(None, found)) if found else text


def floor_count(counts: dict[str, int], wall: str) -> int:
    """How many squares hold a symbol for the floor: a familiar one, or any but the commonest."""
    known = [times for each, times in counts.items() if each in FLOOR and each not in wall]
    others = sorted(n for each, n in counts.items() if each not in TRAIL and each not in "SE")[:-1]
    return max(known or [sum(others) * (sum(others) > 2)])


def trim(sheet: Sheet) -> Sheet:
    """Without the blank rows and columns round it."""
    return sheet.cut(*_bounds(sheet))


def _blanks_are_layout(text: Text, wall: str, sized: bool) -> bool:
    """Whether open squares have a symbol of their own, so that spaces mean nothing."""
    sample = text.data[:_SAMPLE]
    if b"0" in sample and b"1" in sample and not set(wall) - {"0", "1"}:
        squares = sample.translate(None, b" \nSEo<>^v.")
        if 2 * len(squares.translate(None, b"01")) < len(squares):  # and not a ruler or two marks
            return True
    if len(set(sample[:2000].translate(None, b" \nSEo<>^v"))) < 2 and b"." not in sample:
        return False
    rows = [row.strip() for row in sample.split(b"\n")[:200] if row.strip()]
    rows = rows[:-1] if len(text.data) > _SAMPLE and len(rows) > 1 else rows
    gaps = {len(gap) for row in rows[:20] for gap in re.findall(rb"(?<=\S) *(?=\S)", row[:200])}
    if len(gaps) > 1 or (gaps == {0} and any(b" " in row for row in rows)):
        return False
    floor = floor_count(Counter(text.spell(b"".join(rows)[:4000].replace(b" ", b""))), wall)
    even = len({len(row.replace(b" ", b"")) for row in rows}) == 1
    return floor > 0 and (b" " not in text.data or (not sized and (even or floor > 2)))


def _fit_to_header(sheet: Sheet, notes: Notes) -> Sheet | None:
    """The grid that the header describes, if spaces lost or gained explain any difference."""
    down, across = _bounds(sheet)
    for rows, cols in (notes.above[:2], notes.above[1::-1]):
        top, right = down.stop - rows, across.stop
        if not (0 <= top <= down.start and right <= cols <= 2 * right + 8):
            continue
        part = sheet.cut(slice(top, down.stop), slice(0, cols))
        walled_right = (
            cols > right and 2 * np.count_nonzero(part.codes[:, right - 1] != SPACE) > rows
        )
        walled_top = top < down.start and right > 4 and SPACE not in sheet.codes[down.start, across]
        if walled_right or walled_top:
            continue  # A wall already closes that side, so it is the header that is wrong.
        lost = ((0, 0), (0, cols - part.codes.shape[1]))
        codes = np.pad(part.codes, lost, constant_values=SPACE) if lost[1][1] else part.codes
        return part.holding(codes)
    return None


def _without_blank_lines(sheet: Sheet, lengths: Array, walls: set[str]) -> Sheet:
    """Without the blank lines between rows, unless their full width proves them to be rows."""
    if SPACE not in to_bytes(sheet.codes[:, 0]):
        return sheet
    used = filled(sheet.codes)
    top, bottom = span(used).start, span(used).stop
    blank = top + np.flatnonzero(~used[top:bottom])
    if not len(blank):
        return sheet
    rows = sheet.cut(used)
    solid = trim(rows).mask(walls)
    if (lengths[blank] >= solid.shape[1]).all():
        return sheet
    if not is_framed(solid) and not 2 * len(blank) >= bottom - top - 1 > 2:  # or double spacing
        raise MazeError(
            f"the blank {sheet.line(blank[0])} may be a row or end the maze; write its open squares"
            " as '.', or remove what follows it"
        )
    return rows


def _without_margins(sheet: Sheet, lengths: Array, walls: set[str]) -> list[Sheet]:
    """Blanks round the maze are floor if all lines have one width and no wall shuts them out."""
    inner, (rows, cols) = trim(sheet), sheet.codes.shape
    if inner.codes.shape == sheet.codes.shape and lengths.min() == cols:
        return [sheet]
    solid = inner.mask(walls)
    if lengths[lengths > 0].min() < cols:
        jutting = min(solid.shape) > 2 and 4 * np.count_nonzero(lengths == cols) <= rows
        if jutting and solid[:, -2].mean() > 0.7 > 0.3 > solid[:, -1].mean() > 0:
            line = inner.line(int(solid[:, -1].argmax()))
            raise MazeError(f"{line} is longer than the other rows")
        return [inner]
    if min(solid.shape) > 2 and is_framed(solid):
        return [inner]
    whole = sheet.cut(span(lengths > 0))
    return (
        [whole]
        if len(whole.codes) > len(solid) or not filled(inner.codes).all()
        else [whole, inner]
    )


def with_marks_drawn_in(sheet: Sheet, walls: set[str]) -> Sheet:
    """A walled maze without the labels outside it: each moves to the gap that it stands beside.

    The blank squares round a label would otherwise open a way round the outside.
    """
    codes, wall_codes = sheet.codes, codes_of(walls, sheet.names)
    if all(any(code in side for code in wall_codes) for side in map(to_bytes, sides(codes))):
        return sheet
    solid = sheet.mask(walls)
    (top, bottom), (left, right) = ((each.start, each.stop) for each in bounds(solid))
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
    return inner.holding(codes)


def _bounds(sheet: Sheet) -> tuple[slice, slice]:
    codes = sheet.codes
    if codes.item(0, 0) != SPACE != codes.item(-1, -1):  # Opposite corners touch all four sides.
        return slice(0, codes.shape[0]), slice(0, codes.shape[1])
    return span(filled(codes)), span(filled(codes.T))


def filled(lines: Array) -> Array:
    """Which lines hold anything but spaces."""
    # The first or last square settles nearly every line, which spares a pass over them all.
    used: Array = (lines[:, 0] != SPACE) | (lines[:, -1] != SPACE)
    if 4 * np.count_nonzero(used) < 3 * len(used):
        return (lines.max(axis=1) != SPACE) | (lines.min(axis=1) != SPACE)  # type: ignore[no-any-return]
    used[~used] = (lines[~used] != SPACE).any(axis=1)
    return used
