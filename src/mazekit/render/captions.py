"""Results in words: a solver's label, a summary, and the key to a picture's numbers."""

import re

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.tables import resolve
from mazekit.render.scene import NUMBERS
from mazekit.tilings.square import is_lattice

TICKING = ("gas", "random-walk")  #: the solvers whose steps are ticks

_UNNAMED_OPTIONS = ("seed", "threads", "device", "particles")


def label(result: Result) -> str:
    """A solver's name with the options that shape its run."""
    words = [result.solver]
    if result.solver == "gas":
        words.append(_counted(result.particles, "particle"))
    for name, value in result.options.items():
        if name == "weight":
            words.append(f"weight {value:g}")
        elif name not in _UNNAMED_OPTIONS and value is not None and value is not False:
            words.append(f"{value} {name}" if isinstance(value, str) else name)
    return ", ".join(words)


def unit(result: Result) -> str:
    """What one of a solver's steps is called."""
    return "tick" if result.solver in TICKING else "step"


def summary(result: Result) -> str:
    """A result in one line."""
    if result.status == "paused":
        return f"{label(result)} · {unit(result)} {result.steps:,}"
    if _is_verdict(result):
        return result.note
    outcome = result.status.replace("-", " ")
    if result.length is not None:
        outcome = f"length {round(result.length, 1):,}"
    return f"{label(result)} · {outcome} after {_counted(result.steps, unit(result))}"


def size_of(maze: Maze) -> str:
    """A maze's size in words, with a true multiplication sign."""
    return maze.tiling.size_in_words().replace(" x ", " × ")


def key(layers: tuple[str, ...] | None) -> str:
    """Which number stands where in a square."""
    names = [name for name in NUMBERS if name in (layers or ())]
    if len(names) < 2:
        return "".join(f"numbers: {name}" for name in names)
    return f"{names[-1]} above, {' | '.join(names[:-1])} below"


def usual_caption(thing: Maze | Result, layers: tuple[str, ...] | None) -> str:
    """What a still needs said: the step of a pause, the fault of an answer, the numbers' key."""
    parts = [key(layers)]
    if isinstance(thing, Result) and (thing.status == "paused" or _is_verdict(thing)):
        parts.insert(0, summary(thing))
    return " · ".join(filter(None, parts))


def filled_in(caption: str, maze: Maze, number: int = 1) -> str:
    """A user's caption, with this maze's {number}, {size}, {seed} and {rating}."""

    def field(found: re.Match[str]) -> str:
        if found[1] == "size":
            if maze.on_squares and is_lattice(maze.walls, strictly=False):
                return f"{maze.shape[0] // 2} × {maze.shape[1] // 2}"
            return size_of(maze)
        if found[1] == "rating":
            rating = resolve("puzzles.rating:rating")(maze)
            return "none" if rating is None else f"{rating:.1f}"
        return str(number if found[1] == "number" else "none" if maze.seed is None else maze.seed)

    return re.sub(r"\{(number|size|seed|rating)\}", field, caption)


def _is_verdict(result: Result) -> bool:
    return "fault" in result.details and bool(result.note)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
