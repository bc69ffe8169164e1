"""Choosing each maze's split, by a fingerprint of its walls without the openings for its ends.

Two things should share a split: mazes with the same walls, and one maze under different `ends`.
Most ends stand on open squares, so the finished walls serve for both. Border ends open walls, and
so does any end of `noise`. Where they open only the border, it is shut again, and both still hold.

Otherwise only one is certain. For `rooms`, and for small noise and caves, the fingerprint is of the
finished walls with the border shut. For the rest it is taken before the ends are placed.

For rotations and mirror images to share a split, the fingerprint is of the one among the eight
that has the fewest rows and then comes first in reading order.
"""

from typing import Any, NamedTuple

import numpy as np

from mazekit.datasets.block import SPLITS, packed, unpacked
from mazekit.datasets.fingerprints import of_walls
from mazekit.datasets.sizes import by_size
from mazekit.errors import MazeError, brief, real
from mazekit.generators.design import Design
from mazekit.generators.workspace import odds, toss
from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Shape

USUAL_SHARES = (0.8, 0.1, 0.1)

_RARE = 1e-15  # a chance that two drawings are alike, below which noise is not small
_SMALL_CAVE = 121  # squares; smoothing leaves few different caves of this size
_FEWEST_INSIDE = 9  # squares within a border, below which they cannot fill three splits


class SplitRule(NamedTuple):
    """How a dataset's splits are chosen, in the kernels' terms."""

    train: int  #: its share, out of 2³²
    train_and_validation: int
    before_ends: bool  #: whether the walls are taken before the ends are placed
    shut: Array  #: packed squares that count as walls, whatever they are; or empty
    scratch: Array  #: room for two rows of packed walls
    symmetric: bool
    rows: int
    cols: int

    @property
    def ignores_openings(self) -> bool:
        """Whether it can choose another split than the finished walls would."""
        return self.before_ends or len(self.shut) > 0


def checked_shares(splits: Any) -> list[float]:
    """A user's sizes for train, validation and test, as shares that add up to 1."""
    listed = splits if np.iterable(splits) else ()
    sizes = [real("a split's share", size, 0, 1e18) for size in listed]
    if len(sizes) != len(SPLITS) or not sum(sizes):
        raise MazeError(
            f"splits must be shares for train, validation and test, not {brief(splits)}"
        )
    return [round(size / sum(sizes), 12) for size in sizes]


def split_rule(design: Design, shares: list[float], symmetric: bool) -> SplitRule:
    """The rule for a design's mazes. Each thread needs its own."""
    rows, cols = design.shape
    opens_walls = design.algorithm == "noise" or (
        design.options["ends"] == "border"
        and None in (design.options["start"], design.options["goal"])
    )
    before_ends, shut = opens_walls and _is_taken_before_ends(design), np.empty(0, np.uint8)
    inside = max(rows - 2, 0), max(cols - 2, 0)
    roomy = design.generator.lattice or inside[0] * inside[1] >= _FEWEST_INSIDE
    if opens_walls and not before_ends and roomy:
        shut = np.packbits(np.pad(np.zeros(inside, bool), 1, constant_values=True))
    return _plain_rule(design.shape, shares, symmetric)._replace(before_ends=before_ends, shut=shut)


def _plain_rule(shape: Shape, shares: list[float], symmetric: bool) -> SplitRule:
    bounds = odds(shares[0]), odds(shares[0] + shares[1])
    scratch = np.empty((2, -(-shape[0] * shape[1] // 8)), np.uint8)
    return SplitRule(*bounds, False, np.empty(0, np.uint8), scratch, symmetric, shape[0], shape[1])


def splits_by_walls(
    walls: Array, shape: Shape, shapes: Array, shares: list[float], symmetric: bool
) -> Array:
    """The splits of packed mazes that came with their ends. Padding has no part in them."""
    splits = np.empty(len(walls), np.uint8)
    for (rows, cols), places in by_size(shapes):
        own, found = walls[places], np.empty(len(places), np.uint8)
        if (rows, cols) != shape:
            own = packed(unpacked(own, shape)[:, :rows, :cols], (rows, cols))
        _split_each(_plain_rule((rows, cols), shares, symmetric), own, found)
        splits[places] = found
    return splits


@kernel
def _split_each(rule: SplitRule, walls: Array, splits: Array) -> None:
    for maze in range(len(walls)):
        splits[maze] = split_of(rule, walls, maze)


def _is_taken_before_ends(design: Design) -> bool:
    squares = design.rows * design.cols
    if design.generator.lattice:  # From within a mask, the way out is a tunnel.
        return design.options.get("mask") is not None
    if design.algorithm == "cave":
        return squares > _SMALL_CAVE
    density = np.asarray(design.options["density"])  # It may be the two ends of a range.
    return bool(np.max(density**2 + (1 - density) ** 2) ** squares < _RARE)


@helper
def split_of(rule: SplitRule, walls: Array, maze: int) -> int:
    """The place in SPLITS for one row of packed walls."""
    if len(rule.shut) or rule.symmetric:
        for place in range(walls.shape[1]):
            shut = rule.shut[u64(place)] if len(rule.shut) else 0
            rule.scratch[0, u64(place)] = walls[u64(maze), u64(place)] | shut
        if rule.symmetric:
            _write_first_image(rule)
        walls, maze = rule.scratch, i64(rule.symmetric)
    digest = of_walls(walls, maze)
    return 2 - toss(digest, rule.train) - toss(digest, rule.train_and_validation)


@helper
def _write_first_image(rule: SplitRule) -> None:
    """Pack the first of the images of `scratch[0]` into `scratch[1]`."""
    rows, cols = min(rule.rows, rule.cols), max(rule.rows, rule.cols)
    best = first = 4 * (rule.rows > rule.cols)
    for image in range(first + 1, 4 if rule.rows < rule.cols else 8):
        row = col = lead = 0
        while not lead and row < rows:
            lead = _square(rule, image, row, col) - _square(rule, best, row, col)
            row, col = (row, col + 1) if col + 1 < cols else (row + 1, 0)
        best = image if lead < 0 else best
    bits = count = 0
    for row in range(rows):
        for col in range(cols):
            bits = (bits << 1 & 0xFF) | _square(rule, best, row, col)
            rule.scratch[1, u64(count >> 3)] = bits
            count += 1


@helper
def _square(rule: SplitRule, image: int, row: int, col: int) -> int:
    """Whether a square is wall in an image, whose bits say: transposed, upturned, mirrored."""
    row, col = (col, row) if image & 4 else (row, col)
    row, col = rule.rows - 1 - row if image & 2 else row, rule.cols - 1 - col if image & 1 else col
    place = row * rule.cols + col
    return i64(rule.scratch[0, u64(place >> 3)]) >> (~place & 7) & 1
