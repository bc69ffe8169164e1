"""The one kernel that builds a maze from a seed, stage by stage, and can pause anywhere."""

from functools import cache
from typing import Any, NamedTuple

from mazekit.core.marks import WALL
from mazekit.core.tables import resolve
from mazekit.generators.backtracker import carve
from mazekit.generators.braid import remove_dead_ends
from mazekit.generators.distant_ends import choose_distant_ends
from mazekit.generators.ends import foresee_start, place_ends, place_in_corners, push_apart
from mazekit.generators.lattice import FRESH, OPEN
from mazekit.generators.regions import FLOODS, begin_flood, dig, flood, flooding, tidy
from mazekit.generators.table import GENERATORS
from mazekit.generators.workspace import (
    BRAID,
    CARVE,
    CONNECT,
    FINISHED,
    GOAL_AT,
    LAY,
    PART,
    PLACE,
    REDRAWS,
    REGISTERS,
    ROW,
    STAGE,
    START_AT,
    STEP,
    Workspace,
    index_of,
    next_run,
)
from mazekit.kernels import Kernel, constant, helper, kernel, u64
from mazekit.kernels.rng import stream
from mazekit.tilings.moves import ON_CELLS

# Steps cost a thousand times more in one pass than in another, so however quick the last slice
# was, the next has no more than this.
LONGEST_SLICE = 1 << 18
BRAIDS = constant(False)  # A stage that is bound off is not compiled.
FORESEES = constant(False)
DISTANT_ENDS = constant(False)
SEEKS_ENDS = constant(False)
_FORESEEING = 2  # the pass of LAY
_REDRAWS = 20  # of a maze that must be solvable, before a way is dug


class Stages(NamedTuple):
    """Which of the stages that few mazes need are compiled in."""

    braids: bool
    floods: bool
    foresees: bool  #: the start, to carve from it
    distant_ends: bool  #: for `min_distance`
    seeks_ends: bool  #: anywhere but in the first and last cells


@cache
def carving_with(builder: Kernel[..., Any], algorithm: str, stages: Stages) -> Kernel[..., Any]:
    """`build`, or a kernel that calls it, with this algorithm as its `carve`."""
    algorithms_own = resolve(f"generators.{GENERATORS[algorithm].module}:carve")
    switches = dict(zip((BRAIDS, FLOODS, FORESEES, DISTANT_ENDS, SEEKS_ENDS), stages, strict=True))
    return builder.bind({carve: algorithms_own, **switches})


@helper
def restart(workspace: Workspace) -> None:
    """Make ready for another maze."""
    for register in range(REGISTERS):
        workspace.state[register] = 0


@kernel
def build(workspace: Workspace, seed: int, steps: int) -> int:
    """Build on for about `steps` steps or until the stage is FINISHED. Returns the steps taken."""
    state, taken = workspace.state, 0
    while state[STAGE] < FINISHED:
        stage, part = state[STAGE], state[PART]
        if part == workspace.plan.passes[stage]:
            state[STAGE], state[PART] = stage + 1, 0
            continue
        if FORESEES and stage == LAY and part == _FORESEEING:
            stage = PLACE  # It draws the very numbers that placing will.
        key = stream(seed, workspace.plan.salt + FINISHED * state[REDRAWS] + stage)
        before, over = state[STEP], False
        until = before + steps - taken
        while not over and state[STEP] < until:
            over = _work(workspace, key, stage, part, until)
        taken += state[STEP] - before
        if not over:
            break
        state[PART] += 1
        for register in range(STEP, REGISTERS):
            state[register] = 0
    return taken


@helper
def _work(workspace: Workspace, key: int, stage: int, part: int, until: int) -> bool:
    if stage == LAY:
        return _lay_cells(workspace, until) if part else _lay_walls(workspace, until)
    if stage == CARVE:
        return carve(workspace, key, part, until)
    if BRAIDS and stage == BRAID:
        return remove_dead_ends(workspace, key, part, until)
    if FORESEES and stage == PLACE and part == _FORESEEING:
        return foresee_start(workspace, key)
    if not ON_CELLS and stage == PLACE:
        return place_ends(workspace, key) if SEEKS_ENDS else place_in_corners(workspace)
    if FLOODS and not ON_CELLS and stage == CONNECT:
        return tidy(workspace, until) if part else _connect(workspace, key, until)
    if DISTANT_ENDS:
        return choose_distant_ends(workspace, key, part, until)
    return push_apart(workspace, part, until) if FLOODS else True


@helper
def _lay_walls(workspace: Workspace, until: int) -> bool:
    _, first, last = next_run(workspace.state, len(workspace.grid), until)
    for here in range(first, last):
        workspace.grid[u64(here)] = WALL
    return bool(workspace.state[ROW])


@helper
def _lay_cells(workspace: Workspace, until: int) -> bool:
    plan = workspace.plan
    row, first, last = next_run(workspace.state, plan.cols, until)
    for col in range(first, last):
        if not len(plan.mask) or plan.mask[u64(row * plan.cols + col)]:
            workspace.grid[u64(index_of(plan, row, col))] = FRESH
    return bool(workspace.state[ROW] == plan.rows)


@helper
def _connect(workspace: Workspace, key: int, until: int) -> bool:
    """See that the goal can be reached: draw the maze again if not, and in the end dig."""
    state = workspace.state
    if state[STEP] == 0:
        begin_flood(workspace, state[START_AT])
    flood(workspace, until)
    if flooding(workspace):
        return False
    if workspace.grid[state[GOAL_AT]] == OPEN and state[REDRAWS] < _REDRAWS:
        state[REDRAWS] += 1
        state[STAGE], state[PART] = CARVE, -1  # The end of this pass makes that 0.
    else:
        dig(workspace, key, state[GOAL_AT], state[START_AT])
    return True
