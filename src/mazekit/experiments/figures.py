"""An experiment's panels on one axis, in a file or in a notebook."""

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any

from matplotlib.figure import Figure

from mazekit.core.wording import printable
from mazekit.errors import MazeError, one_of
from mazekit.experiments.experiment import Experiment
from mazekit.experiments.panels import CROWDED, PANELS
from mazekit.kernels import loading
from mazekit.render.palette import THEMES, Theme

_ALONE, _ROW = (7.6, 4.3), (10.4, 3.8)  # inches
_DPI = 130
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw_panel(experiment: Experiment, ax: Any, panel: str | None, theme: str) -> Any:
    """Draw one panel, by default the first, on an axis, by default a new one."""
    (name, *others), colours = experiment.check_panels(panel), theme_named(theme)
    if others and panel is not None:
        raise MazeError("an axis takes one panel; save() draws several")
    if not experiment.runs:
        raise MazeError("there is nothing to plot: no run finished")
    ax = new_axis(colours) if ax is None else ax
    PANELS[experiment.over][name](experiment, ax, colours)
    style_axis(ax, colours)
    return ax


def encode(
    experiment: Experiment,
    kind: str,
    panels: Any = None,
    theme: str = "light",
    title: str | None = None,
) -> bytes:
    """Some panels, by default all, as a PNG, SVG or PDF file."""
    names, colours = experiment.check_panels(panels), theme_named(theme)
    cells = names[:1] * (len(names) % 2) + names  # Of an odd number, the first is twice as wide.
    rows = [cells[first : first + 2] for first in range(0, len(cells), 2)]
    size = _ALONE if len(names) == 1 else (_ROW[0], _ROW[1] * len(rows) + 0.3)
    figure = Figure(size, layout="constrained", facecolor=colours.floor)
    for name, ax in figure.subplot_mosaic(rows).items():  # type: ignore[arg-type]
        draw_panel(experiment, ax, name, theme)
    return finished(figure, experiment.title if title is None else title, kind, colours)


def new_axis(colours: Theme) -> Any:
    """The one axis of a new pyplot figure."""
    from matplotlib import pyplot

    return pyplot.subplots(figsize=_ALONE, layout="constrained", facecolor=colours.floor)[1]


def finished(figure: Figure, title: str, kind: str, colours: Theme) -> bytes:
    """A figure under its title, as a PNG, SVG or PDF file."""
    figure.suptitle(printable(str(title)), color=colours.text, fontsize=11, parse_math=False)
    file = BytesIO()
    with loading():  # Matplotlib imports its backend and holds a lock, so a fork must wait.
        figure.savefig(file, format=kind, dpi=_DPI, metadata=_UNDATED.get(kind))
    return file.getvalue()


def notebook_html(experiment: Experiment) -> str:
    """The tables, the findings and the plot."""
    findings = "".join(f"<p>{escape(line)}</p>" for line in experiment.findings())
    if not experiment.runs:
        return findings
    tables = "".join(table.html() for table in experiment.tables())
    return tables + findings + image_html(encode(experiment, "png"))


def image_html(png: bytes) -> str:
    """A plot as an element of a notebook."""
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return f'<img alt="plot" style="width:52em;max-width:100%" src="{source}">'


def theme_named(theme: str) -> Theme:
    """The colours that a user asks for."""
    return THEMES[one_of("theme", theme, THEMES)]


def style_axis(ax: Any, colours: Theme) -> None:
    """Give a drawn panel its colours, grid and legend."""
    ax.set(facecolor=colours.floor, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(colours.soft_wall)
    ax.grid(color=colours.soft_wall, alpha=0.35, linewidth=0.6)
    ax.tick_params(which="both", color=colours.soft_wall, labelcolor=colours.text, labelsize=9)
    for text in (ax.xaxis.label, ax.yaxis.label, ax.title):
        text.set(color=colours.text, fontsize=10)
    beside = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if ax.get_gid() == CROWDED else {}
    if ax.get_legend_handles_labels()[0]:
        legend = ax.legend(
            **beside,
            fontsize=8.5,
            labelcolor=colours.text,
            facecolor=colours.floor,
            edgecolor="none",
        )
        for text in legend.get_texts():  # A user's solver may have a $ in its name.
            text.set_parse_math(False)
