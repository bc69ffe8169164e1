"""A small model that stands for the whole walk over some window of ticks.

One tick is Q = I - M D⁻¹ (see `network.py`), which is similar to I - A for the symmetric
A = D^-½ M D^-½. Lanczos steps with (A + shift)⁻¹ from the start give a small tridiagonal matrix
with the modes that matter after about 1/shift ticks. A mode's rate, from 0 to 2, is A's eigenvalue.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from mazekit.gas.prediction.elimination import Solve
from mazekit.kernels import expect
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

_STEPS_A_ROUND = 6

Sum = tuple[Array, Array]  #: a sum for each tick, and the sum of its terms' sizes


class Projection(NamedTuple):
    """shift / (A + shift) in the Lanczos basis, and each basis vector's sums."""

    shift: float
    diagonal: Array
    beside: Array
    at_exits: Array
    anywhere: Array


def projections(solve: Solve, shift: float, exits: Array, choices: Array) -> Iterator[Projection]:
    """Ever larger projections, endlessly. `solve` solves with M + shift D."""
    expect(100 * len(exits))
    doors = np.flatnonzero(exits)
    # Mostly every node has as many choices, and then two passes over the vectors are spared.
    uniform, root = np.ptp(choices) == 0, np.sqrt(choices)
    leaving = exits[doors] / root[doors] / root[0]
    previous, vector, work = np.zeros((3, len(exits)))
    vector[0] = 1
    diagonal, beside, at_exits, anywhere = [], [0.0], [], []
    # Lanczos' approximation of a matrix function survives the loss of orthogonality, so the
    # vectors need not be kept.
    for step in count(1):
        at_exits.append(_dot(vector[doors], leaving))
        anywhere.append(float(vector.sum()) if uniform else _dot(vector, root) / root[0])
        if uniform:
            solve(np.multiply(vector, shift * choices[0], out=work))
        else:
            np.multiply(solve(np.multiply(vector, root, out=work)), shift * root, out=work)
        work -= np.multiply(previous, beside[-1], out=previous)
        diagonal.append(_dot(work, vector))
        work -= np.multiply(vector, diagonal[-1], out=previous)
        beside.append(_dot(work, work) ** 0.5)
        complete = beside[-1] <= 1e-15 * diagonal[0]
        if complete or step % _STEPS_A_ROUND == 0:
            found = Projection(shift, *map(np.array, (diagonal, beside[1:-1], at_exits, anywhere)))
            yield found
            while complete:
                yield found
        previous, vector, work = vector, np.divide(work, beside[-1], out=work), previous


class Modes:
    """A projection's chances as sums over its eigenvectors, good to about 10⁻¹⁴."""

    def __init__(self, projection: Projection) -> None:
        self.projection = projection

    def left(self, ticks: Array) -> Sum:
        """The chance of having left. One minus `stayed` would lose the small ones."""
        rates, at_exits, _ = self._modes
        return _summed(-np.expm1(self._log_decay(ticks)), at_exits / rates)

    def stayed(self, ticks: Array) -> Sum:
        """The chance of being still inside."""
        return _summed(np.exp(self._log_decay(ticks)), self._modes[2])

    def swing(self, ticks: Array) -> Sum:
        """For a projection of -Q: what its modes take from `left` at an even tick."""
        rates, at_exits, _ = self._modes
        return _summed(np.exp(self._log_decay(ticks)), at_exits / np.maximum(2 - rates, 1))

    @cached_property
    def _modes(self) -> tuple[Array, Array, Array]:
        from scipy.linalg import eigh_tridiagonal

        shift, diagonal, beside, *sums = self.projection
        # Lost orthogonality repeats eigenvalues. The plain QR driver is robust to that.
        values, vectors = eigh_tridiagonal(diagonal, beside, lapack_driver="stev")
        at_exits, anywhere = np.einsum("sk,km,m->sm", sums, vectors, vectors[0])
        rates = shift * (1 / np.clip(values, shift / (2 + shift), 1 - 1e-16) - 1)
        return rates, at_exits, anywhere

    def _log_decay(self, ticks: Array) -> Array:
        """Ticks × modes. Modes that change sign each tick count as gone: they are the swing."""
        return np.outer(ticks, np.log1p(-np.minimum(self._modes[0], 1 - 1e-16)))


def _summed(factors: Array, weights: Array) -> Sum:
    return np.einsum("tm,m", factors, weights), np.einsum("tm,m", factors, np.abs(weights))


def _dot(one: Array, two: Array) -> float:
    return float(np.einsum("i,i", one, two))  # BLAS would wake threads on every core for this.
