"""What a set of runs shows, and how surely. Intervals are at 95%.

A run that gave up, or was wrong, is censored: a right answer would take it at least as long.
Each figure is worked out for both extremes, and is given only if they agree. That assumes
nothing about why runs gave up.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from mazekit.experiments.trials import Run
from mazekit.kernels.arrays import Array

_TAIL = 0.025  # on each side of an interval
_ENDLESS = 1e300  # Unlike infinity, it can be interpolated.


class Estimate(NamedTuple):
    """A figure and its 95% confidence interval. None is for what the runs cannot tell."""

    value: float | None = None  #: the figure
    low: float | None = None  #: the interval's lower end
    high: float | None = None  #: its upper end

    @property
    def interval(self) -> tuple[float | None, float | None]:
        """Its two ends."""
        return self.low, self.high


class Spread(NamedTuple):
    """How one measure is spread over the runs."""

    median: Estimate = Estimate()  #: with the sign test's interval
    quartiles: tuple[float | None, float | None] = (None, None)  #: the first and the third
    mean: Estimate = Estimate()  #: unknown if any run is censored
    at_least: float | None = None  #: a lower bound on the median, however many are censored


class Summary(NamedTuple):
    """One solver's runs. Lengths are those of the solved ones."""

    runs: int  #: how many there were
    solved: int  #: how many found a path
    no_path: int  #: how many showed that there is none
    censored: int  #: how many gave up or were wrong
    solved_share: Estimate  #: with Clopper and Pearson's interval
    length: Spread  #: of the paths
    over_shortest: Spread  #: each length over the least possible one
    steps: Spread  #: of all runs
    seconds: Spread  #: of all runs
    ignores: str  #: as in its runs
    wrong: int  #: of the censored: wrong answers and crashes of a user's own solver


def summarise(runs: Sequence[Run]) -> Summary:
    """The summary of at least one run."""
    counts = Counter(run.status for run in runs)
    solved = [run for run in runs if run.status == "solved"]
    return Summary(
        len(runs),
        len(solved),
        counts["no-path"],
        sum(run.censored for run in runs),
        share(len(solved), len(runs)),
        spread(*bounds(solved, "length")),
        spread(*bounds(solved, "over_shortest")),
        spread(*bounds(runs, "steps")),
        spread(*bounds(runs, "seconds")),
        runs[0].ignores,
        counts["wrong"],
    )


def bounds(runs: Sequence[Run], measure: str) -> tuple[Array, Array]:
    """The least and the most that each run's measure can truly be."""
    least = np.array([getattr(run, measure) for run in runs], float)
    return least, np.where([run.censored for run in runs], math.inf, least)


def spread(least: Array, most: Array) -> Spread:
    """The spread of values, each of which lies between its two bounds."""
    count = len(least)
    if not count:
        return Spread()
    mean = _mean(least) if np.array_equal(least, most) else Estimate()
    least, most = np.sort(least), np.sort(np.minimum(most, _ENDLESS))
    lows, highs = (np.quantile(each, [0.25, 0.5, 0.75]).tolist() for each in (least, most))
    first, median, third = (
        low if low == high else None for low, high in zip(lows, highs, strict=True)
    )
    # The sign test's interval: it holds for any distribution, and needs six runs.
    outside = int(np.searchsorted(special.bdtr(np.arange(count), count, 0.5), _TAIL)) - 1
    low, high = (least[outside].item(), most[-1 - outside].item()) if outside >= 0 else (None, None)
    interval = Estimate(median, low, None if high == _ENDLESS else high)
    return Spread(interval, (first, third), mean, lows[1])


def paired_ratio(runs: Sequence[Run], others: Sequence[Run], measure: str) -> Spread:
    """The spread of each run's measure over that of the other run of its trial."""
    partner = {run.trial: run for run in others if getattr(run, measure) > 0}
    runs = [run for run in runs if run.trial in partner]
    least, most = bounds(runs, measure)
    other_least, other_most = bounds([partner[run.trial] for run in runs], measure)
    return spread(least / other_most, most / other_least)


def ratio(one: Estimate, other: Estimate) -> Estimate:
    """One positive figure over an independent one. Relative margins add in quadrature."""
    above, below = one.value, other.value
    if not (above and below):
        return Estimate()

    def end(top: float | None, bottom: float | None, sign: int) -> float | None:
        if not (top and bottom):
            return None
        margin = math.hypot(math.log(top / above), math.log(bottom / below))
        return above / below * math.exp(sign * margin)

    return Estimate(above / below, end(one.low, other.high, -1), end(one.high, other.low, 1))


def share(count: int, total: int) -> Estimate:
    """A proportion, with Clopper and Pearson's interval."""
    low = special.betaincinv(count, total - count + 1, _TAIL) if count else 0
    high = special.betaincinv(count + 1, total - count, 1 - _TAIL) if count < total else 1
    return Estimate(count / total, float(low), float(high))


def exponent(sizes: Sequence[float], medians: Sequence[float | None]) -> Estimate:
    """The k for which the known medians best fit size**k.

    The interval comes from their scatter about the line, so it also widens if they curve.
    """
    points = [(size, median) for size, median in zip(sizes, medians, strict=True) if median]
    if len(points) < 2:
        return Estimate()
    x, y = np.log(points).T
    if len(points) == 2:
        return Estimate(float((y[1] - y[0]) / (x[1] - x[0])))
    (slope, _), covariance = np.polyfit(x, y, 1, cov=True)
    return _student(slope, math.sqrt(covariance[0, 0]), len(points) - 2)


def serial_share(threads: Sequence[float], times: Array, weak: bool) -> Estimate:
    """The median, over the rows of `times`, of the share of the work that threads cannot split.

    A row is one trial's times for a unit of work. Amdahl's law fits a + b / threads to them, and
    for weak scaling Gustafson's fits a + b × threads to their inverses. The share is a / (a + b).
    """
    if len(threads) < 2 or not len(times):
        return Estimate()
    x, y = (np.array(threads), 1 / times) if weak else (1 / np.array(threads), times)
    parallel, serial = np.maximum(np.polyfit(x, y.T, 1), 0)
    shares = serial / (serial + parallel)
    return spread(shares, shares).median


def halfway(values: Sequence[float], shares: Sequence[Estimate]) -> Estimate:
    """Where falling shares pass one half, and where the edges of their intervals do."""
    from scipy.optimize import isotonic_regression

    def crossing(curve: Array) -> float | None:
        falling = isotonic_regression(curve, increasing=False).x
        passes = falling[0] > 0.5 > falling[-1]
        scores = special.ndtri(np.clip(falling, 0.001, 0.999))  # These straighten an S-curve.
        return float(np.interp(0, -scores, values)) if passes else None

    return Estimate(*map(crossing, np.array(shares).T))


def _mean(values: Array) -> Estimate:
    if len(values) < 2:
        return Estimate(float(values[0]))
    return _student(values.mean(), values.std(ddof=1) / math.sqrt(len(values)), len(values) - 1)


def _student(value: float, error: float, freedom: int) -> Estimate:
    margin = error * special.stdtrit(freedom, 1 - _TAIL)
    return Estimate(float(value), float(value - margin), float(value + margin))
