"""`mazekit dataset`: make a dataset of solved mazes, or check or convert a stored one."""

import re
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

import mazekit
from mazekit.cli.console import duration, notice, print_json, printable, progress_bar
from mazekit.cli.generate import parse_sizes, square_options, with_ends_parsed
from mazekit.cli.options import Json, Scheduler, Seed, Threads, given, parse_count, parse_size
from mazekit.core.files import descriptor_of
from mazekit.errors import MazeError, brief
from mazekit.generators.table import GENERATORS

if TYPE_CHECKING:
    from mazekit.datasets import Dataset

_SIZE_HELP = "ROWSxCOLS of cells (of squares for noise and cave), or a range: 5..15, 5x8..9x12."


def _number(text: str) -> Any:
    return Option(metavar="N", help=text)


@square_options
def command(
    source: Annotated[
        str,
        Argument(metavar="COUNT|DATASET", help="How many, such as 5000 or 2M; or a stored set."),
    ],
    size: Annotated[str | None, Argument(metavar="[SIZE]", help=_SIZE_HELP)] = None,
    algorithm: Annotated[
        str | None,
        Option(
            "--algorithm",
            "-a",
            metavar="NAME",
            help=f"One of {', '.join(GENERATORS)}. Default: backtracker.",
        ),
    ] = None,
    seed: Seed = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="A folder for Parquet, a .npz or a .jsonl."),
    ] = None,
    format: Annotated[
        str | None, Option(metavar="NAME", help="parquet, npz or jsonl, if -o has no such suffix.")
    ] = None,
    min_length: Annotated[int | None, _number("The fewest moves of a solution.")] = None,
    max_length: Annotated[int | None, _number("The most moves of a solution.")] = None,
    unique: Annotated[bool, Option("--unique", help="Allow no maze twice.")] = False,
    splits: Annotated[
        str | None, Option(metavar="A,B,C", help="Train, validation and test. Default: 80,10,10.")
    ] = None,
    symmetric_splits: Annotated[
        bool, Option("--symmetric-splits", help="Keep rotations and mirror images in one split.")
    ] = False,
    ties: Annotated[
        str | None,
        Option(metavar="ORDER", help="Which of equally short moves a path takes. Default: URDL."),
    ] = None,
    shard_size: Annotated[int | None, _number("Mazes in each Parquet file.")] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Make and solve many mazes. The same command resumes a folder; a larger count extends it.

    Given a stored dataset instead, check and describe it, or with -o convert it.

    Example: mazekit dataset 1M 10x10 --ends random --seed 1 -o mazes
    """
    from mazekit.core.executors import connected

    began = monotonic()
    settings = with_ends_parsed(options) | given(
        algorithm=algorithm,
        seed=seed,
        min_length=min_length,
        max_length=max_length,
        unique=unique,
        splits=_shares(splits),
        symmetric_splits=symmetric_splits,
        ties=ties,
        threads=threads,
    )
    storing = given(format=format, shard_size=shard_size)
    if storing and not output:
        raise MazeError(f"{_flag(storing)} is for what is written: name that with -o")
    if size is None and _is_count(source):
        raise MazeError("give a count and a size, such as: mazekit dataset 1000 10x10 -o mazes")
    if size is None and (making := settings | given(scheduler=scheduler)):
        raise MazeError(f"{_flag(making)} is for a new dataset: give a count and a size")
    with progress_bar("dataset", "mazes") as report, connected(scheduler) as executor:
        if size is not None:
            count = parse_count(source)
            settings |= storing | {"output": output, "executor": executor}
            settings |= {"progress": lambda done: report(done, count)}
            data = mazekit.dataset(count, *_sides(size), **settings)
        else:
            data = mazekit.open_dataset(source)
            if output:
                data.save(output, **storing, progress=lambda done: report(done, len(data)))
    facts = {"count": len(data), "shape": data.shape, "seed": data.seed, "settings": data.settings}
    facts |= {"output": str(output)} if output else _survey(data)
    facts["seconds"] = monotonic() - began
    # Standard output holds the mazes alone, if that is where they went.
    with redirect_stdout(sys.stderr if output and descriptor_of(output) == 1 else sys.stdout):
        print_json(facts) if json else _describe(facts, data.in_words())
    if size is not None and not output:
        notice("Nothing was saved: name a folder, a .npz or a .jsonl file with -o")


def _flag(options: dict[str, Any]) -> str:
    """The first of some options, as it is typed."""
    return "--" + next(iter(options)).replace("_", "-")


def _is_count(text: str) -> bool:
    with suppress(BadParameter):
        return parse_count(text) >= 0 and not Path(text).exists()
    return False


def _sides(text: str) -> tuple[Any, Any]:
    """One size, or `5x8..9x12` as two ranges. The mazes of `5..15` are as wide as tall."""
    sizes = parse_sizes(text)
    if len(sizes) == 1:
        return parse_size(text)
    widths = tuple(rows if cols is None else cols for rows, cols in sizes)
    return tuple(rows for rows, _ in sizes), None if all(it[1] is None for it in sizes) else widths


def _shares(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(each) for each in re.split(r"[,/:]", text)]
    except ValueError:
        raise MazeError(f"{brief(text)} is not three shares, such as 80,10,10") from None


def _survey(data: "Dataset") -> dict[str, Any]:
    """Lengths and splits. Reading them checks every part of a stored set."""
    import numpy as np

    from mazekit.datasets.block import SPLITS

    sizes, lows, highs, total = np.zeros(len(SPLITS), int), [], [], 0
    for block in data.blocks():
        sizes += np.bincount(block.splits, minlength=len(SPLITS))
        lows.append(int(block.lengths.min()))
        highs.append(int(block.lengths.max()))
        total += len(block.moves)
    lengths = {"min": min(lows), "mean": total / len(data), "max": max(highs)}
    return {"lengths": lengths, "splits": dict(zip(SPLITS, sizes.tolist(), strict=True))}


def _describe(facts: dict[str, Any], kind: str) -> None:
    seed = "" if facts["seed"] is None else f", seed {facts['seed']}"
    print(printable(f"{facts['count']:,} solved {kind}{seed}"))
    if "output" in facts:
        print(printable(f"written to {facts['output']} in {duration(facts['seconds'])}"))
    else:
        print("lengths {min:,} to {max:,}, mean {mean:,.1f}".format_map(facts["lengths"]))
        print(", ".join(f"{name} {size:,}" for name, size in facts["splits"].items()))
