"""`mazekit generate`: make a maze, a booklet or folder of mazes, or a film of the carving."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option

import mazekit
from mazekit.cli.console import notice, progress_bar
from mazekit.cli.options import Output, Seed, option_group, parse_end, parse_size
from mazekit.cli.show import Picture, check_output, deliver, picture_options
from mazekit.core.maze import Maze
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, brief
from mazekit.formats.table import FORMATS
from mazekit.generators import is_puzzle, options_in
from mazekit.generators.table import GENERATORS, ShapeName
from mazekit.kernels.rng import child_seed, choose_seed
from mazekit.tilings.table import TILINGS

_TILING: dict[str, tuple[type, str | None, str]] = {
    "tiling": (str, "NAME", f"The cells' shape: {', '.join(TILINGS)}."),
    "weave": (float, "SHARE", "How often passages cross over and under, from 0 to 1."),
    "levels": (int, "N", "Floors, joined by stairs."),
    "stairs": (float, "SHARE", "The share of the cells where two levels may be joined."),
    "wrap": (str, "SHAPE", "Join opposite edges: cylinder or torus."),
}
_CARVING: dict[str, tuple[type, str | None, str]] = {
    "ends": (str, "WHERE", "corners (the default), border, random or farthest."),
    "start": (str, "R,C", "Fix the start: ROW,COL, a corner's name, or centre."),
    "goal": (str, "R,C", "Fix the goal, like --start."),
    "min_distance": (int, "N", "Random ends at least this many moves apart."),
    "from_start": (bool, None, "backtracker, growing-tree: carve from the start's cell."),
    "braid": (float, "SHARE", "The share of dead ends to remove, from 0 to 1."),
    "mask": (str, "PICTURE", "Put cells only where this picture is dark."),
    "bias": (float, "P", "growing-tree: the chance of the newest cell. By rows: of going right."),
    "density": (str, "P", "noise, cave: the chance that a square is a wall, or LOW..HIGH."),
    "solvable": (bool, None, "noise: guarantee a path."),
    "smoothing": (int, "N", "cave: rounds of the automaton."),
    "room_size": (int, "N", "rooms: a room's longest side, in cells."),
    "room_share": (float, "SHARE", "rooms: the share of the cells to cover with rooms."),
}
_PUZZLE: dict[str, tuple[type, str | None, str]] = {
    "difficulty": (str, "LEVEL", "easy, medium or hard: picks among mazes by their rating."),
    "shape": (str, "SHAPE", f"The outline: a picture, or {', '.join(get_args(ShapeName))}."),
    "text": (str, "WORDS", "Make the maze in the shape of these words. \\n starts a line."),
    "unicursal": (bool, None, "A labyrinth: one path through the cells, with no junction."),
}
_FILMS = ("gif", "mp4")
_SIZE_HELP = "ROWSxCOLS of cells, such as 20x30; of squares for noise and cave; rings for polar."

Algorithm = Annotated[
    str, Option("--algorithm", "-a", metavar="NAME", help=f"One of {', '.join(GENERATORS)}.")
]
generator_options = option_group("options", _TILING | _CARVING)
square_options = option_group("options", _CARVING)  #: for jobs that need the plain square grid


def with_ends_parsed(options: dict[str, Any]) -> dict[str, Any]:
    """The generator's options as the library takes them."""
    parsers = {"start": parse_end, "goal": parse_end, "density": _parse_density}
    return {name: parsers[name](it) if name in parsers else it for name, it in options.items()}


def _parse_density(text: str) -> float | tuple[float, float]:
    try:
        low, dots, high = text.partition("..")
        return (float(low), float(high)) if dots else float(low)
    except ValueError:
        raise MazeError(f"{brief(text)} is not a density: write 0.3, or 0.3..0.5") from None


def parse_sizes(text: str | None) -> list[tuple[int | None, int | None]]:
    """`8x8..40x40` as its two ends, and one size alone. `20` leaves the columns open."""
    if text is None:
        return [(None, None)]
    parts = text.split("..", 1)
    return [
        (int(part), None) if part.strip().isdecimal() and parse_size(part) else parse_size(part)
        for part in parts
    ]


