"""Judging a block of answers by the rules of `check`, with no Python for each."""

from typing import NamedTuple

import numpy as np

from mazekit.core.marks import GOAL, SEEN
from mazekit.datasets.block import Block
from mazekit.kernels import helper, i64, kernel, prefetch, u64
from mazekit.kernels.arrays import Array
from mazekit.lab.compass import compass_for
from mazekit.lab.rules import (
    ARRIVES,
    STRAY,
    TANGLED,
    WRONG_START,
    follow_marks,
    follow_moves,
)
from mazekit.tilings.moves import offset
from mazekit.tilings.square import DOWN_BY, RIGHT_BY, Shape, squares

UNREADABLE = STRAY + 1  # an outcome, beside those of the rules
NONSENSE, POSITIONS, MOVES, MARKS = range(4)  # the kinds of answer
OUTSIDE = 2**30  # as a coordinate or a move: one that no maze has

_NO_WAY = 4
_WAY_OF = np.full((4, 4), _NO_WAY)  # by one more than the change in row and in column
_WAY_OF[DOWN_BY[:4] + 1, RIGHT_BY[:4] + 1] = range(4)
_SQUARES = np.unpackbits(np.arange(256, dtype=np.uint8)).view(np.int64)  # of each packed byte


class Answers(NamedTuple):
    """A block's answers. A move is one of `values`, and a position or a mark is two.

    A negative move, or a position with both numbers negative, is padding and ends the answer.
    """

    kinds: Array  #: uint8
    pitches: Array  #: uint8: 2 if it counts cells, and 1 for squares
    firsts: Array  #: where it begins in `values`
    ends: Array
    values: Array  #: int32 or int64

    @classmethod
    def alike(cls, kind: int, pitch: int, offsets: Array, values: Array) -> "Answers":
        """Answers of one kind, end to end."""
        kinds, pitches = (np.full(len(offsets) - 1, each, np.uint8) for each in (kind, pitch))
        return cls(kinds, pitches, offsets[:-1].copy(), offsets[1:].copy(), values)


class _Mazes(NamedTuple):
    """A block's columns."""

    walls: Array  #: flat, with two bytes more, as the last row is read past its end
    starts: Array
    goals: Array
    shapes: Array


class _Scratch(NamedTuple):
    """Room for one answer."""

    route: Array
    given: Array  #: its moves or its marks
    tried: Array


class _Grid(NamedTuple):
    """One maze at a time, with rows of whole words, so that it is unpacked a word at a time.

    Each row ends in wall, which also lies to the left of the next row.
    """

    marks: Array
    words: Array  #: the same memory, as int64
    edges: Array  #: the words of a row that has only its padding
    rows: int
    cols: int


