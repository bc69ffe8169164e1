"""`mazekit predict`."""

import math
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Option

import mazekit
from mazekit.cli import options, walk_options
from mazekit.cli.console import GAVE_UP, NO_PATH, notice, print_json
from mazekit.cli.measuring import parse_numbers
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.core.files import writing
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, one_of, real
from mazekit.kernels.arrays import Array
from mazekit.solvers.table import SOLVERS

_QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]
_GRIDS = (".npy", ".csv")
_RANDOM = [name for name, row in SOLVERS.items() if "seed" in row.options]


@reading_options
def command(
    file: options.File,
    solver: Annotated[
        str,
        Option(
            metavar="NAME", help=f"One of: {', '.join(_RANDOM)}.", autocompletion=lambda: _RANDOM
        ),
    ] = "gas",
    particles: options.Particles = None,
    rank: Annotated[
        int | None, options.count_option("Which arrival: 1, the default, is the winner.")
    ] = None,
    rule: walk_options.Rule = None,
    drift: walk_options.Drift = None,
    quantile: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Give the ticks by which these shares of races have ended."),
    ] = None,
    cdf: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Give the chances of an exit by these ticks."),
    ] = None,
    density: Annotated[
        int | None, options.count_option("Write each position's chance at tick N to -o's file.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The density, as .npy or .csv."),
    ] = None,
    start: options.Start = None,
    goal: options.Goal = None,
    no_goals: Annotated[
        bool, Option("--no-goals", help="Give only the density, with no goal.")
    ] = False,
    json: options.Json = False,
    *,
    reading: Reading,
) -> int:
    """Work out how many steps a random solver will take, without running it.

    Every figure is within 0.1%. Exits with 1 if there is no path, and with 3 if it cannot vouch
    for a figure, which is then left out.

    Example: mazekit predict maze.txt --particles 1000000 --quantile 0.99
    """
    solver = one_of("solver", solver, SOLVERS)
    asked = parse_numbers("--quantile", *quantile or [])
    shares = [real("--quantile", share, 0, 1) for share in asked or _QUANTILES]
    ticks = [math.floor(real("--cdf", it, 0, 1e30)) for it in parse_numbers("--cdf", *cdf or [])]
    if solver == "random-mouse" and (quantile or cdf or density is not None):
        raise MazeError(
            "only the mean of random-mouse is known, not --quantile, --cdf or --density"
        )
    if (density is None) != (output is None) or (output and output.suffix.lower() not in _GRIDS):
        raise MazeError("--density TICK and -o go together, with a file that ends in .npy or .csv")
    if no_goals and (goal or quantile or cdf or json or not output):
        raise MazeError("--no-goals leaves only --density: no --goal, --quantile, --cdf or --json")
    if output:
        options.check_target(output)
        options.check_not_input(output, file)
    maze = read_maze(file, start, goal, reading)
    maze = maze.with_ends(goal=[]) if no_goals else maze
    chosen = options.given(particles=particles, rank=rank, rule=rule, drift=drift)
    found: Any = mazekit.predict(maze, solver=solver, **chosen)
    refusals: list[MazeError] = []

    def vouched(figure: Callable[[], Any]) -> Any:
        try:
            return None if (value := figure()) == math.inf else value
        except resolve("gas.prediction:CannotVouch") as refusal:
            refusals.append(refusal)
            return None

    if output:
        vouched(lambda: _write_grid(found.density(density), output))
        if not maze.goals:
            return _status(refusals, 0)
    figures = {"solver": solver, "solvable": found.solvable, "mean": vouched(lambda: found.mean)}
    if solver == "random-mouse":
        figures["turns_at_crossroads"] = found.turns_at_crossroads
    else:
        figures |= {
            "particles": found.particles,
            "rank": found.rank,
            "goals": maze.goals,
            "exits": vouched(lambda: found.exits.tolist()),
            "earliest": vouched(lambda: found.earliest),
            "median": vouched(lambda: found.median),
            "quantiles": {share: vouched(partial(found.quantile, share)) for share in shares},
            "cdf": {tick: vouched(partial(found.cdf, tick)) for tick in ticks},
        }
    if json:
        print_json(figures)
    else:
        print(_in_words(figures) if found.solvable else "No path exists.")
    return _status(refusals, 0 if found.solvable else NO_PATH)


def _status(refusals: list[MazeError], otherwise: int) -> int:
    for refusal in dict.fromkeys(map(str, refusals)):
        notice(f"mazekit: {refusal}")
    return GAVE_UP if refusals else otherwise


def _write_grid(values: Array, output: Path) -> None:
    """In a CSV file, levels lie one below another."""
    with writing(output) as file:
        if output.suffix.lower() == ".npy":  # Given a real file, NumPy hides why a write failed.
            np.save(buffer := BytesIO(), values)
            file.write(buffer.getbuffer())
        else:
            np.savetxt(file, values.reshape(-1, values.shape[-1]), "%.12g", ",")


def _in_words(figures: dict[str, Any]) -> str:
    if "particles" not in figures:
        turning = ", turning at crossroads too" if figures["turns_at_crossroads"] else ""
        return f"The random mouse takes {_steps(figures['mean'])} steps on average{turning}."
    rows = {"mean": _steps(figures["mean"]), "earliest": _steps(figures["earliest"])}
    for share, tick in figures["quantiles"].items():
        rows[f"{100 * share:.12g}% by"] = "no tick" if share == 1 and not tick else _steps(tick)
    for tick, chance in figures["cdf"].items():
        tiny = chance == 0 and tick >= figures["earliest"]
        shown = "unknown" if chance is None else "below 1e-12" if tiny else f"{chance:.4g}"
        rows[f"chance by {tick:,}"] = shown
    if len(goals := figures["goals"]) > 1:
        for goal, share in zip(goals, figures["exits"] or [None] * len(goals), strict=True):
            rows[f"share of {goal}"] = "unknown" if share is None else f"{share:.4g}"
    count, rank = figures["particles"], figures["rank"]
    which = "The exit tick" if rank == 1 else f"The tick of arrival {rank:,}"
    title = f"{which} of {count:,} particle{'s' * (count > 1)}, to within 0.1%:"
    left, right = max(map(len, rows)), max(map(len, rows.values()))
    return "\n".join([title, *(f"  {name:<{left}}  {rows[name]:>{right}}" for name in rows)])


def _steps(value: float | None) -> str:
    if value is None:
        return "unknown"
    return f"{value:,.0f}" if value >= 1e5 else f"{value:,.6g}"
