"""`mazekit analyze`."""

from typing import Annotated, Any

from typer import Option

import mazekit
from mazekit.cli import options
from mazekit.cli.console import notice, print_json
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.errors import MazeError

# Up to these, the difficulty takes a few seconds at most.
_QUICK_LOOPS = 500_000
_QUICK_SQUARES = 20_000_000


@reading_options
def command(
    file: options.File,
    start: options.Start = None,
    goal: options.Goal = None,
    difficulty: Annotated[
        bool | None,
        Option(
            "--difficulty/--no-difficulty",
            help="Work out the difficulty. Default: yes, unless that would be slow.",
        ),
    ] = None,
    json: options.Json = False,
    *,
    reading: Reading,
) -> None:
    """Count a maze's dead ends, junctions and loops, and rate its difficulty.

    The rating is how hard a person finds it. The difficulty is the exact mean number of ticks
    that a random walk takes to solve it.

    Example: mazekit generate 30x30 | mazekit analyze -
    """
    found = mazekit.analyze(read_maze(file, start, goal, reading))
    rated = found.maze.grid.size <= _QUICK_SQUARES
    if not json:  # Printed first, so that nobody waits for the difficulty to see the rest.
        _print({"size": found.maze.tiling.size_in_words()} | _facts(found))
        if rated and found.solvable:
            _print({"rating": f"{found.rating:,.1f} for a person; 0 is a maze with no decision"})
    if difficulty is None:
        difficulty = found.loops <= _QUICK_LOOPS and found.open_squares <= _QUICK_SQUARES
        if found.solvable and not difficulty:
            notice("The difficulty of a maze this large takes a while: ask with --difficulty.")
    try:
        figures = found.to_dict(difficulty, rated)
    except MazeError as error:
        notice(f"mazekit: no difficulty: {error}")
        figures = found.to_dict(False, rated)
    if json:
        print_json(figures)
    elif figures["difficulty"] is not None:
        _print({"random walk": f"{figures['difficulty']:,.1f} ticks, on average (the difficulty)"})


def _facts(found: Any) -> dict[str, str]:
    counted = ("open_squares", "components", "loops", "dead_ends", "junctions")
    facts = {name.replace("_", " "): f"{getattr(found, name):,}" for name in counted}
    facts = {f"open {found.maze.tiling.unit}s": facts.pop("open squares")} | facts
    facts["perfect"] = "yes" if found.perfect else "no"
    if found.solvable:
        return facts | {"length": f"{found.length:,}", "decisions": f"{found.decisions:,}"}
    why = "give --start and --goal" if found.solvable is None else "no path exists"
    return facts | {"length": f"none: {why}"}


def _print(facts: dict[str, str]) -> None:
    print("\n".join(f"{name:<14}{value}" for name, value in facts.items()), flush=True)
