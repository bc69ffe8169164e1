"""`mazekit check`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mazekit.cli import options, show
from mazekit.cli.console import print_json, printable
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.cli.solve import CostsFile, Diagonal, read_costs
from mazekit.errors import MazeError, brief
from mazekit.formats import sources
from mazekit.lab.checking import check
from mazekit.lab.compass import read_moves

WRONG = 1
# The first bytes of a program for Linux, macOS and Windows, and of a script.
_PROGRAM_HEADS = b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90", b"#!/"
Shortest = Annotated[bool, Option("--shortest", help="Pass only a shortest path.")]


@show.picture_options
@reading_options
def command(
    file: Annotated[str, Argument(metavar="MAZE", help="A maze file, or - for standard input.")],
    answer: Annotated[
        str,
        Argument(
            metavar="ANSWER",
            help='A text file, or -, with positions, moves, a picture with the path, or "no path".',
        ),
    ],
    start: options.Start = None,
    goal: options.Goal = None,
    diagonal: Diagonal = False,
    costs: CostsFile = None,
    shortest: Shortest = False,
    json: options.Json = False,
    output: options.Output = None,
    to: show.To = None,
    *,
    reading: Reading,
    picture: show.Picture,
) -> int:
    """Check an answer to a maze, and show its first fault.

    Exits with 0 if it is right, 1 if it is wrong, and 2 for bad input.

    Example: python mine.py maze.txt | mazekit check maze.txt - -o verdict.png
    """
    if file == answer == "-":
        raise MazeError("only one of MAZE and ANSWER can be standard input")
    show.check_output(output, picture, to, json=json)
    options.check_not_input(output, file, answer, costs)
    maze = read_maze(file, start, goal, reading)
    show.check_maze(maze, output, picture, to)
    terrain = {"costs": read_costs(costs, maze)} if costs else {}
    verdict = check(maze, _content(answer), diagonal=diagonal, **terrain)
    words = sys.stdout
    try:
        if output or not json:
            words = show.deliver(verdict, output, picture, format=to, breadcrumbs=not verdict)
    finally:
        if json:
            print_json(verdict.to_dict())
        else:
            note = printable(verdict.note)
            print(f"{note[0].upper()}{note[1:]}." if verdict else f"Wrong: {note}.", file=words)
    return 0 if (verdict.optimal if shortest else verdict.valid) else WRONG


def _content(file: str) -> bytes:
    if file != "-" and not Path(file).exists() and read_moves(file, slanted=True):
        raise MazeError(f"there is no file {brief(file)}; to check moves, pipe them in and write -")
    data = sources.content(sys.stdin.buffer if file == "-" else Path(file))
    if file.endswith(".py") or data.startswith(_PROGRAM_HEADS):
        solver = file if file.endswith(".py") else f"run:{file}"
        raise MazeError(f"{file!r} is a solver, not its answer: use solve with --solver {solver}")
    if sources.sniff(data) in ("picture", "npy", "xlsx"):
        raise MazeError("the answer must be text: positions, moves, or a picture in characters")
    return data
