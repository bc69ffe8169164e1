"""The plots of experiments. Each panel is a function of the experiment, an axis and a theme."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import ticker

from mazekit.core.maze import Maze
from mazekit.core.wording import duration
from mazekit.errors import MazeError
from mazekit.experiments import tables
from mazekit.experiments.comparison import Comparison
from mazekit.experiments.curves import ACROSS, DensitySweep, ParticleSweep, SizeSweep, ThreadSweep
from mazekit.experiments.entrants import Entrant
from mazekit.experiments.estimates import Estimate, Spread
from mazekit.experiments.prediction import PREDICTABLE, predict
from mazekit.experiments.trials import Run
from mazekit.gas.prediction import Prediction
from mazekit.render.palette import SERIES, Theme

PERCOLATION = 0.407254  #: one minus the square lattice's site percolation threshold
_NAMES = {"steps": "steps", "seconds": "time", "over_shortest": "length over the shortest"}
_MOST_DOTS = 300
CROWDED = "crowded"  #: the gid of an axis that has no room for a legend inside


def _cumulative_steps(comparison: Comparison, ax: Any, colours: Theme) -> None:
    """Each solver's distribution of steps, and the exact one where that is known."""
    for (name, runs), colour in _coloured(comparison.by_solver.items()):
        steps, shares = _kaplan_meier(runs)
        label = _wrapped(comparison.caption(name))
        ax.step(steps, shares, where="post", color=colour, linewidth=2.4, label=label)
        if comparison.summary[name].censored:
            ax.plot(steps[-1], shares[-1], ">", color=colour, clip_on=False)
    for entrant in comparison.entrants.values():
        if comparison.maze is not None and entrant.solver in PREDICTABLE:
            with suppress(MazeError):  # The maze is past its limits, or it cannot vouch.
                _exact(comparison.maze, entrant, ax, colours)
    ax.set(xlabel="steps", ylabel="runs finished", gid=CROWDED, ylim=(-0.02, 1.02))
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    _logarithmic(ax.xaxis, "steps")


def _kaplan_meier(runs: Sequence[Run]) -> tuple[Any, Any]:
    """Kaplan and Meier's curve, which counts a censored run for as long as it lasted."""
    from scipy import stats

    steps = np.maximum([run.steps for run in runs], 1)
    sample = stats.CensoredData.right_censored(steps, [run.censored for run in runs])
    curve = stats.ecdf(sample).cdf
    return np.r_[curve.quantiles[0], curve.quantiles], np.r_[0, curve.probabilities]


def _exact(maze: Maze, entrant: Entrant, ax: Any, colours: Theme) -> None:
    found = predict(maze, solver=entrant.solver, **entrant.law)
    if not 0 < found.mean < np.inf:
        return
    if isinstance(found, Prediction):
        first, last = found.quantile([0.002, 0.998])
        ticks = np.unique(np.geomspace(max(first - 1, 1), last, 200).round())
        label, dashes, curve = "exact", "--", (ticks, found.cdf(ticks))
    else:
        label, dashes, curve = "the mouse's exact mean", ":", (np.full(2, found.mean), [0, 1])
    hidden = "_" * (label in ax.get_legend_handles_labels()[1])
    ax.plot(*curve, dashes, color=colours.wall, linewidth=1.1, label=hidden + label)


def _strip_plot(comparison: Comparison, ax: Any, colours: Theme, measure: str) -> None:
    """A row for each solver: its runs as dots, the middle half, and the median's interval."""
    for row, ((name, runs), colour) in enumerate(_coloured(comparison.by_solver.items())):
        runs = runs[:_MOST_DOTS]
        values = np.array([getattr(run, measure) for run in runs], float)
        heights = row + ((np.arange(len(runs)) * 0.618 + 0.5) % 1 - 0.5) / 2
        censored = np.array([run.censored for run in runs])
        for chosen, marker in ((~censored, "o"), (censored, ">")):
            ax.plot(values[chosen], heights[chosen], marker, color=colour, ms=4, mew=0, alpha=0.6)
        median = getattr(comparison.summary[name], measure).median
        value, low, high = np.array(median, float)
        ax.plot([low, high], [row, row], color=colours.wall, linewidth=1.2)
        ax.plot(value, row, "|", color=colours.wall, markersize=14, mew=2)
    labels = [
        _wrapped(comparison.caption(name))
        + f"\n{each.solved:,} of {each.runs:,} solved" * (each.solved < each.runs)
        for name, each in comparison.summary.items()
    ]
    ax.set_yticks(range(len(labels)), labels, parse_math=False)
    ax.set(xlabel=f"{_NAMES[measure]}: runs, median and its 95% interval")
    ax.set_ylim(len(comparison.summary) - 0.5, -0.5)
    _logarithmic(ax.xaxis, measure)


