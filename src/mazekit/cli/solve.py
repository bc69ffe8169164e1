"""`mazekit solve`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Option

import mazekit
from mazekit.cli import options, show
from mazekit.cli.console import EXIT_STATUS, GAVE_UP, duration, print_json, printable
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.cli.waiting import watching
from mazekit.cli.walk_options import Drift, Rule
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.tables import resolve
from mazekit.core.wording import number
from mazekit.errors import MazeError
from mazekit.solvers.table import SOLVERS, HeuristicName, look_up

OWN_SOLVERS = 'Or your own: FILE.py:FUNCTION, or a program as "run:./a.out {maze}".'
Diagonal = Annotated[bool, Option("--diagonal", help="Allow diagonal moves, at √2.")]
CostsFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Each square's cost of entry, as a table, list, .npy or .xlsx."),
]
_HEURISTICS = f"A*'s estimate: {', '.join(get_args(HeuristicName))}, or FILE.py:FUNCTION."
Heuristic = Annotated[str | None, Option(metavar="NAME", help=_HEURISTICS)]
Weight = Annotated[float | None, Option(metavar="W", help="A* orders by g + W x h. Default: 1.")]
Hand = Annotated[str | None, Option(metavar="SIDE", help="The hand on the wall: left or right.")]

solver_options = options.option_group(
    "solving",
    {
        "diagonal": Diagonal,
        "heuristic": Heuristic,
        "weight": Weight,
        "hand": Hand,
        "particles": options.Particles,
        "rule": Rule,
        "drift": Drift,
        "device": options.Device,
    },
)


@show.picture_options
@reading_options
@solver_options
def command(
    file: options.File,
    solver: Annotated[
        str, Option(metavar="NAME", help=f"One of: {', '.join(SOLVERS)}. {OWN_SOLVERS}")
    ] = "shortest",
    start: options.Start = None,
    goal: options.Goal = None,
    threads: options.Threads = None,
    seed: options.Seed = None,
    costs: CostsFile = None,
    max_steps: options.MaxSteps = None,
    timeout: Annotated[float | None, Option(metavar="S", help="Give up after S seconds.")] = None,
    path: Annotated[bool, Option("--path", help="List the path as (row, col).")] = False,
    breadcrumbs: Annotated[
        bool, Option("--breadcrumbs", help="Also mark the dead ends that were tried.")
    ] = False,
    watch: Annotated[bool, Option("--watch", help="Animate the solver in the terminal.")] = False,
    json: options.Json = False,
    output: options.Output = None,
    to: show.To = None,
    *,
    solving: dict[str, Any],
    reading: Reading,
    picture: show.Picture,
) -> int:
    """Solve a maze file, and show the way.

    Exits with 0 if solved, 1 if there is no path, 2 for bad input, and 3 if it gave up or
    a solver of your own gave a wrong answer.

    Example: mazekit solve maze.txt --solver gas --particles 5000 -o gas.gif
    """
    if (spec := solver.partition(":"))[0] in SOLVERS and "=" in spec[2]:  # as `compare` takes it
        typed = "--" + spec[2].replace("_", "-").replace(",", " --").replace("=", " ")
        raise MazeError(f"solve takes a solver's options apart: --solver {spec[0]} {typed}")
    with redirect_stdout(sys.stderr):  # What a user's own code prints is not our result.
        name, row = look_up(solver)
    if watch and (json or output or to):
        raise MazeError("--watch draws on the screen, so it cannot go with --json, -o or --to")
    show.check_output(output, picture, to, json=json)
    options.check_not_input(output, file, costs)
    maze = read_maze(file, start, goal, reading)
    show.check_maze(maze, output, picture, to)
    chosen = solving | options.given(
        seed=seed, threads=threads, max_steps=max_steps, timeout=timeout
    )
    if costs:
        chosen["costs"] = read_costs(costs, maze)
    with watching(maze, name, chosen) as progress, redirect_stdout(sys.stderr):
        result = mazekit.solve(maze, name if row.address else row, progress=progress, **chosen)
    words, is_wrong = sys.stdout, result.status == "wrong"
    try:
        if watch:
            words = show.watch(result, **picture)
        elif output or not json:
            breadcrumbs = breadcrumbs or is_wrong
            words = show.deliver(result, output, picture, format=to, breadcrumbs=breadcrumbs)
    finally:  # A long run's answer is still printed when its picture cannot be made.
        if json:
            print_json(result.to_dict() | resolve("formats:in_its_own_terms")(result))
        else:
            print(summary(result, resolve("formats:length_in_cells")(result)), file=words)
    if path and not json:
        words.writelines(f"{tuple(position)}\n" for position in result.path.tolist())
    return GAVE_UP if is_wrong else EXIT_STATUS[result.status]


def summary(result: Result, cells: int | None = None) -> str:
    """The result in a line or two of words."""
    if result.status == "no-path":
        return "No path exists."
    work = f"{result.steps:,} steps, {duration(result.seconds)}"
    work += "" if result.seed is None else f", seed {result.seed}"
    if result.status == "wrong":
        return printable(f"Wrong answer from {result.solver}: {result.note} ({work}).")
    if result.length is None:
        return printable(f"Gave up with {result.solver}: {result.note} ({work}).")
    length = number(result.length)
    length += "" if cells is None else f" ({cells:,} cells)"
    lines = [f"Solved by {printable(result.solver)}: length {length}, {work}."]
    if "winner" in result.details:
        who = f"Particle {result.winner:,} of {result.particles:,}"
        lines.append(f"{who} won, with {result.moves:,} real moves.")
    if result.note:
        lines.append(f"Note: {result.note}.")
    return "\n".join(lines)


def read_costs(file: Path, maze: Maze | None = None) -> Any:
    """The numbers in the file that --costs names."""
    return resolve("formats.costs:load_costs")(file, maze)
