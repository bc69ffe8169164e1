"""Braiding: making loops, by removing a share of the dead ends.

    for each dead end, with the chance that gives that share:
        open one more of its walls

Opening into another dead end would remove two at once, so that is the last resort.
"""

from mazekit.generators.lattice import (
    OPEN,
    Lattice,
    adjacent,
    exits,
    pick,
    tunnel,
    ways_to,
)
from mazekit.generators.workspace import KEPT, ROW, SPARE, STEP, Workspace, index_of, next_run
from mazekit.kernels import helper, i64
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import below, word
from mazekit.tilings.moves import WAYS
from mazekit.tilings.ways import several

_WANTED = SPARE  # how many dead ends are still to go


@helper
def remove_dead_ends(workspace: Workspace, key: int, part: int, until: int) -> bool:
    """The first pass counts the dead ends, so that the second can remove their share exactly."""
    grid, state, plan = workspace.grid, workspace.state, workspace.plan
    if state[STEP] == 0:
        state[KEPT] *= part
        state[_WANTED] = i64(plan.braid * state[KEPT] + 0.5)
    row, first, last = next_run(state, plan.cols, until)
    ahead, wanted = state[KEPT], state[_WANTED]
    for col in range(first, last):
        here = index_of(plan, row, col)
        ways = _openings(grid, plan.lattice, here)
        if part == 0:
            ahead += ways != 0
        elif ways:
            if below(word(key, here), ahead) < wanted:
                way, both = _choose(grid, plan.lattice, here, ways, word(key, here + 1))
                there = tunnel(grid, plan.lattice, here, way)
                wanted -= 1 + both
                ahead -= both and there > here
            ahead -= 1
    state[KEPT], state[_WANTED] = ahead, wanted
    return bool(state[ROW] == plan.rows)


@helper
def _openings(grid: Array, lattice: Lattice, here: int) -> int:
    """For a dead end, the ways to the neighbours that it is walled off from; else none."""
    ways = exits(grid, lattice, here)
    dead_end = (ways != 0) & (not several(ways))
    return dead_end * (ways_to(OPEN, grid, lattice, here) & ~ways)


@helper
def _choose(grid: Array, lattice: Lattice, here: int, ways: int, bits: int) -> tuple[int, bool]:
    """A wall to open, and whether it removes a second dead end, which is the last resort."""
    single = ways
    for way in range(WAYS):
        if ways >> way & 1 and _openings(grid, lattice, adjacent(lattice, here, way)):
            single ^= 1 << way
    return pick(single or ways, bits), single == 0
