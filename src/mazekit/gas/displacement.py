"""How far particles are from where they began, as the crow flies.

The unit is the distance between neighbours; on a round maze, the width of a ring. On a wrapped
maze a displacement is taken the shorter way round.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.gas.rule import index_of
from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.tilings import polar
from mazekit.tilings.moves import ON_CELLS, Layout, row_and_col

#: What is summed over a batch of particles: r², r⁴, and the displacement down and across.
SQUARE, FOURTH, DOWN, ACROSS = range(4)
_PAIRS = 1000


class Plan(NamedTuple):
    """Where a maze's positions lie."""

    layout: Layout
    middles: Array  #: for each index: up, down and across; empty on squares
    height: float  #: after which it wraps, or 0
    width: float


def plan_of(maze: Maze) -> Plan:
    """The plan of any maze."""
    tiling = maze.tiling
    if maze.on_squares:
        return Plan(maze.layout, np.empty((0, 3)), 0.0, 0.0)
    rows, cols = maze.shape[-2:]
    row, col = np.ogrid[:rows, :cols]
    tall, wide = {"hex": (sqrt(0.75), 1), "triangle": (1.5, sqrt(0.75))}.get(tiling.name, (1, 1))
    down = tall * row + (tiling.name == "triangle") * ((row + col + 1) % 2) / 2
    across = wide * col + (tiling.name == "hex") * (row % 2) / 2
    if tiling.name == "polar":
        down, across = (rows * each for each in polar.middles(rows))
    up = np.arange(tiling.levels)[:, None, None] if tiling.levels > 1 else 0
    middles = np.column_stack([tiling.padded(each, 0, float) for each in (up, down, across)])
    periods = tall * rows * (tiling.wrap == "torus"), wide * cols * bool(tiling.wrap)
    return Plan(maze.layout, middles, *map(float, periods))


def mixed_msd(maze: Maze, origins: Array) -> float:
    """About the msd of particles from these indices, once they fill every open position evenly."""
    is_open = np.flatnonzero(maze.grid == 0).astype(np.uint32)
    # Multiples of two irrational numbers pair them evenly, and alike on every machine.
    one, two = np.outer([sqrt(2), sqrt(3)], np.arange(_PAIRS)) % 1
    origins, ends = origins[np.intp(one * len(origins))], is_open[np.intp(two * len(is_open))]
    sums = np.empty((1, 4))
    maze.tiling.moves.bind(sum_displacements)(plan_of(maze), origins, ends, _PAIRS, sums)
    return float(sums[0, SQUARE] / _PAIRS)


@kernel
def sum_displacements(plan: Plan, origins: Array, states: Array, batch: int, sums: Array) -> None:
    """Fill a row of `sums` for each `batch` particles. Their order fixes the rounding."""
    for number in range(sums.shape[0]):
        squares = fourths = downs = acrosses = 0.0
        for particle in range(number * batch, min(number * batch + batch, len(states))):
            here = index_of(i64(states[u64(particle)]))
            up, down, across = _between(plan, i64(origins[u64(particle)]), here)
            square = up * up + down * down + across * across
            squares, fourths = squares + square, fourths + square * square
            downs, acrosses = downs + down, acrosses + across
        sums[number, SQUARE], sums[number, FOURTH] = squares, fourths
        sums[number, DOWN], sums[number, ACROSS] = downs, acrosses


@helper
def _between(plan: Plan, origin: int, here: int) -> tuple[float, float, float]:
    if ON_CELLS:
        middles = plan.middles
        down = _shorter(middles[here, 1] - middles[origin, 1], plan.height)
        across = _shorter(middles[here, 2] - middles[origin, 2], plan.width)
        return middles[here, 0] - middles[origin, 0], down, across
    row, col = row_and_col(plan.layout, here)
    from_row, from_col = row_and_col(plan.layout, origin)
    return 0.0, float(row - from_row), float(col - from_col)


@helper
def _shorter(apart: float, period: float) -> float:
    return apart - period * ((2 * apart > period) * 1.0 - (2 * apart < -period) * 1.0)
