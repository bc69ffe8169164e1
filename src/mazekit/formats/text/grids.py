"""Grids of one symbol a square: deciding which symbols are walls, floor and ends.

Each symbol that custom or a closed border names is proposed as the wall. A reading stands if it
explains every other symbol: as the floor, a drawn path, or an end.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.source import Style
from mazekit.errors import MazeError
from mazekit.formats.ends import Request
from mazekit.formats.outline import border, is_closed
from mazekit.formats.text import only, polarity
from mazekit.formats.text.characters import Sheet
from mazekit.formats.text.headers import Notes
from mazekit.formats.text.marks import (
    FLOOR,
    GOALS_OF,
    TRAIL,
    WALLS,
    Marks,
    Roles,
    customary,
    find_marks,
    listing,
    settle,
    unknown_symbol,
)
from mazekit.formats.text.separated import value_name
from mazekit.tilings.square import is_lattice, new_grid, unpadded

_NAME_THEM = "name the walls with --wall CHARS, and all else is open"
_AS_COSTS = "give --format digits if digits are costs, or "
_PLAIN = FLOOR | TRAIL | set("SEFG")
_BITS = {"0", "1"}


class _Grid(NamedTuple):
    """All that a reading must explain."""

    sheet: Sheet
    counts: dict[str, int]
    notes: Notes
    roles: Roles


def to_maze(sheet: Sheet, counts: dict[str, int], request: Request, notes: Notes) -> Maze:
    """The maze of a sheet that holds nothing but its squares. `counts` is its census."""
    roles = _roles(counts, request, notes)
    read = partial(_read, _Grid(sheet, counts, notes, roles))
    if request.wall or roles.walls:
        return read(request, _named(counts, request.wall) if request.wall else roles.walls)
    symbols = counts.keys() - roles.floor - roles.start - roles.goal
    known, floors = WALLS & symbols, FLOOR & symbols
    if known == {"1"} and "0" in floors:
        own = notes.own and (notes.listed or symbols.isdisjoint("23"))
        if counts.get("3", 0) > 8 and not own and is_closed(sheet.mask({"3"})):
            raise MazeError(f"the border of '3' may be wall or goals; {_NAME_THEM}")
        return polarity.choose(lambda wall: read(request, {wall}), sheet.mask(known), "10", own)
    if len(known) == 1 and counts.keys() - known <= _PLAIN:
        if " " in counts or len(floors) != 1:
            return read(request, known)
        wall, floor = *known, *floors
        return polarity.choose(
            lambda each: read(request._replace(wall=each * (each == floor)), {each}),
            sheet.mask(known),
            wall + floor,
            floor == "." or (floor == "-" and notes.own),
        )
    walls = sorted(known, key=lambda each: -counts[each])
    # An unfamiliar symbol all round the edge is wall, as 0 is where nothing else could be.
    edge = sheet.names[np.bincount(border(sheet.codes)).argmax()]
    lone_zero = edge == "0" and not known and not counts.keys().isdisjoint(" .")
    if (lone_zero or edge not in {*_PLAIN, *roles.floor, *"sefg"}) and is_closed(
        sheet.mask({edge})
    ):
        walls.insert(0, edge)
    proposals = {f"--wall {each!r}": partial(read, request, {each}) for each in walls}
    return only("which symbol is wall", proposals) if proposals else read(request, set())


def with_walls(sheet: Sheet, walls: set[str]) -> Maze:
    """A maze without ends, whose walls are these symbols."""
    rows, cols = sheet.codes.shape
    grid = new_grid(rows, cols)
    sheet.mask(walls, out=unpadded(grid.view(np.bool_), (rows, cols)))
    return Maze.from_grid(grid, (rows, cols))


def _roles(counts: dict[str, int], request: Request, notes: Notes) -> Roles:
    """What a legend says, or else a named convention."""
    if notes.words or any(len(each) > 2 and each.isalpha() for each in counts):
        from mazekit.formats.text.notes import legend

        roles = legend(notes.words, counts.keys() - _BITS if request.wall else counts, request)
        if len(roles.floor & _BITS) == 1 and not roles.walls:
            roles.walls.update(_BITS - roles.floor & counts.keys())
        if any(roles):
            return roles
    return customary(counts)


def _named(counts: dict[str, int], wall: str) -> set[str]:
    """The symbols that the user called wall: one value such as 255, or some characters."""
    named = {value_name(wall)} & counts.keys() or set(wall) & counts.keys()
    if not named and wall not in WALLS | {"0"}:
        raise MazeError(f"the maze holds none of the wall characters {wall[:20]!r}")
    return named


def _read(grid: _Grid, request: Request, walls: set[str]) -> Maze:
    """The maze with these walls, if the user named them or every other symbol is explained."""
    sheet, counts, notes, roles = grid
    others = {symbol: counts[symbol] for symbol in counts.keys() - walls}
    marks = find_marks(sheet, others, request, roles)
    rest = others.keys() - marks.start_symbols - marks.goal_symbols
    floors = rest & (FLOOR | roles.floor | (_BITS if walls < _BITS else set()))
    usual = max(sorted(floors - {".", "·"} or rest), key=counts.__getitem__, default="")
    guessed = bool(walls and not floors and counts.get(usual, 0) > 2)  # for want of any other floor
    trail = {each for each in rest & TRAIL if marks.start or counts[each] > 2}
    strange = rest - trail - floors - {usual * guessed}
    strange |= (floors & FLOOR) - {usual, ".", "·"} - roles.floor
    maze = with_walls(sheet, walls)
    maze.source.style = _style(walls, rest, marks, sheet.separator)
    if request.wall:  # Strange symbols may be ends, unless they stand in the border's gaps anyway.
        if strange and sheet.cut(slice(1, -1), slice(1, -1)).find(strange, 1):
            marks = marks._replace(unsure=True)
        lone = {each for each in strange if counts[each] <= 2}
        if lone and marks.start and marks.goals and request.start is request.goal is None:
            maze.source.note = f"read {listing(lone)} as open; for other ends give --start, --goal"
        maze = settle(maze, marks, notes, request, sheet.extent)
        if maze.start in maze.goals and None in (request.start, request.goal):
            _check_ends_stand_on(sheet, lone, maze)  # The mark is the end that the user gave.
        return maze
    if common := {each for each in strange if counts[each] > 2}:
        weighted = walls == {"#"} and {*"123456789"} >= common
        raise unknown_symbol(sheet, common, _AS_COSTS * weighted + _NAME_THEM)
    maze = settle(maze, marks, notes, request, sheet.extent)
    _check_ends_stand_on(sheet, strange, maze, "if it is open name the walls with --wall CHARS; ")
    custom = walls <= WALLS
    if not walls:
        sure = len(rest) < 2 or _is_bare_floor(sheet, rest, marks)
    elif custom and rest - strange == {"o"}:  # a path that fills the floor, or the floor itself
        sure = bool(marks.start) or walls < {"x", "X"} or _is_walled(maze, marks, custom)
    elif (guessed and usual not in trail) or not (custom or rest & set(" .·")):
        sure = (custom and usual == "O") or _is_walled(maze, marks, custom)
    else:
        sure = not strange or _is_joined(maze)
    if not (sure or roles.walls or (counts.keys() >= _BITS and not strange)):
        raise MazeError(f"cannot tell which of {listing(walls | rest)} is wall; {_NAME_THEM}")
    return maze


def _is_joined(maze: Maze, least: int = 0) -> bool:
    """A reading that rests on a guess must not leave the ends apart."""
    return not (maze.start and maze.goals) or polarity.fit(maze).length >= least


def _check_ends_stand_on(sheet: Sheet, lone: set[str], maze: Maze, if_open: str = "") -> None:
    """A lone symbol may be an end, a door or a trap. Only an end that is put there explains it."""
    places = sheet.find(lone, 2 * len(lone)) if lone else []
    if places := [at for at in places if at not in (maze.start, *maze.goals)]:
        first, *others = (sheet.names[sheet.codes[at]] for at in places)
        here, *rest = (f"{row},{col}" for row, col in places)
        advice = f"if it is an end give --start and --goal, one of them {here}"
        if len(others) == 1 and not (maze.start or maze.goals):
            advice = f"if it is the start and {others[0]!r} the goal"
            advice += f" give --start {here} --goal {rest[0]}"
        raise unknown_symbol(sheet, {first}, _NAME_THEM if len(others) > 1 else if_open + advice)


def _is_walled(maze: Maze, marks: Marks, familiar: bool) -> bool:
    """Whether guessed symbols make a walled maze, and not obstacles or a maze in an open margin."""
    walls, inside = maze.walls, maze.walls[1:-1, 1:-1]
    if not is_closed(walls) or inside.mean() > polarity.MOST:
        return False
    gaps, margin = (~border(walls)).sum().item(), border(inside).sum().item() <= 2
    if is_lattice(walls):
        return bool(familiar or not margin or marks.start or gaps)
    return bool(
        gaps <= 2 and (not margin or (familiar and gaps)) and _is_joined(maze, polarity.FAR)
    )


def _is_bare_floor(sheet: Sheet, floor: set[str], marks: Marks) -> bool:
    """Whether a grid with no known wall holds one kind of floor and a trail from its start."""
    if " " in floor or len(floor & FLOOR) > 1 or marks.start is None:
        return False
    rows, cols = sheet.codes.shape
    corners = sheet.cut(slice(0, None, max(rows - 1, 1)), slice(0, None, max(cols - 1, 1)))
    roomy = min(rows, cols) > 2 and sheet.mask(FLOOR).mean() > 0.15
    if roomy and floor & TRAIL == {"o"} and corners.mask({"o"}).all():  # a border of o
        return False
    near = sheet.cut(*(slice(max(at - 1, 0), at + 2) for at in marks.start))
    return bool(near.mask(TRAIL | marks.goal_symbols).any())


def _style(walls: set[str], floor: set[str], marks: Marks, separator: str) -> Style:
    """The file's own characters, as far as they would read back without options."""
    if walls | floor >= _BITS:
        style = Style("1", "0", separator=separator)
    elif walls and walls <= WALLS:
        style = Style(min(walls), min(floor & set(" .-"), default=" "))
    else:
        return Style()
    start, goal = min(marks.start_symbols, default="?"), min(marks.goal_symbols, default="?")
    usable = start in "SsAa" and goal.upper() in {*GOALS_OF[start.upper()]}
    return style._replace(start=start, goal=goal) if usable else style
