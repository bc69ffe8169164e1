"""The chances of having left and of having stayed, with their errors, over one window of ticks."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from mazekit.gas.prediction.contour import ContourModes
from mazekit.gas.prediction.modes import Modes, Sum, projections
from mazekit.gas.prediction.network import Network, System
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

_AIM = 1e-4  # The error is judged from much worse, earlier models, so the truth is far closer.
_MAX_ROUNDS = 40
_ROUNDING = 1e-14  # of the sum of the terms' sizes
_SOLVING = 1e-11  # The solver's relative error, times how much more a chance of exp(-50) changes.

Recent = Sequence[Modes]  #: the last three models; their disagreement is the error


class TimeWindow:
    """Ticks from `first` to `last`. Chances below `floor` need not be resolved."""

    kind = Modes
    sharpness = 3  #: the shift, times the first tick

    def __init__(self, network: Network, first: float, last: float, floor: float) -> None:
        self.network, self.first, self.floor = network, first, floor
        self.probes = np.geomspace(first, last, 24)
        self.recent = self._converge(network.system, self._is_sharp)
        self._converged = self._reaches_goal(self.recent)

    def chances(self, ticks: Array, parity: bool) -> tuple[Array, Array, Array]:
        """The chance of having left, that of having stayed, and the smaller one's error.

        In rooms a particle alternates between the colours of a chessboard, so odd and even
        ticks differ. `parity` works that out; otherwise the error allows for it.
        """
        left, stayed, error = _smooth(self.recent, ticks)
        least = np.abs(np.minimum(left, stayed))
        error = np.where((error > least / 100) & (left < stayed), error + self.floor, error)
        error += _SOLVING * least + (0 if self._converged else 1)
        if not self.network.has_rooms:
            return left, stayed, error
        if not parity:  # No tick's chance is negative, so the swing is at most half of one.
            later = _smooth([self.recent[-1]], ticks + 1)
            arriving = np.where(left < stayed, later[0] - left, stayed - later[1])
            return left, stayed, error + 0.55 * np.abs(arriving)
        swing, swing_error = _settled([modes.swing(ticks) for modes in self._mirrored])
        swing *= 1 - 2 * (ticks % 2)
        return left - swing, stayed + swing, error + swing_error

    @cached_property
    def _mirrored(self) -> Recent:
        """The modes of -Q."""
        left, stayed, error = _smooth(self.recent, self.probes)
        allowed = _AIM * np.abs(np.minimum(left, stayed)) + error + self.floor

        def is_sharp(recent: Recent) -> bool:
            swings = [modes.swing(self.probes) for modes in recent]
            as_far = len(recent[-1].projection.diagonal) >= len(self.recent[0].projection.diagonal)
            return as_far and bool((_settled(swings)[1] <= allowed).all())

        return self._converge(self.network.mirrored(), is_sharp)

    def _is_sharp(self, recent: Recent) -> bool:
        left, stayed, error = _smooth(recent, self.probes)
        sharp = error <= _AIM * np.minimum(left, stayed) + self.floor
        return bool(sharp.all()) and self._reaches_goal(recent)

    def _reaches_goal(self, recent: Recent) -> bool:
        """Too few steps give a steady zero that looks converged. It shows at the last tick."""
        (left,), (stayed,), (error,) = _smooth(recent, self.probes[-1:])
        return bool(left > 100 * error and abs(left + stayed - 1) < 0.01)

    def _converge(self, system: System, is_sharp: Callable[[Recent], bool]) -> Recent:
        laplacian, leak, exits, choices = system
        shift = self.sharpness / self.first
        recent: deque[Modes] = deque(maxlen=3)
        solve = laplacian.factorised(leak + shift * choices)
        for projection in islice(projections(solve, shift, exits, choices), _MAX_ROUNDS):
            recent.append(self.kind(projection))
            if len(recent) == 3 and is_sharp(recent):
                break
        return recent


class TailWindow(TimeWindow):
    """A short window of ticks by which a particle has hardly ever left."""

    kind = ContourModes
    sharpness = 150  # The shift must lie well beyond the saddle point.


def _smooth(recent: Recent, ticks: Array) -> tuple[Array, Array, Array]:
    left, left_error = _settled([modes.left(ticks) for modes in recent])
    stayed, stayed_error = _settled([modes.stayed(ticks) for modes in recent])
    return left, stayed, np.where(left < stayed, left_error, stayed_error)


def _settled(sums: list[Sum]) -> tuple[Array, Array]:
    """The latest sums, and their error: how far they lately moved, plus rounding."""
    latest, size = sums[-1]
    return latest, np.ptp([each for each, _ in sums], axis=0) + _ROUNDING * size
