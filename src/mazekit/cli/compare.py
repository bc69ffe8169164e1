"""`mazekit compare`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

import mazekit
from mazekit.cli import experimenting, options
from mazekit.core.errors import MazeError
from mazekit.core.tables import resolve


def command(
    files: Annotated[
        list[str] | None, Argument(metavar="FILE", help="Maze files, or - for standard input.")
    ] = None,
    solvers: experimenting.Solvers = None,
    trials: Annotated[
        int | None,
        Option(metavar="N", help="Runs of each solver on each maze. Default: 30 in all."),
    ] = None,
    size: Annotated[
        str | None, Option(metavar="RxC", help="In place of files, a fresh maze for each trial.")
    ] = None,
    algorithm: experimenting.Algorithm = None,
    braid: experimenting.Braid = None,
    bias: experimenting.Bias = None,
    density: experimenting.Density = None,
    ends: experimenting.Ends = None,
    start: options.Start = None,
    goal: options.Goal = None,
    wall: options.Wall = None,
    format: options.Format = None,
    particles: options.Particles = None,
    device: options.Device = None,
    diagonal: Annotated[
        bool, Option("--diagonal", help="Diagonals, for solvers that can.")
    ] = False,
    threads: options.Threads = None,
    seed: options.Seed = None,
    max_steps: options.MaxSteps = None,
    timeout: experimenting.Timeout = 10.0,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    outputs: experimenting.Outputs = None,
    panels: experimenting.Panels = None,
    theme: experimenting.Theme = "light",
) -> int:
    """Compare solvers over many trials, on the same mazes and seeds.

    By default bfs, brute-force, random-mouse and gas. -o race.html writes a page on which they
    race. Ctrl-C keeps the finished runs.

    Example: mazekit compare maze.txt --solver gas:particles=10 --solver gas -o runs.csv
    """
    if bool(files) == bool(size):
        raise MazeError("compare needs either maze files, or --size to generate mazes")
    kind = resolve("experiments.comparison:Comparison")
    to_write = experimenting.check_outputs(kind, outputs, panels, theme)
    chosen = experimenting.mazes(files, size, start, goal, wall, format)
    chosen |= options.given(
        solvers=solvers or None,
        trials=trials,
        algorithm=algorithm,
        braid=braid,
        bias=bias,
        density=density,
        ends=ends,
        particles=particles,
        device=device,
        diagonal=diagonal,
        threads=threads,
        seed=seed,
        max_steps=max_steps,
        timeout=timeout,
    )
    return experimenting.conduct(partial(mazekit.compare, **chosen), scheduler, to_write, json)
