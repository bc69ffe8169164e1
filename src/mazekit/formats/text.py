"""Reading text."""

import re

import numpy as np

from mazekit.core.maze import Maze
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.printing import Style


def read(data: bytes, request: Request) -> Maze:
    """A plain character grid."""
    lines = re.sub(r"^\d+ [xX] \d+\s*?\n", "", data.decode()).rstrip("\n").splitlines()
    if re.fullmatch(r"[01SE]([ ,][01SE])+", lines[0]):
        lines = [line[::2] for line in lines]
    codes = np.array([list(line.ljust(max(map(len, lines)))) for line in lines])
    maze = Maze(np.isin(codes, list(request.wall or "#*1")))
    if "*" in codes:
        maze.memo["style"] = Style("*", goal="F")
    starts, goals = (np.argwhere(np.isin(codes, list(each))).tolist() for each in ("Ss", "EFG"))
    return with_ends(maze, request, tuple(starts[0]) if starts else None, [*map(tuple, goals)])


read_grid = read
