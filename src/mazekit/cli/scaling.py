"""`mazekit scaling`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

import mazekit
from mazekit.cli import experimenting, options
from mazekit.core.errors import MazeError, brief, one_of
from mazekit.core.tables import resolve


def command(
    over: Annotated[str, Argument(metavar="OVER", help="size, particles, threads or density.")],
    file: Annotated[
        str | None, Argument(metavar="FILE", help="The maze for particles or threads.")
    ] = None,
    values: Annotated[
        str | None, Option(metavar="A,B,...", help="The values to sweep, such as 8,16,32.")
    ] = None,
    solvers: experimenting.Solvers = None,
    trials: Annotated[int | None, Option(metavar="N", help="Runs at each value.")] = None,
    size: Annotated[
        str | None, Option(metavar="RxC", help="The size of generated mazes, unless it is swept.")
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
    """Measure how work grows with size, falls with particles or threads, or ends with density.

    size fits the exponent k of n^k, for any solvers (by default brute-force). particles and
    threads give the gas's speed-up and efficiency. density gives the solvable share of noise.

    Example: mazekit scaling size --solver brute-force --values 16,32,64,128 -o growth.png
    """
    sweeps = resolve("experiments.sweep:SWEEPS")
    kind = sweeps[one_of("sweep", over, sweeps)]
    to_write = experimenting.check_outputs(kind, outputs, panels, theme)
    files = [file] if file else None
    chosen = experimenting.mazes(files, size, start, goal, wall, format)
    chosen |= options.given(
        values=None if values is None else _parse_values(values),
        solvers=solvers or None,
        trials=trials,
        algorithm=algorithm,
        braid=braid,
        bias=bias,
        density=density,
        ends=ends,
        particles=particles,
        device=device,
        threads=threads,
        seed=seed,
        max_steps=max_steps,
        timeout=timeout,
    )
    sweep = partial(mazekit.scaling, over, **chosen)
    return experimenting.conduct(sweep, scheduler, to_write, json)


def _parse_values(text: str) -> list[float]:
    try:
        return [float(each) for each in text.replace(",", " ").replace(";", " ").split()]
    except ValueError:
        raise MazeError(f"--values takes numbers, such as 8,16,32, not {brief(text)}") from None
