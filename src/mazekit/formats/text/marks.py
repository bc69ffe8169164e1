"""What symbols mean by custom, and the ends that they mark."""

from typing import NamedTuple

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.text.characters import Sheet
from mazekit.formats.text.headers import Notes
from mazekit.tilings.square import Position, Shape

WALLS = set("#*%Xx█▓■⬛🧱1")
FLOOR = set(" .-_0·⬜□░")
TRAIL = set("o<>^v:")  # what a solved picture adds
GOALS_OF = {"S": "EFGT", "A": "B", "P": "GE", "2": "3"}  # in either case


class Roles(NamedTuple):
    """The symbols that a legend or a convention gives each role."""

    walls: set[str]
    floor: set[str]
    start: set[str]
    goal: set[str]


class Convention(NamedTuple):
    """It holds for a file that has its wall, start and goal, and no symbol that it lacks.

    Five symbols or more prove it if all are there. Any other is then the unknown one.
    """

    wall: str
    floor: str
    start: str
    goal: str
    lone: bool = False  #: whether several of the goal's symbol are no goals


CONVENTIONS = {
    "course": Convention("*", " ", "S", "F"),
    "so_long": Convention("1", "0C", "P", "E"),  # C is a thing to collect.
    "trapped mouse": Convention("1", "0", "m", "e"),
    "FrozenLake": Convention("H", "F", "S", "G"),  # holes and frozen floor
    "Pac-Man": Convention("%", " oG1234", "P", ".", lone=True),  # capsules and ghosts
    "Pac-Man in #": Convention("#", " o", "P", ".", lone=True),
}
NO_ROLES = Roles(set(), set(), set(), set())


class Marks(NamedTuple):
    """A file's own ends, and the symbols that stood for them."""

    start: Position | None
    goals: list[Position]
    start_symbols: set[str]
    goal_symbols: set[str]
    unsure: bool = False  #: whether other symbols may be ends, so that gaps prove nothing


NO_MARKS = Marks(None, [], set(), set())


def customary(counts: dict[str, int]) -> Roles:
    """The roles that a named convention gives, if one holds."""
    for wall, floor, start, goal, lone in CONVENTIONS.values():
        own = {wall, start, goal, *floor}
        if {wall, start, goal} <= counts.keys() <= own or (len(own) > 4 and own <= counts.keys()):
            several = lone and counts[goal] > 1
            return Roles({wall}, {*floor, *goal * several}, {start}, {*goal * (not several)})
    return NO_ROLES


def find_marks(sheet: Sheet, counts: dict[str, int], request: Request, roles: Roles) -> Marks:
    """The marked ends among the symbols in `counts`. Doubt is an error unless the user chose."""
    if roles.floor:
        counts = {each: counts[each] for each in counts.keys() - roles.floor}
    starts, letters, unsure = roles.start & counts.keys(), "EFGT3", False
    for start, goal in GOALS_OF.items():
        if found := _among(start, counts) - roles.goal:
            if not request.wall or sum(map(counts.__getitem__, found)) == 1:
                starts, letters, unsure = starts or found, goal, False
                break
            letters, unsure = "", True  # With the walls named, a common letter is only floor.
    goals = roles.goal & counts.keys() or _among(letters, counts) - starts
    if request.wall or len({each.upper() for each in goals}) > 1:  # A common letter is floor.
        goals = {each for each in goals if counts[each] <= max(sum(counts.values()) / 2, 8)}
    if len({each.upper() for each in goals} if not request.wall else goals) > 1 and not roles.goal:
        if request.goal is None and not request.wall:
            where = sheet.where(sheet.find({max(goals)}, 1)[0])
            raise MazeError(
                f"{listing(goals)} could each mark the goal, as at {where}; give --goal ROW,COL"
            )
        unsure = True
    found_at = sheet.find(starts, min(sum(counts[each] for each in starts), 2))
    if len(found_at) > 1 and request.start is None:
        raise MazeError(
            f"the maze has more than one start: at {sheet.where(found_at[0])} and at"
            f" {sheet.where(found_at[1])}; keep one, or give --start ROW,COL"
        )
    places = [] if unsure else sheet.find(goals, sum(counts[each] for each in goals))
    return Marks(found_at[0] if len(found_at) == 1 else None, places, starts, goals, unsure)


def settle(maze: Maze, marks: Marks, notes: Notes, request: Request, *sizes: Shape) -> Maze:
    """The maze with its ends, once its size and the notes agree. `sizes` are other true ones."""
    numbers, cells = list(notes.above), maze.source.in_cells
    if len(numbers) > 1:
        rows, cols = maze.shape
        at = notes.size_at(maze.shape, *sizes)
        if at is None and rows % 2 and cols % 2:
            at, cells = notes.size_at((rows // 2, cols // 2)), True
        if at is not None:
            del numbers[: at + 2]
        elif len(numbers) not in (4, 5) or (marks.start and marks.goals):
            raise notes.contradiction(maze.shape)
    numbers = numbers[len(numbers) in (1, 5) :] + list(notes.below)  # A first one is a count.
    if (numbers or notes.words) and (request.start is None or request.goal is None):
        from mazekit.formats.text.notes import listed_ends

        marks = listed_ends(maze, marks, notes, numbers, cells)
    return with_ends(maze, request, marks.start, marks.goals, not marks.unsure)


def unknown_symbol(sheet: Sheet, strange: set[str], advice: str) -> MazeError:
    """The error for the first of some symbols that have no meaning."""
    position = sheet.find(strange, 1)[0]
    symbol = sheet.names[sheet.codes[position]]
    if symbol == "\ufffd":
        return MazeError(f"the text at {sheet.where(position)} is not UTF-8; save it as UTF-8")
    if symbol.lower() in ("nan", "inf", "infinity", "null", "none"):
        advice = "write 0 for open and 1 for wall"
    return MazeError(f"unknown symbol {symbol[:20]!r} at {sheet.where(position)}; {advice}")


def listing(symbols: set[str]) -> str:
    """Symbols for a message."""
    return " and ".join(repr(each[:20]) for each in sorted(symbols)[:4])


def _among(letters: str, counts: dict[str, int]) -> set[str]:
    return set(letters + letters.lower()) & counts.keys()
