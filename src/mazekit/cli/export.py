"""`mazekit export`: write a stored dataset in one of the forms that models take."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Annotated, Any

import numpy as np
from numpy.lib import format as npy
from typer import Argument, Option

import mazekit
from mazekit.cli.console import printable
from mazekit.cli.options import check_not_input, check_target, option_group
from mazekit.cli.score import Split, Stored, only_split
from mazekit.core.files import descriptor_of, writing
from mazekit.core.tables import check_options
from mazekit.errors import MazeError, brief, one_of
from mazekit.kernels.arrays import Array

_ARRAYS = (
    "images",
    "grids",
    "masks",
    "distances",
    "best-actions",
    "actions",
    "token-ids",
    "traces",
)
_TEXTS = ("tokens", "moves", "vocabulary")
_PADDED = ("actions", "token-ids", "traces")  # to the longest of all, so made at once
_BATCH_PIXELS = 1 << 22
_OPTIONS: dict[str, tuple[type, str | None, str]] = {
    "palette": (str, "COLOURS", "images: plain, light, dark, or such as wall=navy,goal=#ff8800."),
    "codes": (str, "NUMBERS", "grids: such as open=2,wall=1,start=3,goal=4,path=5."),
    "path": (
        bool,
        None,
        "With the solution. images, grids: off by default; tokens, token-ids: on.",
    ),
    "scale": (int, "N", "images, masks: the pixels along a square."),
    "border": (int, "N", "images, masks: more pixels of wall on every side."),
    "channels_first": (bool, None, "images: mazes x 3 x height x width."),
    "source": (str, "END", "distances: from the goal (the default) or the start."),
    "by": (str, "UNIT", "actions, moves: by square (the default) or by cell."),
    "style": (str, "NAME", "tokens: maze-dataset (the default) or searchformer."),
    "shuffle": (bool, None, "tokens, token-ids: put the edges in random order."),
    "seed": (int, "N", "With --shuffle: chooses the order. Default: 0."),
}


@option_group("options", _OPTIONS)
def command(
    dataset: Stored,
    form: Annotated[
        str,
        Argument(
            metavar="FORM", help=f"To .npy: {', '.join(_ARRAYS)}. To .txt: {', '.join(_TEXTS)}."
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .npy or .txt file.")],
    split: Split = None,
    *,
    options: dict[str, Any],
) -> None:
    """Write a stored dataset as images, grids, tokens or another form that models take.

    Example: mazekit export mazes images --scale 2 --split train -o inputs.npy
    """
    form = one_of("form", form, _ARRAYS + _TEXTS)
    suffix = ".txt" if form in _TEXTS else ".npy"
    if output.suffix.lower() not in (suffix, ""):
        raise MazeError(f"{form} are written as {suffix}, not as {brief(output.suffix)}")
    check_target(output)
    check_not_input(output, dataset)
    data, name = only_split(mazekit.open_dataset(dataset), split), form.replace("-", "_")
    if form == "vocabulary":
        check_options(form, options, ())
        parts: Any = [data.vocabulary]
    else:
        options = _as_keywords(form, getattr(data, name), options)
        pixels = data.shape[0] * data.shape[1] * max(options.get("scale", 1), 1) ** 2
        is_whole = form in _PADDED or not len(data)
        batches = [data] if is_whole else data.batches(max(_BATCH_PIXELS // pixels, 1))
        parts = (getattr(batch, name)(**options) for batch in batches)
    with writing(output) as file:
        if form in _TEXTS:
            file.writelines("".join(f"{line}\n" for line in lines).encode() for lines in parts)
        else:
            _write_npy(file, len(data), (it.padded() if form == "traces" else it for it in parts))
    if descriptor_of(output) != 1:
        print(printable(f"{form} of {len(data):,} mazes written to {output}"))


def _write_npy(file: IO[bytes], count: int, parts: Iterable[Array]) -> None:
    """One array of `count` rows, from its parts."""
    for number, part in enumerate(map(np.ascontiguousarray, parts)):
        if not number:
            header = npy.header_data_from_array_1_0(part) | {"shape": (count, *part.shape[1:])}
            npy.write_array_header_1_0(file, header)
        file.write(part.ravel().data)


def _as_keywords(form: str, method: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    check_options(form, options, list(inspect.signature(method).parameters))
    if "=" in options.get("palette", ""):
        options["palette"] = _pairs(options["palette"], str)
    if "codes" in options:
        options["codes"] = _pairs(options["codes"], int)
    return options


def _pairs(text: str, kind: type) -> dict[str, Any]:
    try:
        pairs = (pair.split("=") for pair in text.split(","))
        return {name: kind(value.strip()) for name, value in pairs}
    except ValueError:
        raise MazeError(f"{brief(text)} is not a list such as wall=1,open=2") from None
