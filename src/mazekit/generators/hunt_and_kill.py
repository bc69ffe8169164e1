"""Hunt and kill: walk through fresh cells until stuck, then hunt for one that borders the maze."""

from mazekit.core.kernel import helper, i64, u64
from mazekit.core.rng import word
from mazekit.generators.site import (
    COL,
    COUNT,
    FIRST,
    FRESH,
    HERE,
    OPEN,
    ROW,
    SIZE,
    STEP,
    Site,
    pick,
    tunnel,
    ways_to,
)

_PREY, _BACKWARDS = ROW, COL  # where the hunt has got to, and which way it is going


@helper
def carve(site: Site, key: int, part: int, until: int) -> bool:
    grid, state, plan, stride = site.grid, site.state, site.plan, site.plan.stride
    step, here, left = state[STEP], state[HERE], state[COUNT]
    if step == 0:
        for piece in range(len(plan.pieces)):
            here = i64(plan.pieces[piece, FIRST])
            grid[here] = OPEN
            left += plan.pieces[piece, SIZE] - 1
    while step < until and left:
        bits = word(key, step)
        step += 1
        ways = ways_to(FRESH, grid, stride, here, 2)
        if ways:
            here = tunnel(grid, stride, here, pick(ways, bits))
            left -= 1
            continue
        prey = _hunt(site)
        if prey:
            tunnel(grid, stride, prey, pick(ways_to(OPEN, grid, stride, prey, 2), bits))
            here, grid[prey] = prey, OPEN
            left -= 1
    state[STEP], state[HERE], state[COUNT] = step, here, left
    return bool(left == 0)


@helper
def _hunt(site: Site) -> int:
    """The next fresh cell beside a visited one, or 0 if there is none for some way.

    The hunt goes on from where it last stopped, which in a rectangle skips nothing. A mask can
    leave cells behind, so at the end of the grid the hunt turns round.
    """
    grid, state = site.grid, site.state
    prey, move = state[_PREY], -2 if state[_BACKWARDS] else 2
    for _ in range(64):
        if not 0 <= prey + move < len(grid):
            state[_BACKWARDS] ^= 1
            break
        prey += move
        if grid[u64(prey)] == FRESH and ways_to(OPEN, grid, site.plan.stride, prey, 2):
            state[_PREY] = prey
            return i64(prey)
    state[_PREY] = prey
    return 0
