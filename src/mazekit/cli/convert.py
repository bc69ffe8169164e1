"""`mazekit convert`: read a maze in any format and write it in another."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mazekit
from mazekit.cli.console import notice
from mazekit.cli.options import File, Goal, Output, Start
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.cli.show import Picture, check_output, deliver, picture_options
from mazekit.core.tables import check_options
from mazekit.errors import MazeError, one_of
from mazekit.formats import encode
from mazekit.formats.table import FORMATS

_WRITTEN = [name for name, row in FORMATS.items() if row.writer]
_PICTURES = ("png", "svg", "pdf")
_KINDS = f"{', '.join(_WRITTEN)}, png, svg or pdf"

Target = Annotated[
    Path | None, Argument(metavar="[OUTPUT]", help="The file to write. Default: standard output.")
]
To = Annotated[
    str | None, Option(metavar="NAME", help=f"What to write, if no suffix tells: {_KINDS}.")
]


@picture_options
@reading_options
def command(
    file: File,
    target: Target = None,
    output: Output = None,
    to: To = None,
    start: Start = None,
    goal: Goal = None,
    *,
    reading: Reading,
    picture: Picture,
) -> None:
    """Write a maze in another format. One that would lose a wall is refused.

    Example: mazekit convert maze.png maze.txt --to drawing
    """
    if target and output:
        raise MazeError("name the output once: after FILE, or with -o")
    output = None if str(target or output) == "-" else target or output
    if output:
        kind = check_output(output, picture, to)
    else:
        kind = one_of("format", to or "text", [*_WRITTEN, *_PICTURES])
        check_options("standard output", picture, picture if kind in _PICTURES else ())
        binary = kind != "svg" if kind in _PICTURES else FORMATS[kind].binary
        if binary and sys.stdout.isatty():
            raise MazeError(f"{kind} is not text; name a file to write")
    maze = read_maze(file, start, goal, reading)
    if output:
        deliver(maze, output, picture, format=to)
    elif kind in _PICTURES:
        mazekit.save(maze, sys.stdout.buffer, kind, **picture)
    else:
        sys.stdout.buffer.write(encode(maze, str(kind)))
    if kind in FORMATS and not FORMATS[kind].keeps_ends and (maze.start or maze.goals):
        notice(f"note: {kind} does not store the start and the goal")
    written = maze.source.style if kind == "text" else kind
    if maze.costs is not None and maze.on_squares and kind in FORMATS and written != "digits":
        notice(f"note: {kind} does not store the costs; --to digits does")
