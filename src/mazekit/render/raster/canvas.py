"""A picture's frame and words, and the marks that are the same on every tiling."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.render import palette
from mazekit.render.fonts import pillow_font, plain
from mazekit.render.geometry.shapes import Label, Strokes
from mazekit.render.lengths import CSS_DPI
from mazekit.render.look import Look
from mazekit.render.palette import GOAL_INK, PATH, SHADES, START_INK, TEXT, WALKER, WALL
from mazekit.render.raster.strokes import covered
from mazekit.render.scene import Scene, check_numbered
from mazekit.tilings.square import MAX_SQUARES

Cover = Iterable[tuple[Array, Array | None]]  #: flat pixel indices, and their shades unless solid

BATCH = 1 << 16  #: strokes or pixels at a time, so that they stay in the processor's cache
MAX_FILM_PIXELS = 2**24
MAX_FILM_SIDE = 2**14
_TEXT_WIDTH = 360  # the narrowest picture that has words in it
_STAMPED = 1 << 20  # pixels at a time
_ARROWED_SCALE = 6  # the fewest pixels a square that can show an arrow
_HALOED_SIDE = 200  # squares; past this the ends' own marks are specks
_MOST_HALOS = 16
_PRINT_DPI = 300
_SMALLEST_LETTER = 6  # pixels
_ROOM_FOR_NUMBERS = (0, 8, 12, 15, 20)  # pixels that `sizes.room` needs to show so many


class Canvas:
    """Where a maze lies among the pixels, and how to draw its scenes there."""

    max_pixels = MAX_SQUARES  # the largest maze, at one pixel a square

    def __init__(self, maze: Maze, look: Look, film: bool = False) -> None:
        if look.numbers:
            check_numbered(maze)
        self.look, self.film = look, film
        self.thin, self.theme = look.thin(maze), look.inks(maze, film)
        geometry = look.geometry(maze, film)
        least = geometry.least_scale
        legible = math.ceil(_ROOM_FOR_NUMBERS[look.numbers] / geometry.sizes.room)
        square = (look.cell or 0) / geometry.cell  # inches
        fitting = math.ceil(square * _PRINT_DPI) or _fitting_scale(geometry.shape, film)
        self.scale = scale = look.scale or max(fitting, least, legible)
        self.dpi = scale / square if square else CSS_DPI
        self.geometry = geometry = look.walled(geometry, scale, self.dpi)
        self.sizes = geometry.sizes
        if scale < least:
            raise MazeError(f"the walls of this maze need a scale of at least {least}")
        if scale < (least := 2 * legible // 3):
            raise MazeError(f"numbers need a scale of at least {least}")
        self.wall = max(round(self.sizes.wall * scale), 1)
        self.extent = [(side - 1) * scale + self.wall for side in geometry.shape]
        # A letter's height follows the picture's size. The smallest marks are measured by it.
        self.letter = max(round(min(self.extent[1], 3 * self.extent[0], 4000) / 38), 12)
        captioned = film or bool(look.caption)
        worded = captioned or bool(look.title)
        self.margin = max(scale, self.letter) if self.thin or worded or look.marked else 0
        if geometry.doors:
            self.margin = max(self.margin, math.ceil(geometry.overhang * scale) + 3)
        seam = 0 if geometry.doors else round(geometry.seam_reach * scale)
        self.top = self.margin + (2 * self.letter + seam if look.title else 0)
        self.top += self.letter // 2 * bool(look.title and geometry.doors)
        #: how far the words keep from the maze, for its arrows or its seam
        self.aside = self.margin - self.letter // 3 if geometry.doors else seam
        below = (3 * self.letter // 2 + seam + self.letter * bool(geometry.doors)) * captioned
        self.height = self.top + self.extent[0] + self.margin + below
        self.width = max(self.extent[1] + 2 * self.margin, _TEXT_WIDTH * worded)
        self.left = (self.width - self.extent[1]) // 2
        self.origin = np.array([self.top, self.left]) + self.wall // 2
        self._check_size()

    def _check_size(self) -> None:
        limit = MAX_FILM_PIXELS if self.film else self.max_pixels
        size = f"{self.width:,} x {self.height:,} pixels"
        if self.height * self.width > limit:
            raise MazeError(f"{size} is past the limit of {limit:,}: use a smaller scale or maze")
        if self.film and max(self.height, self.width) > MAX_FILM_SIDE:
            raise MazeError(f"{size} is past a film's limit of {MAX_FILM_SIDE:,} a side")

    def draw(self, scene: Scene) -> Array:
        """The scene's pixels."""
        scene = scene._replace(directed=scene.directed and self.scale >= _ARROWED_SCALE)
        pixels = self._draw_maze(scene)
        if len(scene.walkers):
            self._draw_walkers(pixels, scene.walkers)
        self._draw_ends(pixels, scene)
        for line in self.geometry.marks(scene, least=self.letter / 2.5 / self.scale):
            cover = self._cover(line.strokes, max(line.width * self.scale, 1), snap=False)
            self._paint(pixels, cover, line.ink)
        for label in self.geometry.words(scene):
            self._draw_label(pixels, label)
        if self.look.title:
            self._write(pixels, self.look.title, self.top - self.aside - 2 * self.letter, 1.25)
        if caption := self.look.caption or plain(scene.caption):
            below = self.top + self.extent[0] + self.aside + self.letter * 2 // 3
            self._write(pixels, caption, below, 1)
        return pixels

    def _draw_maze(self, scene: Scene) -> Array:
        """New pixels, with the ground, the walls and the path."""
        raise NotImplementedError

    def _cover(self, strokes: Strokes, width: float, snap: bool = True) -> Cover:
        """The pixels under strokes that are so many pixels wide."""
        if not len(strokes.x):
            return
        smooth, scale = self.scale > self.geometry.least_scale, self.scale
        # Level and upright lines are crisp when they end on whole pixels.
        snap = not smooth or (snap and self.geometry.maze.tiling.name == "square")
        top, left = self.origin - (0 if self.wall % 2 else 0.5)
        shades = np.zeros(self.height * self.width if smooth else 0, np.uint8)
        for first in range(0, len(strokes.x), BATCH):
            x, y, across, down, bend = strokes.picked(slice(first, first + BATCH))
            x, y, across, down = (each * scale for each in (x, y, across, down))
            if snap and smooth:
                across, down = np.rint(x + across) - np.rint(x), np.rint(y + down) - np.rint(y)
                x, y = np.rint(x), np.rint(y)
            placed = Strokes(x + left, y + top, across, down, bend)
            if smooth:
                for spots, shade in covered(placed, width / 2, 4, self.width):
                    np.maximum.at(shades, spots, shade)
            else:
                for spots, _ in covered(placed, width / 2, 1, self.width, SHADES // 2):
                    yield spots, None
        for first in range(0, len(shades), 16 * BATCH):
            spots = np.flatnonzero(shades[first : first + 16 * BATCH] != 0) + first
            yield spots, shades[spots]

    def _paint(self, pixels: Array, cover: Cover, ink: int) -> None:
        flat = pixels.reshape(-1)
        for spots, shades in cover:
            if shades is None:
                flat[spots] = ink
            else:
                table = palette.blends(self.theme, ink)
                flat[spots] = table.take(shades * np.uint16(table.shape[1]) + flat[spots])

    def _path_width(self, scene: Scene) -> int:
        if self.geometry.has_arrows(scene):
            exact = self.sizes.barb / 2 * self.scale
        else:
            least = min(
                self.sizes.corridor * self.scale, 2 * self.scale - self.wall, self.letter / 8
            )
            exact = max(self.sizes.path * self.scale, least)
        # A line is crisp when its width is odd or even as the walls' is.
        width = max(2 * round((exact - self.wall) / 2) + self.wall, 2 - self.wall % 2)
        return max(width, self.letter // 32 * 2 + 1) if self.film else width

    def _pixels_at(self, points: Array) -> Array:
        """How many pixels down and across from the origin each point is."""
        return np.asarray(np.rint(np.column_stack([points.imag, points.real]) * self.scale), int)

    def _draw_ends(self, pixels: Array, scene: Scene) -> None:
        radius = self.geometry.end_radius(scene) * self.scale
        if self.film:
            radius = max(radius, self.letter / 3.5)
        ends = self.geometry.ends() if scene.maze.start or scene.maze.goals else np.empty((2, 0))
        starts, goals = map(self._pixels_at, ends)
        if not self.film and max(self.geometry.shape) > _HALOED_SIDE:
            for goal in goals if len(goals) <= _MOST_HALOS else ():
                self._draw_halo(pixels, goal, palette.GOAL_HALO, 6)
            for start in starts:
                self._draw_halo(pixels, start, palette.START_HALO, 2)
        for ends, ink, corner in ((goals, GOAL_INK, 6), (starts, START_INK, 2)):
            mark = stamp_of(radius, self.wall % 2, power=corner if radius > 2.5 else math.inf)
            self._stamp(pixels, ends, ink, mark)

    def _draw_halo(self, pixels: Array, end: Array, ink: int, power: float) -> None:
        """A ring around an end, behind the walls and the path."""
        radius = min(max(self.extent), 4 * min(self.extent)) // (55 if self.thin else 32)
        centre = end + self.origin
        low = np.maximum(centre - radius, 0)
        box = pixels[tuple(map(slice, low, centre + radius + 1))]
        down, across = (
            np.abs(np.arange(side) + first) / max(radius, 1)
            for side, first in zip(box.shape, low - centre, strict=True)
        )
        away = np.add.outer(down**power, across**power)
        box[(away > 0.35**power) & (away < 1) & (box != WALL) & (box != PATH)] = ink

    def _draw_walkers(self, pixels: Array, walkers: Array) -> None:
        places, radius = self.geometry.dots(walkers)
        least = self.letter / (4 if len(walkers) == 1 else 16)
        dot = stamp_of(max(radius * self.scale, least), 1)
        self._stamp(pixels, self._pixels_at(places), WALKER, dot)

    def _stamp(self, pixels: Array, places: Array, ink: int, mark: Array) -> None:
        """Lay a stamp at each of `_pixels_at`. It lies within its square, or within the margin."""
        rows, cols = (places + self.origin).T
        centres, offsets = rows * self.width + cols, mark[:, 0] * self.width + mark[:, 1]
        # Smooth edges would only blur squares of a pixel or two.
        shades = mark[:, 2] if self.scale > 2 else (mark[:, 2] > SHADES // 2) * SHADES
        batch = max(_STAMPED // len(mark), 1)
        for shade in sorted(set(shades.tolist()) - {0}):
            for first in range(0, len(centres), batch):
                spots = offsets[shades == shade, None] + centres[first : first + batch]
                self._ink(pixels.reshape(-1), spots, ink, shade)

    def _ink(self, flat: Array, spots: Array, ink: int, shade: int) -> None:
        """A still's walls stay whole, so that it can be read back."""
        if shade == SHADES and self.film:
            flat[spots] = ink
        else:
            under = flat[spots]
            inked = ink if shade == SHADES else palette.blends(self.theme, ink)[shade][under]
            flat[spots] = np.where(under == WALL, WALL, inked)

    def _write(self, pixels: Array, text: str, top: int, size: float) -> None:
        """One line of text between the margins, in smaller letters if it must be."""
        height, room = round(self.letter * size), self.width - 2 * self.margin
        wide = pillow_font(text, height, self.look.font).getlength(text)
        height = max(min(height, int(height * room / max(wide, 1))), 8)
        self._letter(pixels, _lettering(text, height, "la", self.look.font), top, self.margin, TEXT)

    def _draw_label(self, pixels: Array, label: Label) -> None:
        if (height := round(label.size * self.scale)) >= _SMALLEST_LETTER:
            top, left = self.origin + self.wall % 2 / 2
            row, col = round(top + label.y * self.scale), round(left + label.x * self.scale)
            self._letter(pixels, _lettering(label.text, height, "ms"), row, col, label.ink)

    def _letter(
        self, pixels: Array, lettering: tuple[Array, int, int], row: int, col: int, ink: int
    ) -> None:
        """Lay `_lettering` with its anchor on a pixel. What is past the edge is lost."""
        shades, top, left = lettering[0], row + lettering[1], col + lettering[2]
        shades = shades[max(-top, 0) :, max(-left, 0) :]
        box = pixels[max(top, 0) :, max(left, 0) :][: len(shades), : shades.shape[1]]
        shades = shades[: len(box), : box.shape[1]]
        inked = palette.blends(self.theme, ink)[shades, box]
        np.copyto(box, inked, where=(shades > 0) & (box != WALL))


@lru_cache(4096)
def _lettering(
    text: str, height: int, anchor: str, font: str | None = None
) -> tuple[Array, int, int]:
    """Text as shades, with their top and left from its anchor, which is one of Pillow's."""
    face = pillow_font(text, height, font)
    left, top, right, bottom = map(int, face.getbbox(text, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, face, anchor)
    return (np.asarray(mask).astype(np.uint16) * SHADES + 127) // 255, top, left


def as_image(pixels: Array, theme: palette.Theme, colours: int = 256) -> Image.Image:
    """A Pillow image that shares the pixels, with the first `colours` of the theme's table."""
    image = Image.frombuffer(
        "P", pixels.shape[::-1], np.ascontiguousarray(pixels), "raw", "P", 0, 1
    )
    table = palette.colours(theme)
    if theme.clear:
        table, opacity = palette.see_through(theme)
        image.info["transparency"] = opacity[:colours].tobytes()
    image.putpalette(table.tobytes().ljust(768, b"\0")[: 3 * colours])
    return image


def _fitting_scale(shape: tuple[int, int], film: bool) -> int:
    """Pixels a square for a picture that suits a slide."""
    rows, cols = shape
    side, largest = (740, 40) if film else (1240, 64)
    return int(min(side / math.sqrt(rows * cols), 3 * side / max(rows, cols), largest))


@lru_cache(64)
def stamp_of(radius: float, odd: int, reach: tuple[int, int] = (0, 0), power: float = 2) -> Array:
    """The (down, across, shade) of each pixel near a line from the centre to `reach`.

    The centre is the middle of a pixel if `odd`, and otherwise its corner. A `power` above 2
    makes the disc squarer.
    """
    span = math.ceil(radius) + 1
    down, across = (np.arange(min(to, 0) - span, max(to, 0) + span + 1) for to in reach)
    spots = np.stack(np.meshgrid(down, across, indexing="ij"), axis=-1).reshape(-1, 2)
    points = spots + (0 if odd else 0.5)
    along = ((points * reach).sum(axis=1) / max(reach[0] ** 2 + reach[1] ** 2, 1)).clip(0, 1)
    away = np.linalg.norm(points - along[:, None] * reach, power, axis=1)
    shades = ((radius + 0.5 - away).clip(0, 1) * SHADES).round().astype(int)
    return np.asarray(np.column_stack([spots, shades])[shades > 0])
