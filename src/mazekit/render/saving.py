"""`save`: one call that writes any kind of file, chosen by its suffix."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from mazekit.core.files import PathLike, Target, descriptor_of, replacing, writing
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.tables import check_options, require, resolve
from mazekit.errors import MazeError, brief, one_of
from mazekit.render.look import LayerName, Look, StyleName, choose


class Kind(NamedTuple):
    """A kind of picture: its `write(thing, path, look)`, and the options that it honours."""

    address: str
    options: tuple[str, ...]
    most: int = 1  #: how many mazes or results it holds; above 1 its writer takes a list


_COMMON = ("style", "theme", "title")
_DRAWN = (
    *_COMMON, "caption", "layers",
    "wall_width", "wall_colour", "ground_colour", "path_colour", "end_colour",
)  # fmt: skip
STILL = (*_DRAWN, "at_step", "arrows", "font")
_FILM = (*_DRAWN, "font", "scale", "duration", "fps")
_PAGE = (
    "paper", "margin", "gutter", "page_numbers", "first_page",
    "per_page", "solutions", "solutions_per_page", "labels",
)  # fmt: skip
KINDS = {
    "png": Kind("render.png:write", (*STILL, "scale", "cell")),
    "svg": Kind("render.svg:write", (*_DRAWN, "at_step", "arrows", "scale", "cell")),
    "pdf": Kind("render.pdf:write", (*STILL, "cell", *_PAGE), 1000),
    "gif": Kind("render.film:write_gif", _FILM),
    "mp4": Kind("render.film:write_mp4", _FILM),
    "html": Kind("render.race:write", (*_COMMON, "duration", "labels"), 12),
}
FILMS = ("gif", "mp4")
_OPTIONS = (*Look._fields, "breadcrumbs")


def save(
    thing: Any,
    target: Target,
    format: str | None = None,
    *,
    style: StyleName | None = None,
    theme: Literal["light", "dark"] | None = None,
    title: str | None = None,
    layers: Iterable[LayerName] | str | None = None,
    at_step: int | None = None,
    caption: str | None = None,
    scale: int | None = None,
    duration: float | None = None,
    fps: int | None = None,
    font: PathLike | None = None,
    wall_width: float | str | None = None,
    wall_colour: str | None = None,
    ground_colour: str | None = None,
    path_colour: str | None = None,
    end_colour: str | None = None,
    arrows: bool | None = None,
    cell: str | None = None,
    paper: Literal["a4", "a5", "letter"] | str | None = None,
    margin: str | None = None,
    gutter: str | None = None,
    page_numbers: bool | None = None,
    first_page: int | None = None,
    per_page: int | None = None,
    solutions: bool | None = None,
    solutions_per_page: int | None = None,
    labels: Iterable[str] | None = None,
    breadcrumbs: bool | None = None,
    **others: Any,
) -> None:
    """Write a file of any kind.

    thing: a maze, a result, a carving, an experiment or a dataset. A PDF or a race page also
        takes a list, or a dict whose keys are the `labels`.
    target: the file's name, or a binary file object.
    format: "png", "svg", "pdf", "gif", "mp4", "html" or a format that mazes are read from. By
        default the target's suffix tells.
    style: "thin" walls; on plain squares also "blocks", or "original" to draw the answer on the
        picture that the maze was read from.
    theme: the colours; "light" by default.
    title: a line above the picture.
    layers: what a still shows: any of "path", "visited", "frontier", "distance", "counts",
        "components" and the numbers "g", "h", "f" and "costs"; or "none". A film can add the
        frontier and numbers.
    at_step: draws a solver as it stood after so many steps.
    caption: a line below it, in which {number}, {size}, {seed} and {rating} are filled in.
    scale: pixels a square. A cell is about two squares across.
    duration: the seconds that a film or a race lasts; 10 by default.
    fps: a film's frames a second; by default 20 for GIF and 30 for MP4.
    font: a font's file or name for the words. By default, one that has all their letters.
    wall_width: a share of a cell, such as 0.1, or a length, such as "3px" or "0.5mm".
    wall_colour, ground_colour, path_colour, end_colour: a CSS name or "#rrggbb". A still's
        ground may be "transparent".
    arrows: whether ends on the outline get an opening and an arrow. By default they do in print,
        and if the maze has a shape or an entrance.
    cell: a cell's true size, such as "8mm". An SVG's walls are then long strokes, for a cutter.
    paper: a PDF's paper: a name, "a4" by default, or a size, such as "6x9in".
    margin, gutter: the page's blank edge, and what is added to it at the binding, such as "10mm".
    page_numbers, first_page: whether pages are numbered, as a book's are, and from what.
    per_page, solutions_per_page: how many puzzles, and how many solutions, each page has.
    solutions: whether a PDF ends with pages of solutions, as it does by default.
    labels: a name for each maze of a PDF, or each result on a race page; or names split by commas.
    breadcrumbs: in a maze format, also mark what the solver touched.
    others: the options of an experiment's or a dataset's own `save`, such as `panels`.

    Raises `MazeError`, leaving any old file whole, for an option that the kind of file cannot
    honour, or if it cannot be written.

    >>> import io
    >>> file = io.BytesIO()
    >>> save(Maze([[0, 1], [0, 0]]), file, "png", theme="dark")
    >>> file.getvalue()[1:4]
    b'PNG'
    """
    options = {name: it for name, it in locals().items() if it is not None and name in _OPTIONS}
    options |= others
    if isinstance(thing, Mapping):
        thing, options = [*thing.values()], {"labels": [*thing]} | options
    if hasattr(thing, "save"):
        thing.save(target, **options, **({} if format is None else {"format": format}))
        return
    check_destination(target, format)
    name = target if isinstance(target, str | os.PathLike) else ""
    if (kind := kind_of(name, format)) in KINDS:
        look = look_for(kind, options)
        with replacing(target) as draft:
            resolve(KINDS[kind].address)(_content(thing, kind), draft, look)
        return
    content = _content(thing, kind)
    if not (format or Path(name).suffix or getattr(content, "maze", content).on_squares):
        kind = "json"  # what a pipe gets of cells
    encoded = resolve("formats:encode")(content, kind, **options)
    with writing(target) as file:
        file.write(encoded)


def check_destination(target: Any, format: str | None) -> None:
    """Refuse what is neither a file's name, nor a binary file object with a format."""
    if not hasattr(target, "write"):
        if not isinstance(target, str | os.PathLike):
            raise MazeError(f"save(thing, target) needs a file name, not {brief(target)}")
    elif isinstance(target, io.TextIOBase):
        raise MazeError('save writes bytes: open the file with "wb"')
    elif format is None:
        raise MazeError('saving to a file object needs a format, such as format="png"')


