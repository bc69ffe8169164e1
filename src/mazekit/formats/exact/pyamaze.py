"""pyamaze's CSV table: a line `"(row, col)",E,W,N,S` for each cell, from 1, with 1 for no wall."""

import re

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.edges import from_sides
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.exact.cell_tables import sides_of_cells
from mazekit.formats.text.characters import Text, to_text

HEADER = re.compile(rb"(?im)^[ \t\",;]*+cell((?:[ \t\",;]++[nesw]\b){4})[ \t\",;]*+$")


def read(data: bytes, request: Request) -> Maze:
    """The cells in any order. The table has no ends."""
    text = to_text(data).data
    found = HEADER.search(text[:400])
    order = re.sub(rb"\W", b"", found[1].lower()) if found else b""
    if not found or len(set(order)) < 4:
        raise MazeError("pyamaze's table begins with the line cell,E,W,N,S")
    lines = Text(text[found.end() :], first_line=1 + text.count(b"\n", 0, found.end()))
    passages = sides_of_cells(lines, "'(row, col),E,W,N,S'", 1)
    return with_ends(from_sides(*(~passages[..., order.index(at)] for at in b"nesw")), request)