@picture_options
@generator_options
@option_group("puzzle", _PUZZLE)
def command(
    size: Annotated[
        str | None,
        Argument(metavar="[SIZE]", help=f"{_SIZE_HELP} With --count, also a range: 8x8..40x40."),
    ] = None,
    algorithm: Algorithm = "backtracker",
    seed: Seed = None,
    output: Output = None,
    format: Annotated[
        str | None, Option(metavar="NAME", help="The kind of file for -o, if no suffix tells.")
    ] = None,
    count: Annotated[
        int | None, Option(metavar="N", help="Make N mazes, for -o FOLDER/ or a PDF booklet.")
    ] = None,
    graded: Annotated[
        bool, Option("--graded", help="Make each maze of --count harder than the one before.")
    ] = False,
    *,
    puzzle: dict[str, Any],
    options: dict[str, Any],
    picture: Picture,
) -> None:
    """Make a maze. With -o FILE.gif or FILE.mp4, film it being carved.

    Example: mazekit generate 20x30 --algorithm wilson --seed 1 -o maze.png
    """
    sizes, chosen = parse_sizes(size), choose_seed(seed)
    options = options_in(with_ends_parsed(options) | _puzzle_options(puzzle, picture))
    if count is None:
        if graded or len(sizes) > 1:
            raise MazeError("--graded and a range of sizes are for several mazes: give --count")
        kind = check_output(output, picture, format)
        with progress_bar("generating", "steps") as report:
            if kind in _FILMS:
                thing: Any = _carving(sizes[0], algorithm, chosen, options)
            else:
                thing = mazekit.generate(
                    *sizes[0], algorithm, seed=chosen, progress=report, **options
                )
        deliver(thing, output, picture, format=format)
        if (
            "mask" in options
            and not is_puzzle(options)
            and kind not in _FILMS
            and _is_in_pieces(thing)
        ):
            notice("The mask's pieces are separate mazes: --shape joins them into one.")
    else:
        from mazekit.puzzles.grading import mazes_of_series, sizes_between

        sizes = sizes_between(sizes[0], sizes[-1], count)
        things: Iterator[Any] = mazes_of_series(sizes, algorithm, chosen, graded, options)
        if output and _is_folder(output, format):
            kind = resolve("render.saving:kind_of")("", format or "text")
            if kind in _FILMS and not graded:
                things = (
                    _carving(each, algorithm, child_seed(chosen, number), options)
                    for number, each in enumerate(sizes)
                )
            _fill(output, things, count, kind if format else None, picture)
        elif check_output(output, picture, format) == "pdf":
            deliver(things, output, picture, format=format)
        else:
            raise MazeError("--count needs -o FOLDER/, or -o FILE.pdf for a booklet")
    if seed is None:
        notice(f"seed {chosen}")


def _puzzle_options(puzzle: dict[str, Any], picture: Picture) -> dict[str, Any]:
    """As the library takes them. --font sets the text, and stays for any words in the picture."""
    if "text" in puzzle:
        puzzle = puzzle | {"text": puzzle["text"].replace("\\n", "\n")}
        if "font" in picture:
            worded = "title" in picture or "caption" in picture
            puzzle["font"] = picture["font"] if worded else picture.pop("font")
    return puzzle


def _is_in_pieces(maze: Maze) -> bool:
    """Of a maze small enough to be a puzzle."""
    return maze.walls.size < 2**20 and bool(((mazekit.distances(maze) < 0) > maze.walls).any())


def _carving(size: tuple[Any, Any], algorithm: str, seed: int, options: dict[str, Any]) -> Any:
    return mazekit.carving(*size, algorithm, seed=seed, **options)


def _is_folder(output: Path, format: str | None) -> bool:
    """A `Path` has lost its last slash, so a new name is a folder's unless it has a suffix."""
    if output.exists() or str(output) == "-":
        return output.is_dir()
    return not output.suffix[1:2].isalpha() and (format or "").lower() != "pdf"


def _fill(
    folder: Path, things: Iterator[Any], count: int, kind: str | None, picture: Picture
) -> None:
    """Write maze-01.txt and so on. The first is made before the folder, in case it is refused."""
    first = next(things)
    kind = kind or ("text" if first.on_squares else "json")
    suffix = (*FORMATS[kind].suffixes, ".txt")[0] if kind in FORMATS else f".{kind}"
    with progress_bar("generating", "mazes") as report:
        for number, thing in enumerate(chain([first], things), 1):
            file = folder / f"maze-{number:0{len(str(count))}}{suffix}"
            if number == 1:
                folder.mkdir(parents=True, exist_ok=True)
                check_output(file, picture, kind)
            own = (
                {"caption": picture["caption"].replace("{number}", str(number))}
                if "caption" in picture
                else {}
            )
            deliver(thing, file, picture | own, format=kind)
            report(number, count)
