"""Tiny early chances, which a sum over modes loses by cancellation.

The sum is also a contour integral of the walk's transform G(s) = exits · (A + s)⁻¹ start,
whose poles are the modes. On a parabola through the integrand's saddle point the terms are no
larger than their total, so the total keeps its relative accuracy however small it is.
"""

import numpy as np

from mazekit.gas.prediction.modes import Modes, Sum
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

_SPACING = 0.04
_ALONG = 1 + 1j * _SPACING * (np.arange(128) + 0.5)  # Squared, this is a parabola's upper half.
_SCALES = 0.5 ** (np.arange(1, 17) / 2)  # where each parabola cuts the real axis, in shifts
_LEAST_EXPONENT = 3  # With less, the integrand has not died away by the parabola's end.


class ContourModes(Modes):
    """The same sums as `Modes`, by contour integration."""

    def left(self, ticks: Array) -> Sum:
        return self._integral(ticks, 0)

    def stayed(self, ticks: Array) -> Sum:
        left, size = self.left(ticks)
        return 1 - left, size

    def swing(self, ticks: Array) -> Sum:
        return self._integral(ticks, 2)

    def _integral(self, ticks: Array, pole: float) -> Sum:
        """The integral of G(s) (1 + s)**t / (s + pole), on the best parabola for each tick."""
        growth, s, transform, size = self._transform
        step = 2 * _SPACING / np.pi * (1 + s) * growth / _ALONG / (s + pole)
        exponents = np.outer(ticks, growth[:, 0].real)
        peaks = exponents + np.log(size[:, 0] * np.abs(step[:, 0]) + 1e-300)
        best = np.where(exponents >= _LEAST_EXPONENT, peaks, np.inf).argmin(axis=1)
        terms = np.exp(ticks[:, None] * growth[best]) * step[best]
        return (terms * transform[best]).real.sum(axis=1), (np.abs(terms) * size[best]).sum(axis=1)

    @cached_property
    def _transform(self) -> tuple[Array, Array, Array, Array]:
        """On each parabola: log(1 + s), s, G(s), and the size of the terms that make G."""
        shift, diagonal, beside, at_exits, _ = self.projection
        growth = np.outer(_SCALES * shift, _ALONG**2)
        s = np.expm1(growth)
        # The tridiagonal system, solved from its far end as a continued fraction.
        pivot, total, size = np.ones_like(s), np.zeros_like(s), np.zeros(s.shape)
        for own, link, weight in np.c_[diagonal, np.append(beside, 0), at_exits][::-1]:
            ratio = (s - shift) * link / pivot
            pivot = shift + (s - shift) * (own - link * ratio)
            total, size = weight - ratio * total, abs(weight) + np.abs(ratio) * size
        scale = shift / pivot / (shift - s)
        return growth, s, total * scale - at_exits[0] / (shift - s), size * np.abs(scale)
