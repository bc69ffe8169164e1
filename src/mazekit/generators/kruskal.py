"""Kruskal's algorithm, with a union-find structure for the sets.

    give each cell a set of its own
    for each wall, in random order:
        if the cells on its two sides are in different sets: open it, and unite the sets

A coin puts each wall in the first half or the second, and each half is shuffled on its own. The
order is as random, and the list takes half the memory.
"""

from mazekit.core.marks import WALL
from mazekit.generators.lattice import OPEN, adjacent, tunnel
from mazekit.generators.workspace import (
    COUNT,
    FIRST,
    KEPT,
    ROW,
    SIZE,
    STEP,
    Plan,
    Workspace,
    index_of,
    next_run,
)
from mazekit.kernels import helper, hook, i64, u64
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import below, word
from mazekit.tilings.moves import ON_CELLS, RIGHT, WAYS, on_cells

PASSES = 6  # for each half: list its walls, shuffle them, and join across them


def configure(plan: Plan, options: dict[str, float]) -> tuple[Plan, int]:
    """Three passes for each half."""
    return plan, PASSES


@helper
def carve(workspace: Workspace, key: int, part: int, until: int) -> bool:
    half, job = divmod(part, 3)
    if job == 0:
        return _list_walls(workspace, key, half, until)
    state, walls = workspace.state, workspace.work[_walls_begin(workspace) :]
    first, last = state[STEP], min(until, state[KEPT])
    if job == 1:
        _shuffle(walls, word(key, -1 - half), first, last)
    else:
        _join(workspace, walls, first, last)
    state[STEP] = last
    return bool(last == state[KEPT])


@helper
def _list_walls(workspace: Workspace, key: int, half: int, until: int) -> bool:
    """A wall is listed by the earlier of its cells: `_onward_ways()` × its number, plus which."""
    grid, state, plan = workspace.grid, workspace.state, workspace.plan
    walls, count = workspace.work[_walls_begin(workspace) :], state[COUNT]
    row, first, last = next_run(state, plan.cols, until)
    for col in range(first, last):
        here = index_of(plan, row, col)
        cell = here if ON_CELLS else row * plan.cols + col
        if half == 0:
            _make_set(workspace, cell, here)
        if grid[u64(here)] != WALL:
            coins = i64(word(key, cell)) ^ -half
            for which in range(_onward_ways()):
                there = adjacent(plan.lattice, here, which if ON_CELLS else RIGHT + which)
                walls[u64(count)] = _onward_ways() * cell + which
                count += coins >> which & (grid[u64(there)] != WALL) & (there > here)
    state[COUNT] = state[KEPT] = count
    if state[ROW] < plan.rows:
        return False
    for piece in range(len(plan.pieces)):  # A piece of one cell has no wall to open it by.
        if plan.pieces[piece, SIZE] == 1:
            grid[plan.pieces[piece, FIRST]] = OPEN
    return True


@helper
def _make_set(workspace: Workspace, cell: int, here: int) -> None:
    """Give a cell a set of its own, unless it is in a room that an earlier cell has begun."""
    parent, plan = workspace.work, workspace.plan
    if not ON_CELLS and workspace.grid[u64(here - 1)] == OPEN:
        parent[u64(cell)] = parent[u64(cell - 1)]
    elif not ON_CELLS and workspace.grid[u64(here - plan.stride)] == OPEN:
        parent[u64(cell)] = parent[u64(cell - plan.cols)]
    else:
        parent[u64(cell)] = cell


@helper
def _shuffle(walls: Array, key: int, first: int, last: int) -> None:
    for place in range(first, last):
        other = u64(below(word(key, place), place + 1))
        walls[u64(place)], walls[other] = walls[other], walls[u64(place)]


@helper
def _join(workspace: Workspace, walls: Array, first: int, last: int) -> None:
    grid, plan = workspace.grid, workspace.plan
    for place in range(first, last):
        cell, which = divmod(i64(walls[u64(place)]), _onward_ways())
        if _unite(workspace.work, cell, _cell_behind(plan, cell, which)):
            here, way = _side(plan, cell, which)
            grid[u64(here)] = OPEN
            tunnel(grid, plan.lattice, here, way)


@helper
def _onward_ways() -> int:
    """How many ways can lead to a later cell: among squares, only right and down."""
    return WAYS if ON_CELLS else 2


@helper
def _walls_begin(workspace: Workspace) -> int:
    """The list follows the sets. Among squares cells are numbered densely, else by index."""
    plan = workspace.plan
    return len(workspace.grid) if ON_CELLS else plan.rows * plan.cols


@hook
def _cell_behind(plan: Plan, cell: int, which: int) -> int:
    return cell + (plan.cols if which else 1)


@on_cells(_cell_behind)
def _index_behind(plan: Plan, cell: int, which: int) -> int:
    return adjacent(plan.lattice, cell, which)


@helper
def _side(plan: Plan, cell: int, which: int) -> tuple[int, int]:
    """A listed wall's cell, as an index, and its way."""
    if ON_CELLS:
        return cell, which
    row = i64(u64(cell) // u64(plan.cols))
    return index_of(plan, row, cell - row * plan.cols), RIGHT + which


@helper
def _unite(parent: Array, one: int, other: int) -> bool:
    """Merge two cells' sets, and say whether they differed. This is Rem's union-find."""
    above, beside = i64(parent[u64(one)]), i64(parent[u64(other)])
    while above != beside:
        if above < beside:
            one, other, above, beside = other, one, beside, above
        parent[u64(one)] = beside
        if one == above:
            return True
        one, above = above, i64(parent[u64(above)])
    return False
