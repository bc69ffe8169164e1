"""Proposals for the pitch of a maze along one axis of its picture.

Wherever a row of pixels enters a wall, it does so at a whole number of pitches from one place,
and likewise where it leaves. So the spectrum of those edges has a peak at the pitch, whole or
fractional, and its two phases give the walls' place and thickness.
"""

from typing import NamedTuple

import numpy as np

from mazekit.kernels.arrays import Array

REGULAR = 0.72  # coherence: 1 for perfect edges, 0.83 after rounding to pixels at a pitch of 3

_PROPOSALS = 4
_ROWS = 1500  # of pixels, that are looked at


class Period(NamedTuple):
    """Walls begin at `begin` plus any number of pitches, and are `thickness` wide."""

    pitch: float
    begin: float
    thickness: float
    coherence: float

    @property
    def seam(self) -> float:
        """Taken as tiles: how much wider than a tile a wall is, or if negative how much less."""
        return (self.thickness + self.pitch / 2) % self.pitch - self.pitch / 2


def periods(ink: Array, least: float = 0.5) -> list[Period]:
    """The ways in which the columns repeat with at least this coherence, coarsest first."""
    sample = ink[:: len(ink) // _ROWS + 1]
    into = np.r_[0, (sample[:, 1:] > sample[:, :-1]).sum(axis=0)]
    out_of = np.r_[0, (sample[:, 1:] < sample[:, :-1]).sum(axis=0)]
    if not (into.any() and out_of.any()):
        return []
    length = 1 << (8 * len(into)).bit_length()
    spectrum = sum(np.abs(np.fft.rfft(edges, length)) for edges in (into, out_of))
    spectrum = np.r_[spectrum, 0] / (into.sum() + out_of.sum())
    middle = spectrum[1:-1]
    peaks = 1 + np.flatnonzero((middle > spectrum[:-2]) & (middle >= spectrum[2:]))
    peaks = peaks[(spectrum[peaks] > least) & (length / peaks < 0.6 * len(into))]
    # A small maze has many chance peaks, which must not crowd out the true one.
    firm = spectrum[peaks] > 0.9 * spectrum[peaks].max(initial=0)
    peaks = np.union1d(peaks[firm][:_PROPOSALS], peaks[:2])
    return [_fitted(into, out_of, length / peak, spectrum[peak]) for peak in peaks]


def _fitted(into: Array, out_of: Array, pitch: float, coherence: float) -> Period:
    """By least squares, with little weight on the edges that keep to no pitch."""
    places, turns, weights = [], [], []
    for edges in (into, out_of):
        at = np.flatnonzero(edges)
        phase = np.angle(edges[at] @ np.exp(2j * np.pi * at / pitch)) / (2 * np.pi)
        turn = np.round(at / pitch - phase)
        astray = np.abs(at / pitch - phase - turn) * pitch > max(1.5, 0.1 * pitch)
        places.append(at)
        turns.append(turn)
        weights.append(np.sqrt(edges[at]) * np.where(astray, 1e-3, 1))
    leaving = np.repeat([0, 1], list(map(len, places)))
    terms, weight = np.c_[np.concatenate(turns), 1 - leaving, leaving], np.concatenate(weights)
    fit, begin, end = np.linalg.lstsq(terms * weight[:, None], np.concatenate(places) * weight)[0]
    fit = fit if abs(fit / pitch - 1) < 0.2 else pitch
    return Period(fit, begin, (end - begin) % fit, coherence)


def is_regular(ink: Array, best: float = 0.9) -> bool:
    """Whether the edges keep to a pitch both ways, and one that is on the corridors' scale.

    `best` is the coherence that is needed, before allowing for rounding to pixels.
    """
    least = max(width(~ink) / 3, 3)
    return all(
        any(
            least < each.pitch < side.shape[1] / 4 and each.coherence > best - 1 / each.pitch
            for each in periods(side)
        )
        for side in (ink, ink.T)
    )


def is_fine(strength: Array) -> bool:
    """Whether each pixel is a square: many passages are one wide, and keep to no wider pitch."""
    ink = _middle(strength, 200) > 127
    walls = np.r_[runs(ink), runs(ink.T)]
    if max(ink.shape) < 24:  # too few for a spectrum
        return 1 in np.r_[walls, runs(~ink), runs(~ink.T)]
    if len(walls) <= ink.size / 200 or (walls == 1).mean() < 0.1:
        return False
    lone = ink[1:-1, 1:-1] > (ink[:-2, 1:-1] | ink[2:, 1:-1] | ink[1:-1, :-2] | ink[1:-1, 2:])
    coarse = (any(each.pitch > 2.15 for each in periods(side, 0.6)) for side in (ink, ink.T))
    return bool((is_narrow(~ink) or lone.sum() > ink.sum() / 4) and not all(coarse))


def runs(mask: Array) -> Array:
    """The lengths of the stretches of true, along some of the rows, that end on both sides."""
    sample = mask[:: len(mask) // 300 + 1 | 1, :20_000]
    row, col = np.divmod(np.flatnonzero(sample[:, 1:] != sample[:, :-1]), max(len(sample.T) - 1, 1))
    return np.asarray(np.diff(col)[(row[1:] == row[:-1]) & sample[row, col + 1][:-1]])


def width(mask: Array) -> float:
    """How wide the strokes or corridors of a mask are. Those that run along a row count little."""
    lengths = np.r_[runs(mask), runs(mask.T), 1]
    return float(np.quantile(lengths, 0.15, method="inverted_cdf", weights=lengths))


def is_narrow(floor: Array) -> bool:
    """Whether a fair share of the passages are one square wide, in both directions."""
    both = runs(part := _middle(floor, 100)), runs(part.T)
    return all(np.count_nonzero(lengths == 1) >= len(lengths) / 10 for lengths in both)


def _middle(grid: Array, side: int) -> Array:
    top, left = (max((size - side) // 2, 0) for size in grid.shape)
    return grid[top : top + side, left : left + side]
