"""One particle's exit law at any tick, each figure by the cheapest method that gives it."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from mazekit.errors import MazeError
from mazekit.gas.prediction.iteration import Iteration
from mazekit.gas.prediction.network import Network
from mazekit.gas.prediction.superlu import solved
from mazekit.gas.prediction.time_window import TailWindow, TimeWindow
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

ACCURACY = 1e-3  #: what is promised of every figure
TOLERANCE = ACCURACY / 2  #: how far a figure's bounds may lie from it
RESOLUTION = 1e-12  #: A chance below this need not be told from zero.
EARLY = 1024  #: Ticks before this, when one tick is more than 0.1%, are always iterated.
_WINDOW = 100  # the ratio of a window's last tick to its first
_FIRST_WINDOW = 400  # With loops this mostly reaches the tail, which spares a second factorisation.
_TAIL = 1e-9  # the least chance that a usual window resolves
_TAIL_WINDOW = 3
_UNDERFLOW = 1e-305  # Near this, floats lose their digits.
_TICKS_AT_ONCE = 2048
_ITERATED_PATIENCE = 12  # times the usual iteration: some seconds
_ROUNDING = "cannot vouch for the mean or the shares: rounding errors grow too large in this maze"


class CannotVouch(MazeError):
    """A figure cannot be given to the promised accuracy, so it is not given at all."""


class Effort(IntEnum):
    """What is added, in turn, until a figure's bounds are close enough."""

    USUAL = 0
    ITERATE = 1
    PARITY = 2
    TAIL = 3
    TAIL_PARITY = 4


class Means(NamedTuple):
    """Expected ticks to a goal."""

    from_start: float
    longest: float  #: from any node


class ExitLaw:
    """The hazard, -log P(still inside after t ticks). N particles have N times the hazard.

    The particles and the rank of the arrival say how fine the hazard must be.
    """

    def __init__(self, network: Network, particles: int, rank: int = 1) -> None:
        self.network, self.particles, self.rank = network, particles, rank
        self.floor = RESOLUTION * TOLERANCE / 2 / particles  #: a hazard that is as good as zero
        self.first = int(network.distance[network.exits > 0].min()) + 1  #: the earliest exit
        self._iteration = Iteration(network)
        self._windows: dict[tuple[type[TimeWindow], float], TimeWindow] = {}

    @cached_property
    def means(self) -> Means:
        """One particle's mean exit ticks."""
        means = self.network.solve(self.network.choices)
        return Means(float(means[0]), float(means.max()))

    @cached_property
    def shares(self) -> Array:
        """The chance of leaving by each goal."""
        network, dynamics = self.network, self.network.dynamics
        source = np.eye(1, len(network.links))[0]
        # By symmetry, this is how often each node is left by any one of its ways.
        flows = np.append(network.solve(source), 0)
        beside = network.numbers[dynamics.maze.links(dynamics.goals)]
        return np.asarray(flows[np.maximum(beside, -1)].sum(axis=1))

    def hazard(self, ticks: Array, effort: Effort) -> Array:
        """Three rows: the best estimate at each whole tick, a lower bound and an upper bound."""
        hazard = np.zeros((3, len(ticks)))
        hazard[2, ticks >= self.first] = np.inf
        early, windows, tails = ticks < EARLY, self._usual_windows, self._tail_windows

        def refine(chosen: Array, method: Callable[[Array], Array]) -> None:
            best, low, high = hazard
            allowed = TOLERANCE * np.minimum(best / self.rank, 1 / self.particles)
            loose = np.flatnonzero(chosen & (high > low + allowed))
            for begin in range(0, len(loose), _TICKS_AT_ONCE):
                part = loose[begin : begin + _TICKS_AT_ONCE]
                hazard[:, part] = method(ticks[part])

        if (most := self._early_bound()) <= self.floor:
            refine(early, lambda some: np.outer([0, 0, most], np.ones(len(some))))
        else:
            refine(early, self._iterated)
        refine(~early, partial(_descend, windows, False))
        if effort >= Effort.ITERATE:
            refine(ticks <= self._iteration.horizon, self._iterated)
        if effort >= Effort.PARITY:
            refine(~early & (hazard[1] > _TAIL), partial(_descend, windows, True))
        for needed, parity in ((Effort.TAIL, False), (Effort.TAIL_PARITY, True)):
            if effort >= needed:
                in_tail = ~early & (ticks <= self._tail_end) & (hazard[1] <= _TAIL)
                refine(in_tail & (hazard[2] > self.floor), partial(_descend, tails, parity))
        return hazard

    def _iterated(self, ticks: Array) -> Array:
        return _as_hazard(*self._iteration.chances(ticks), 0.0)

    def _early_bound(self) -> float:
        """Carne and Varopoulos: the chance to be d moves away at tick t is < 2 exp(-d² / 2t)."""
        doors = 4 * float(self.network.exits.sum() / self.network.choices.min())
        return doors * EARLY * math.exp(-((self.first - 1) ** 2) / (2 * EARLY))

    def _usual_windows(self) -> Iterator[TimeWindow]:
        """Windows from the slowest time scale down to the tail. The first serves for ever after."""
        slowest = max(self.means.longest, EARLY)
        first, last = slowest / _FIRST_WINDOW, 30 * slowest
        while True:
            window = self._window(TimeWindow, max(first, EARLY), last, _TAIL * TOLERANCE / 4)
            yield window
            if _most_before(window) <= _TAIL:
                return
            first, last = first / _WINDOW, first

    @cached_property
    def _tail_end(self) -> float:
        """A tick by which the usual windows have taken over."""
        ladder = (EARLY * 1.1 ** np.arange(1, 400)).round()
        return float(ladder[(self.hazard(ladder, Effort.USUAL)[1] > _TAIL).argmax()])

    def _tail_windows(self) -> Iterator[TimeWindow]:
        """Windows from where the tail ends down to where it is negligible."""
        last = self._tail_end
        while True:
            window = self._window(TailWindow, max(last / _TAIL_WINDOW, EARLY), last, self.floor / 4)
            yield window
            if _most_before(window) <= self.floor:
                return
            last = window.first

    def _window(
        self, kind: type[TimeWindow], first: float, last: float, floor: float
    ) -> TimeWindow:
        if (kind, first) not in self._windows:
            self._windows[kind, first] = kind(self.network, first, last, floor)
        return self._windows[kind, first]


