"""SVG pictures. One unit is one square, and straight runs are single strokes."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

import numpy as np

from mazekit.core.grid import Array
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.render import shapes
from mazekit.render.look import Look
from mazekit.render.palette import FLOOR, GOAL, PATH, START, TEXT, WALL, hex_colours
from mazekit.render.scene import Scene, maze_of, still

_BATCH = 1 << 15  # strokes an element: XML parsers refuse attributes past 10 MB


def write(thing: Maze | Result, target: Path, look: Look) -> None:
    """Draw a maze or a result."""
    maze = maze_of(thing)
    shapes.check_vector_size(maze.walls.size)
    thin, colours = look.thin(maze), hex_colours(look.inks(maze))
    scene = still(thing, look.layers)
    with target.open("w", encoding="utf-8") as file:
        file.write(_opening(maze, look, thin, colours))
        file.writelines(_ground(scene, thin, colours))
        file.writelines(_lines(scene, shapes.SIZES[thin], colours))
        file.writelines(_ends(maze, shapes.SIZES[thin].end, colours))
        file.write("</svg>\n")


def wall_data(walls: Array) -> Iterator[str]:
    """The walls as SVG path data, to be stroked with square caps."""
    across, down, lone = shapes.wall_lines(walls)
    # Some viewers draw no cap on a line of no length.
    for template, lines in (("M%d %dh%d", across), ("M%d %dv%d", down), ("M%d %dh.01", lone)):
        yield from _data(template, lines)


def _data(template: str, strokes: Array) -> Iterator[str]:
    """The template filled in for each (row, col, ...), as x, y, ..."""
    for first in range(0, len(strokes), _BATCH):
        batch = strokes[first : first + _BATCH][:, [1, 0, *range(2, strokes.shape[1])]]
        yield template * len(batch) % tuple(batch.ravel().tolist())


def _opening(maze: Maze, look: Look, thin: bool, colours: list[str]) -> str:
    rows, cols = maze.shape
    letter = max(min(cols, 3 * rows), 12) / 36
    margin = max(letter, 1.2) if thin or look.title else 0.5
    top = margin + 2 * letter * bool(look.title)
    width, height = cols - 1 + 2 * margin, rows - 1 + top + margin
    scale = look.scale or max(min(800 / max(width, height), 48), 1)
    heading = ""
    if title := escape(look.title):
        size = min(letter, 1.6 * cols / len(look.title))
        heading = (
            f'<title>{title}</title>\n<text y="{-0.5 - letter:g}" font-family="sans-serif" '
            f'font-size="{size:g}" fill="{colours[TEXT]}">{title}</text>\n'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:.0f}" '
        f'height="{height * scale:.0f}" viewBox="{-margin:g} {-top:g} {width:.8g} {height:.8g}" '
        f'fill="none">\n<rect x="{-margin:g}" y="{-top:g}" width="100%" height="100%" '
        f'fill="{colours[FLOOR]}"/>\n{heading}'
    )


def _ground(scene: Scene, thin: bool, colours: list[str]) -> Iterator[str]:
    tiles, side, edge = shapes.ground(scene.squares, thin)
    strips = shapes.runs(tiles)
    tints = tiles[strips[:, 0], strips[:, 1]]
    place = f"translate({edge:g} {edge + side / 2:g}) scale({side})"
    yield f'<g transform="{place}" shape-rendering="crispEdges">\n'
    for tint in np.flatnonzero(np.bincount(tints)).tolist():
        for data in _data("M%d %dh%d", strips.compress(tints == tint, axis=0)):
            yield f'<path stroke="{colours[tint]}" d="{data}"/>\n'
    yield "</g>\n"


def _lines(scene: Scene, sizes: shapes.Sizes, colours: list[str]) -> Iterator[str]:
    yield f'<g stroke="{colours[WALL]}" stroke-width="{sizes.wall:g}" stroke-linecap="square">\n'
    yield from (f'<path d="{data}"/>\n' for data in wall_data(scene.maze.walls))
    yield f'</g>\n<g stroke="{colours[PATH]}" stroke-width="{sizes.path:g}" '
    yield 'stroke-linecap="round" stroke-linejoin="round">\n'
    turns = shapes.corners(scene.path)
    for first in range(0, len(turns) - 1, _BATCH - 1):  # Each piece begins where the last ended.
        yield f'<polyline points="{next(_data("%d,%d ", turns[first:]))}"/>\n'
    yield "</g>\n"


def _ends(maze: Maze, radius: float, colours: list[str]) -> Iterator[str]:
    for row, col in maze.goals:
        yield (
            f'<rect x="{col - radius:.2f}" y="{row - radius:.2f}" width="{2 * radius:g}" '
            f'height="{2 * radius:g}" rx="{radius / 3:.2f}" fill="{colours[GOAL]}"/>\n'
        )
    if maze.start:
        row, col = maze.start
        yield f'<circle cx="{col}" cy="{row}" r="{radius:g}" fill="{colours[START]}"/>\n'
