"""A cloud's plots: its density, its mean squared displacement and its arrivals."""

import math
from html import escape
from typing import Any

import numpy as np
from matplotlib import cm, colors  # By their own names, they can fail on a second thread.
from matplotlib.figure import Figure

from mazekit.errors import one_of
from mazekit.experiments import figures
from mazekit.experiments.diffusion import report
from mazekit.experiments.diffusion.cloud import Cloud
from mazekit.experiments.diffusion.files import PANELS, panels_of
from mazekit.render.look import Look
from mazekit.render.palette import HEAT, HEAT_LEVELS, SERIES, Theme, colours
from mazekit.render.raster import canvas_for
from mazekit.render.raster.canvas import as_image
from mazekit.render.scene import Scene, bare, tint_counts

_PANEL = 4.9, 4.3  # inches
_MOST_GOALS = 6  # that get a curve of their own
_POINTS = 400  # on such a curve


def draw_panel(cloud: Cloud, ax: Any, panel: str, theme: str) -> Any:
    """`Cloud.plot`."""
    (name,) = panels_of(cloud.maze, one_of("panel", panel, PANELS))
    inks = figures.theme_named(theme)
    ax = figures.new_axis(inks) if ax is None else ax
    if name == "density":
        _density(cloud, ax, theme, inks)
    else:
        (_msd if name == "msd" else _arrivals)(cloud, ax, inks)
        figures.style_axis(ax, inks)
    return ax


def encode(
    cloud: Cloud, kind: str, panels: Any = None, theme: str = "light", title: str | None = None
) -> bytes:
    """Some panels side by side, as a PNG, SVG or PDF file."""
    names, inks = panels_of(cloud.maze, panels), figures.theme_named(theme)
    size = _PANEL[0] * len(names) + 1, _PANEL[1]
    figure = Figure(size, layout="constrained", facecolor=inks.floor)
    for place, name in enumerate(names, 1):
        draw_panel(cloud, figure.add_subplot(1, len(names), place), name, theme)
    return figures.finished(figure, report.title(cloud) if title is None else title, kind, inks)


def notebook_html(cloud: Cloud) -> str:
    """The findings and the plots."""
    findings = "".join(f"<p>{escape(line)}</p>" for line in report.findings(cloud))
    return findings + figures.image_html(encode(cloud, "png"))


def _density(cloud: Cloud, ax: Any, theme: str, inks: Theme) -> None:
    """The particles still inside: those on the goals would drown them. With none, the goals."""
    maze, counts = cloud.maze, cloud.density.copy()
    if maze.goals and cloud.arrivals.min() < 0:
        counts[tuple(np.transpose(maze.goals))] = 0
    tints, most = bare(maze), max(int(counts.max()), 2)
    tint_counts(tints, counts, most)
    canvas = canvas_for(maze, Look(theme=theme.strip().lower(), layers=("counts",)))
    ax.imshow(as_image(canvas.draw(Scene(maze, tints)), canvas.theme).convert("RGB"))
    ax.set_axis_off()
    ax.set_title(f"density at tick {cloud.ticks:,}", color=inks.text, fontsize=10)
    ramp = colors.ListedColormap(colours(canvas.theme)[HEAT : HEAT + HEAT_LEVELS] / 255)
    scale = cm.ScalarMappable(colors.PowerNorm(0.5, 1, most), ramp)
    bar = ax.figure.colorbar(scale, ax=ax, shrink=0.8)
    bar.set_label(f"particles on a {maze.tiling.unit}", color=inks.text, fontsize=9)
    bar.ax.tick_params(colors=inks.text, labelsize=8)


def _msd(cloud: Cloud, ax: Any, inks: Theme) -> None:
    shown, fit = (cloud.times > 0) & (cloud.msd > 0), cloud.fit()
    times, msd = cloud.times[shown], cloud.msd[shown]
    ax.set(xlabel="tick", ylabel="mean squared displacement", title="spread")
    if shown.any():
        errors = np.nan_to_num(cloud.msd_error[shown])
        ax.errorbar(times, msd, errors, fmt="o", ms=4, color=SERIES[0], label="± standard error")
        ax.set(xscale="log", yscale="log")
    if math.isfinite(fit.exponent):
        fitted = (times >= fit.first) & (times <= fit.last)
        line = times[fitted].astype(float) ** fit.exponent
        line *= np.exp(np.log(msd[fitted] / line).mean())
        label = f"exponent {fit.exponent:.3f} ± {fit.error:.3f}"
        ax.plot(times[fitted], line, color=SERIES[3], label=label)


def _arrivals(cloud: Cloud, ax: Any, inks: Theme) -> None:
    goals = cloud.maze.goals
    ticks = np.linspace(0, max(cloud.ticks, 1), _POINTS).round()

    def curve(chosen: Any, **style: Any) -> None:
        out = np.searchsorted(np.sort(cloud.arrivals[chosen]), ticks, "right")
        ax.plot(ticks, 100 * out / cloud.particles, drawstyle="steps-post", **style)

    curve(cloud.exits >= 0, color=inks.text, label="any goal" if len(goals) > 1 else None)
    if len(goals) > 1:
        busiest = np.argsort(-np.bincount(cloud.exits + 1)[1:], kind="stable")[:_MOST_GOALS]
        for number, colour in zip(busiest, SERIES, strict=False):
            curve(cloud.exits == number, color=colour, label=str(goals[number]))
    ax.set(xlabel="tick", ylabel="% of the particles out", title="arrivals", ylim=(0, None))