class IteratedLaw(ExitLaw):
    """The same for a walk with a drift or a memory, whose matrix is not symmetric.

    It has no modes that can be trusted, so the hazard is known only as far as iteration reaches.
    """

    def __init__(self, network: Network, particles: int, rank: int) -> None:
        super().__init__(network, particles, rank)
        self._iteration = Iteration(network, _ITERATED_PATIENCE)

    @cached_property
    def means(self) -> Means:
        return Means(float(self._visits.sum()), math.inf)

    @cached_property
    def shares(self) -> Array:
        return np.asarray(self._iteration.whole_chain.leaving @ self._visits)

    def hazard(self, ticks: Array, effort: Effort) -> Array:
        horizon = self._iteration.horizon
        hazard = self._iterated(np.clip(ticks, 0, horizon))
        late = ticks > horizon
        hazard[0, late] *= ticks[late] / horizon  # a guess, which the bounds must confirm
        hazard[2, late], hazard[:, ticks < self.first] = np.inf, 0
        return hazard

    @cached_property
    def _visits(self) -> Array:
        """The expected ticks spent in each state."""
        from scipy.sparse import eye_array

        inside, leaving, first = self._iteration.whole_chain
        # A drift can trap a particle for so long that rounding makes the matrix singular.
        with suppress(RuntimeError):
            visits = solved(eye_array(len(first)) - inside, first)
            # Every particle leaves in the end, and rounding changes one in 10¹⁶ at each tick.
            error = abs((leaving @ visits).sum() - 1) + 1e-15 * np.abs(visits).sum()
            if error < TOLERANCE:
                return np.asarray(np.maximum(visits, 0))
        raise CannotVouch(_ROUNDING)


def _descend(windows: Callable[[], Iterator[TimeWindow]], parity: bool, ticks: Array) -> Array:
    """Each tick's hazard by its own window. Below the last window, only an upper bound is known."""
    hazard = np.zeros((3, len(ticks)))
    waiting = np.ones(len(ticks), bool)
    for window in windows():
        if (inside := waiting & (ticks >= window.first)).any():
            hazard[:, inside] = _as_hazard(*window.chances(ticks[inside], parity))
        waiting &= ~inside
        if not waiting.any():
            break
        hazard[2, waiting] = _most_before(window)
    return hazard


def _most_before(window: TimeWindow) -> float:
    """The most that the hazard can be at a window's first tick."""
    return float(_as_hazard(*window.chances(np.array([window.first]), False))[2, 0])


def _as_hazard(left: Array, stayed: Array, error: Array | float) -> Array:
    error = np.array([[0], [-1], [1]]) * (error + _UNDERFLOW)
    with np.errstate(divide="ignore"):
        hazard: Array = -np.log1p(-np.clip(left + error, 0, 1))
        np.copyto(hazard, -np.log(np.clip(stayed - error, 0, 1)), where=left >= stayed)
    return hazard
