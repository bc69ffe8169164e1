"""`mazekit diffuse`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Option

import mazekit
from mazekit.cli import options, walk_options
from mazekit.cli.console import GAVE_UP, print_json
from mazekit.cli.measuring import PLOT_OPTIONS, parse_numbers, planned
from mazekit.cli.options import count_option, given
from mazekit.cli.reading import Reading, read_maze, reading_options
from mazekit.cli.waiting import watching_cloud
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, brief
from mazekit.kernels.arrays import Array

_LOOKS = PLOT_OPTIONS | {
    "table": (str, "NAME", "A CSV file's rows: particles (the default), msd or density."),
    "style": (str, "NAME", "A film's walls: thin or blocks."),
    "scale": (int, "N", "A film's pixels a square."),
    "duration": (float, "S", "Seconds that a film lasts. Default: 10."),
    "fps": (int, "N", "A film's frames a second."),
}


@options.option_group("looks", _LOOKS)
@reading_options
def command(
    file: options.File,
    particles: options.Particles = None,
    ticks: Annotated[int | None, count_option("Walk N ticks. Default: until all are out.")] = None,
    start: Annotated[
        list[str] | None,
        Option(
            metavar="R,C",
            help="A start, as for solve. Repeatable: particles take them in turn. Or each starts "
            "at random: anywhere, in the largest open region, or in a FILE (where a .npy array is "
            "not 0, or a maze is open).",
        ),
    ] = None,
    goal: options.Goal = None,
    no_goals: Annotated[bool, Option("--no-goals", help="Ignore the file's goals.")] = False,
    rule: walk_options.Rule = None,
    drift: walk_options.Drift = None,
    seed: options.Seed = None,
    times: Annotated[
        str | None,
        Option(metavar="A,B", help="The ticks at which to measure. Default: 1, 2, 4 and so on."),
    ] = None,
    fit: Annotated[
        str | None, Option(metavar="FIRST:LAST", help="The ticks to fit the exponent to.")
    ] = None,
    threads: options.Threads = None,
    device: options.Device = None,
    scheduler: options.Scheduler = None,
    timeout: Annotated[float | None, Option(metavar="S", help="Stop after S seconds.")] = None,
    json: options.Json = False,
    outputs: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write data (.csv, .npz, .json), plots (.png, .svg, .pdf) or a film (.gif, .mp4). "
            "Repeatable.",
        ),
    ] = None,
    *,
    reading: Reading,
    looks: dict[str, Any],
) -> int:
    """Release random particles, and measure how they spread and when each gets out.

    Exits with 3 if the timeout stopped it.

    Example: mazekit diffuse maze.txt --particles 100k --ticks 1M -o cloud.png -o cloud.npz
    """
    if goal and no_goals:
        raise MazeError("give --goal or --no-goals")
    chosen = given(particles=particles, ticks=ticks, rule=rule, drift=drift, seed=seed)
    chosen |= given(threads=threads, device=device, timeout=timeout)
    if times is not None:
        chosen["times"] = parse_numbers("--times", times)
    if fit is not None:
        chosen["fit"] = parse_numbers("--fit", fit)
    maze = read_maze(file, None, goal, reading)
    maze = maze.with_ends(goal=[]) if no_goals else maze
    if start:
        chosen["start"] = _starts(start)
    to_write = []
    if outputs or looks:
        from mazekit.experiments.diffusion import files

        to_write = planned(outputs, looks, files.KINDS, [file, *(start or [])])
        for each in to_write:
            files.check(maze, each.kind, each.options)
    with (
        resolve("core.executors:connected")(scheduler) as executor,
        watching_cloud(maze, chosen, remote=executor is not None) as progress,
    ):
        cloud = mazekit.diffuse(maze, executor=executor, progress=progress, **chosen)
    if json:
        print_json(cloud.to_dict())
    else:
        print(cloud, flush=True)
    for each in to_write:
        cloud.save(each.file, **each.options)
    return GAVE_UP if cloud.timed_out else 0


def _starts(texts: list[str]) -> Any:
    """The library's `start`. What has a suffix of letters is a file."""
    if not any(Path(text).suffix[1:].isalpha() for text in texts):
        starts = [*map(options.parse_end, texts)]
        return starts if len(starts) > 1 else starts[0]
    if len(texts) > 1:
        raise MazeError("a file must be the only --start")
    return _read_mask(texts[0])


def _read_mask(file: str) -> Array:
    if not file.lower().endswith(".npy"):
        return ~mazekit.load(file).walls
    try:
        return np.asarray(np.load(file).astype(bool))
    except OSError as error:
        raise MazeError(f"cannot read {brief(file)}: {error.strerror}") from None
    except (ValueError, EOFError, AttributeError):
        raise MazeError(f"{brief(file)} is not an array of numbers") from None
