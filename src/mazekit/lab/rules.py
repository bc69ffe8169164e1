"""What makes an answer right, as kernels for any tiling.

An answer begins at the start, makes only legal moves, and ends at a goal. It comes as positions,
as moves or as marks, and there is one `follow_` kernel for each. All three take `marks`, the
padded grid with GOAL on each goal, and return `(outcome, count)`: `route[:count]` is then the
legal part of the answer. After a fault, `route[count]` is the index at fault, or 0 for none.
"""

from mazekit.core.marks import BACK, DONE, GOAL, ROOT, SEEN, WALL
from mazekit.kernels import helper, i64, kernel, trailing_zeros, u64
from mazekit.kernels.arrays import Array
from mazekit.tilings.moves import WAYS, Layout, kind_of, neighbour, way_back
from mazekit.tilings.square import DIAGONAL
from mazekit.tilings.ways import count_of

ARRIVES = 0  #: it is legal, and ends at a goal
TANGLED = 1  #: marks hold a way to a goal and more, but touch too often to tell their order
STOPS_SHORT = 2  #: it is legal, but ends elsewhere
WRONG_START = 3
ILLEGAL = 4  #: a move that cannot be made, or a mark on a wall
STRAY = 5  #: a mark that no single line from the start to a goal takes in

_DRAWN, _USED = DONE, ROOT  # as marks: part of the answer; on the line that is being tried
_TRIES_PER_MARK = 16  # in the search for their order


@helper
def legal_move(marks: Array, layout: Layout, here: int, way: int) -> int:
    """Where a move leads, or 0 if it meets a wall or cuts a corner."""
    if not 0 <= way < WAYS:
        return 0
    there = neighbour(layout, here, way)
    met = i64(marks[u64(there)])
    if DIAGONAL and way > 3:
        met |= marks[u64(neighbour(layout, here, way & 3))]
        met |= marks[u64(neighbour(layout, here, way + 1 & 3))]
    return 0 if met & WALL else there


@helper
def _ending(marks: Array, route: Array, count: int) -> tuple[int, int]:
    route[count] = route[count - 1]
    return ARRIVES if marks[u64(route[count])] & GOAL else STOPS_SHORT, count


@kernel
def follow_positions(
    marks: Array, layout: Layout, start: int, route: Array, given: int
) -> tuple[int, int]:
    """`route[:given]` has the answer's indices, with 0 for any outside, and room for one more."""
    if not given or route[0] != start:
        return WRONG_START, 0
    for count in range(1, given):
        here, there, is_legal = i64(route[count - 1]), i64(route[count]), False
        for way in range(WAYS):
            is_legal |= legal_move(marks, layout, here, way) == there
        if not (there and is_legal):
            return ILLEGAL, count
    return _ending(marks, route, given)


@kernel
def follow_moves(
    marks: Array, layout: Layout, start: int, compass: Array, moves: Array, route: Array
) -> tuple[int, int]:
    """`moves` are columns of `compass` (see `compass.py`). `route` has room for two more."""
    here = route[0] = start
    for made in range(len(moves)):
        way = i64(compass[kind_of(layout, here), moves[made]])
        here = route[made + 1] = legal_move(marks, layout, here, way)
        if not here:
            return ILLEGAL, made + 1
    return _ending(marks, route, len(moves) + 1)


@kernel
def follow_marks(
    marks: Array, layout: Layout, start: int, drawn: Array, route: Array, tried: Array
) -> tuple[int, int]:
    """Put the marked indices in order. `drawn` has each once, and neither the start nor a goal.

    It writes on `marks`. `route`, and the uint8 `tried`, have room for three more than `drawn`.
    A fault leaves no legal part, so the count is then 0.
    """
    for place in range(len(drawn)):
        here = route[0] = drawn[place]
        if marks[u64(here)] & WALL:
            return ILLEGAL, 0
        marks[u64(here)] |= _DRAWN
    if marks[start] & GOAL and not len(drawn):
        route[0] = start
        return _ending(marks, route, 1)
    goal, last = _flood(marks, layout, start, route)
    if not goal:
        route[0] = last
        return STOPS_SHORT, 0
    stray = _find_stray(marks, layout, start, drawn)
    if stray:
        route[0] = stray
        return STRAY, 0
    count = _find_line(marks, layout, start, len(drawn), route, tried)
    if count > 0:
        return _ending(marks, route, count)
    if count == 0:
        route[0] = 0
        return STRAY, 0
    return TANGLED, _way_from(marks, layout, start, goal, route)


