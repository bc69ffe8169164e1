"""Aldous-Broder, by which every spanning tree is equally likely.

    put any one cell in the maze, and stand there
    until every cell is in it:
        step to a random neighbour; if that is fresh, open the wall between

A way with no cell behind it uses up a step, which slows the walk but favours no tree.
"""

from typing import Any

from mazekit.errors import MazeError
from mazekit.generators.lattice import FRESH, OPEN, adjacent, tunnel
from mazekit.generators.pieces import corridor_length
from mazekit.generators.workspace import COUNT, HERE, SIZE, STEP, Plan, Workspace, plant
from mazekit.kernels import helper, i64, u64
from mazekit.kernels.rng import word
from mazekit.tilings.moves import WAYS

# A walk needs the square of a maze's length to cross it.
LONGEST_SIDE = 2**15


def configure(plan: Plan, options: dict[str, Any]) -> tuple[Plan, int]:
    """One pass for each piece."""
    return short_enough(plan, options), len(plan.pieces)


def short_enough(plan: Plan, options: dict[str, Any]) -> Plan:
    """Refuse a maze that a random walk would take hours to cross."""
    tiling, mask = options["tiling"], options["mask"]
    if max(plan.rows // tiling.levels - 2 * (tiling.levels > 1), plan.cols) > LONGEST_SIDE:
        raise MazeError(f"wilson and aldous-broder take at most {LONGEST_SIDE:,} cells a side")
    # No piece takes longer to cross than a corridor of as many cells.
    if mask is not None and plan.pieces[0, SIZE] > LONGEST_SIDE:
        length = corridor_length(mask, LONGEST_SIDE, tiling)
        if length > LONGEST_SIDE:
            raise MazeError(
                f"the mask winds like a corridor of {length:,.0f} cells, and wilson and"
                f" aldous-broder take at most {LONGEST_SIDE:,}: use kruskal, which looks alike"
            )
    return plan


@helper
def random_way(key: int, step: int) -> int:
    """A walk's way at a step."""
    return i64(word(key, step) >> 32) * WAYS >> 32


@helper
def carve(workspace: Workspace, key: int, part: int, until: int) -> bool:
    grid, state, lattice = workspace.grid, workspace.state, workspace.plan.lattice
    step, here, left = state[STEP], state[HERE], state[COUNT]
    if step == 0:
        here, left = plant(workspace, key, part), workspace.plan.pieces[part, SIZE] - 1
    while step < until and left:
        way = random_way(key, step)
        step += 1
        there = adjacent(lattice, here, way)
        found = grid[u64(there)]
        if found == OPEN:
            here = there
        elif found == FRESH:
            here = tunnel(grid, lattice, here, way)
            left -= 1
    state[STEP], state[HERE], state[COUNT] = step, here, left
    return bool(left == 0)
