"""`mazekit grade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mazekit.cli import options
from mazekit.cli.check import Shortest
from mazekit.cli.console import notice, print_json, progress_bar
from mazekit.cli.reading import Reading, reading_options
from mazekit.cli.solve import CostsFile, Diagonal, read_costs
from mazekit.core.files import descriptor_of
from mazekit.errors import MazeError
from mazekit.experiments.grading import MAX_OUTPUT, MEMORY, TIMEOUT, Grades, grade


@reading_options
def command(
    submissions: Annotated[
        list[str],
        Argument(
            metavar="SUBMISSION",
            help='FILE.py, FILE.py:FUNCTION, a program, "run:COMMAND", or a folder of files.',
        ),
    ],
    mazes: Annotated[
        list[str] | None,
        Option(metavar="DIR", help="A folder or file of mazes, or nasty (default). Repeatable."),
    ] = None,
    output: Annotated[
        Path | None,
        options.output_option("Write the marks as .csv, or with every run as .json."),
    ] = None,
    failures: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Where each one's smallest failing maze goes. Default: beside the marks.",
        ),
    ] = None,
    function: Annotated[str, Option(metavar="NAME", help="What to call in a FILE.py.")] = "solve",
    shortest: Shortest = False,
    diagonal: Diagonal = False,
    costs: CostsFile = None,
    timeout: Annotated[float, Option(metavar="S", help="Seconds for each run.")] = TIMEOUT,
    memory: Annotated[float, Option(metavar="MB", help="Memory for each run.")] = MEMORY,
    max_output: Annotated[float, Option(metavar="MB", help="Output of each run.")] = MAX_OUTPUT,
    seed: Annotated[int, Option(metavar="N", help="For solvers that draw random numbers.")] = 0,
    workers: Annotated[
        int | None, Option(metavar="N", help="Runs at once. Default: one for each core.")
    ] = None,
    json: options.Json = False,
    *,
    reading: Reading,
) -> None:
    """Mark many solvers on many mazes, and find the smallest maze that each one fails.

    Each run is a child process with limits, so a loop or a crash costs only that mark. This is no
    sandbox: a submission can do all that you can, so run strangers' code in a container.

    Example: mazekit grade students/*.py --mazes mazes/ -o marks.csv
    """
    if output:
        Grades.kind_of(output)
        options.check_target(output)
        options.check_not_input(output, *mazes or [], costs)
        if failures is None and descriptor_of(output) is None:
            failures = output.with_name(f"{output.stem}-failures")
    if failures and failures.exists() and not failures.is_dir():
        raise MazeError(f"cannot write the failures in {str(failures)!r}: it is not a folder")
    with progress_bar("grading", "runs") as progress:
        grades = grade(
            submissions,
            mazes or None,
            function=function,
            **reading,
            shortest=shortest,
            diagonal=diagonal,
            costs=read_costs(costs) if costs else None,
            timeout=timeout,
            memory=memory,
            max_output=max_output,
            seed=seed,
            workers=workers,
            progress=progress,
        )
    try:
        if output:
            grades.save(output)
            notice(f"Wrote {output}")
        if failures:
            grades.save_failures(failures)
            if grades.failures:
                notice(f"Wrote the smallest failing mazes in {failures}")
    finally:
        if json:
            print_json(grades.to_dict())
        else:
            print(grades)
