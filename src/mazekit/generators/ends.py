"""Placing the start and the goal of a maze on squares, and pushing them apart on any tiling."""

from mazekit.core.marks import SEEN, WALL
from mazekit.generators.lattice import OPEN
from mazekit.generators.regions import FLOODS, begin_flood, flood, flood_from, flooding, tidy
from mazekit.generators.workspace import (
    FIRST,
    GOAL_AT,
    HERE,
    LARGEST,
    LAST,
    SIZE,
    START_AT,
    STEP,
    Plan,
    Workspace,
    index_of,
)
from mazekit.kernels import helper, i64, u64
from mazekit.kernels.rng import below, word
from mazekit.tilings.moves import DOWN, LEFT, RIGHT, UP, offset

ENDS = ("corners", "border", "random", "farthest")
CORNERS, BORDER, RANDOM, FARTHEST = range(4)


@helper
def place_in_corners(workspace: Workspace) -> bool:
    """What `place_ends` does by default in a perfect maze, at a small part of its compiling."""
    state, pieces = workspace.state, workspace.plan.pieces
    state[START_AT], state[GOAL_AT] = pieces[0, FIRST], pieces[0, LAST]
    return True


@helper
def place_ends(workspace: Workspace, key: int) -> bool:
    """The user's own ends come first, so that the others can keep clear of them."""
    state, plan = workspace.state, workspace.plan
    state[START_AT] = state[GOAL_AT] = 0
    for turn in range(4):
        end, chosen = (GOAL_AT, plan.goal) if turn & 1 else (START_AT, plan.start)
        if (chosen >= 0) == (turn < 2):
            here, side = _choose(workspace, key, end, chosen, state[START_AT + GOAL_AT - end])
            state[end] = here if side < 0 else _break_out(workspace, here, side)
            workspace.grid[state[end]] = OPEN
    return True


@helper
def foresee_start(workspace: Workspace, key: int) -> bool:
    """Before any carving, note the cell at which `place_ends` will put the start, or break out."""
    plan, taken = workspace.plan, 0
    for end in range(GOAL_AT if plan.start < 0 <= plan.goal else START_AT, START_AT - 1, -1):
        taken, _ = _choose(workspace, key, end, plan.goal if end == GOAL_AT else plan.start, taken)
    workspace.state[START_AT] = taken
    return True


@helper
def _choose(workspace: Workspace, key: int, end: int, chosen: int, taken: int) -> tuple[int, int]:
    """An end's cell, and the side by which it breaks out to the border, or -1."""
    plan = workspace.plan
    side = below(word(key, 0), 4) ^ 2 * (end == GOAL_AT)
    key = i64(word(key, end))
    if chosen < 0 and (plan.ends == RANDOM or (plan.ends == BORDER and plan.anywhere)):
        return _at_random(workspace, key, taken), -1
    opening = chosen < 0 and plan.ends == BORDER
    row, col = (0, 0) if end == START_AT else (plan.rows - 1, plan.cols - 1)
    if chosen >= 0:
        row, col = divmod(chosen, plan.cols)
    elif opening:
        row, col = below(word(key, 0), plan.rows), below(word(key, 1), plan.cols)
        row = 0 if side == UP else plan.rows - 1 if side == DOWN else row
        col = 0 if side == LEFT else plan.cols - 1 if side == RIGHT else col
    while True:
        here = _nearest(workspace, row, col, taken, offset(side, plan.stride) * opening)
        if not opening or here != taken or plan.pieces[0, SIZE] == 1:
            return here, side if opening else -1
        side = (side + 1) & 3  # In a maze one cell wide, every tunnel that way would meet it.


@helper
def _suits(workspace: Workspace, row: int, col: int, taken: int) -> bool:
    """Whether an end may go in a cell."""
    plan, here = workspace.plan, index_of(workspace.plan, row, col)
    if not (0 <= row < plan.rows and 0 <= col < plan.cols) or here == taken:
        return False
    if len(plan.mask) and plan.mask[row * plan.cols + col] != LARGEST:
        return False
    return bool(plan.anywhere or workspace.grid[here] != WALL)


