"""`mazekit scaling`."""

from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

import mazekit
from mazekit.cli.experimenting import run_experiment, shared_options
from mazekit.cli.measuring import PLOT_OPTIONS, parse_numbers
from mazekit.cli.options import option_group
from mazekit.core.tables import resolve
from mazekit.errors import one_of

_SWEEPS = "experiments.sweep:SWEEPS"


@option_group("looks", PLOT_OPTIONS)
@shared_options
def command(
    over: Annotated[
        str,
        Argument(
            metavar="OVER",
            help="size, particles, threads or density.",
            autocompletion=lambda: list(resolve(_SWEEPS)),
        ),
    ],
    file: Annotated[
        str | None, Argument(metavar="FILE", help="The maze for particles or threads.")
    ] = None,
    values: Annotated[
        str | None, Option(metavar="A,B,...", help="The values to sweep, such as 8,16,32.")
    ] = None,
    weak: Annotated[
        bool, Option("--weak", help="threads: grow the particles, or else the maze, with them.")
    ] = False,
    *,
    looks: dict[str, Any],
    **shared: Any,
) -> int | None:
    """Measure how work grows with size, falls with particles or threads, or ends with density.

    size fits the exponent k of n^k, for any solvers (by default brute-force). particles and
    threads give the gas's speed-up and efficiency; threads also the serial share, and it takes a
    program of your own. density gives the solvable share of noise.

    Example: mazekit scaling size --solver brute-force --values 16,32,64,128 -o growth.png
    """
    sweeps = resolve(_SWEEPS)
    kind = sweeps[one_of("sweep", over, sweeps)]
    numbers = None if values is None else parse_numbers("--values", values)
    sweep, files = partial(mazekit.scaling, over, numbers, weak=weak), [file] if file else None
    return run_experiment(kind=kind, experiment=sweep, files=files, looks=looks, **shared)
