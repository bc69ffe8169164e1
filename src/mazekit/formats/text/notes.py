"""Understanding what is written beside a maze: a legend, and the positions of its ends."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate

from mazekit.core.maze import Maze
from mazekit.errors import MazeError, brief
from mazekit.formats.ends import Request, lone_gaps
from mazekit.formats.text import EndsOffTheFloor
from mazekit.formats.text.headers import GOAL, START, Notes
from mazekit.formats.text.marks import FLOOR, GOALS_OF, NO_ROLES, WALLS, Marks, Roles
from mazekit.tilings.square import Position

_WALL = "wall|block(?:ed)?|obstacle|barrier|solid|impassable|closed|occupied"
_FLOOR = "open|free|empty|floor|path|passage|passable|corridor|walkable|road|clear"
_ROLE = rf"(?i:\b(?:({_WALL})|({_FLOOR})|({START})|({GOAL}))s?\b)"  # in the order of `Roles`
_FILLER = "(?i:is|are|means?|represents?|marks?|denotes?|indicates?|for|by|an?|the|marked|cells?)"
_LINK = rf"""['"`]? *+(?:[=:(→–]|-+>?|=>|\b{_FILLER}\b)(?: *+\b{_FILLER}\b)*+ *+['"`]?"""
_SPELLED = {
    "0": r"zeroe?s?|false|0'?s",
    "1": r"ones|true|1'?s",
    "' '": r"(?<!\w )spaces?(?= *[=:])",
}
_NO_LEGEND = (  # our own report, a comment's sign, and the number in a title
    rf"(?im)^(?:Solved by|Gave up with|Note:) .*|^ *(?:#|//)(?! *(?:[=:]|-+ |{_FILLER} ))"
    r"|\b(?:maze|level|example|case|test|week) *#?\d+"
)
_OF_BITS = (  # a line that speaks of walls or floor, and of 0 or 1
    rf"(?im)^(?=.*(?:\b(?:{_WALL}|{_FLOOR}|walk|pass)s?\b(?!\")|\b[01] *= *[a-z]))"
    r"(?=.*(?<![\w.,(\[])[01](?![\w\])])).*"
)
_PAIR = r"(?<![\d.])(\d{1,9}) ?, ?(?:\"(?:y|col)\": )?(\d{1,9})(?![\d.,]\d)"
_AXIS = "x|y|row|col|column|r|c"
_PLACE = (
    rf"(?i)(?<![a-z])(?:({START})|{GOAL})s?"
    rf"((?:[^\w\n]|[\d_]|(?:{_AXIS}|at|is|are|and|pos|position|point|cell|location)(?![a-z]))*+)"
)
_SPEAKS = re.compile(rf"{_WALL}|{_FLOOR}|{START}|{GOAL}|walk|pass|=|\dx\d|(?<!\w)\S ?: ?[a-z]")
_MOVES = {"N": -1, "S": 1, "W": -1j, "E": 1j}
_GIVE_ENDS = "give --start ROW,COL and --goal ROW,COL"

_Counting = tuple[bool, int, bool]  # whether the column is first, the base, whether in cells


def legend(words: str, symbols: Collection[str], request: Request) -> Roles:
    """The roles in such words as `1 = open`, `"wall": 0` and `walls are X`, or of such symbols."""
    if not (_SPEAKS.search(words.lower()) or any(len(each) > 2 for each in symbols)):
        return NO_ROLES
    if sized := re.match(r"\d+x\d+([^\w\s])(.).(\S)(\S)(?:\n|$)", words):  # as in 10x10* o12
        return Roles(*({each} for each in sized.groups()))
    words = re.sub(_NO_LEGEND, " ", words)
    for symbol, spelling in _SPELLED.items():
        words = re.sub(rf"(?i)\b(?:{spelling})\b", symbol, words)
    listed = "|".join("(?<=['\"]) " if each == " " else re.escape(each) for each in symbols)
    symbol = rf"(?<![\w.-])({listed})(?!\w|\.\d)"
    pair = rf"{symbol}{_LINK}{_ROLE}|{_ROLE}{_LINK}{symbol}(?!,? *\d+\b(?! *[=:a-z]))"
    roles = Roles(set(), set(), set(), set())
    for found in re.findall(pair, words):
        name, role = found[0] or found[9], next(at % 4 for at in range(8) if found[at + 1])
        if role < 2 or name not in WALLS | FLOOR:  # "Part 1: start here" is no legend.
            roles[role].add(name)
    for name in symbols:
        if named := len(name) > 1 and re.fullmatch(_ROLE, name):
            roles[(named.lastindex or 0) - 1].add(name)
    unread = re.sub(pair, " ", words)
    defined = set(re.findall(rf"{symbol}['\"`]? ?[=:] ?['\"]?[^\W\d_]{{3}}", unread))
    if not (roles.walls or roles.floor or request.wall):
        lines = re.findall(_OF_BITS, unread) if {"0", "1"} <= {*symbols} else []
        if lines or len(defined & (WALLS | FLOOR)) > 1:
            advice = "give --wall 0 or --wall 1" if "0" in symbols else "give --wall CHARS"
            raise MazeError(f"cannot understand the legend {brief([*lines, unread][0])}; {advice}")
    unsettled = not (roles.start or roles.goal) and None in (request.start, request.goal)
    if unsettled and any(s in defined and defined & {*goals} for s, goals in GOALS_OF.items()):
        raise MazeError(f"cannot understand the legend {brief(unread)}; {_GIVE_ENDS}")
    if both := roles.walls & roles.floor:
        raise MazeError(f"the legend calls {min(both)!r} both wall and open; give --wall CHARS")
    return roles


def listed_ends(maze: Maze, marks: Marks, notes: Notes, numbers: list[int], cells: bool) -> Marks:
    """The marks, completed by positions that the file gives in words or as bare `numbers`.

    Files put the row or the column first, and count from 0 or from 1. With `cells` they may count
    cells. A reading must put each end on an open square, and agree with the marks.
    """
    spoken = _SPEAKS.search(notes.words.lower())
    starts, goals, keyed = _named(notes.words) if spoken else ([], [], False)
    if len(numbers) < 2 and not ((starts or marks.start) and (goals or marks.goals)):
        _check_gaps_are_meant(maze, notes.words)
    if not starts and not goals:
        if len(numbers) < 2 or (marks.start and marks.goals):
            return marks
        if len(numbers) != 4:
            raise MazeError(f"cannot tell what the numbers {brief(numbers)} mean; {_GIVE_ENDS}")
        starts, goals = numbers[:2], numbers[2:]
    if len(starts) > 2 or len(starts) % 2 or len(goals) % 2:
        raise MazeError(f"the notes do not give one start, and a pair for each goal; {_GIVE_ENDS}")
    found = {}
    for way, ends in _readings(maze, starts + goals, keyed, cells):
        start, rest = ends[0] if starts else marks.start, ends[bool(starts) :] or marks.goals
        if marks.start in (None, start) and {*marks.goals} <= {*rest}:
            found[way] = marks._replace(start=start, goals=rest)
    # A list is indexed from 0, by row unless it speaks of x and y; hex digits go with x, y.
    by_row = notes.listed and (keyed or not re.search(r"(?i)\b(x|y|width|xy)\b", notes.words))
    usual = (False, 0) if by_row else (True, 0) if notes.by_column else None
    if found and (moves := re.search(r"(?m)^[NESW]{2,}$", notes.words)):
        led = {way: each for way, each in found.items() if _leads(maze, each, moves[0])}
        if not led:
            found = {way: each for way, each in found.items() if way[:2] == usual} or found
            raise MazeError(f"the moves do not lead between the listed ends; {_choices(found)}")
        found = led
    gaps = {*lone_gaps(maze.walls)}
    found = {way: at for way, at in found.items() if {at.start, *at.goals} == gaps} or found
    if usual and (*usual, maze.source.in_cells) in found:
        taken = found[*usual, maze.source.in_cells]
        rival = found.get((True, 0, maze.source.in_cells), taken)
        if {rival.start, *rival.goals} != {taken.start, *taken.goals}:
            maze.source.note = f"read the listed ends as [row, col]; for [x, y] {_GIVE_ENDS}"
        return taken
    if len({(each.start, *each.goals) for each in found.values()}) == 1:
        return found.popitem()[1]
    listed = f"the listed ends {brief(starts + goals)}"
    if found:
        raise MazeError(f"{listed} can be counted in several ways; {_choices(found)}")
    raise EndsOffTheFloor(f"{listed} are on walls, outside or not as marked; {_GIVE_ENDS}")


def _choices(found: dict[_Counting, Marks]) -> str:
    """The options for each way of counting, if they are few."""
    ends = [(*each.start, *each.goals[0]) for each in found.values() if each.start and each.goals]
    options = dict.fromkeys("--start {},{} --goal {},{}".format(*each) for each in ends)
    lone = all(len(each.goals) == 1 for each in found.values())
    return f"give {' or '.join(options)}" if lone and 0 < len(options) <= 4 else _GIVE_ENDS


def _check_gaps_are_meant(maze: Maze, words: str) -> None:
    """Gaps stand in for ends only if no position under an unknown name could be one instead."""
    pairs = (
        re.findall(_PAIR, re.sub(f"{_NO_LEGEND}|{_PLACE[4:]}", " ", words)) if "," in words else []
    )
    if 0 < len(pairs) < 5 and (gaps := {*lone_gaps(maze.walls)}):  # More are a path, or things.
        for pair in pairs:
            places = {ends[0] for _, ends in _readings(maze, [*map(int, pair)], False, False)}
            if places and not places & gaps:
                raise MazeError(f"cannot tell what {','.join(pair)} in the notes is; {_GIVE_ENDS}")


def _named(words: str) -> tuple[list[int], list[int], bool]:
    """The start's numbers and the goals', and whether names such as x put the rows first."""
    roles: tuple[list[tuple[str, str]], ...] = [], []
    for start, tail in re.findall(_PLACE, re.sub(_NO_LEGEND, " ", words)):
        values = re.findall(rf"(?i)(?:({_AXIS})[\"' =:_]*)?(-?\d{{1,9}})(?:\.0+)?", tail)
        if len(values) > 1 or (values and values[0][0]):  # A lone number belongs to a legend.
            roles[not start].extend(values)
    keyed = all(axis for values in roles for axis, _ in values) and any(roles)
    if keyed:
        for values in roles:
            rows = [each for each in values if each[0].lower() in ("y", "row", "r")]
            cols = [each for each in values if each[0].lower() not in ("y", "row", "r")]
            if len(rows) != len(cols):
                raise MazeError(f"an end in the notes lacks its row or its column; {_GIVE_ENDS}")
            values[::2], values[1::2] = rows, cols
    return [int(n) for _, n in roles[0]], [int(n) for _, n in roles[1]], keyed


def _readings(
    maze: Maze, numbers: list[int], keyed: bool, cells: bool
) -> Iterator[tuple[_Counting, list[Position]]]:
    """Each way of counting that puts every end on an open square."""
    rows, cols = maze.shape
    for swap in (False, True)[: 2 - keyed]:
        for base in (0, 1):
            for by_cell in (False, True)[maze.source.in_cells : 1 + cells]:
                flat = [(each - base) * (1 + by_cell) + by_cell for each in numbers]
                ends: list[Position] = list(zip(flat[swap::2], flat[1 - swap :: 2], strict=True))
                if all(0 <= r < rows and 0 <= c < cols and not maze.walls[r, c] for r, c in ends):
                    yield (swap, base, by_cell), ends


def _leads(maze: Maze, marks: Marks, moves: str) -> bool:
    """Whether moves such as EESW, of which only the first may be known, pass no wall."""
    steps = (_MOVES[move] for move in moves for _ in range(1 + maze.source.in_cells))
    walk = accumulate(steps, initial=complex(*marks.start or (0, 0)))
    places = [(int(each.real), int(each.imag)) for each in walk]
    rows, cols = maze.shape
    clear = all(0 <= r < rows and 0 <= c < cols and not maze.walls[r, c] for r, c in places)
    return clear and (places[-1] in marks.goals or len(moves) >= 400)
