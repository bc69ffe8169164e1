"""A few decaying modes that stand for the whole walk over some span of ticks.

One tick multiplies the particle's distribution by Q = I - M/4, where M is the network's
Laplacian plus its leak. M is symmetric, so Lanczos steps with (M + shift)⁻¹ from the start
square find the modes that matter after about 1/shift ticks.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from mazekit.core.grid import Array
from mazekit.core.kernel import expect
from mazekit.gas.prediction.elimination import Elimination

_STEPS_A_ROUND = 6


class Modes(NamedTuple):
    """After t ticks the particle is at an exit with weight sum(at_exits * (1 - rates / 4)**t)."""

    rates: Array  #: eigenvalues of M
    at_exits: Array
    anywhere: Array  #: the same, summed over all nodes

    def log_decay(self, ticks: Array) -> Array:
        """Ticks × modes: log (1 - rate / 4)**t. Modes that change sign each tick count as gone."""
        return np.outer(ticks, np.log1p(-np.minimum(self.rates / 4, 1 - 1e-16)))


def improving_modes(system: Elimination, shift: float, exits: Array) -> Iterator[Modes]:
    """Ever better modes, endlessly. `system` solves with M + shift."""
    expect(100 * len(exits))
    doors = np.flatnonzero(exits)
    previous, vector, work = np.zeros((3, len(exits)))
    vector[0] = 1
    diagonal, beside, at_exits, anywhere = [], [0.0], [], []
    # Only these sums of each vector are kept. Lanczos' approximation of a matrix function
    # survives the loss of orthogonality, so the vectors need not be.
    for step in count(1):
        at_exits.append(_dot(vector[doors], exits[doors]))
        anywhere.append(float(vector.sum()))
        system.solve(np.multiply(vector, shift, out=work))
        work -= np.multiply(previous, beside[-1], out=previous)
        diagonal.append(_dot(work, vector))
        work -= np.multiply(vector, diagonal[-1], out=previous)
        beside.append(_dot(work, work) ** 0.5)
        complete = beside[-1] <= 1e-15 * diagonal[0]
        if complete or step % _STEPS_A_ROUND == 0:
            values, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside[1:-1], -1))
            rates = shift * (1 / np.clip(values, shift / (8 + shift), 1 - 1e-16) - 1)
            modes = Modes(rates, at_exits @ vectors * vectors[0], anywhere @ vectors * vectors[0])
            yield modes
            while complete:
                yield modes
        previous, vector, work = vector, np.divide(work, beside[-1], out=work), previous


def _dot(one: Array, two: Array) -> float:
    return float(np.einsum("i,i", one, two))  # BLAS would wake threads on every core for this.
