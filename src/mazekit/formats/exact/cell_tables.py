"""Tables with a line for each cell: its two coordinates, then a 0 or a 1 for each of four sides."""

import io
import re

import numpy as np

from mazekit.errors import MazeError
from mazekit.formats.text.characters import Text
from mazekit.kernels.arrays import Array

LINE = re.compile(rb"\s*+(\d{1,9}) ++(\d{1,9})((?: ++[01]){4}) *+")
PUNCTUATION = bytes.maketrans(b'"(),;\t\x1f', b" " * 7)


def sides_of_cells(text: Text, form: str, base: int) -> Array:
    """The flags at `[first, second]`, from lines of a `form` that count from `base`."""
    data = text.data.translate(PUNCTUATION)
    try:  # A line of our own fixes the width, even if no other follows.
        table = np.loadtxt(io.BytesIO(b"0 0 0 0 0 0\n" + data), np.int32, "`", ndmin=2)[1:]
    except (ValueError, OverflowError):
        table = np.empty((0, 6), np.int32)
    table[:, :2] -= base
    if not len(table) or table.min() < 0 or table[:, 2:].max() > 1:
        lines = enumerate(data.split(b"\n"), text.first_line)
        wrong = (number for number, line in lines if line.strip() and not LINE.fullmatch(line))
        raise MazeError(
            f"line {next(wrong, text.first_line)} is not {form}, with places from {base}"
            " and 0 or 1 for each side"
        )
    first, second = table[:, 0], table[:, 1]
    shape = int(first.max()) + 1, int(second.max()) + 1
    if shape[0] * shape[1] != len(table) or np.bincount(first * shape[1] + second).max() > 1:
        raise MazeError(
            f"the {len(table):,} lines do not list each of {shape[0]:,} x {shape[1]:,} cells once"
        )
    sides = np.empty((*shape, 4), bool)
    sides[first, second] = table[:, 2:]
    return sides
