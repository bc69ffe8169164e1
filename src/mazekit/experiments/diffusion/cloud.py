"""What became of every particle, and the statistics of their spread."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np

from mazekit.core.files import Target
from mazekit.core.maze import Maze
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, brief, whole
from mazekit.gas.displacement import ACROSS, DOWN, FOURTH, SQUARE, mixed_msd
from mazekit.gas.dynamics import Drift
from mazekit.gas.spreading import Part, Release
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

_MOST_OUT = 0.01  # Once more than this share is out, the goals bend the law of the spread.
_MOST_MIXED = 0.25  # So does the maze's edge, past this share of the msd of an evenly mixed cloud.


class Fit(NamedTuple):
    """The power law msd ∝ ticks ** exponent. Its numbers are NaN if there was too little to fit."""

    exponent: float  #: 1 for ordinary diffusion
    error: float  #: the standard error, by the jackknife over batches of particles
    first: int  #: the first tick that was fitted
    last: int  #: the last one

    @property
    def walk_dimension(self) -> float:
        """2 / exponent: the ticks to go a distance grow as this power of it."""
        return 2 / self.exponent if self.exponent else math.inf

    @property
    def walk_dimension_error(self) -> float:
        """Its standard error."""
        return self.error * self.walk_dimension**2 / 2


class Cloud:
    """The answer of `diffuse`. A particle that is out stays on its goal, and counts there."""

    particles: int  #: how many were released
    ticks: int  #: those asked for; else the last arrival, or where the timeout came
    seed: int  #: the one given or drawn
    timed_out: bool  #: whether the timeout stopped it
    maze: Maze  #: with the ends that were used
    rule: str  #: how the particles drew their ways
    drift: Drift | None  #: a named tuple of the direction and the strength as it was rounded
    arrivals: Array  #: each particle's tick at a goal, or -1 if it is still inside
    times: Array  #: the ticks at which the next three were measured
    msd: Array  #: the mean squared displacement
    msd_error: Array  #: its standard error; NaN for one particle
    displacement: Array  #: times × 2: the mean displacement, down and across
    device = "cpu"  #: where it ran
    seconds = 0.0  #: never includes compiling

    def __init__(
        self,
        release: Release,
        parts: list[Part],
        times: list[int],
        ticks: int | None,
        up_to_the_end: bool,
        window: tuple[int, int] | None,
    ) -> None:
        self.release, self._window = release, window
        self.maze, self.rule, self.drift = release.maze, release.rule, release.drift
        self.seed, self.particles = release.seed, release.particles
        self._origins, self._indices, self.arrivals = (
            np.concatenate(column) if len(parts) > 1 else column[0]
            for column in zip(*((it.origins, it.indices, it.arrivals) for it in parts), strict=True)
        )
        all_out = self.arrivals.min() >= 0
        self.ticks = int(self.arrivals.max()) if all_out and ticks is None else parts[0].tick
        self.timed_out = not all_out and self.ticks != ticks
        if up_to_the_end:
            times = [*(tick for tick in times if tick < self.ticks), self.ticks]
        self.times = np.array([tick for tick in times if all_out or tick <= self.ticks], np.int64)
        turns = np.arange(len(self.times))  # A part's last sums hold for ever after.
        self._sums = np.hstack([np.take(part.sums, turns, 0, mode="clip") for part in parts])
        means = self._sums.sum(axis=1) / self.particles
        self.msd, self.displacement = means[:, SQUARE], means[:, [DOWN, ACROSS]]
        variance = np.maximum(means[:, FOURTH] - self.msd**2, 0)
        self.msd_error = np.sqrt(variance / (self.particles - 1 or math.nan))

    @cached_property
    def starts(self) -> Array:
        """The position at which each particle began."""
        return self.maze.tiling.to_positions(self._origins)

    @cached_property
    def positions(self) -> Array:
        """The position of each particle at the end."""
        return self.maze.tiling.to_positions(self._indices)

    @cached_property
    def density(self) -> Array:
        """How many particles stand on each position at the end."""
        return self.maze.tiling.unpadded(np.bincount(self._indices, minlength=self.maze.grid.size))

    @cached_property
    def exits(self) -> Array:
        """Each particle's goal, as its number in `maze.goals`, or -1 if it is still inside."""
        numbers = np.full(self.maze.grid.size, -1, np.int32)
        numbers[[*map(self.maze.tiling.to_index, self.maze.goals)]] = range(len(self.maze.goals))
        return numbers.take(self._indices)

    @cached_property
    def out(self) -> Array:
        """How many particles were out at each of the `times`."""
        return np.searchsorted(np.sort(self.arrivals[self.arrivals >= 0]), self.times, "right")

    @property
    def exponent(self) -> float:
        """α in msd ∝ ticks ** α: 1 for ordinary diffusion. `fit` tells more."""
        return self.fit().exponent

    @property
    def exponent_error(self) -> float:
        """Its standard error."""
        return self.fit().error

    @cached_property
    def _last_unbent(self) -> int:
        is_mixed = self.msd > _MOST_MIXED * mixed_msd(self.maze, self._origins)
        is_bent = np.logical_or.accumulate(is_mixed) | (self.out > _MOST_OUT * self.particles)
        return int(self.times[~is_bent].max(initial=0))

    def fit(self, first: int | None = None, last: int | None = None) -> Fit:
        """A straight line through log msd against log ticks, at the `times` from first to last.

        By default they are as `diffuse` was told. Failing that, `last` is the last time before
        the goals or the maze's edge bend the law, and `first` is its square root.
        """
        usual = self._window or (None, self._last_unbent)
        last = usual[1] if last is None else whole("last", last)
        first = (usual[0] or math.isqrt(last)) if first is None else whole("first", first)
        chosen = (self.times >= max(first, 1)) & (self.times <= last) & (self.msd > 0)
        if chosen.sum() < 2:
            return Fit(math.nan, math.nan, first, last)
        ticks, sums = self.times[chosen], self._sums[chosen, :, SQUARE]
        logs, total = np.log(ticks) - np.log(ticks).mean(), sums.sum(axis=1, keepdims=True)
        with np.errstate(all="ignore"):  # Without its one batch, a cloud has no slope.
            # A slope does not depend on the number of particles that the sums are over.
            whole_slope, *slopes = logs @ np.log(np.hstack([total, total - sums])) / (logs @ logs)
            error = np.sqrt((len(slopes) - 1) * np.var(slopes))
        return Fit(float(whole_slope), float(error), int(ticks[0]), int(ticks[-1]))

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain values, as `--json` prints it. None stands for NaN."""
        return dict(resolve("experiments.diffusion.report:summary")(self))

    def save(
        self,
        target: Target,
        format: str | None = None,
        *,
        table: Literal["particles", "msd", "density"] | None = None,
        panels: str | list[str] | None = None,
        **picture: Any,
    ) -> None:
        """Write data (csv, npz, json), a plot (png, svg, pdf) or a film (gif, mp4).

        target: a file's name, or a binary file.
        format: the kind of file, if not the name's suffix.
        table: what a CSV file has a row for: each of the "particles" (the default), each time of
            the "msd", or each occupied position of the "density".
        panels: a plot's: any of "density", "msd" and "arrivals". By default, all that apply.
        picture: `theme` and `title`; for a film also `style`, `scale`, `duration` and `fps`.
        """
        options = {"table": table, "panels": panels} | picture
        resolve("experiments.diffusion.files:save")(self, target, format, options)

    def plot(
        self,
        ax: Any = None,
        panel: Literal["msd", "density", "arrivals"] = "msd",
        theme: Literal["light", "dark"] = "light",
    ) -> Any:
        """Draw a `panel` in a `theme` on a Matplotlib axis, `ax` or a new one, and return it."""
        return resolve("experiments.diffusion.plots:draw_panel")(self, ax, panel, theme)

    def __str__(self) -> str:
        return str(resolve("experiments.diffusion.report:text")(self))

    def __repr__(self) -> str:
        out = f"{np.count_nonzero(self.arrivals >= 0):,} out"
        return f"<Cloud of {self.particles:,} particles after {self.ticks:,} ticks, {out}>"

    def _repr_html_(self) -> str:
        return str(resolve("experiments.diffusion.plots:notebook_html")(self))


def check_window(given: Any, end: int) -> tuple[int, int]:
    """The first and last tick of a fit, in a run that ends at a tick."""
    try:
        first, last = given
    except (TypeError, ValueError):
        raise MazeError(f"fit must be a first and a last tick, not {brief(given)}") from None
    first = whole("the fit's first tick", first, 1, max(end - 1, 1))
    return first, whole("the fit's last tick", last, first + 1)