@helper
def _ways_onto(marks: Array, layout: Layout, here: int, wanted: int, unwanted: int) -> int:
    """A bit for each legal move to a position with a wanted mark and no unwanted one."""
    ways = 0
    for way in range(WAYS):
        mark = marks[u64(legal_move(marks, layout, here, way))]
        ways |= (mark & wanted != 0 and mark & unwanted == 0) << way
    return ways


@helper
def _flood(marks: Array, layout: Layout, start: int, queue: Array) -> tuple[int, int]:
    """Flood the marks from the start. Returns the nearest goal, or 0, and the farthest mark."""
    queue[0], head, tail, goal = start, 0, 1, 0
    marks[start] |= SEEN
    while head < tail:
        here = i64(queue[head])
        head += 1
        for way in range(WAYS):
            there = legal_move(marks, layout, here, way)
            if marks[u64(there)] & (_DRAWN | GOAL) and not marks[u64(there)] & SEEN:
                marks[u64(there)] |= SEEN | way_back(layout, here, way) << BACK
                if marks[u64(there)] & _DRAWN:
                    queue[tail] = there
                    tail += 1
                elif not goal:
                    goal = there
    return goal, i64(queue[tail - 1])


@helper
def _find_stray(marks: Array, layout: Layout, start: int, drawn: Array) -> int:
    """A mark that is cut off, at a dead end or at a fork; or 0."""
    for place in range(len(drawn)):
        here = i64(drawn[place])
        if not marks[u64(here)] & SEEN or count_of(_ways_onto(marks, layout, here, SEEN, 0)) < 2:
            return here
    for place in range(-1, len(drawn)):
        here = start if place < 0 else i64(drawn[place])
        bound = i64(place < 0)  # the neighbours whose line must come through here
        for way in range(WAYS):
            there = legal_move(marks, layout, here, way)
            if marks[u64(there)] & _DRAWN:
                bound += count_of(_ways_onto(marks, layout, there, SEEN, 0)) == 2
        if bound > 2:
            return here
    return 0


@helper
def _find_line(
    marks: Array, layout: Layout, start: int, drawn: int, route: Array, tried: Array
) -> int:
    """Backtrack for a line through every mark. Its count; 0 if there is none; -1 on giving up.

    Like Warnsdorff's knight, it goes first where there are fewest ways on.
    """
    route[0], tried[0], count = start, 0, 1
    for _ in range(_TRIES_PER_MARK * (drawn + 64)):
        here = i64(route[count - 1])
        ways = _ways_onto(marks, layout, here, GOAL, 0)
        if count > drawn and ways:
            route[count] = neighbour(layout, here, trailing_zeros(ways))
            return count + 1
        ways = _ways_onto(marks, layout, here, _DRAWN, _USED) & ~i64(tried[count - 1])
        best, fewest = -1, 99
        for way in range(WAYS):
            if ways >> way & 1:
                there = neighbour(layout, here, way)
                onward = count_of(_ways_onto(marks, layout, there, _DRAWN | GOAL, _USED))
                if onward < fewest:
                    best, fewest = way, onward
        if best >= 0:
            tried[count - 1] |= 1 << best
            route[count], tried[count] = neighbour(layout, here, best), 0
            marks[u64(route[count])] |= _USED
            count += 1
        elif count == 1:
            return 0
        else:
            marks[u64(here)] &= 255 - _USED
            count -= 1
    return -1


@helper
def _way_from(marks: Array, layout: Layout, start: int, goal: int, route: Array) -> int:
    """Write the flood's way to a goal, and return its count."""
    count, here = 1, goal
    while here != start:
        here = neighbour(layout, here, marks[u64(here)] >> BACK & 7)
        count += 1
    here = goal
    for place in range(count - 1, -1, -1):
        route[place] = here
        here = neighbour(layout, here, marks[u64(here)] >> BACK & 7)
    return count


@helper
def is_shortest(length: float, shortest: float) -> bool:
    """Sums of fractions differ in their last digits with the order of the moves."""
    return length <= shortest * (1 + 2e-9)


def with_goals(grid: Array, goals: list[int]) -> Array:
    """The `marks` that the kernels take."""
    marks = grid.copy()
    for goal in goals:  # There is seldom more than one.
        marks[goal] = GOAL
    return marks
