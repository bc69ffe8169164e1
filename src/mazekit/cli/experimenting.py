"""What `compare` and `scaling` share: their options, and running, printing and saving."""

import inspect
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from mazekit.cli.console import notice, print_json, progress_bar
from mazekit.cli.generate import generator_options
from mazekit.cli.measuring import planned
from mazekit.cli.options import (
    Goal,
    Json,
    MaxSteps,
    Scheduler,
    Seed,
    Start,
    Threads,
    count_option,
    given,
    parse_end,
    parse_size,
)
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.cli.solve import OWN_SOLVERS, CostsFile, read_costs, solver_options
from mazekit.core.tables import resolve
from mazekit.errors import MazeError
from mazekit.solvers.table import SOLVERS

Solvers = Annotated[
    list[str] | None,
    Option(
        "--solver",
        metavar="NAME",
        help=f"Repeatable, and takes options, as gas:particles=10. One of: {', '.join(SOLVERS)}."
        f" {OWN_SOLVERS}",
    ),
]
Trials = Annotated[int | None, count_option("Runs of each solver on each maze or value.")]
Size = Annotated[
    str | None, Option(metavar="RxC", help="Generate mazes of this size; N for rings.")
]
Algorithm = Annotated[
    str | None, Option(metavar="NAME", help="Generate by this. Default: backtracker.")
]
Timeout = Annotated[float, Option(metavar="S", help="Censor a run after S seconds; inf for never.")]
Outputs = Annotated[
    list[Path] | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the runs (.csv, .json) or a plot (.png, .svg, .pdf). Repeatable.",
    ),
]


@generator_options
@reading_options
@solver_options
def run_experiment(
    kind: Any,
    experiment: Callable[..., Any],
    files: list[str] | None,
    looks: dict[str, Any],
    *,
    solvers: Solvers = None,
    trials: Trials = None,
    seed: Seed = None,
    timeout: Timeout = 10.0,
    max_steps: MaxSteps = None,
    outputs: Outputs = None,
    json: Json = False,
    threads: Threads = None,
    costs: CostsFile = None,
    scheduler: Scheduler = None,
    solving: dict[str, Any],
    reading: Reading,
    size: Size = None,
    algorithm: Algorithm = None,
    options: dict[str, Any],
) -> None:
    """Run an experiment whose answer is of the class `kind`, and deliver it."""
    kind.check_panels(looks.get("panels"))
    resolve("render.look:choose")({name: it for name, it in looks.items() if name != "panels"})
    to_write = planned(outputs, looks, kind.kinds, [*(files or []), costs])
    mazes = _mazes(files, size, reading, options)
    chosen = (
        mazes
        | solving
        | given(
            solvers=_split(solvers) if solvers else None,
            trials=trials,
            seed=seed,
            timeout=timeout,
            max_steps=max_steps,
            threads=threads,
            costs=costs and read_costs(costs, next(iter(mazes.get("maze", {}).values()), None)),
            algorithm=algorithm,
        )
    )
    for each in to_write:
        if each.kind == "html":
            _check_race(chosen, each.file, each.options)
    found, interruption = _run(experiment, chosen, scheduler)
    try:  # The runs go first: they are what a second Ctrl-C or a closed pipe must not lose.
        for each in to_write:
            found.save(each.file, **each.options)
            notice(f"Wrote {each.file}")
    finally:
        if json:
            print_json(found.to_dict())
        else:
            print(found)
    if interruption:
        sys.stdout.flush()
        raise interruption


def shared_options(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give a command the options of `run_experiment`, in place of its `**shared`."""
    *own, _ = inspect.signature(command).parameters.values()
    ends = {"start": Start, "goal": Goal}  # Unlike a new maze, a file may have several goals.
    shared = [
        each.replace(annotation=ends.get(name, each.annotation))
        for name, each in inspect.signature(run_experiment).parameters.items()
        if each.kind is each.KEYWORD_ONLY
    ]
    command.__dict__["__signature__"] = inspect.Signature(own + shared)
    command.__annotations__ = {each.name: each.annotation for each in own + shared}
    return command


def _split(solvers: list[str]) -> list[str]:
    """`dfs,bfs` names two solvers, but after a colon the commas part one solver's options."""
    return [name for each in solvers for name in ([each] if ":" in each else each.split(","))]


def _mazes(
    files: list[str] | None,
    size: str | None,
    reading: Reading,
    options: dict[str, Any],
) -> dict[str, Any]:
    """The library's arguments for the mazes that these options read or describe."""
    chosen = options | given(size=size and parse_size(size))
    start, goals = chosen.pop("start", None), chosen.pop("goal", None)
    if files:
        return chosen | {"maze": {file: read_maze(file, start, goals, reading) for file in files}}
    if reading:
        raise MazeError(f"--{next(iter(reading)).replace('_', '-')} is for maze files")
    ends = [parse_end(each) for each in goals or []]
    goal = ends[0] if len(ends) == 1 else ends or None
    return chosen | given(start=start and parse_end(start), goal=goal)


def _check_race(arguments: dict[str, Any], file: Path, look: dict[str, Any]) -> None:
    """Refuse now what the race page of the first trial could not show."""
    resolve("render.race:check_lanes")(len(arguments.get("solvers", ())))
    if "maze" in arguments:
        maze = next(iter(arguments["maze"].values()))
    else:  # Another seed's maze has the same size and kind.
        algorithm = arguments.get("algorithm", "backtracker")
        maze = resolve("experiments.entrants:recipe")(arguments["size"], algorithm, {**arguments})
        maze = maze.make(0)
    resolve("render.saving:check_fit")(maze, file, look)


def _run(
    experiment: Callable[..., Any], arguments: dict[str, Any], scheduler: str | None
) -> tuple[Any, BaseException | None]:
    """The experiment's answer, or as much of it as there is and what cut it short."""
    try:
        with (
            resolve("core.executors:connected")(scheduler) as executor,
            progress_bar("running", "runs") as progress,
            redirect_stdout(sys.stderr),  # What a user's solver prints is not our result.
        ):
            return experiment(**arguments, executor=executor, progress=progress), None
    except (KeyboardInterrupt, MazeError) as interruption:
        found = getattr(interruption, "partial", None)
        if found is None or not found.runs:
            raise
        return found, interruption