def _growth(sweep: SizeSweep, ax: Any, colours: Theme, measure: str) -> None:
    for (name, curve), colour in _coloured(sweep.summary.items()):
        spreads = {size: getattr(summary, measure) for size, summary in curve.items()}
        fit = sweep.exponents[name][measure]
        label = f"{sweep.caption(name)}: k = {tables.with_interval(fit, '{:.2f}'.format)}"
        _medians(ax, spreads, colour, label)
        if fit.value is not None:
            known = [(n, each.median.value) for n, each in spreads.items() if each.median.value]
            sizes, medians = np.array(known).T
            scale = np.exp(np.mean(np.log(medians / sizes**fit.value)))
            ax.plot(sizes, scale * sizes**fit.value, color=colour, linewidth=1.2)
    ax.set(xlabel="size n", ylabel=f"median {_NAMES[measure]}, fitted by $n^k$")
    _logarithmic(ax.yaxis, measure)
    _swept(ax, sweep)


def _gas_medians(sweep: ParticleSweep | ThreadSweep, ax: Any, colours: Theme, measure: str) -> None:
    for curve in sweep.summary.values():
        spreads = {value: getattr(summary, measure) for value, summary in curve.items()}
        _medians(ax, spreads, SERIES[0], "measured" if measure == "steps" else None)
    if isinstance(sweep, ParticleSweep) and measure == "steps" and sweep.exact:
        _reference(ax, colours, list(sweep.exact), list(sweep.exact.values()), "exact")
    ax.set(xlabel=sweep.over, ylabel=f"median {'exit tick' if measure == 'steps' else 'time'}")
    _logarithmic(ax.yaxis, measure)
    _swept(ax, sweep)


def _speedup(sweep: ParticleSweep | ThreadSweep, ax: Any, colours: Theme) -> None:
    values = np.array(list(sweep.speedup))
    _points(ax, sweep.speedup, SERIES[0], "measured")
    if isinstance(sweep, ThreadSweep):
        _reference(ax, colours, values, values / values[0], "ideal")
        if (serial := sweep.serial_share.value) is not None:
            threads = np.geomspace(values[0], values[-1])
            law = serial + (1 - serial) * threads ** (1.0 if sweep.weak else -1.0)
            label = f"{sweep.law}, {tables.percent(serial)} serial"
            fitted = law / law[0] if sweep.weak else law[0] / law
            ax.plot(threads, fitted, color=SERIES[0], linewidth=1.1, label=label)
    elif values[0] in sweep.exact:
        exact = sweep.exact[values[0]] / np.array(list(sweep.exact.values()))
        _reference(ax, colours, list(sweep.exact), exact, "exact")
    unit = "time" if isinstance(sweep, ThreadSweep) else "ticks"
    ax.set(xlabel=sweep.over, ylabel=f"speed-up in {unit}")
    _logarithmic(ax.yaxis, "speedup")
    _swept(ax, sweep)


def _efficiency(sweep: ParticleSweep | ThreadSweep, ax: Any, colours: Theme) -> None:
    _points(ax, sweep.efficiency, SERIES[0], None)
    ax.plot(
        list(sweep.efficiency),
        _numbers(sweep.efficiency.values())[:, 0],
        color=SERIES[0],
        linewidth=0.8,
    )
    ax.set(xlabel=sweep.over, ylabel="efficiency", ylim=(0, 1.04 * ax.get_ylim()[1]))
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    _swept(ax, sweep)


