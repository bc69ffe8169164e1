"""Walls stored as four bits a cell, in hex or decimal. Neighbours' agreement tells the order."""

import re
from itertools import permutations

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.edges import from_sides
from mazekit.formats.ends import Request
from mazekit.formats.text.characters import Sheet, codes_of
from mazekit.formats.text.headers import Notes
from mazekit.formats.text.marks import NO_MARKS, settle, unknown_symbol

NESW = 1, 2, 4, 8


def to_maze(sheet: Sheet, counts: dict[str, int], request: Request, notes: Notes) -> Maze:
    """The one order of the bits in which neighbours agree, and the border is mostly closed."""
    table = np.zeros(256, np.uint8)
    for name in counts:
        if not re.fullmatch(r"(?i)0?[\da-f]|1[0-5]", name):
            raise unknown_symbol(sheet, {name}, "a cell's walls are a number from 0 to 15")
        table[codes_of([name], sheet.names)] = int(name, 10 if name.isdigit() else 16)
    cells = table.take(sheet.codes)
    has = {bit: cells & bit > 0 for bit in NESW}
    pairs = list(permutations(NESW, 2))
    across = [(e, w) for e, w in pairs if np.array_equal(has[e][:, :-1], has[w][:, 1:])]
    down = [(n, s) for n, s in pairs if np.array_equal(has[s][:-1], has[n][1:])]
    orders = [(n, e, s, w) for e, w in across for n, s in down if len({n, e, s, w}) == 4]
    orders = [order for order in orders if order == NESW or not notes.sided]
    mazes = []
    for order in orders:
        north, east, south, west = sides = [has[bit] for bit in order]
        ring = np.concatenate([north[0], east[:, -1], south[-1], west[:, 0]])
        closed = ring.mean()
        if min(closed, 1 - closed) * len(ring) < max(2.5, len(ring) / 10):
            mazes.append(from_sides(*(side ^ (closed < 0.5) for side in sides)))
    if len(set(mazes)) != 1:
        fault = "the border is not closed" if orders else "neighbours disagree in every order"
        fault = "several orders of the bits fit" if mazes else fault
        raise MazeError(
            f"the numbers look like bits for each cell's walls, but {fault}; if each is a square,"
            " name the walls with --wall CHARS"
        )
    # Packed hex digits come with x, y positions that count from 0.
    by_column = not sheet.separator and not notes.listed
    return settle(mazes[0], NO_MARKS, notes._replace(by_column=by_column), request)
