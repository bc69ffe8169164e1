"""Reading text: from a file's lines to the reader for what they hold.

A reader is imported only if the text could be of its kind: most mazes are small, and importing
takes longer than reading them.
"""

import re
from functools import partial

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.ends import Request
from mazekit.formats.text import grids, headers, margins, only, polarity, separated
from mazekit.formats.text.characters import Sheet, Text, to_text
from mazekit.formats.text.headers import Notes

_SAMPLE = 1 << 16  # bytes in which a list must begin
_HEX = {*"0123456789abcdefABCDEF", *map(str, range(10, 16)), *(f"0{n:X}" for n in range(16))}
_SECOND = "a second maze seems to begin at {}; keep one in a file"
_NIBBLES = rb"\s*+(?:[01]{4}[ ,;\t\x1f]++){2}[01]{4}\b"  # a cell's walls in binary
_AS_ROWS = "write the maze as rows of squares"
_OWN = re.compile(rb"\[\n  \[\d[,\]]|\S([, ]?)(?:[^\s,;]\1)*+[^\s,;]?(?:\n|$)")


def read(data: bytes, request: Request) -> Maze:
    """Any text, going by its content."""
    text = to_text(data)
    head = text.data[:400].lower()
    if b"map" in head:
        from mazekit.formats.exact import movingai

        if movingai.HEADER.search(head):
            return movingai.to_maze(text, request)
    if b"cell" in head:
        from mazekit.formats.exact import pyamaze

        if pyamaze.HEADER.search(head):
            return pyamaze.read(data, request)
    return read_text(text, request)


def read_grid(data: bytes, request: Request) -> Maze:
    """A character grid, a matrix or a list of rows."""
    return read_text(to_text(data), request, "squares")


def read_bits(data: bytes, request: Request) -> Maze:
    """A number for the walls of each cell."""
    return read_text(to_text(data), request, "bits")


def read_drawing(data: bytes, request: Request) -> Maze:
    """Walls drawn as lines."""
    from mazekit.formats.text import drawings

    body, notes = headers.split(to_text(data), "")
    return drawings.to_maze(_expanded(body), request, notes)


def read_num(data: bytes, request: Request) -> Maze:
    """Micromouse's line for each cell."""
    from mazekit.formats.exact import micromouse

    return micromouse.from_num(headers.split(to_text(data), "")[0], request)


def read_movingai(data: bytes, request: Request) -> Maze:
    """A Moving AI map."""
    from mazekit.formats.exact import movingai

    return movingai.to_maze(to_text(data), request)


def read_text(text: Text, request: Request, kind: str = "") -> Maze:
    """The maze in a text. `kind` is "squares" or "bits", if the user said so."""
    try:
        return _read_text(text, request, kind)
    except MazeError:
        _name_what_it_is(text.data[:_SAMPLE])
        raise


def _name_what_it_is(head: bytes) -> None:
    """Where a file is something else than one maze, the first fault that it showed is no cause."""
    lines = [line for line in head.split(b"\n") if line.strip()]
    pairs = [line for line in lines if re.fullmatch(rb"\W*+(?:\d++\W*+){2,4}", line[:80])]
    if 2 * len(pairs) > max(len(lines), 8) and len({*re.findall(rb"\d+", b" ".join(pairs))}) > 4:
        raise MazeError(f"the file seems to list positions or edges; {_AS_ROWS}") from None
    if re.search(rb"\{\s*+\"?\(\d+, ?\d+\)\"? ?:", head):
        raise MazeError(f"a dictionary of positions is no grid; {_AS_ROWS}") from None
    sizes = [*re.finditer(rb"(?m)^(?=[01 ,x]*[2-9])\d+[ ,x]+\d+ *\r?\n(?!\d+\W+\d+\s*$)", head)]
    if len(sizes) > 1 and sizes[0].start() < 20 and head[sizes[1].end() :].strip():
        line = 1 + head.count(b"\n", 0, sizes[1].start())
        raise MazeError(_SECOND.format(f"line {line}")) from None


