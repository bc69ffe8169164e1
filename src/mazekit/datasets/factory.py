"""Making solved mazes in bulk, with no Python for each.

Maze `i` is the first of its own candidates that passes the filters, and `generate` makes the
same candidate from the same seed. So any range of mazes can be made alone, anywhere. Only
duplicates depend on other mazes, the earlier ones, and the caller looks for those in order.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.executors import checkpoint, run_tasks
from mazekit.core.marks import WALL
from mazekit.core.pacing import slices
from mazekit.datasets.block import Block, Columns, Places, block_size, cut
from mazekit.datasets.fingerprints import NOT_KEPT, add_new, is_new, new_set
from mazekit.datasets.recipe import Recipe
from mazekit.datasets.sizes import by_size
from mazekit.datasets.solving import USUAL_TIES, Floods, letter_of
from mazekit.datasets.splits import SplitRule, split_of, split_rule
from mazekit.errors import MazeError
from mazekit.generators.design import Design
from mazekit.generators.distant_ends import has_failed
from mazekit.generators.pipeline import LONGEST_SLICE, build, restart
from mazekit.generators.workspace import FINISHED, GOAL_AT, PLACE, STAGE, START_AT, Workspace
from mazekit.kernels import expect, helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import child_seed
from mazekit.solvers.breadth_first import shortest_path
from mazekit.tilings.square import Shape

_MAX_SQUARES_DRAWN = 1 << 29  # for one maze, a few seconds' worth, before giving up


class _Tally(NamedTuple):
    """How far a block has got. Each count is an array of one number, for the kernel to change."""

    made: Array  #: mazes kept
    moves: Array  #: moves of their paths
    refused: Array  #: the next maze's candidates that failed a filter
    is_noted: Array  #: 1 once the candidate's walls have been noted, before its ends


class _Job(NamedTuple):
    """What the kernel is asked for, and its working memory."""

    seed: int
    shortest: int
    longest: int
    max_candidates: int  #: for one maze
    rule: SplitRule
    shape: Shape  #: to which the walls are padded
    seen: Array  #: the fingerprints of earlier mazes, if duplicates are refused
    queue: Array
    path: Array
    noted_walls: Array  #: room for one row of packed walls, without padding


def blocks(
    recipe: Recipe,
    count: int,
    spans: Iterable[range],
    executor: Any = None,
    threads: int | None = None,
    stored: Callable[[range], Block] | None = None,
) -> Generator[Block, None, None]:
    """A block for each of these rising spans of `count` mazes. `stored` has any in between."""
    expect(count * recipe.squares)
    seen, known = new_set(count) if recipe.unique else NOT_KEPT, 0
    with closing(run_tasks(partial(make, recipe), spans, executor, threads)) as made:
        for block in made:
            if recipe.unique:
                first = int(block.indices[0])
                for span in cut(range(known, first), block_size(recipe.shape)):
                    add_new(seen, stored(span))  # type: ignore[misc]
                known, good = first + len(block), add_new(seen, block)
                if good < len(block):
                    rest = make(recipe, range(first + good, known), seen)
                    block = Block.joined([block.take(range(good)), rest])
            yield block


def make(recipe: Recipe, span: Places, seen: Array = NOT_KEPT) -> Block:
    """The mazes with these numbers; with a set of fingerprints, none that is in it."""
    expect(len(span) * recipe.squares)
    indices = np.arange(span.start, span.stop) if isinstance(span, range) else span
    if recipe.sizes:
        parts = dict(by_size(recipe.sizes.of(recipe.seed, indices)))
        made = [
            _make(recipe, recipe.design_for(size), indices[parts[size]], seen) for size in parts
        ]
        block = Block.joined(made).take(np.argsort(np.concatenate(list(parts.values()))))
    else:
        block = _make(recipe, recipe.design, indices, seen)
    if recipe.ties != USUAL_TIES:
        floods = Floods(block.walls, recipe.shape, block.goals)
        block.moves = floods.letters(block.starts, recipe.ties)
    return block


def _make(recipe: Recipe, design: Design, indices: Array, seen: Array) -> Block:
    """Those of one size."""
    workspace, longest = design.new_workspace(design.plan), recipe.longest(design)
    count, squares = len(indices), design.shape[0] * design.shape[1]
    block = Block.empty(count, recipe.shape, count * longest, recipe.sizes is not None)
    block.indices[:], block.shapes[:] = indices, design.shape[: block.shapes.shape[1]]
    tries = max(_MAX_SQUARES_DRAWN // (squares + 256), 100)
    queue, path = np.empty(len(workspace.grid), np.uint32), np.empty((squares, 2), np.int32)
    rule, own = split_rule(design, recipe.shares, recipe.symmetric), Block.empty(1, design.shape)
    limits = recipe.min_length, longest, tries
    job = _Job(recipe.seed, *limits, rule, recipe.shape, seen, queue, path, own.walls)
    tally = _Tally(*np.zeros((len(_Tally._fields), 1), np.int64))
    fill, columns = design.bound(_fill), Columns(**block.columns())
    for steps in slices(LONGEST_SLICE):
        checkpoint()
        fill(workspace, _without_ends(workspace), job, tally, columns, min(steps, LONGEST_SLICE))
        if has_failed(workspace):
            raise design.too_near()
        if tally.refused[0] == tries:
            raise MazeError(_exhausted(recipe, design, indices[tally.made[0]], job))
        if tally.made[0] == count:
            break
    block.moves = block.moves[: tally.moves[0]].copy()
    return block


def _without_ends(workspace: Workspace) -> Workspace:
    """The same memory, with a plan that is finished where the ends would be placed."""
    passes = tuple(count * (stage < PLACE) for stage, count in enumerate(workspace.plan.passes))
    return workspace._replace(plan=workspace.plan._replace(passes=passes))


def _exhausted(recipe: Recipe, design: Design, index: int, job: _Job) -> str:
    tries = job.max_candidates
    if len(job.seen) and recipe.sizes:
        return f"these settings give too few different mazes of {design.rows} x {design.cols}"
    if len(job.seen) and index:
        return f"these settings give only about {index:,} different mazes: ask for fewer or larger"
    if recipe.min_length or recipe.max_length is not None:
        span = f"{recipe.min_length:,} to {job.longest:,}"
        mazes = f"{tries:,} mazes of {design.rows} x {design.cols}"
        return f"none of {mazes} had a path of {span} moves: widen the lengths, or change the size"
    return f"none of {tries:,} mazes in a row had a path: lower the density, or set solvable"


@kernel
def _fill(
    workspace: Workspace,
    without_ends: Workspace,
    job: _Job,
    tally: _Tally,
    columns: Columns,
    steps: int,
) -> None:
    """Build, solve and record candidates for about `steps` steps, or until the block is full."""
    while steps > 0 and tally.made[0] < len(columns.seeds):
        maze, refused = tally.made[0], tally.refused[0]
        if refused == job.max_candidates:
            return
        seed = child_seed(job.seed, columns.indices[maze])
        if refused:
            seed = child_seed(seed, refused)
        stops_early = job.rule.before_ends and not tally.is_noted[0]
        steps -= build(without_ends if stops_early else workspace, seed, steps)
        if workspace.state[STAGE] != FINISHED:
            continue
        if has_failed(workspace):
            return
        if stops_early:
            _note_walls(workspace, job)
            workspace.state[STAGE], tally.is_noted[0] = PLACE, 1
            continue
        columns.seeds[maze] = seed
        kept = _record(workspace, job, tally, columns)
        tally.made[0] += kept
        tally.refused[0] = 0 if kept else refused + 1
        tally.is_noted[0] = 0
        restart(workspace)


@helper
def _record(workspace: Workspace, job: _Job, tally: _Tally, columns: Columns) -> bool:
    """Solve the finished candidate, and write it in the next row if it passes the filters."""
    state, path, maze = workspace.state, job.path, tally.made[0]
    grid, stride = workspace.grid, workspace.plan.stride
    walls, starts, goals = columns.walls, columns.starts, columns.goals
    length = shortest_path(grid, stride, state[START_AT], state[GOAL_AT], job.queue, path) - 1
    if not job.shortest <= length <= job.longest:
        return False
    _pack(grid, stride, job.shape, walls, maze)
    for axis in range(2):
        starts[maze, axis], goals[maze, axis] = path[0, axis], path[length, axis]
    if len(job.seen) and not is_new(job.seen, columns, maze):
        return False
    is_padded = columns.shapes.shape[1] > 0
    if is_padded and not job.rule.before_ends:
        _note_walls(workspace, job)
    hashed, row = (job.noted_walls, 0) if is_padded or job.rule.before_ends else (walls, maze)
    columns.splits[maze] = split_of(job.rule, hashed, row)
    columns.lengths[maze] = length
    _write_moves(path, length, columns.moves[tally.moves[0] :])
    tally.moves[0] += length
    return True


@helper
def _note_walls(workspace: Workspace, job: _Job) -> None:
    """Keep the walls as they now stand, without any padding, to choose the split by."""
    _pack(workspace.grid, workspace.plan.stride, (job.rule.rows, job.rule.cols), job.noted_walls, 0)


@helper
def _pack(grid: Array, stride: int, shape: Shape, walls: Array, maze: int) -> None:
    """Write a grid as a row of packed walls, padded to a shape, up to eight squares at a time."""
    bits = held = written = 0
    for left in range(stride + 1, (shape[0] + 1) * stride, stride):
        col, own = 0, stride - 2 if left < len(grid) - stride else 0
        while col < shape[1]:
            here, squares, count = left + col, 0xFF, min(shape[1] - col, 8)
            if col < own and here + 8 <= len(grid):
                squares, count = _eight_walls(grid, here), min(own - col, 8)
            elif col < own:
                squares, count = (i64(grid[u64(here)]) & WALL) << 7, 1
            bits = (bits & 0xFF) << count | squares >> 8 - count
            held, col = held + count, col + count
            if held >= 8:
                walls[u64(maze), u64(written)] = bits >> held - 8 & 0xFF
                held, written = held - 8, written + 1
    if held:
        walls[maze, written] = bits << 8 - held & 0xFF


@helper
def _eight_walls(grid: Array, first: int) -> int:
    """Eight squares as a byte. It compiles to one load, and a product gathers the low bits."""
    squares = u64(0)
    for place in range(8):
        squares |= u64(grid[u64(first + place)]) << u64(8 * place)
    return i64(u64((squares & u64(0x0101010101010101)) * u64(0x8040201008040201)) >> 56)


@helper
def _write_moves(path: Array, length: int, moves: Array) -> None:
    for move in range(length):
        down = i64(path[u64(move + 1), 0]) - path[u64(move), 0]
        right = i64(path[u64(move + 1), 1]) - path[u64(move), 1]
        direction = (down & 1) * (1 + down) + (right & 1) * (2 - right)
        moves[u64(move)] = letter_of(direction)
