"""Where a command's maze or result goes: a file, the screen, or an animation on the screen."""

import os
import shutil
import sys
import time
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Option

import mazekit
from mazekit.cli.console import notice
from mazekit.cli.options import check_target, option_group
from mazekit.core.files import descriptor_of
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.tables import check_options, resolve
from mazekit.errors import MazeError

Picture = dict[str, Any]
To = Annotated[
    str | None, Option(metavar="NAME", help="What to write, such as svg, if no suffix tells.")
]

_OPTIONS = {
    "style": (str, "NAME", "Walls: thin or blocks; or original, to draw on the picture read."),
    "theme": (str, "NAME", "Colours: light or dark."),
    "layers": (
        str,
        "A,B",
        "Any of path, visited, frontier, distance, counts, components, g, h, f, costs; or none.",
    ),
    "at_step": (int, "N", "Draw the solver as it stood after N steps."),
    "scale": (int, "N", "Pixels a square; a cell is about two squares across."),
    "title": (str, "TEXT", "A heading for the picture."),
    "caption": (str, "TEXT", "A line below it; may hold {number}, {size}, {seed} and {rating}."),
    "font": (str, "FILE", "A font's file or name. Default: one that has all the letters."),
    "wall_width": (str, "WIDTH", "A share of a cell, such as 0.1; or 3px, or 0.5mm."),
    "wall_colour": (str, "COLOUR", "A CSS name, or #rrggbb."),
    "ground_colour": (str, "COLOUR", "Likewise, or transparent."),
    "path_colour": (str, "COLOUR", "The solution's colour."),
    "end_colour": (str, "COLOUR", "The colour of the ends' marks and arrows."),
    "arrows": (bool, None, "Open the ends on the outline, with arrows. Default: in print."),
    "cell": (str, "LENGTH", "A cell's true size, such as 8mm. An SVG gets long strokes."),
    "duration": (float, "S", "Seconds that an animation lasts. Default: 10."),
    "fps": (int, "N", "Frames a second of an animation."),
    "paper": (str, "NAME", "A PDF's paper: a4, a5, letter and so on, or a size such as 6x9in."),
    "margin": (str, "LENGTH", "A PDF's blank edge, such as 12mm."),
    "gutter": (str, "LENGTH", "More margin on the side of the binding."),
    "page_numbers": (bool, None, "Whether a PDF's pages are numbered. Default: a book's are."),
    "first_page": (int, "N", "The first page's number. Odd pages are on the right."),
    "labels": (str, "A,B", "A name for each maze of a PDF, in place of its number."),
    "per_page": (int, "N", "Mazes on each page of a PDF."),
    "solutions": (bool, None, "Whether a PDF ends with pages of solutions. Default: it does."),
    "solutions_per_page": (int, "N", "Solutions on each page. Default: as --per-page."),
}
_ON_SCREEN = ("theme", "layers", "at_step", "duration", "fps")
_BREADCRUMBS = {"layers": "path,visited"}
_NO_GLYPHS = "A terminal can draw only plain squares"
_TALLEST = 120  # lines; a still picture may scroll this far
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l", "\x1b[0m\x1b[?25h\x1b[?1049l"  # a spare screen, no cursor


picture_options = option_group("picture", _OPTIONS)


def check_output(
    output: Path | None, picture: Picture, format: str | None = None, *, json: bool = False
) -> str | None:
    """The kind of file to be written. Refuses now what `deliver` would refuse after long work."""
    output = _file(output)
    if json and output is None and (picture or format):
        name = next(iter(picture), "to").replace("_", "-")
        raise MazeError(f"--json prints no picture, so --{name} needs a file: name one with -o")
    if output is None and format is None:
        if picture:
            _screen_look(picture)
        return None
    from mazekit.render.saving import KINDS, kind_of, look_for

    kind = kind_of(output or "", format)
    if kind in KINDS:
        look_for(kind, picture)
    else:
        check_options(f"a file of the kind {kind}", picture, ())
    if output is not None:
        check_target(output)
    elif sys.stdout.isatty() and _is_binary(kind):
        raise MazeError(f"a terminal cannot show {kind}: name a file with -o, or use a pipe")
    return kind


def check_maze(maze: Maze, output: Path | None, picture: Picture, format: str | None) -> None:
    """Refuse, before solving, a maze that the file's style or limits rule out."""
    if _file(output) is not None and format is None:
        resolve("render.saving:check_fit")(maze, output, picture)


def deliver(
    thing: Any,
    output: Path | None,
    picture: Picture,
    *,
    format: str | None = None,
    breadcrumbs: bool = False,
) -> TextIO:
    """Write the file that -o names, or the `format` to standard output, or else show the thing.

    Returns the stream for any words that follow: they must not spoil a document in a pipe.
    """
    output = _file(output)
    if output is None and format is None:
        return show(thing, breadcrumbs=breadcrumbs, **picture)
    if breadcrumbs:
        from mazekit.render.saving import KINDS, kind_of

        if (kind := KINDS.get(kind_of(output or "", format))) is None:
            picture = {"breadcrumbs": True} | picture
        elif "at_step" in kind.options:  # An animation shows them anyway.
            picture = _BREADCRUMBS | picture
    mazekit.save(thing, output or sys.stdout.buffer, format, **picture)
    return sys.stderr if output is None or descriptor_of(output) == 1 else sys.stdout


def show(thing: Maze | Result, *, breadcrumbs: bool = False, **picture: Any) -> TextIO:
    """Print a picture: blocks on a terminal, and in a pipe text or JSON that reads back."""
    from mazekit.formats import dumps, printing

    maze = printing.maze_of(thing)
    if isinstance(thing, Result) and (read := maze.source.picture) and read.placement.freeform:
        notice("To see the path on the picture, add --style original -o answer.png")
        return sys.stdout  # Its squares are pixels, far too many to print.
    if sys.stdout.isatty() or picture:
        from mazekit.render.scene import NUMBERS, still

        thing, look = _screen_look(_BREADCRUMBS | picture if breadcrumbs else picture).posed(thing)
        # Text that reads back has no way to show these.
        drawn = set(look.layers or ()) - {"path", "visited", "none"} or look.at_step is not None
        if sys.stdout.isatty() or drawn:
            scene = still(thing, look.layers) if maze.on_squares and look.numbers else None
            if (painter := _painter(thing, look, _TALLEST, scene)) is None:
                print(f"A maze of {maze.tiling.size_in_words()}.", flush=True)
                cause = "It is too large for the screen" if maze.on_squares else _NO_GLYPHS
                notice(f"{cause}: write a file, such as with -o maze.png")
                return sys.stdout
            if _is_screen() or drawn:
                print(*painter.draw(scene or still(thing, look.layers)), sep="\n")
                if look.numbers:
                    print("numbers:", "/".join(each for each in NUMBERS if each in look.layers))
                if getattr(thing, "status", None) == "paused":
                    print(resolve("render.captions:summary")(thing))
                return sys.stdout
    breadcrumbs = breadcrumbs or "visited" in picture.get("layers", "")
    print(end=dumps(thing, breadcrumbs=breadcrumbs), flush=True)
    return sys.stdout if maze.on_squares else sys.stderr


def watch(result: Result, **picture: Any) -> TextIO:
    """Animate a solver in place, then show its result."""
    from mazekit.render.motion import scenes
    from mazekit.render.scene import still

    look = _screen_look(picture)
    lines = shutil.get_terminal_size().lines - 1
    last = still(result, look.layers) if look.numbers else None
    if painter := _is_screen() and _painter(result, look, lines, last):
        fps, layers = look.fps or 20, look.layers or ()
        shown = result if look.at_step is None else result.at_step(look.at_step)
        try:
            sys.stdout.write(_ENTER)
            began = time.monotonic()
            for number, scene in enumerate(scenes(shown, round(look.duration * fps), layers), 1):
                caption = scene.caption[: shutil.get_terminal_size().columns - 1]
                frame = "\n".join([*painter.draw(scene), caption])
                print(f"\x1b[H{frame}\x1b[K", end="", flush=True)
                time.sleep(max(began + number / fps - time.monotonic(), 0))
        finally:
            print(end=_LEAVE, flush=True)
    elif _is_screen():
        too_large = "The maze is too large to watch in this window"
        cause = too_large if result.maze.on_squares else _NO_GLYPHS
        notice(f"{cause}: film it with -o, such as -o run.gif")
    return show(result, **picture)


def _file(output: Path | None) -> Path | None:
    """The file that -o names. `-` is standard output, as if it named none."""
    return None if str(output) == "-" else output


def _is_binary(kind: str) -> bool:
    from mazekit.formats.table import FORMATS

    return FORMATS[kind].binary if kind in FORMATS else kind not in ("svg", "html")


def _is_screen() -> bool:
    """Whether output goes to a terminal that can show block glyphs."""
    unicode = sys.stdout.encoding.lower().startswith("utf")
    return sys.stdout.isatty() and unicode and os.environ.get("TERM") != "dumb"


def _screen_look(picture: Picture) -> Any:
    for name in picture:
        if name not in _ON_SCREEN:
            raise MazeError(f"--{name.replace('_', '-')} is for a file: name one with -o")
    return resolve("render.look:choose")({"theme": "dark"} | picture)


def _painter(thing: Maze | Result, look: Any, lines: int, numbered: Any) -> Any:
    """The painter of the largest picture that fits the terminal and these lines, if any does.

    Squares are made wide enough for the numbers of the scene `numbered`, unless that is None.
    """
    from mazekit.formats.printing import maze_of
    from mazekit.render.terminal import Painter, numerals

    maze = maze_of(thing)
    if not maze.on_squares:
        return None
    wide = 2 if numbered is None else 2 + max(map(len, numerals(numbered).flat))
    if not sys.stdout.isatty():
        return Painter(wide, None)
    theme = None if os.environ.get("NO_COLOR") else look._replace(style="blocks").inks(maze)
    true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    screen = shutil.get_terminal_size()
    choices = [(2, min(lines, screen.lines - 1)), (0.5 if theme else 1, lines)]
    if isinstance(thing, Result) and thing.directed:  # Half a character cannot hold an arrow.
        choices[:1] = [(2, lines), (1, lines)]
    for characters, room in choices if numbered is None else [(wide, lines)]:
        painter = Painter(characters, theme, true_colour)
        height, width = painter.size(maze.shape)
        if height <= room and width <= screen.columns:
            return painter
    return None
