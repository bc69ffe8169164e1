"""Options that several commands share, and reading the maze that they describe."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, BadParameter, Option

from mazekit.cli.console import output_file
from mazekit.core.ends import End
from mazekit.core.files import descriptor_of
from mazekit.errors import MazeError, brief

_PLACE = "[LEVEL,]ROW,COL from 0, or top-left, top-right, bottom-left, bottom-right or centre"
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6}


def parse_count(text: str) -> int:
    """5000, 5,000, 5e3 or 5k."""
    from decimal import Decimal

    digits = re.sub(r"[,_](?=\d{3}(?!\d))", "", text.strip().lower())
    found = re.fullmatch(r"(-?\d{1,30}(?:\.\d{1,6})?(?:e\d\d?)?)([km]?)", digits)
    if not found or (count := Decimal(found[1]) * _MULTIPLES[found[2]]) != int(count):
        raise BadParameter(
            f"{brief(text)} is not a count: write a whole number, such as 5000 or 2M"
        )
    return int(count)


def count_option(text: str) -> Any:
    """An option whose value is a count."""
    return Option(metavar="N", help=text, parser=parse_count)


def output_option(text: str) -> Any:
    """The option -o."""
    return Option("--output", "-o", metavar="FILE", help=text, callback=output_file)


Command = Callable[..., int | None]
File = Annotated[str, Argument(metavar="FILE", help="A maze file, or - for standard input.")]
Start = Annotated[str | None, Option(metavar="R,C", help=f"The start: {_PLACE}.")]
Goal = Annotated[list[str] | None, Option(metavar="R,C", help="A goal, like --start. Repeatable.")]
Seed = Annotated[int | None, Option(metavar="N", help="The random seed. Default: a fresh one.")]
Threads = Annotated[int | None, Option(metavar="N", help="Threads to use. Default: all cores.")]
Particles = Annotated[int | None, count_option("The gas's particles. Default: 1000.")]
Device = Annotated[str | None, Option(metavar="NAME", help="The gas on cpu or cuda.")]
MaxSteps = Annotated[int | None, count_option("Give up after N steps.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Output = Annotated[Path | None, output_option("Write a file; its suffix chooses the kind.")]


def option_group(argument: str, table: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Gives a command a table's options: each an `Annotated` type, or (type, metavar, help text).

    Those that the user sets arrive together, as a dict, in its keyword argument of this name.
    """

    def add_to(command: Command) -> Command:
        parameters = dict(inspect.signature(command).parameters)
        template = parameters.pop(argument)
        for name, row in table.items():
            annotation = _annotated(*row) if isinstance(row, tuple) else row
            default = False if get_args(annotation)[0] is bool else None
            parameters[name] = template.replace(name=name, default=default, annotation=annotation)

        @wraps(command)
        def with_group(**arguments: Any) -> int | None:
            chosen = {name: arguments.pop(name) for name in table}
            group = {name: it for name, it in chosen.items() if it is not parameters[name].default}
            return command(**arguments, **{argument: group})

        with_group.__dict__["__signature__"] = inspect.Signature(list(parameters.values()))
        with_group.__annotations__ = {name: each.annotation for name, each in parameters.items()}
        return with_group

    return add_to


def _annotated(kind: Any, metavar: str | None, text: str) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=text, show_default=False)]


def parse_end(text: str) -> End:
    """`3,4` or `(3, 4)` as a position; a name is left for the library to find."""
    if re.fullmatch(r"[\s(\[]*-?\d{1,18}([\s,;]+-?\d{1,18}){1,2}[\s)\]]*", text):
        return tuple(map(int, re.findall(r"-?\d+", text)))
    if re.search(r"\d", text):
        raise MazeError(f"{brief(text)} is not a position: write {_PLACE}")
    return text


def parse_size(text: str) -> tuple[int, int]:
    """`20x30` as rows and columns; `20` is a square."""
    found = re.fullmatch(r"\s*(\d{1,18})(?:\s*[xX×*,]\s*(\d{1,18}))?\s*", text)
    if not found:
        raise MazeError(f"{brief(text)} is not a size: write ROWSxCOLS, such as 20x30")
    return int(found[1]), int(found[2] or found[1])


def check_target(output: Path) -> None:
    """Refuse, before any long work, a file that plainly cannot be written."""
    if descriptor_of(output) is not None:
        return
    if output.is_dir():
        cause = "it is a folder"
    elif not output.parent.is_dir():
        cause = "there is no such folder"
    elif (output.is_file() or not output.exists()) and not os.access(
        output.resolve().parent, os.W_OK
    ):
        cause = "its folder is not writable"
    else:
        return
    raise MazeError(f"cannot write {str(output)!r}: {cause}")


def check_not_input(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse to write an answer over a file that the command reads."""
    for each in filter(None, inputs):
        if output and output.is_file() and Path(each).exists() and output.samefile(each):
            raise MazeError(f"cannot write {str(output)!r}: it is also the input; name another")


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {
        name: value for name, value in options.items() if value is not None and value is not False
    }