def _solvable(sweep: DensitySweep, ax: Any, colours: Theme) -> None:
    for name, colour in _coloured(sweep.curves):
        shares, label = sweep.shares(name), name
        if name == ACROSS and sweep.threshold.value is not None:
            label += f": half at {sweep.threshold.value:.3f}"
        share, low, high = _numbers(shares.values()).T
        ax.plot(list(shares), share, "o-", color=colour, markersize=4, label=label)
        ax.fill_between(list(shares), low, high, color=colour, alpha=0.2, linewidth=0)
    _reference(ax, colours, [PERCOLATION] * 2, [0, 1], f"an endless grid: {PERCOLATION:.3f}")
    ax.set(xlabel="wall density", ylabel="solvable share", ylim=(-0.02, 1.02))
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))


def _medians(ax: Any, spreads: dict[float, Spread], colour: str, label: str | None) -> None:
    """Medians with their intervals. One that is only a lower bound is an arrowhead."""
    _points(ax, {value: spread.median for value, spread in spreads.items()}, colour, label)
    for value, spread in spreads.items():
        if spread.median.value is None:
            ax.plot(value, spread.at_least, "^", color=colour, fillstyle="none")


def _points(ax: Any, estimates: dict[float, Estimate], colour: str, label: str | None) -> None:
    value, low, high = _numbers(estimates.values()).T
    ax.plot([list(estimates)] * 2, [low, high], color=colour, linewidth=1.2)
    ax.plot(list(estimates), value, "o", color=colour, markersize=5, label=label)


def _reference(ax: Any, colours: Theme, across: Any, up: Any, label: str) -> None:
    ax.plot(across, up, "--", color=colours.wall, linewidth=1.1, label=label)


def _swept(ax: Any, sweep: Any) -> None:
    """A logarithmic x axis, with a tick at each of the sweep's values if they are few."""
    _logarithmic(ax.xaxis, "steps")
    if len(values := sorted({run.value for run in sweep.runs})) <= 8:
        ax.set_xticks(values, [f"{value:,}" for value in values])
        ax.xaxis.set_minor_locator(ticker.NullLocator())


def _logarithmic(axis: Any, measure: str) -> None:
    """A logarithmic scale with plain labels, also where it spans less than a decade."""
    ax, name = axis.axes, axis.axis_name
    least, most = axis.get_data_interval()
    if not most > 0:
        return
    if least == most:
        ax.set(**{f"{name}lim": (least / 1.1, most * 1.1)})
    ax.set(**{f"{name}scale": "log"})
    low, high = axis.get_view_interval()
    if high < 3 * low:
        axis.set_major_locator(ticker.MaxNLocator(5, integer=measure == "steps", min_n_ticks=1))
    elif high < 300 * low:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    show = _LABELS.get(measure, "{:g}×".format)
    axis.set_major_formatter(lambda value, _: show(value))
    axis.set_minor_formatter(ticker.NullFormatter())


def _wrapped(caption: str) -> str:
    caption = " " * caption.startswith("_") + caption  # Else a legend would leave it out.
    lines = caption.replace(" (ignores", "\n(ignores").replace(" and ", " and\n").split("\n")
    return "\n".join(textwrap.fill(line, 28) for line in lines)


def _time_label(seconds: float) -> str:
    return duration(seconds * (1 + 1e-9)) if seconds < 60 else f"{seconds:,.0f} s"


_LABELS: dict[str, tables.Show] = {"steps": ticker.EngFormatter(sep=""), "seconds": _time_label}


def _numbers(estimates: Iterable[Estimate]) -> Any:
    """Estimates as rows of value, low and high, with NaN for None."""
    return np.array(list(estimates), float)


def _coloured(things: Iterable[Any]) -> Iterator[tuple[Any, str]]:
    return zip(things, cycle(SERIES))


Panel = Callable[[Any, Any, Theme], None]

#: For each kind of experiment, its panels by name.
PANELS: dict[str | None, dict[str, Panel]] = {
    None: {
        "steps": _cumulative_steps,
        "seconds": partial(_strip_plot, measure="seconds"),
        "length": partial(_strip_plot, measure="over_shortest"),
    },
    "size": {measure: partial(_growth, measure=measure) for measure in ("steps", "seconds")},
    "particles": {
        "steps": partial(_gas_medians, measure="steps"),
        "speedup": _speedup,
        "seconds": partial(_gas_medians, measure="seconds"),
        "efficiency": _efficiency,
    },
    "threads": {"speedup": _speedup, "efficiency": _efficiency},
    "density": {"solvable": _solvable},
}