def _read_text(text: Text, request: Request, kind: str) -> Maze:
    wall = request.wall
    if listed := _listed(text, wall):
        body, notes, separator = listed
    else:
        body, notes = headers.split(separated.unquoted(text), wall)
        body, separator = separated.without_numbering(body, not kind), b""
        if not (kind or wall) and (maze := _numbered(body, request)):
            return maze
    if not wall and kind != "squares" and re.match(_NIBBLES, body.data[:400]):
        body = body.holding(re.sub(rb"\b(?=[01]{4}\b)", b"0b", body.data))
    sheets = []
    if separator := separator or separated.find_separator(body, wall):
        sheets = [separated.split(body, separator, wall)]
    elif not (kind or wall) and (maze := _drawn(body, request, notes)):
        return maze
    elif body.data and not body.data.isspace():
        sheets = margins.squares(_expanded(body), notes, wall)
    if not (sheets and sheets[0].codes.size):
        raise MazeError("no maze found in the text: its rows are empty")
    _check_rows(sheets[0], notes)
    if not notes.above and text.data.endswith(b"\n") and _OWN.match(text.data[:400]):
        notes = notes._replace(own=True)
    maze, *others = (read_sheet(sheet, request, notes, kind) for sheet in sheets)
    if others and not 0 <= polarity.fit(maze).length == polarity.fit(others[0]).length:
        raise MazeError("a column of spaces may be a margin; give --wall CHARS if it is open")
    return maze


def read_sheet(sheet: Sheet, request: Request, notes: Notes, kind: str = "") -> Maze:
    """The maze whose squares, or whose cells' walls, are a sheet's symbols."""
    counts = sheet.census()
    squares = partial(grids.to_maze, sheet, counts, request, notes)
    numeric = counts.keys() <= _HEX and len(counts.keys() - set("0123")) > 1 and len(counts) > 3
    if kind == "bits" and request.wall:
        raise MazeError("bits tell their own walls; leave out --wall")
    if not (kind == "bits" or notes.sided or (numeric and not kind and not request.wall)):
        return squares()
    from mazekit.formats.text import bits

    cells = partial(bits.to_maze, sheet, counts, request, notes)
    if kind == "bits" or notes.sided:
        return cells()
    proposals = {"--format bits": cells, "--format matrix": squares}
    rare = sum(counts.get(each, 0) for each in "01") > 0.7 * sheet.codes.size
    return only("squares from cells", dict(reversed(proposals.items())) if rare else proposals)


def _listed(text: Text, wall: str) -> tuple[Text, Notes, bytes] | None:
    signs = (b"[", b"(", b"{", b'- "', b"- '")
    if set(wall) & set("[({") or not any(each in text.data[:_SAMPLE] for each in signs):
        return None
    from mazekit.formats.text import lists

    return lists.unwrap(text)


def _numbered(body: Text, request: Request) -> Maze | None:
    if not re.match(rb"[\s,;\x1f]*\d+(?:[ \t,;\x1f]+\d+){5}[ \t,;\x1f]*(?:\n|$)", body.data[:400]):
        return None
    from mazekit.formats.exact import micromouse

    return micromouse.from_num(body, request) if micromouse.is_num(body) else None


def _drawn(body: Text, request: Request, notes: Notes) -> Maze | None:
    if body.names[-1].isascii() and b"|" not in body.data:
        return None
    from mazekit.formats.text import drawings

    drawn = drawings.is_drawing(body)
    return drawings.to_maze(_expanded(body), request, notes) if drawn else None


def _expanded(body: Text) -> Text:
    """With tabs as the spaces that they show as."""
    if b"\t" not in body.data:
        return body
    return body.holding(re.sub(rb"\t[ \t]*+(?=\n|\Z)|(\t[ \t]*)", rb"\1", body.data).expandtabs())


def _check_rows(sheet: Sheet, notes: Notes) -> None:
    """Refuse what may be a first row cut short, or several mazes with blank lines between."""
    rows, cols = sheet.codes.shape
    digits = notes.size and sheet.codes[0, 0] in b"01" and re.fullmatch("[0-3]{2,}", notes.size)
    if digits and int(notes.size) not in (rows, cols, rows // 2):
        raise MazeError(f"the first line {notes.size!r} is neither a whole row nor the size")
    if sheet.lines is None or int(sheet.lines[-1] - sheet.lines[0]) < rows:
        return
    breaks = np.flatnonzero(np.diff(sheet.lines) > 1) + 1
    heights = np.diff(breaks, prepend=0, append=rows)
    if heights.min() > 2 and notes.size_at((rows, cols), sheet.extent) is None:
        meeting = sheet.codes[breaks[0] - 1 : breaks[0] + 1]
        if heights.min() == heights.max() or np.bincount(meeting.ravel()).max() > 1.7 * cols:
            raise MazeError(_SECOND.format(sheet.line(breaks[0])))
