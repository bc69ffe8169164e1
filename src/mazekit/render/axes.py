"""Scenes on a Matplotlib axis, in the x and y of their geometry."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from mazekit.kernels.arrays import Array
from mazekit.render.geometry.base import Geometry
from mazekit.render.geometry.shapes import Label, Line, Patches, Strokes, Tiles
from mazekit.render.palette import FLOOR, PATH, Theme, colours, hex_colours, see_through
from mazekit.render.scene import Scene

_GROUND, _LINES, _ENDS, _SIGNS = 1, 2, 2.1, 2.2  # their order, from the back


def _points_a_square(artist: Any, renderer: Any) -> float:
    """Sizes are in squares, so that a drawing keeps its proportions in any figure."""
    return float(abs(artist.axes.transData.get_matrix()[0, 0]) / renderer.points_to_pixels(1))


class _Line(PathPatch):
    def __init__(self, line: Line, colour: str, zorder: float) -> None:
        cap: Any = "projecting" if line.cap == "square" else "round"
        path = _path(line.strokes)
        super().__init__(
            path, fill=False, edgecolor=colour, capstyle=cap, snap=False, zorder=zorder
        )
        self.set(clip_on=False, in_layout=False)
        self._width, self._least = line.width, 0.4 * (line.ink == PATH)

    def draw(self, renderer: Any) -> None:
        # The setter would ask for another draw.
        self._linewidth = max(self._width * _points_a_square(self, renderer), self._least)
        super().draw(renderer)


class _Marks(Line2D):
    def __init__(self, points: Array, marker: str, size: float, colour: str) -> None:
        style: dict[str, Any] = {"linestyle": "", "markeredgewidth": 0, "snap": False}
        super().__init__(points.real, points.imag, marker=marker, color=colour, **style)
        self.set(clip_on=False, in_layout=False, zorder=_ENDS)
        self._size = size

    def draw(self, renderer: Any) -> None:
        self._markersize = max(self._size * _points_a_square(self, renderer), 4)
        super().draw(renderer)


class _Label(Text):
    def __init__(self, label: Label, colour: str) -> None:
        super().__init__(label.x, label.y, label.text, color=colour, horizontalalignment="center")
        self.set_in_layout(False)
        self._size = label.size

    def draw(self, renderer: Any) -> None:
        self.get_fontproperties().set_size(self._size * _points_a_square(self, renderer))
        super().draw(renderer)


def draw(ax: Axes, geometry: Geometry, scene: Scene, theme: Theme, wall_lines: bool = True) -> None:
    """Add a scene. Without `wall_lines` its walls are an image."""
    inks = hex_colours(theme)
    ground = geometry.ground(scene.inks) if wall_lines else Tiles(scene.inks, 1, -0.5)
    if isinstance(ground, Patches):
        for ink in np.flatnonzero(np.bincount(ground.inks)).tolist():
            path = _path(ground.sides(ink), joined=ground.corners.shape[1])
            # A hairline round each patch hides the cracks that smoothing leaves between them.
            ax.add_artist(
                PathPatch(path, color=inks[ink], linewidth=0.3, snap=False, zorder=_GROUND)
            )
    elif (ground.inks != FLOOR).any():
        bottom, right = (ground.edge + ground.side * count for count in ground.inks.shape)
        smoothing, extent = (
            "none" if wall_lines else "antialiased",
            (ground.edge, right, bottom, ground.edge),
        )
        image = AxesImage(ax, interpolation=smoothing, resample=True, extent=extent)
        table = np.column_stack(see_through(theme)) if theme.clear else colours(theme)
        image.set_data(table[ground.inks])
        ax.add_image(image)
    under = [*([geometry.walls()] if wall_lines else []), *geometry.route(scene)]
    under += geometry.walkers(scene)
    for lines, zorder in (
        (under, _LINES),
        (geometry.marks(scene, min(geometry.shape) / 100), _SIGNS),
    ):
        for line in lines:
            if len(line.strokes.x):
                ax.add_artist(_Line(line, inks[line.ink], zorder))
    starts, goals = geometry.ends()
    for points, marker, across, colour in (
        (goals, "s", 1.8, theme.goal),
        (starts, "o", 2, theme.start),
    ):
        ax.add_line(_Marks(points, marker, across * geometry.end_radius(scene), colour))
    for label in geometry.words(scene):
        ax.add_artist(_Label(label, inks[label.ink]))


def frame(ax: Axes, shape: tuple[int, ...], down: float, across: float) -> None:
    """Show the whole maze with these margins, its squares square and row 0 at the top."""
    ax.set_xlim(-across, shape[1] - 1 + across)
    ax.set_ylim(shape[0] - 1 + down, -down)
    ax.set_aspect("equal")


def _path(strokes: Strokes, joined: int = 1) -> Path:
    """The pen is lifted after each `joined` strokes. Arcs are cubic Bézier curves."""
    starts, chords = strokes.starts, strokes.chords
    if joined == 1:
        chords[np.abs(chords) < 1e-6] = 0.01  # A line of no length would get no caps.
    ends, curved = starts + chords, strokes.bend != 0
    points = [starts, ends]
    if curved.any():
        handles, turn = chords / (3 * np.cos(strokes.bend / 4) ** 2), np.exp(0.5j * strokes.bend)
        points[1:1] = starts + handles / turn, ends - handles * turn
    codes = np.full((len(starts), len(points)), Path.STOP)  # STOP marks the points not needed.
    codes[::joined, 0], codes[:, -1], codes[curved, 1:] = Path.MOVETO, Path.LINETO, Path.CURVE4
    needed = codes != Path.STOP
    return Path(np.column_stack(points)[needed].view(float).reshape(-1, 2), codes[needed])
