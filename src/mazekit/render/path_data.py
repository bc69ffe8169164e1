"""Strokes and patches as the data of SVG paths, which the pages use too.

Each shape is written relative to the one before. That is shorter, and on a lattice so few
different shapes remain that each is put into words only once.
"""

from collections.abc import Iterator

import numpy as np

from mazekit.kernels.arrays import Array
from mazekit.render.geometry.shapes import Strokes

FINE = 100  #: Fractions are written as whole hundredths.

_BATCH = 1 << 17  # numbers a piece: XML parsers refuse attributes past 10 MB
_HASH = np.cumprod(np.full(32, 0x9E3779B97F4A7C15, np.uint64)).view(np.int64)  # of a row


def precision(strokes: Strokes) -> int:
    """How many units of their data make a square."""
    return FINE if strokes.x.dtype.kind == "f" else 1


def of_strokes(strokes: Strokes) -> Iterator[str]:
    """The data in pieces, each of which can stand alone."""
    x, y, across, down = strokes[:4]
    if precision(strokes) > 1:
        x, y = _fine(x), _fine(y)
        across, down = _fine(strokes.x + across) - x, _fine(strokes.y + down) - y
    curved = strokes.bend != 0
    level, upright = (down == 0) > curved, (across == 0) > curved
    for template, chosen, columns in (
        ("h%d", level > upright, [across]),
        ("v%d", upright > level, [down]),
        ("l%d %d", ~(level | upright | curved), [across, down]),
        ("h.01m-.01 0", level & upright, []),  # Some viewers draw no cap on a line of no length.
        ("a%d %d 0 0 %d %d %d", curved, [across, down]),
    ):
        if chosen.any():
            which = slice(None) if chosen.all() else np.flatnonzero(chosen)
            arcs = _arcs(strokes.picked(which)) if chosen is curved else []
            numbers = [*arcs, *(each[which] for each in columns)]
            ends = x[which] + across[which], y[which] + down[which]
            yield from _written(template, (x[which], y[which]), ends, numbers)


def of_outlines(sides: Strokes, count: int) -> Iterator[str]:
    """The same for outlines of `count` sides each, in hundredths."""
    x, y = (_fine(each).reshape(-1, count).T for each in (sides.x, sides.y))
    across, down = (np.diff(each, axis=0, append=each[:1]) for each in (x, y))
    curved = [bends.any() for bends in sides.bend.reshape(-1, count).T]
    arcs = [each.reshape(-1, count).T for each in _arcs(sides)] if any(curved) else []
    template, numbers = "", []
    for side, is_curved in enumerate(curved):
        template += "a%d %d 0 0 %d %d %d" if is_curved else "l%d %d"
        numbers += [each[side] for each in (*(arcs if is_curved else ()), across, down)]
    return _written(template, (x[0], y[0]), (x[0], y[0]), numbers)


def _written(
    template: str, starts: tuple[Array, Array], ends: tuple[Array, Array], columns: list[Array]
) -> Iterator[str]:
    """For each shape, a move from the last one's end to its start, and the template filled in."""
    template, count = f"m%d %d{template}", _BATCH // max(len(columns) + 2, 4)
    for first in range(0, len(starts[0]), count):
        batch = slice(first, first + count)
        rows = np.array([each[batch] for each in (*starts, *columns)], np.int64)
        rows[:2, 1:] -= [each[batch][:-1] for each in ends]
        hashes, which = np.unique(_HASH[: len(rows)] @ rows, return_inverse=True)
        examples = np.empty(len(hashes), np.intp)
        examples[which] = np.arange(len(which))
        texts = f"{template}\n" * len(hashes) % tuple(rows.T[examples].ravel().tolist())
        yield "M" + "".join(np.array(texts.split("\n"), object)[which].tolist())[1:]


def _arcs(strokes: Strokes) -> list[Array]:
    """The two radii and the sweep flag of each. SVG draws a radius of 0 as a straight line."""
    sines = np.abs(2 * np.sin(strokes.bend / 2))
    radii = _fine(np.abs(strokes.chords) / np.where(sines > 1e-9, sines, np.inf))
    return [radii, radii, strokes.bend > 0]


def _fine(values: Array) -> Array:
    return np.asarray(np.rint(values * FINE), np.int64)
