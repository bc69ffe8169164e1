"""Printable sheets and books: the puzzles first, then their solutions on pages of their own.

Lengths are in inches, from the page's top left corner.
"""

import io
import math
import os
import threading
from pathlib import Path
from typing import NamedTuple

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.errors import MazeError
from mazekit.formats.printing import maze_of
from mazekit.render import axes
from mazekit.render.captions import filled_in
from mazekit.render.fonts import matplotlib_font
from mazekit.render.geometry import geometry_of
from mazekit.render.geometry.base import check_vector_size
from mazekit.render.lengths import CSS_DPI
from mazekit.render.look import Look
from mazekit.render.scene import Scene, still
from mazekit.solvers import solve

_HEAVIEST_WALL = 2.6 / 72  # Large cells look better with walls that have not grown as they did.
_SMALLEST_BOX = 0.4
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are global.
if hasattr(os, "register_at_fork"):  # A child would inherit the lock, and no thread to release it.
    os.register_at_fork(
        before=_ONE_AT_A_TIME.acquire,
        after_in_parent=_ONE_AT_A_TIME.release,
        after_in_child=_ONE_AT_A_TIME.release,
    )


class _Panel(NamedTuple):
    """One maze on a page."""

    thing: Maze | Result
    number: int
    name: str
    answer: bool = False


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def write(things: list[Maze | Result], target: Path, look: Look) -> None:
    """A maze without both ends has no solution to print."""
    mazes = [maze_of(each) for each in things]
    check_vector_size(*mazes)
    if look.labels and len(look.labels) != len(things):
        raise MazeError(f"there are {len(look.labels)} labels for {len(things)} mazes")
    names = look.labels or [str(number + 1) * (len(things) > 1) for number in range(len(things))]
    puzzles = [_Panel(each, number + 1, names[number]) for number, each in enumerate(things)]
    answers = [
        panel._replace(answer=True)
        for panel, maze in zip(puzzles, mazes, strict=True)
        if look.solutions and maze.start and maze.goals
    ]
    pages = [
        (part[first : first + count], count)
        for part, count in (
            (puzzles, look.per_page),
            (answers, look.solutions_per_page or look.per_page),
        )
        for first in range(0, len(part), count)
    ]
    if look.page_numbers is None:
        look = look._replace(page_numbers=len(things) > 1 or look.first_page > 1)
    metadata = {"Title": look.title or "Mazes", "Creator": "mazekit", "CreationDate": None}
    written = io.BytesIO()  # Matplotlib hides a full disk behind an error of its own.
    with (
        _ONE_AT_A_TIME,
        style.context(["default", {"path.simplify": False, "pdf.compression": 3}]),
        PdfPages(written, metadata=metadata) as book,
    ):
        sheet = _Sheet(mazes, look)
        for number, (panels, count) in enumerate(pages, look.first_page):
            sheet.fill(panels, count, number)
            book.savefig(sheet.figure)
    target.write_bytes(written.getbuffer())