@helper
def _at_random(workspace: Workspace, key: int, taken: int) -> int:
    """Any cell that suits, or any on the border, each as likely. The plan ensures that one does."""
    plan, draws = workspace.plan, 0
    rim = plan.ends == BORDER and min(plan.rows, plan.cols) > 2
    while True:
        draws += 1
        row, col = divmod(below(word(key, draws), plan.rows * plan.cols), plan.cols)
        if rim:
            row, col = _on_rim(plan, word(key, draws))
        if _suits(workspace, row, col, taken):
            return index_of(plan, row, col)


@helper
def _on_rim(plan: Plan, bits: int) -> tuple[int, int]:
    place, far = divmod(below(bits, 2 * (plan.rows + plan.cols - 2)), 2)
    if place < plan.cols:
        return far * (plan.rows - 1), place
    return place - plan.cols + 1, far * (plan.cols - 1)


@helper
def _nearest(workspace: Workspace, row: int, col: int, taken: int, outward: int) -> int:
    """The cell that suits and is fewest rows plus columns away, or else `taken`.

    A tunnel from it by steps of `outward`, unless that is 0, must not run through `taken`.
    """
    plan = workspace.plan
    found, best = taken, plan.rows + plan.cols
    for down in range(plan.rows):
        across = 0
        while across < min(best - down, plan.cols):
            for corner in range(4):
                other_row = row + down if corner & 2 else row - down
                other_col = col + across if corner & 1 else col - across
                if down + across < best and _suits(workspace, other_row, other_col, taken):
                    here = index_of(plan, other_row, other_col)
                    if not _is_behind(plan, here, outward, taken):
                        found, best = here, down + across
            across += 1
        if down >= best:
            break
    return found


@helper
def _is_behind(plan: Plan, here: int, outward: int, taken: int) -> bool:
    """Whether steps of `outward` from here would come to `taken`, as a cell of a lattice."""
    row, col = divmod(taken, plan.stride)
    in_line = row == here // plan.stride if abs(outward) == 1 else col == here % plan.stride
    is_cell = taken > 0 and plan.pitch == 2 and not (row | col) & 1
    return bool(in_line and (taken - here) * outward > 0 and is_cell)


@helper
def _break_out(workspace: Workspace, here: int, side: int) -> int:
    """Tunnel straight to the edge of the grid, and return the opening.

    Under a mask the tunnel can meet passages. It leaves standing any stretch of wall whose far
    end can be reached already, as opening that would make a loop.
    """
    grid, plan = workspace.grid, workspace.plan
    row, col = divmod(here, plan.stride)
    to_edge = row - 1, plan.stride - 2 - col, len(grid) // plan.stride - 2 - row, col - 1
    step, dug = offset(side, plan.stride), here
    edge, flooded = here + to_edge[side] * step, False
    while here != edge:
        here += step
        if grid[here] == WALL and here != edge:
            continue
        if FLOODS and grid[here] != WALL and here != dug + step and not plan.braid:
            flooded = True
            if not grid[dug] & SEEN:
                flood_from(workspace, dug)
        while dug != here:
            dug += step
            if not grid[here] & SEEN:
                grid[dug] = OPEN
    for index in range(len(grid) if flooded else 0):
        grid[u64(index)] &= WALL
    return here


@helper
def push_apart(workspace: Workspace, part: int, until: int) -> bool:
    """Move each end that the user left free as far as can be from the other: flood, then tidy.

    In a tree the square farthest from any square is an end of a longest path, so two floods
    find such a path.
    """
    state, plan = workspace.state, workspace.plan
    end, chosen = (START_AT, plan.start) if part < 2 else (GOAL_AT, plan.goal)
    if chosen >= 0 or (end == START_AT and plan.from_start):
        return True
    if part & 1:
        return tidy(workspace, until)
    if state[STEP] == 0:
        begin_flood(workspace, state[START_AT + GOAL_AT - end])
    flood(workspace, until)
    state[end] = state[HERE]
    return not flooding(workspace)