def judged(block: Block, shape: Shape, answers: Answers) -> Array:
    """For each answer: its outcome, its length in squares if it arrives, and its first error."""
    room = 2 * int((answers.ends - answers.firsts).max()) + 4
    scratch = _Scratch(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.uint8))
    rows, cols = shape
    edges = (np.arange(cols // 8 * 8 + 8) >= cols).astype(np.uint8)
    marks, found = np.ones((rows + 2) * len(edges), np.uint8), np.empty((len(block), 3), np.int32)
    grid = _Grid(marks, marks.view(np.int64), edges.view(np.int64), rows, cols)
    columns = map(np.array, (block.starts, block.goals, block.own_shapes(shape)))
    mazes = _Mazes(np.append(block.walls, np.zeros(2, np.uint8)), *columns)
    _judge_each(mazes, grid, compass_for(squares(shape)), answers, scratch, found)
    return found


@kernel
def _judge_each(
    mazes: _Mazes, grid: _Grid, compass: Array, answers: Answers, scratch: _Scratch, found: Array
) -> None:
    walls, starts, goals, shapes = mazes
    route, given, tried = scratch
    marks, stride = grid.marks, 8 * len(grid.edges)
    for maze in range(len(found)):
        kind, pitch = answers.kinds[maze], i64(answers.pitches[maze])
        values = answers.values[answers.firsts[maze] : answers.ends[maze]]
        row, col, before = _end(starts, shapes, maze, pitch)
        goal_row, goal_col, after = _end(goals, shapes, maze, pitch)
        start, goal = (row + 1) * stride + col, (goal_row + 1) * stride + goal_col
        for line in range(0, 128, 16):  # Rows of a padded array lie far apart.
            prefetch(answers.values, answers.firsts[min(maze + 2, len(found) - 1)] + line)
        _unpack(walls, maze, grid)
        marks[goal] = GOAL
        outcome, count = UNREADABLE, 0
        if kind == MARKS:
            drawn = _list_marks(values, stride, start, goal, given)
            outcome, count = ARRIVES, drawn + 2
            if start == goal or not _is_plain_line(marks, stride, start, given[:drawn]):
                _unpack(walls, maze, grid)
                marks[goal] = GOAL
                outcome, count = follow_marks(marks, stride, start, given[:drawn], route, tried)
                count = drawn + 2 if outcome == TANGLED else count
        elif kind == POSITIONS and _is_position(values, 0):
            outcome = WRONG_START
            if values[0] == row // pitch and values[1] == col // pitch:
                moves = given[: _list_steps(values, pitch, given)]
                outcome, count = follow_moves(marks, stride, start, compass, moves, route)
        elif kind == MOVES:
            moves = given[: _list_moves(values, pitch, given)]
            if len(moves) or start == goal:
                outcome, count = follow_moves(marks, stride, start, compass, moves, route)
        found[maze, 0] = outcome
        found[maze, 1] = count - 1 + before + after if outcome <= TANGLED else -1
        found[maze, 2] = -1 if outcome <= TANGLED else (count + pitch - 1) // pitch


@helper
def _unpack(walls: Array, maze: int, grid: _Grid) -> None:
    width, first = len(grid.edges), 8 * maze * ((grid.rows * grid.cols + 7) >> 3)
    for word in range(width):
        edge, bit, place = grid.edges[word], first + 8 * word, width + word
        for _ in range(grid.rows):
            pair = i64(walls[u64(bit >> 3)]) << 8 | walls[u64((bit >> 3) + 1)]
            grid.words[u64(place)] = _SQUARES[u64(pair >> (8 - (bit & 7)) & 0xFF)] | edge
            bit, place = bit + grid.cols, place + width


@helper
def _end(ends: Array, shapes: Array, maze: int, pitch: int) -> tuple[int, int, int]:
    """An end's row and column, and 0. By cells, an opening gives the cell beside it, and 1."""
    row, col = i64(ends[maze, 0]), i64(ends[maze, 1])
    if pitch == 1 or row & col & 1:
        return row, col, 0
    return min(max(row, 1), shapes[maze, 0] - 2), min(max(col, 1), shapes[maze, 1] - 2), 1


@helper
def _list_marks(values: Array, stride: int, start: int, goal: int, drawn: Array) -> int:
    count = 0
    for place in range(len(values) >> 1):
        here = (values[u64(2 * place)] + 1) * stride + values[u64(2 * place + 1)]
        drawn[u64(count)] = here
        count += (here != start) & (here != goal)
    return count


@helper
def _is_plain_line(marks: Array, stride: int, start: int, drawn: Array) -> bool:
    """Whether open marks lead to the goal with never a choice, as most right answers do.

    That spares `follow_marks` its search, but spoils `marks`.
    """
    met, here = 0, start
    for place in range(len(drawn)):
        met |= marks[u64(drawn[place])]
        marks[u64(drawn[place])] = SEEN
    for left in range(len(drawn), -1, -1):
        ways = step = 0
        for way in range(4):
            is_next = marks[u64(here + offset(way, stride))] == (SEEN if left else GOAL)
            ways, step = ways + is_next, step + is_next * offset(way, stride)
        if ways != 1:
            return False
        here += step
        marks[u64(here)] = 0
    return not met


@helper
def _list_moves(values: Array, pitch: int, moves: Array) -> int:
    """Write each move once for every square that it crosses."""
    count = 0
    for place in range(len(values)):
        if values[u64(place)] < 0:
            break
        moves[u64(count)] = moves[u64(count + 1)] = min(values[u64(place)], _NO_WAY)
        count += pitch
    return count


@helper
def _is_position(values: Array, place: int) -> bool:
    return place < len(values) and values[u64(place)] & values[u64(place + 1)] >= 0


@helper
def _list_steps(values: Array, pitch: int, moves: Array) -> int:
    """Likewise for the move from each position to the next, as far as the first that is none."""
    count, place = 0, 2
    while _is_position(values, place):
        down = u64(i64(values[u64(place)]) - values[u64(place - 2)] + 1)
        right = u64(i64(values[u64(place + 1)]) - values[u64(place - 1)] + 1)
        is_near = down | right < u64(4)
        way = i64(_WAY_OF[down, right]) if is_near else _NO_WAY
        moves[u64(count)] = moves[u64(count + 1)] = way
        count, place = count + pitch, place + 2
        if way == _NO_WAY:
            break
    return count
