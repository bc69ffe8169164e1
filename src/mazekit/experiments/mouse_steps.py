"""The random mouse's exact expected steps.

Between choices the mouse has just one way on, and every run can be run backwards. So it is a plain
random walk on the network of its stops, in which a link costs its length.
"""

import math
from typing import NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.gas.prediction.elimination import Laplacian
from mazekit.gas.prediction.law import CannotVouch
from mazekit.gas.prediction.network import adjacency, check_limits
from mazekit.gas.prediction.superlu import solved
from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import SLICE, Array
from mazekit.solvers.mouse import ALL_WAYS, AT_GOAL, choices, needs_turns, ways_of
from mazekit.tilings.moves import WAYS, Layout, neighbour, way_back
from mazekit.tilings.ways import nth_of

_WALL, _EXIT = -1, -2  # in place of the stop that a run leads to
_MAX_ROUNDS = 80


class MousePrediction(NamedTuple):
    """What the random mouse does on average."""

    mean: float  #: its expected steps; infinite if there is no path
    turns_at_crossroads: bool  #: whether it must, to be sure to arrive

    @property
    def solvable(self) -> bool:
        """Whether there is a path."""
        return self.mean < math.inf


class _Runs(NamedTuple):
    """For each stop and way, the run that begins so. The start is stop 0."""

    ends: Array  #: the stop that it leads to
    lengths: Array
    backs: Array  #: the way back from there


def predict_mouse(maze: Maze) -> MousePrediction:
    """The mouse's expected steps, reversals included."""
    start, goals = maze.end_indices()
    if start in goals:
        return MousePrediction(0.0, False)
    check_limits(maze)
    ways = ways_of(maze)
    turns = needs_turns(maze, ways)
    if turns is None:
        return MousePrediction(math.inf, False)
    runs, through = _runs(maze, ways, turns)
    if through.any() and _loops_through_start(runs.ends):
        check_limits(maze, symmetric=False)
        return MousePrediction(_mean_with_stack(runs, through), turns)
    # A run that comes back to its own stop costs its length, and is no link.
    links = np.where(runs.ends == np.arange(len(runs.ends))[:, None], _WALL, runs.ends)
    exits = np.count_nonzero(runs.ends == _EXIT, axis=1).astype(float)
    means = Laplacian(np.maximum(links, _WALL)).factorised(exits)(runs.lengths.sum(axis=1))
    return MousePrediction(float(means[0]), turns)


def _runs(maze: Maze, ways: Array, turns: bool) -> tuple[_Runs, Array]:
    """The runs in reach, and for each way back at the start the set of ways on, if no choice."""
    bind, count = maze.tiling.moves.bind, maze.tiling.ways
    start = maze.end_indices()[0]
    most = int(np.count_nonzero(ways[maze.grid == 0])) + 1
    stops, numbers = np.empty(most, np.uint32), np.full(len(ways), _WALL, np.int32)
    runs = _Runs(*(np.empty((most, count), kind) for kind in (np.int32, np.float64, np.uint8)))
    stops[0], numbers[start] = start, 0
    done, found = 0, 1
    while done < found:
        done, found = bind(_trace)(ways, maze.layout, turns, stops, numbers, runs, done, found)
    through = np.zeros(count, np.uint8)
    bind(_ways_through)(int(ways[start]), turns, through)
    return _Runs(*(column[:found] for column in runs)), through


@helper
def _way_on(ways: int, back: int, turns: bool) -> int:
    """The set of the one way on, or 0 at a choice, which a dead end counts as."""
    onward = choices(ways & ALL_WAYS, back, False, turns)
    return 0 if onward == ways & ALL_WAYS or ways & AT_GOAL else onward


@kernel
def _ways_through(ways: int, turns: bool, through: Array) -> None:
    for back in range(WAYS):
        through[back] = _way_on(ways, back, turns) if ways >> back & 1 else 0


@kernel
def _trace(
    ways: Array,
    layout: Layout,
    turns: bool,
    stops: Array,
    numbers: Array,
    runs: _Runs,
    done: int,
    found: int,
) -> tuple[int, int]:
    """Follow the runs from some more stops, breadth first. Returns the stops done and found."""
    moves = 0
    while done < found and moves < SLICE:
        for first in range(WAYS):
            here, back, length = i64(stops[done]), 0, 0
            onward = ways[u64(here)] & 1 << first
            while onward:
                way = nth_of(onward, 0)
                here, back = neighbour(layout, here, way), way_back(layout, here, way)
                onward = _way_on(i64(ways[u64(here)]), back, turns) if numbers[u64(here)] else 0
                length += 1
            end = _WALL if not length else _EXIT if ways[here] & AT_GOAL else numbers[here]
            if length and end == _WALL:
                end, numbers[here], stops[found] = found, found, here
                found += 1
            runs.ends[done, first], runs.lengths[done, first] = end, length
            runs.backs[done, first] = back
            moves += length
        done += 1
    return done, found


def _loops_through_start(ends: Array) -> bool:
    from scipy.sparse import csgraph

    pieces = csgraph.connected_components(adjacency(ends)[1:, 1:], directed=False)[0]
    return bool(pieces < np.count_nonzero(ends[0] >= 0))


def _mean_with_stack(runs: _Runs, through: Array) -> float:
    """The mean when the mouse can come round a loop to the start, and then runs on through it.

    It chooses there only with an empty stack. So for each run, find the chance `escape` that
    the mouse, having made it, reaches a goal before undoing it. If the runs onward sum to C,
    that is C / (1 + C), or just C through the start. Newton's method descends to it from 1.
    """
    from scipy.sparse import diags_array, eye_array

    stop, heading = np.nonzero(runs.ends != _WALL)
    end, length = runs.ends[stop, heading], runs.lengths[stop, heading]
    number = np.full(runs.ends.shape, -1, np.int32)
    number[stop, heading] = np.arange(len(stop))
    ways, back = np.arange(len(through)), runs.backs[stop, heading][:, None]
    passes = through[back] >> ways & 1
    allowed = np.where(end[:, None] == 0, passes, (ways != back) & (end[:, None] > 0))
    onward = adjacency(np.where(allowed, number[np.maximum(end, 0)], -1))
    outward = stop == 0

    def solve(scale: Array, known: Array) -> Array:
        return solved(eye_array(len(stop)) - diags_array(scale) @ onward, known)

    escape = np.ones(len(stop))
    for _ in range(_MAX_ROUNDS):
        total = onward @ escape
        tries = np.where(end > 0, 1 / (1 + total), 1.0)  # of each run onward, on average
        change = solve(tries**2, np.where(end == _EXIT, 1, tries * total) - escape)
        escape += change
        if np.abs(change).max() <= 1e-8 * escape[outward].sum():
            # The steps until a run is undone or a goal is met, the run itself included.
            steps = solve(tries, length * (2 - escape))
            return float(steps[outward].sum() / escape[outward].sum())
    raise CannotVouch("cannot vouch for the mouse's mean: its equations did not settle")
