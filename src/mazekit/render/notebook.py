"""What a maze or a result shows in a notebook, and its `plot`."""

from base64 import b64encode
from io import BytesIO
from typing import Any

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.tables import check_options
from mazekit.errors import MazeError, brief
from mazekit.formats.printing import maze_of
from mazekit.render import png
from mazekit.render.captions import summary
from mazekit.render.fonts import matplotlib_font, plain
from mazekit.render.geometry.base import check_vector_size, size_in_squares
from mazekit.render.look import Look, choose
from mazekit.render.raster import canvas_for
from mazekit.render.saving import STILL
from mazekit.render.scene import still

_LARGEST_SHOWN = 2**22  # squares; a larger picture would bloat the notebook
_WIDEST = 640  # CSS pixels


def bundle(thing: Maze | Result) -> tuple[dict[str, str], dict[str, Any]]:
    """Jupyter's data and metadata: a picture, with the repr for where none can be shown."""
    data, maze = {"text/plain": repr(thing)}, maze_of(thing)
    if size_in_squares(maze) > _LARGEST_SHOWN:
        return data, {}
    look = Look(title=plain(summary(thing)) if isinstance(thing, Result) else "", caption="")
    picture = BytesIO()
    png.write(thing, picture, look)
    data["image/png"] = b64encode(picture.getvalue()).decode()
    # Two pixels to a point keeps it sharp on dense screens.
    width = canvas_for(maze, look.suited_to(thing)).width
    return data, {"image/png": {"width": min((width + 1) // 2, _WIDEST)}}


def plot(thing: Maze | Result, ax: Any = None, **options: Any) -> Any:
    """Draw on an axis and return it. The square (row, col) is centred on x = col, y = row."""
    from matplotlib.axes import Axes

    from mazekit.render import axes

    if ax is not None and not isinstance(ax, Axes):
        raise MazeError(f"plot draws on one Matplotlib axis, not {brief(ax)}")
    check_options("plot", options, STILL)
    (thing, look), maze = choose(options).posed(thing), maze_of(thing)
    if look.style == "original":
        raise MazeError("the style original is for png, not a plot")
    check_vector_size(maze)
    if look.wall_width and look.wall_width.unit != "cell":
        raise MazeError("a plot can have any size, so its wall_width is a share of a cell, below 1")
    geometry, theme = look.walled(look.geometry(maze), 1, 1), look.inks(maze)
    scene = still(thing, look.layers)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(6, 6), layout="constrained")[1]
    axes.draw(ax, geometry, scene, theme, wall_lines=geometry.thin)
    margin = max(0.5 if maze.on_squares else 1, geometry.overhang)
    axes.frame(ax, geometry.shape, margin, margin)
    ax.set(xticks=[], yticks=[], facecolor="none" if theme.clear else theme.floor)
    ax.spines[:].set_visible(not geometry.thin)
    for text, write in ((look.title, ax.set_title), (look.caption, ax.set_xlabel)):
        if text:  # The figure's own font serves where it surely can.
            usual = text.isascii() and look.font is None
            write(text, **({"parse_math": False} if usual else matplotlib_font(text, look.font)))
    return ax
