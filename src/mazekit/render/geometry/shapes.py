"""The shapes that every medium can draw.

Lengths are in squares, and a cell is about two across. x runs right and y down. Where a point is
one number it is the complex x + yj, so that multiplying by `exp(1j * angle)` turns it clockwise.
"""

from typing import Any, Literal, NamedTuple

import numpy as np

from mazekit.kernels.arrays import Array
from mazekit.render.palette import TEXT


class Strokes(NamedTuple):
    """Straight lines and circular arcs, each from (x, y) to (x + across, y + down)."""

    x: Array
    y: Array
    across: Array
    down: Array
    bend: Array  #: the radians that each turns clockwise, at most a right angle; 0 if straight

    @classmethod
    def of(cls, starts: Array, chords: Any, bends: Any = 0.0) -> "Strokes":
        """From complex points. The arguments are broadcast together."""
        start, chord, bend = (
            each.reshape(-1) for each in np.broadcast_arrays(starts, chords, bends)
        )
        return cls(start.real, start.imag, chord.real, chord.imag, bend)

    @classmethod
    def joined(cls, parts: list["Strokes"]) -> "Strokes":
        """All of these as one."""
        return cls(*map(np.concatenate, zip(*parts, strict=True))) if parts else NO_STROKES

    @property
    def starts(self) -> Array:
        """Where each begins."""
        return np.asarray(self.x + 1j * self.y)

    @property
    def chords(self) -> Array:
        """From each one's start to its end."""
        return np.asarray(self.across + 1j * self.down)

    def picked(self, which: Any) -> "Strokes":
        """Those that a mask, a slice or some indices choose."""
        return Strokes(*(column[which] for column in self))

    def extended(self, times: Array) -> "Strokes":
        """Each carried on along its line or its circle, to so many times its length."""
        growth = times
        if self.bend.any():
            turn = 1j * np.where(self.bend, self.bend, 1e-12)
            growth = np.expm1(turn * times) / np.expm1(turn)
        return Strokes.of(self.starts, self.chords * growth, self.bend * times)

    def cut(self, longest: float) -> "Strokes":
        """Each as equal straight pieces, of about this length at most."""
        if max(np.abs(each).max(initial=0) for each in (self.across, self.down)) <= longest:
            return self
        chords = self.chords
        counts = np.maximum(np.ceil(np.abs(chords) / longest), 1).astype(np.intp)
        whole = np.repeat(np.arange(len(counts)), counts)
        number = np.arange(len(whole)) - (np.cumsum(counts) - counts)[whole]
        shares = np.stack([number, number + 1]) / counts[whole]
        if self.bend.any():
            turn = 1j * np.where(self.bend, self.bend, 1e-9)[whole]
            shares = np.expm1(turn * shares) / np.expm1(turn)
        first, last = chords[whole] * shares
        return Strokes.of(self.starts[whole] + first, last - first)


NO_STROKES = Strokes.of(np.empty(0, complex), 0j)


class Line(NamedTuple):
    """Strokes of one colour and width."""

    name: str  #: what they show; an SVG's class
    strokes: Strokes
    ink: int  #: a palette index
    width: float
    cap: Literal["round", "square"] = "round"


class Tiles(NamedTuple):
    """A ground of equal squares."""

    inks: Array  #: rows × cols palette indices
    side: int
    edge: float  #: the x and y of the first one's top left corner


class Patches(NamedTuple):
    """A ground of closed outlines, each with the same number of sides."""

    inks: Array  #: a palette index for each
    corners: Array  #: patches × sides, clockwise
    bends: Array  #: of the side that follows each corner

    def sides(self, ink: int) -> Strokes:
        """The sides of those of one colour, in order."""
        corners, bends = self.corners[self.inks == ink], self.bends[self.inks == ink]
        return Strokes.of(corners, np.roll(corners, -1, axis=1) - corners, bends)


class Label(NamedTuple):
    """Words in the drawing."""

    text: str
    x: float  #: of their middle
    y: float  #: of their baseline
    size: float
    ink: int = TEXT


def arrowheads(tips: Array, ahead: Any) -> Strokes:
    """Both barbs of each, drawn from its tip. They reach as far back and aside as `ahead`."""
    return Strokes.of(tips, np.array([[-1 + 1j], [-1 - 1j]]) * ahead)


def runs(values: Array) -> Array:
    """The (row, col, length) of each level run of one value, other than 0."""
    rows, cols = values.shape
    padded = np.zeros(rows * (cols + 1) + 1, values.dtype)  # A 0 stands before and after each row.
    padded[1:].reshape(rows, cols + 1)[:, :cols] = values
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    kept = padded[edges[:-1] + 1] != 0
    return np.column_stack([*np.divmod(edges[:-1][kept], cols + 1), np.diff(edges)[kept]])
