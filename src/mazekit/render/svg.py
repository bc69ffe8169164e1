"""SVG pictures. One unit is one square, and straight runs are single strokes."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise
from math import sin
from pathlib import Path
from unicodedata import east_asian_width

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.errors import MazeError
from mazekit.formats.printing import maze_of
from mazekit.render import path_data
from mazekit.render.geometry.base import Geometry, check_vector_size
from mazekit.render.geometry.shapes import Label, Line, Patches, Strokes, Tiles, runs
from mazekit.render.geometry.trails import trails
from mazekit.render.lengths import CSS_DPI, INCHES
from mazekit.render.look import Look
from mazekit.render.palette import GOAL_INK, START_INK, Theme, hex_colours
from mazekit.render.scene import still


def write(thing: Maze | Result, target: Path, look: Look) -> None:
    """Draw a maze or a result."""
    maze = maze_of(thing)
    thing, look = look.posed(thing)
    check_vector_size(maze)
    if look.cell:
        if look.scale:
            raise MazeError("cell and scale both set an SVG's size: give one")
        # A cutter would cut a ground out.
        look = look.on_paper(maze)._replace(ground_colour=look.ground_colour or "none")
    geometry, theme = look.geometry(maze), look.inks(maze)
    scale = _scale(geometry, look)
    geometry, colours = look.walled(geometry, scale, CSS_DPI), hex_colours(theme)
    scene, sizes, side = still(thing, look.layers), geometry.sizes, min(geometry.shape)
    # On a large maze the path fills its corridor and the ends outgrow theirs, to be seen.
    route = geometry.route(scene, least=min(side / 300, sizes.corridor - sizes.wall))
    radius = max(geometry.end_radius(scene), side / 100)
    ground = geometry.ground(scene.inks)
    with target.open("w", encoding="utf-8") as file:
        file.write(_opening(geometry, look, radius, scale, theme))
        file.writelines(
            _tiles(ground, colours) if isinstance(ground, Tiles) else _patches(ground, colours)
        )
        walls = geometry.walls()
        file.writelines(_joined(walls, colours) if look.cell else _lines([walls], colours))
        file.writelines(_lines(route, colours))
        file.writelines(_lines(geometry.walkers(scene), colours))
        file.writelines(_ends(geometry, radius, colours))
        file.writelines(_lines(geometry.marks(scene, least=side / 100), colours))
        file.writelines(_labels(geometry.words(scene), colours))
        file.write("</svg>\n")


def _letter(geometry: Geometry) -> float:
    """The size of words, which is also the usual margin."""
    return max(min(geometry.shape[1], 3 * geometry.shape[0]), 12) / 36


def _scale(geometry: Geometry, look: Look) -> float:
    """CSS pixels a square."""
    if look.cell:
        return look.cell / geometry.cell * CSS_DPI
    side = max(geometry.shape) - 1 + 2 * max(_letter(geometry), 1.2)
    return look.scale or max(min(800 / side, 48), 1)


def _opening(geometry: Geometry, look: Look, radius: float, scale: float, theme: Theme) -> str:
    (rows, cols), letter = geometry.shape, _letter(geometry)
    margin = max(letter, 1.2) if geometry.thin or look.title or look.caption else radius
    margin = max(margin, geometry.overhang + 0.2 * bool(geometry.doors))
    aside = max(geometry.overhang, 0.5)
    top = max(margin + 2 * letter, aside + 2.5 * letter) if look.title else margin
    width = cols - 1 + 2 * margin
    bottom = max(margin + 1.5 * letter, aside + 2.2 * letter) if look.caption else margin
    height = rows - 1 + top + bottom
    size = f'width="{width * scale:.0f}" height="{height * scale:.0f}"'
    if look.cell:
        millimetres = scale / CSS_DPI / INCHES["mm"]
        size = f'width="{width * millimetres:.7g}mm" height="{height * millimetres:.7g}mm"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        f'viewBox="{-margin:g} {-top:g} {width:.8g} {height:.8g}" fill="none">'
    ]
    if not theme.clear:
        corner = f'x="{-margin:g}" y="{-top:g}"'
        lines.append(f'<rect {corner} width="100%" height="100%" fill="{theme.floor.lower()}"/>')
    if look.title:
        lines.append(f"<title>{escape(look.title)}</title>")
    for text, y, most in (
        (look.title, -aside - 0.8 * letter, letter),
        (look.caption, rows - 1 + aside + 1.3 * letter, 0.8 * letter),
    ):
        if text:
            # East Asian letters are about twice as wide as others.
            length = sum(1 + (east_asian_width(each) in "WF") for each in text)
            font = f'font-family="sans-serif" font-size="{min(most, 1.6 * cols / length):g}"'
            lines.append(f'<text y="{y:g}" {font} fill="{theme.text}">{escape(text)}</text>')
    return "\n".join(lines) + "\n"


def _tiles(ground: Tiles, colours: list[str]) -> Iterator[str]:
    tiles, side, edge = ground
    if not len(strips := runs(tiles)):
        return
    tints = tiles[strips[:, 0], strips[:, 1]]
    place = f"translate({edge:g} {edge + side / 2:g}) scale({side})"
    yield f'<g class="ground" transform="{place}" shape-rendering="crispEdges">\n'
    for tint in np.flatnonzero(np.bincount(tints)).tolist():
        row, col, length = strips.compress(tints == tint, axis=0).T
        for data in path_data.of_strokes(Strokes(col, row, length, 0 * row, 0 * row)):
            yield f'<path stroke="{colours[tint]}" d="{data}"/>\n'
    yield "</g>\n"


def _patches(ground: Patches, colours: list[str]) -> Iterator[str]:
    if not len(ground.inks):
        return
    place = f"scale({1 / path_data.FINE:g})"
    yield f'<g class="ground" transform="{place}" shape-rendering="crispEdges">\n'
    for tint in np.flatnonzero(np.bincount(ground.inks)).tolist():
        for data in path_data.of_outlines(ground.sides(tint), ground.corners.shape[1]):
            yield f'<path fill="{colours[tint]}" d="{data}"/>\n'
    yield "</g>\n"


def _lines(lines: list[Line], colours: list[str]) -> Iterator[str]:
    for name, strokes, ink, width, cap in lines:
        units = path_data.precision(strokes)
        pen = f'stroke="{colours[ink]}" stroke-width="{width * units:g}" stroke-linecap="{cap}"'
        shrunk = f' transform="scale({1 / units:g})"' * (units > 1)
        yield f'<g class="{name}" {pen}{shrunk}>\n'
        yield from (f'<path d="{data}"/>\n' for data in path_data.of_strokes(strokes))
        yield "</g>\n"


def _joined(walls: Line, colours: list[str]) -> Iterator[str]:
    """One element for each trail, in squares, with no transform for a cutter to misread."""
    pen = f'stroke="{colours[walls.ink]}" stroke-width="{walls.width:g}"'
    join = "miter" if walls.cap == "square" else "round"
    yield f'<g class="walls" {pen} stroke-linecap="{walls.cap}" stroke-linejoin="{join}">\n'
    for trail in trails(walls.strokes):
        data = [f"M{_point(trail[0][0])}"]
        for (before, _), (point, bend) in pairwise(trail):
            if bend:
                radius = round(abs(point - before) / abs(2 * sin(bend / 2)), 3)
                data.append(f"A{radius:.9g} {radius:.9g} 0 0 {int(bend > 0)} {_point(point)}")
            else:
                data.append(f"L{_point(point)}")
        closed = len(trail) > 2 and abs(trail[0][0] - trail[-1][0]) < 1e-6
        yield f'<path d="{"".join(data)}{"Z" * closed}"/>\n'
    yield "</g>\n"


def _point(point: complex) -> str:
    return f"{round(point.real, 3) + 0:.9g} {round(point.imag, 3) + 0:.9g}"


def _ends(geometry: Geometry, radius: float, colours: list[str]) -> Iterator[str]:
    box = f'width="{2 * radius:g}" height="{2 * radius:g}" rx="{radius / 3:.2f}"'
    starts, goals = geometry.ends()
    for at in goals.tolist():
        corner = f'x="{at.real - radius:.2f}" y="{at.imag - radius:.2f}"'
        yield f'<rect class="goal" {corner} {box} fill="{colours[GOAL_INK]}"/>\n'
    for at in starts.tolist():
        disc = f'cx="{at.real:.8g}" cy="{at.imag:.8g}" r="{radius:g}"'
        yield f'<circle class="start" {disc} fill="{colours[START_INK]}"/>\n'


def _labels(labels: list[Label], colours: list[str]) -> Iterator[str]:
    if labels:
        yield '<g font-family="sans-serif" text-anchor="middle" xml:space="preserve">\n'
        for text, x, y, size, ink in labels:
            place = f'x="{x:.8g}" y="{y:.8g}" font-size="{size:.3g}"'
            yield f'<text class="label" {place} fill="{colours[ink]}">{escape(text)}</text>\n'
        yield "</g>\n"
