"""What `compare` and `scaling` share: their options, and running, printing and saving."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from mazekit.cli import options
from mazekit.cli.console import INTERRUPTED, notice, print_json, progress_bar
from mazekit.core.errors import MazeError
from mazekit.core.tables import resolve
from mazekit.solvers.table import SOLVERS

Solvers = Annotated[
    list[str] | None,
    Option(
        "--solver",
        metavar="NAME[:OPTION=VALUE,...]",
        help=f"A solver, such as gas:particles=10. Repeatable. One of: {', '.join(SOLVERS)}.",
        autocompletion=lambda: list(SOLVERS),
    ),
]
Algorithm = Annotated[
    str | None, Option(metavar="NAME", help="The generator. Default: backtracker.")
]
Braid = Annotated[float | None, Option(metavar="SHARE", help="Dead ends to remove, 0 to 1.")]
Bias = Annotated[float | None, Option(metavar="SHARE", help="The generator's bias, 0 to 1.")]
Density = Annotated[float | None, Option(metavar="SHARE", help="The walls of noise or a cave.")]
Ends = Annotated[
    str | None, Option(metavar="HOW", help="Generated ends: corners, border, random or farthest.")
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
Panels = Annotated[
    list[str] | None,
    Option("--panel", metavar="NAME", help="Plot only this, such as steps or seconds. Repeatable."),
]
Theme = Annotated[str, Option(metavar="NAME", help="A plot's colours: light or dark.")]


def mazes(
    files: list[str] | None,
    size: str | None,
    start: str | None,
    goal: list[str] | None,
    wall: str | None,
    format: str | None,
) -> dict[str, Any]:
    """The library's arguments for the mazes that these options read or describe."""
    chosen = options.given(size=size and options.parse_size(size))
    if files:
        read = {file: options.read_maze(file, start, goal, wall, format) for file in files}
        return chosen | {"maze": read}
    if wall or format:
        raise MazeError("--wall and --format are for maze files")
    goals = [options.parse_end(each) for each in goal or []]
    ends = {
        "start": start and options.parse_end(start),
        "goal": goals[0] if len(goals) == 1 else goals or None,
    }
    return chosen | options.given(**ends)


def check_outputs(
    kind: Any, outputs: list[Path] | None, panels: list[str] | None, theme: str
) -> dict[Path, dict[str, Any]]:
    """Each file with its options. A mistake shows now, and not after a long experiment."""
    resolve("render.look:choose")({"theme": theme})
    plot = {"theme": theme, "panels": panels and kind.check_panels(panels)}
    files: dict[Path, dict[str, Any]] = {}
    for output in outputs or []:
        taken = {"csv": {}, "json": {}, "html": {"theme": theme}}
        files[output] = taken.get(kind.kind_of(output), plot)
        if not output.parent.is_dir():
            raise MazeError(f"cannot write {str(output)!r}: there is no such folder")
    return files


def conduct(
    experiment: Callable[..., Any],
    scheduler: str | None,
    files: dict[Path, dict[str, Any]],
    json: bool,
) -> int:
    """Run an experiment, then save and print what has finished, also after Ctrl-C."""
    try:
        with (
            resolve("core.executors:connected")(scheduler) as executor,
            progress_bar("running", "runs") as progress,
        ):
            found = experiment(executor=executor, progress=progress)
    except KeyboardInterrupt as interrupt:
        found = getattr(interrupt, "partial", None)
        if found is None or not found.runs:
            raise
    try:  # The runs go first: they are what a second Ctrl-C or a closed pipe must not lose.
        for file in sorted(files, key=lambda file: bool(files[file])):
            found.save(file, **files[file])
            notice(f"Wrote {file}")
    finally:
        if json:
            print_json(found.to_dict())
        else:
            print(found)
    return INTERRUPTED if found.interrupted else 0
