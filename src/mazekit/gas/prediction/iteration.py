"""Direct iteration: the particle's distribution, moved on one tick at a time.

Nothing is subtracted, so even a chance of 10⁻³⁰⁰ is exact to rounding. It is affordable only
for early ticks or small mazes.
"""

from typing import NamedTuple

import numpy as np

from mazekit.gas.prediction.chain import UPDATES_A_TICK, Chain, chain_of
from mazekit.gas.prediction.network import Network
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

_UPDATES = 150_000_000  # a few tenths of a second
_GONE = 1e-306  # With less than this inside, nothing is left to move.


class _Progress(NamedTuple):
    chance: Array  #: of being in each state that is in reach
    left: Array  #: by each tick so far
    stayed: Array


class Iteration:
    """The chances that the particle has left, and has stayed, worked out as far as needed."""

    def __init__(self, network: Network, patience: int = 1) -> None:
        self.network, self._updates = network, patience * _UPDATES
        self._progress = _Progress(np.empty(0), np.zeros(1), np.ones(1))

    @cached_property
    def horizon(self) -> int:
        """The last tick that is quick to reach."""
        nodes = self.network.within(np.arange(self._updates // UPDATES_A_TICK))
        updates = nodes * self.network.dynamics.backs + UPDATES_A_TICK
        return int(np.searchsorted(np.cumsum(updates), self._updates))

    def chances(self, ticks: Array) -> tuple[Array, Array]:
        """The chances of having left, and of having stayed, by each of some ticks."""
        progress, last = self._progress, int(ticks.max())
        while (known := len(progress.left)) <= last and progress.stayed[-1] > _GONE:
            progress = self._progress = self._advance(progress, min(last, known * 3 // 2 + 64))
        whole = np.minimum(ticks, len(progress.left) - 1).astype(int)
        return progress.left[whole], progress.stayed[whole]

    @cached_property
    def whole_chain(self) -> Chain:
        """The chain on every node."""
        return chain_of(self.network, len(self.network.indices))

    def _advance(self, progress: _Progress, until: int) -> _Progress:
        nodes = self.network.within(until)
        is_whole = len(self.network.indices) <= max(nodes, UPDATES_A_TICK // 2)
        tick, leaving, chance = self.whole_chain if is_whole else chain_of(self.network, nodes)
        if len(progress.chance):
            chance = np.pad(progress.chance, (0, len(chance) - len(progress.chance)))
        doors, exits = leaving.indices.astype(np.intp), leaving.data
        left, stayed = [progress.left[-1]], []
        for _ in range(until + 1 - len(progress.left)):
            left.append(left[-1] + chance[doors] @ exits)
            chance = tick @ chance
            stayed.append(chance.sum())
        return _Progress(chance, np.r_[progress.left, left[1:]], np.r_[progress.stayed, stayed])
