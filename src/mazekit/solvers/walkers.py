"""Methods for someone inside the maze, who sees only what is next to them.

    until here is a goal: move the way that the rule picks

The wall follower's rule takes the first open side on one hand, counting from the one it came in
by. Trémaux's takes a passage with no chalk on it, and otherwise goes back. A step is a move. The
path is the walk with its loops cut out: each position is joined to the one from which it was
first entered.
"""

from typing import NamedTuple

import numpy as np

from mazekit.core.marks import BACK, GOAL, ROOT, SEEN, WALL
from mazekit.core.maze import Maze
from mazekit.core.scratch import note
from mazekit.errors import one_of
from mazekit.kernels import helper, hook, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.solvers.breadth_first import Bidirectional
from mazekit.solvers.scratch_search import ScratchSearch
from mazekit.tilings.moves import (
    ON_CELLS,
    UP,
    Layout,
    neighbour,
    sides,
    way_back,
)

HANDS = {"right": 1, "left": -1}  # the turn clockwise toward that hand

_STUCK = -1  # as a way: the rule has nothing new to try

Memory = tuple[int, int]  # what a rule remembers between moves
State = tuple[int, int, Memory, int, int]  # here, the way back, memory, steps, touched


class Context(NamedTuple):
    """What a rule works with."""

    marks: Array
    layout: Layout
    chalk: Array  #: a bit for each of a position's passages that has been walked
    hand: int
    lets_go: bool  #: whether the hand leaves the wall when the turns add up to nothing


@kernel
def _walk(context: Context, trail: Array, counts: Array, state: State, until: int) -> State:
    """Move as `rule` says until step `until`, a goal, or the rule is stuck."""
    marks, layout = context.marks, context.layout
    here, back, memory, steps, touched = state
    while steps < until and not marks[u64(here)] & GOAL:
        way, memory = rule(context, here, back, memory)
        if way == _STUCK:
            return here, _STUCK, memory, steps, touched
        here, back = neighbour(layout, here, way), way_back(layout, here, way)
        steps += 1
        if marks[u64(here)] & SEEN:
            counts[u64(here)] = min(counts[u64(here)] + 1, 255)
        else:
            marks[u64(here)] |= SEEN | back << BACK
            counts[u64(here)] = 1
            touched = note(trail, touched, here)
    return here, back, memory, steps, touched


@hook
def rule(context: Context, here: int, back: int, memory: Memory) -> tuple[int, Memory]:
    """Keep a hand on the wall. Among squares, first go straight on until there is one."""
    marks, layout = context.marks, context.layout
    first_move, turns = memory  # since the hand was put on this wall
    if context.lets_go and turns == 0:
        first_move = 0
    if not (ON_CELLS or first_move or marks[u64(neighbour(layout, here, back ^ 2))] & WALL):
        return back ^ 2, (0, 0)
    count, first = sides(layout, here), 1 if first_move else 3  # A wall ahead is side 2.
    for side in range(first, first + count):
        way = (back - side * context.hand) % count
        if not marks[u64(neighbour(layout, here, way))] & WALL:
            move = 8 * here + way
            if move == first_move:  # A whole lap: from here on it would only repeat itself.
                break
            return way, (first_move or move, turns + 2 - side)
    return _STUCK, memory


@helper
def _chalk_the_passages(
    context: Context, here: int, back: int, memory: Memory
) -> tuple[int, Memory]:
    """Trémaux's rule."""
    marks, layout, chalk = context.marks, context.layout, context.chalk
    onward, known = memory
    if onward:  # The last move was along a new passage.
        chalk[u64(here)] = (chalk[u64(here)] if known else 0) | 1 << back
        if known:  # It closed a loop, so treat it as a dead end.
            return back, (0, 0)
    count = sides(layout, here)
    for turn in range(2, count + 2):  # On a square: ahead, right, left, back.
        way = (back + (turn if turn < count else count + 1 - turn)) % count
        mark = marks[u64(neighbour(layout, here, way))]
        if not mark & WALL and not chalk[u64(here)] >> way & 1:
            chalk[u64(here)] |= 1 << way
            return way, (1, i64(mark & SEEN))
    mark = marks[u64(here)]  # All are walked: leave by the one that first led here.
    return _STUCK if mark & ROOT else i64(mark >> BACK), (0, 0)


class Walker(ScratchSearch):
    """Follows a rule from position to position."""

    walk = _walk
    hand, lets_go = 0, False

    def prepare(self) -> None:
        scratch = self.scratch
        scratch.array("counts", len(scratch.marks), np.uint8)[self.start] = 1
        scratch.array("chalk", len(scratch.marks), np.uint8)[self.start] = 0
        self.back = (self.first_heading() + 2 * (self.hand or 1)) % self._sides()
        self.memory = (0, 0)

    def first_heading(self) -> int:
        """The way that it faces at the start."""
        return UP

    def _sides(self) -> int:
        return self.maze.tiling.sides_at(self.start)

    def advance(self, until: int) -> None:
        scratch, maze = self.scratch, self.maze
        context = Context(
            scratch.marks, maze.layout, scratch.kept["chalk"], self.hand, self.lets_go
        )
        state = self.here, self.back, self.memory, self.steps, self.touched
        self.here, self.back, self.memory, self.steps, self.touched = maze.tiling.moves.bind(
            self.walk
        )(context, scratch.trail, scratch.kept["counts"], state, until)
        if scratch.marks[self.here] & GOAL:
            self.status = "solved"
        elif self.back == _STUCK:
            self.stop()

    def stop(self) -> None:
        """End a walk that has nothing new to try."""
        self.status = "no-path"

    def walkers(self) -> Array:
        return self.position()

    def counts(self) -> Array:
        return self._look(lambda walker: walker._counts())

    def _counts(self) -> Array:
        counts = self.maze.tiling.unpadded(self.scratch.kept["counts"])
        return np.multiply(counts, self._visited(), dtype=np.int32)


class Tremaux(Walker):
    """Chalks each passage, and never walks one more than twice. It always finds a way."""

    walk = _walk.bind({rule: _chalk_the_passages})


class WallFollower(Walker):
    """Keeps one hand on the wall. It fails where the goal is not beside that wall."""

    failure = "it went right round its wall, and the goal is not beside that wall"

    def __init__(self, maze: Maze, hand: str = "right") -> None:
        self.hand = HANDS[one_of("hand", hand, HANDS)]
        super().__init__(maze)

    def first_heading(self) -> int:
        """Toward a wall next to the start, if there is one: up, then anticlockwise."""
        maze, count = self.maze, self._sides()
        ways = (-turn % count for turn in range(count))
        beside = maze.tiling.neighbour
        return next((way for way in ways if maze.grid[beside(maze.layout, self.start, way)]), UP)

    def stop(self) -> None:
        """A lap proves nothing, so a search tells whether the maze or the method is at fault."""
        check = Bidirectional(self.maze)
        check.run()
        check.close()
        if check.status == "solved":
            self.status, self.note = "gave-up", f"there is a path, but {self.failure}"
        else:
            self.status = "no-path"