class _Sheet:
    """One page's furniture, filled again for each page: making axes is most of a page's cost."""

    def __init__(self, mazes: list[Maze], look: Look) -> None:
        if look.theme == "light" and look.ground_colour is None:
            look = look._replace(ground_colour="#ffffff")
        self.look, self.several = look, len(mazes) > 1
        self.theme = theme = look.inks(mazes[0])
        rows, cols = geometry_of(mazes[-1]).shape
        self.aspect = cols / rows
        width, height, turns = look.paper
        self.margin = min(0.6, min(width, height) / 11) if look.margin is None else look.margin
        # The paper is turned only for a clear gain, and never in a book that is to be bound.
        upright, sideways = (
            self._grid(_Box(0, 0, *sides), look.per_page)[0]
            for sides in ((width, height - 1), (height, width - 1))
        )
        if turns and not look.gutter and sideways > 1.25 * upright:
            width, height = height, width
        self.width, self.height = width, height
        #: points; the size of the smaller words
        self.letter = min(max(1.3 * min(width, height), 7), 14)
        self.figure = Figure((width, height), facecolor=theme.floor)
        self.figure.patch.set_visible(not theme.clear)
        self.slots: list[Axes] = []

    def fill(self, panels: list[_Panel], count: int, number: int) -> None:
        """Set a page that has room for `count` mazes. An odd one is bound on its left."""
        look, is_right = self.look, number % 2 == 1
        for text in self.figure.texts[:]:
            text.remove()
        for ax in self.slots:
            for artist in (*ax.lines, *ax.images, *ax.patches, *ax.texts):
                artist.remove()
            ax.set_visible(False)
        left, top = self.margin + look.gutter * is_right, self.margin
        width, bottom = self.width - 2 * self.margin - look.gutter, self.height - self.margin
        line = self.letter / 72
        kind = ("Solutions" if self.several else "Solution") if panels[0].answer else ""
        if look.title or kind:
            heading = " · ".join(filter(None, [look.title, kind]))
            self._write(heading, left + width / 2, top + 1.9 * line, width, 1.9, bold=True)
            top += 3.6 * line
        if look.page_numbers:
            side = ("right" if is_right else "left") if look.gutter else "center"
            share = {"left": 0, "center": 0.5, "right": 1}[side]
            self._write(str(number), left + share * width, bottom - line / 10, width, 0.9, side)
            bottom -= 2.2 * line
        boxes = self._grid(_Box(left, top, width, bottom - top), count)[1]
        for slot, (panel, box) in enumerate(zip(panels, boxes, strict=False)):
            if slot == len(self.slots):
                self.slots.append(self.figure.add_axes((0, 0, 1, 1)))
                self.slots[-1].set_axis_off()
            self._draw(self.slots[slot], panel, box, count)

    def _grid(self, room: _Box, count: int) -> tuple[float, list[_Box]]:
        """How tall a maze can be, and the boxes in rows and columns that let it be so."""
        gap, choices = min(room.width, room.height) / 30, []
        for across in range(1, count + 1):
            down = math.ceil(count / across)
            wide, tall = (room.width + gap) / across, (room.height + gap) / down
            boxes = [
                _Box(room.left + col * wide, room.top + row * tall, wide - gap, tall - gap)
                for row, col in (divmod(slot, across) for slot in range(count))
            ]
            choices.append((min((wide - gap) / self.aspect, 0.9 * (tall - gap)), boxes))
        return max(choices, key=lambda choice: choice[0])

    def _draw(self, ax: Axes, panel: _Panel, box: _Box, count: int) -> None:
        maze = maze_of(panel.thing)
        scene, look, caption = _content(panel, self.look)
        geometry, theme = look.geometry(maze), look.inks(maze)
        size = 1.25 if count == 1 else 1.0 if count <= 6 else 0.8
        line = size * self.letter / 72
        above, below = 1.5 * line * bool(panel.name), 1.5 * line * bool(caption)
        room = box.height - above - below
        if min(box.width, room) < _SMALLEST_BOX:
            raise MazeError("the page has no room: use smaller margins, or fewer mazes a page")
        edges = [max(each, 0.55) for each in geometry.overhangs()]
        rows, cols = (side - 1 + 2 * edge for side, edge in zip(geometry.shape, edges, strict=True))
        square = min(box.width / cols, room / rows)
        if look.cell and look.cell / geometry.cell <= square:
            square = look.cell / geometry.cell
        elif look.cell and not panel.answer:
            most = math.floor(square * geometry.cell * 254) / 10
            raise MazeError(f"maze {panel.number} fits this page with cells of up to {most} mm")
        if look.wall_width:  # On a page of smaller solutions, walls shrink with their mazes.
            shrunk = math.sqrt(count / look.per_page) if count > look.per_page else 1
            geometry = look.walled(geometry, square * shrunk * CSS_DPI, CSS_DPI)
        elif geometry.thin:
            wall = min(0.8 * geometry.sizes.wall, _HEAVIEST_WALL / square)
            geometry = geometry.with_wall(wall, 3 * _HEAVIEST_WALL / square)
        width, height = cols * square, rows * square
        left, top = box.left + (box.width - width) / 2, box.top + above + (room - height) / 2
        across, down = self.width, self.height
        ax.set_position((left / across, 1 - (top + height) / down, width / across, height / down))
        ax.set_visible(True)
        axes.draw(ax, geometry, scene, theme)
        if not geometry.thin:  # Outside the grid is wall, which an open border would not show.
            sides = maze.shape[::-1]
            ax.add_artist(Rectangle((-0.5, -0.5), *sides, fill=False, color=theme.wall, lw=0.4))
        axes.frame(ax, geometry.shape, *edges)
        middle = left + width / 2
        self._write(panel.name, middle, top - 0.35 * line, box.width, size, bold=True)
        self._write(caption, middle, top + height + 1.1 * line, box.width, 0.85 * size)

    def _write(
        self,
        text: str,
        x: float,
        baseline: float,
        room: float,
        size: float,
        side: str = "center",
        bold: bool = False,
    ) -> None:
        """One line at a multiple of the usual size, or smaller if it would not fit the room."""
        if not text:
            return
        font, points = matplotlib_font(text, self.look.font, bold), size * self.letter
        if 1.2 * points * len(text) > 72 * room:
            face = font["fontproperties"]
            wide = text_to_path.get_text_width_height_descent(text, face, ismath=False)[0]
            points = min(points, 72 * room * face.get_size() / max(wide, 1))
        place = x / self.width, 1 - baseline / self.height
        self.figure.text(*place, text, **font, size=points, ha=side, color=self.theme.text)


def _content(panel: _Panel, look: Look) -> tuple[Scene, Look, str]:
    """A panel's picture, its look, and the words below it."""
    maze = maze_of(panel.thing)
    caption = filled_in(look.caption or "", maze, panel.number)
    if not panel.answer:
        return still(maze), look._replace(layers=None).on_paper(maze), caption
    result = panel.thing if isinstance(panel.thing, Result) else solve(panel.thing)
    shown, look = look._replace(caption=None).posed(result)
    remark = look.caption or ("" if result.solved else result.status.replace("-", " "))
    return still(shown, look.layers), look.on_paper(maze), remark
