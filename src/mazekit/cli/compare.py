"""`mazekit compare`."""

from typing import Annotated, Any

from typer import Argument

import mazekit
from mazekit.cli.experimenting import run_experiment, shared_options
from mazekit.cli.measuring import PLOT_OPTIONS
from mazekit.cli.options import option_group
from mazekit.core.tables import resolve
from mazekit.errors import MazeError

_LOOKS = PLOT_OPTIONS | {
    "duration": (float, "S", "A race page's seconds. Default: 10."),
    "style": (str, "NAME", "A race page's walls: thin or blocks."),
}


@option_group("looks", _LOOKS)
@shared_options
def command(
    files: Annotated[
        list[str] | None, Argument(metavar="FILE", help="Maze files, or - for standard input.")
    ] = None,
    *,
    looks: dict[str, Any],
    **shared: Any,
) -> int | None:
    """Compare solvers over many trials, on the same mazes and seeds.

    By default bfs, brute-force, random-mouse and gas have 30 trials. With --size in place of
    files, each trial gets a fresh maze. -o race.html writes a page on which the solvers race.
    Ctrl-C keeps the finished runs.

    Example: mazekit compare maze.txt --solver gas:particles=10 --solver gas -o runs.csv
    """
    if bool(files) == bool(shared["size"]):
        raise MazeError("compare needs either maze files, or --size to generate mazes")
    kind = resolve("experiments.comparison:Comparison")
    return run_experiment(kind=kind, experiment=mazekit.compare, files=files, looks=looks, **shared)
