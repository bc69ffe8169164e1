"""What `compare`, `scaling`, `diffuse` and `predict` share: lists of numbers and of files."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import BadParameter, Option

from mazekit.cli.console import output_file
from mazekit.cli.options import check_not_input, check_target, parse_count
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, brief

_PANELS = "Plot only this: steps, seconds and so on; of a cloud, density, msd or arrivals."
#: For `option_group`.
PLOT_OPTIONS = {
    "panels": Annotated[
        list[str] | None, Option("--panel", metavar="NAME", help=f"{_PANELS} Repeatable.")
    ],
    "theme": (str, "NAME", "Colours: light or dark."),
    "title": (str, "TEXT", "A heading."),
}


class Planned(NamedTuple):
    """A file to write."""

    file: Path
    kind: str
    options: dict[str, Any]


def planned(
    outputs: list[Path] | None, looks: dict[str, Any], kinds: Any, inputs: Iterable[Any]
) -> list[Planned]:
    """Each file with those of `looks` that its kind honours. Refuses now what would fail later."""
    plan = []
    for file in filter(None, map(output_file, outputs or [])):
        kind = resolve("experiments.saving:kind_of")(kinds, file)
        check_target(file)
        check_not_input(file, *inputs)
        honoured = {name: it for name, it in looks.items() if name in kinds[kind]}
        plan.append(Planned(file, kind, honoured))
    for name in looks:
        if not any(name in each.options for each in plan):
            able = ", ".join(f".{kind}" for kind, options in kinds.items() if name in options)
            flag = name.replace("panels", "panel")
            raise MazeError(f"--{flag} is for a file: name one with -o that ends in {able}")
    return sorted(plan, key=lambda each: each.kind not in ("csv", "json", "npz"))  # data first


def parse_numbers(option: str, *texts: str) -> list[Any]:
    """Numbers such as 0.5, 2000 or 2k, parted by commas, colons or spaces."""
    text = " ".join(texts)
    with suppress(ValueError):
        if not re.search(r"\d,0\d", text):  # the 000 of 1,000
            return [*map(_number, re.findall(r"[^\s,;:]+", text))]
    example = "such as 100,2000,5k, with no commas inside them"
    raise MazeError(f"{option} takes numbers, {example}; not {brief(text)}")


def _number(word: str) -> float:
    try:
        return parse_count(word)
    except BadParameter:
        return float(word)