def kind_of(target: PathLike, format: str | None = None) -> str:
    """The name of the picture kind or maze format that a target and `format` ask for."""
    suffix = Path(target).suffix.lower()
    if format is None and suffix[1:] in KINDS:
        return suffix[1:]
    from mazekit.formats.table import FORMATS, format_for

    if format is not None:
        return one_of("format", str(format).lstrip("."), [*KINDS, *FORMATS])
    if found := format_for(suffix):
        return found
    if not suffix and descriptor_of(Path(target)) is not None:  # such as /dev/stdout
        return "text"
    pictures = ", ".join(f".{kind}" for kind in KINDS)
    raise MazeError(
        f"cannot tell what to write from the name {brief(Path(target).name)}: "
        f"end it with {pictures} or a maze format's suffix, such as .txt"
    )


def look_for(kind: str, options: dict[str, Any]) -> Look:
    """The checked options of a picture kind. Raises `MazeError` if it cannot be written so."""
    given = {name: value for name, value in options.items() if value is not None}
    check_options(kind, given, KINDS[kind].options)
    look = choose(given)
    if look.style == "original" and kind != "png":
        raise MazeError(f"the style original is for png, not {kind}")
    if kind in FILMS and look.own_colours().get("clear"):
        raise MazeError("a film cannot have a transparent ground")
    if kind == "mp4":
        require("imageio_ffmpeg", "video", "MP4")
    return look


def check_fit(maze: Maze, target: PathLike, options: dict[str, Any]) -> None:
    """Raise now the `MazeError` that this maze's shape would cause when its picture is drawn."""
    if (kind := kind_of(target)) not in KINDS:
        return
    look = look_for(kind, options)
    look.thin(maze)
    if look.style == "original":
        return
    if kind in ("svg", "pdf"):
        resolve("render.geometry.base:check_vector_size")(maze)
    elif kind == "html":
        resolve("render.race:check_size")(maze)
    else:
        resolve("render.raster:canvas_for")(maze, look, kind in FILMS)


def _content(thing: Any, kind: str) -> Any:
    """What a kind's writer takes: one thing, or a list of them."""
    most = KINDS[kind].most if kind in KINDS else 1
    if hasattr(thing, "carve"):
        if kind in FILMS:
            return thing
        thing = thing.maze
    if _is_grid(thing):
        thing = Maze(thing)
    several = isinstance(thing, Iterable) and not isinstance(thing, str | bytes)
    things = list(islice(thing, most + 1)) if several else [thing]
    for each in things:
        if not isinstance(each, Maze | Result):
            raise MazeError(f"save writes mazes and results, not {brief(each)}")
    if not things:
        raise MazeError("there is nothing to save: the list is empty")
    if len(things) > most:
        holds = "one maze; a pdf or a race page holds several" if most == 1 else f"at most {most:,}"
        raise MazeError(f"a file of the kind {kind} holds {holds}")
    return things[0] if most == 1 else things


def _is_grid(thing: Any) -> bool:
    rows = isinstance(thing, list | tuple) and thing and isinstance(thing[0], list | tuple)
    return bool(rows) or isinstance(thing, np.ndarray)
