"""The law of the gas's exit tick, without simulating.

Particles are independent, so if one is still inside after t ticks with chance S(t), all N are
with chance S(t)**N, and the number that are out is binomial. `law.ExitLaw` gives S with error
bounds. Every figure here is worked out from the estimate and from both bounds, and is given only
if the three agree.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.maze import Maze
from mazekit.errors import MazeError, brief, real, whole
from mazekit.gas.dynamics import Dynamics
from mazekit.gas.prediction.chain import chain_of, density_at, longest_walk
from mazekit.gas.prediction.law import (
    EARLY,
    RESOLUTION,
    TOLERANCE,
    CannotVouch,
    Effort,
    ExitLaw,
    IteratedLaw,
)
from mazekit.gas.prediction.network import check_limits, network_of
from mazekit.gas.race import DEFAULT_PARTICLES
from mazekit.gas.rule_names import DriftLike
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

__all__ = ["CannotVouch", "Prediction", "mean_exit_time"]

MAX_PARTICLES = 10**12
_PANELS = 64  # Simpson intervals for each doubling of the ticks
_MOST_PANELS = 2048  # enough for a step
_LAST_TICK = 1e30


def mean_exit_time(maze: Maze) -> float:
    """One walker's expected ticks from the start to a goal; infinite if there is no path.

    >>> from mazekit import Maze
    >>> round(mean_exit_time(Maze([[0, 0, 0]], start=(0, 0), goal=(0, 2))), 9)
    12.0
    """
    return Prediction(maze, 1).mean


class Prediction:
    """The law of the tick at which the `rank`-th of some particles reaches a goal.

    Each figure is within 0.1%, or else raises `CannotVouch`, a `MazeError`.
    """

    def __init__(
        self,
        maze: Maze,
        particles: int = DEFAULT_PARTICLES,
        rank: int = 1,
        rule: str = "blind",
        drift: DriftLike | None = None,
    ) -> None:
        self.maze = maze  #: with the ends that were used
        self.particles = whole("particles", particles, 1, MAX_PARTICLES)  #: how many race
        self.rank = whole("rank", rank, 1, self.particles)  #: which arrival; 1 is the winner
        start = maze.tiling.to_index(maze.start) if maze.start else maze.end_indices()[0]
        check_limits(maze)
        self._dynamics = dynamics = Dynamics(maze, rule, drift)
        if not dynamics.reversible:
            check_limits(maze, symmetric=False)
        self._network = None if maze.start in maze.goals else network_of(dynamics, start)

    @cached_property
    def _law(self) -> Any:
        """None if the start is a goal, or leads to none. Only `density` does without goals."""
        self.maze.end_indices()
        self._dynamics.require_chance()
        if self._network is None or not self._network.exits.any():
            return None
        kind = ExitLaw if self._dynamics.reversible else IteratedLaw
        return kind(self._network, self.particles, self.rank)

    @property
    def earliest(self) -> float:
        """The first tick at which an exit is possible."""
        return self._law.first if self._law else math.inf if self._network else 0

    @cached_property
    def exits(self) -> Array:
        """For each of `maze.goals`, the share of all particles that leave by it in the end."""
        if self._law and len(self.maze.goals) > 1:
            return np.asarray(self._law.shares)
        return np.array(
            [bool(self._law) or goal == self.maze.start for goal in self.maze.goals], float
        )

    def density(self, tick: int) -> Array:
        """One particle's chance of standing on each position at a tick. A goal keeps all it gets.

        Up to tick 4,096 it is exact to rounding, and later to within 10⁻⁹ a position.
        """
        tick = whole("tick", tick)
        if self._network is None:
            density = np.zeros(self.maze.shape)
            density[self.maze.start] = 1
            return density
        if (padded := density_at(self._network, tick)) is None:
            raise CannotVouch(
                f"cannot vouch for the density at tick {tick:,}: it would take too long"
            )
        return self.maze.tiling.unpadded(padded)

    @property
    def solvable(self) -> bool:
        """Whether there is a path. If not, the mean and the quantiles are infinite."""
        return self.earliest < math.inf

    @cached_property
    def mean(self) -> float:
        """The expected exit tick."""
        is_alone = self._law and self.particles == 1
        return self._law.means.from_start if is_alone else self.remaining(0)

    @property
    def median(self) -> float:
        """The tick by which half of all races have ended."""
        return self._quantile(0.5)

    def remaining(self, ticks: float) -> float:
        """The expected further ticks, given that no particle has left after `ticks`."""
        now = math.floor(real("ticks", ticks, 0, _LAST_TICK))
        if not self._law:
            return float(self.earliest)
        return _vouched(f"the mean after tick {now:,}", lambda effort: self._sum(now, effort))

    def quantile(self, q: ArrayLike) -> Any:
        """The first tick by which a share `q` of races has ended. `q` may be an array."""
        shares = _numbers("q", q)
        ticks = [self._quantile(real("q", share, 0, 1)) for share in shares.ravel().tolist()]
        return np.reshape(ticks, shares.shape) if shares.ndim else ticks[0]

    def cdf(self, ticks: ArrayLike) -> Any:
        """The chance that the race has ended by `ticks`, which may be an array.

        A chance below 10⁻¹² that cannot be resolved is given as 0; see `cdf_bounds`.
        """
        chance, low, high = self._cdf(ticks)
        unsure = ~_agree(chance, low, high)
        if (lost := unsure & (high > RESOLUTION)).any():
            raise _refusal(f"the chance at tick {np.asarray(ticks)[lost][0]:,.0f}")
        return _plain(np.where(unsure, 0.0, chance))

    def cdf_bounds(self, ticks: ArrayLike) -> tuple[Any, Any]:
        """A lower and an upper bound on `cdf` at `ticks`, even where that cannot vouch."""
        _, low, high = self._cdf(ticks)
        return _plain(low), _plain(high)

    def __repr__(self) -> str:
        which = "the exit tick" if self.rank == 1 else f"arrival {self.rank:,}"
        return f"<Prediction of {which} of {self.particles:,} particles>"

    def _hazard(self, ticks: Array, effort: Effort) -> Array:
        """-log P(the arrival has not come by each tick), and its bounds."""
        one: Array = self._law.hazard(ticks, effort)
        if self.rank == 1:
            return self.particles * one
        from scipy.special import betainc, betaincc

        rank, rest, out = self.rank, self.particles - self.rank + 1, -np.expm1(-one)
        come = betainc(rank, rest, out)
        not_yet = np.where(out < 0.5, betaincc(rank, rest, out), betainc(rest, rank, np.exp(-one)))
        with np.errstate(divide="ignore"):
            return np.asarray(np.where(come < 0.5, -np.log1p(-come), -np.log(not_yet)))

    def _cdf(self, ticks: ArrayLike) -> Array:
        given = _numbers("ticks", ticks)
        flat = np.floor(np.clip(given.ravel(), -1, _LAST_TICK))
        chances = np.tile((flat >= self.earliest).astype(float), (3, 1))
        unsure = np.full(len(flat), self._law is not None)
        for effort in Effort:
            if unsure.any():
                chances[:, unsure] = -np.expm1(-self._hazard(flat[unsure], effort))
                unsure = ~_agree(*chances)
        return chances.reshape(3, *given.shape)

    def _quantile(self, share: float) -> float:
        if not self._law or share == 0:
            return self.earliest
        if share == 1:
            return self._latest()
        level = -math.log1p(-share)
        return int(
            _vouched(f"the {share:g} quantile", lambda effort: self._crossing(level, effort))
        )

    def _latest(self) -> float:
        """The tick by which every particle is surely out. Mostly some can go round for ever."""
        network = self._law.network
        if self._dynamics.backs == 1:
            return 1 if network.exits[0] == network.choices[0] else math.inf
        return longest_walk(chain_of(network, len(network.indices)))

    def _crossing(self, level: float, effort: Effort) -> list[float]:
        """The first tick at which the hazard reaches a level, if the bounds confirm it."""

        def reached(ticks: Array) -> Array:
            return self._hazard(ticks, effort) >= level * (1 - 1e-12)  # A tie must count.

        low, high = self.earliest - 1.0, float(self.earliest)
        while not reached(np.array([high]))[0, 0] and high < _LAST_TICK:
            low, high = high, 2 * high if high >= EARLY - 1 else min(2 * high, EARLY - 1.0)
        while high - low > max(1, high * 1e-14):
            ticks = np.linspace(low, high, 33).round()
            first = 1 + int(np.append(reached(ticks[1:-1])[0], True).argmax())
            low, high = ticks[first - 1], ticks[first]
        slack = math.floor(2 * TOLERANCE * high * 0.98)
        sure = reached(np.array([high - slack - 1, high + slack], float))
        return [high] * 3 if sure[1, 1] and not sure[2, 0] else [math.nan] * 3

    def _sum(self, now: int, effort: Effort) -> Array:
        """The sum over t from `now` of S(t) / S(now), by the estimate and by both bounds."""
        so_far = self._hazard(np.array([float(now)]), effort)
        if so_far[2, 0] > so_far[1, 0] + TOLERANCE and effort < max(Effort):
            # Smooth errors cancel in the ratio, but those of parity do not.
            return self._sum(now, max(Effort))

        def survival(offsets: Array) -> Array:
            with np.errstate(invalid="ignore"):  # Infinite hazards give NaN, and so a refusal.
                return np.exp(np.minimum(so_far - self._hazard(now + offsets, effort), 0))  # type: ignore[no-any-return]

        worst = 8.0 * len(self._law.network.links) ** 2  # No node has a longer mean exit time.
        # The higher the rank, the nearer its law is to a step.
        panels = min(_PANELS << self.rank.bit_length() // 2, _MOST_PANELS)
        total: Array = np.zeros(3)
        done, latest = 0, 1.0
        while latest * worst > 1e-9 * total[0] and done < _LAST_TICK:
            offsets, weights = _summing_rule(done, panels)
            values = survival(offsets)
            total += values @ weights
            done, latest = max(2 * done, 64), values[0, -1]
        return total


def _summing_rule(first: int, panels: int) -> tuple[Array, Array]:
    """Ticks and weights that sum a smooth function from `first` up to twice that (from 0: 64)."""
    if first < max(EARLY, 2 * panels):
        ticks = np.arange(first, max(2 * first, 64), dtype=float)
        return ticks, np.ones(len(ticks))
    # Simpson's rule over pairs of ticks, since odd and even ones differ, with Euler's end terms.
    weights = np.r_[1.0, np.tile([4.0, 2.0], panels // 2)]
    weights[-1] = 1
    weights *= first / (6 * panels)
    weights[[0, -1]] += 0.5, -0.5
    evens = np.linspace(first, 2 * first, panels + 1)
    return np.add.outer(evens, [0, 1]).ravel(), weights.repeat(2)


def _vouched(figure: str, attempt: Callable[[Effort], Any]) -> float:
    for effort in Effort:
        best, *bounds = attempt(effort)
        if _agree(best, *bounds):
            return float(best)
    raise _refusal(figure)


def _agree(best: Any, one: Any, other: Any) -> Any:
    return np.maximum(abs(one - best), abs(other - best)) <= TOLERANCE * best


def _refusal(figure: str) -> CannotVouch:
    return CannotVouch(f"cannot vouch for {figure} to 0.1% in this maze")


def _numbers(name: str, given: ArrayLike) -> Array:
    try:
        numbers = np.asarray(given, float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array(math.nan)
    if np.isnan(numbers).any():
        raise MazeError(f"{name} must be a number or an array of them, not {brief(given)}")
    return numbers


def _plain(values: Array) -> Any:
    return values if values.ndim else float(values)
