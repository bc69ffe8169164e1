"""Answering many queries in one call of a kernel, and sharing a batch among threads."""

from math import inf
from threading import Lock
from typing import Any

import numpy as np

from mazekit.kernels import Kernel, hook, kernel
from mazekit.kernels.arrays import Array
from mazekit.routing.paths import Paths
from mazekit.routing.terrain import Terrain
from mazekit.routing.workspace import BLOCK, Workspace, Workspaces
from mazekit.tilings.moves import Layout

CROWDED = -1  #: as a count of positions: the search needs a larger frontier, and must begin again
START, GOAL, BLOCK_NUMBER, BEGIN, END = range(5)  # the columns of a table of queries
_HUGE = 1 << 19  # positions: 4 MiB, from which NumPy asks the system for huge pages
_WORK_A_TASK = 1 << 16, 1 << 24  # in positions: worth waking a thread for, and short for Ctrl-C


@hook
def route(work: Any, layout: Layout, start: int, goal: int, path: Array) -> tuple[float, int]:
    """The length between two positions that a path joins, and how many it has.

    Unless `path` is empty, they are written at its front. `work` is left ready for the next query.
    """
    raise NotImplementedError


@kernel
def answer(
    work: Any, layout: Layout, labels: Array, queries: Array, lengths: Array, block: Array
) -> tuple[int, int]:
    """Answer queries until the block is full. Returns how many, and the positions written."""
    used = 0
    for query in range(len(queries)):
        if used > BLOCK:
            return query, used
        start, goal, length, positions = queries[query, START], queries[query, GOAL], inf, 0
        if labels[start] and labels[start] == labels[goal]:
            length, positions = route(work, layout, start, goal, block[used:])
            if positions == CROWDED:
                return query, used
        lengths[query], queries[query, BEGIN] = length, used
        used += positions if len(block) else 0
        queries[query, END] = used
    return len(queries), used


class Method:
    """One way to answer queries: a meaning for `route`, and the `work` that it takes."""

    kernel: Kernel[..., Any]  #: `answer`, with `route` bound
    packs = False  #: whether it writes each position as one int64
    straight = False  #: whether it makes no diagonal moves, even where they are allowed

    def __init__(self, terrain: Terrain, labels: Array, index: Any = None) -> None:
        self.terrain, self.labels, self.layout = terrain, labels, terrain.maze.layout
        self.index = index
        self._answer = (terrain.tiling.moves if self.straight else terrain.moves).bind(self.kernel)

    def work(self, workspace: Workspace) -> Any:
        """What `route` takes."""
        raise NotImplementedError

    def grow(self, workspace: Workspace) -> None:
        """Make more room for a search that was `CROWDED`."""

    def effort(self) -> int:
        """About the most that one query takes, in positions flooded."""
        return len(self.labels)

    def load(self, workspace: Workspace) -> None:
        """Compile or load the kernel."""
        self.run(workspace, new_queries(0, 0, 0), np.empty(0), False)

    def run(self, workspace: Workspace, queries: Array, lengths: Array, trace: bool) -> Any:
        """Answer at least one query. Returns how many, and the block of their paths."""
        block = workspace.packed_block if self.packs else workspace.block
        if not trace:
            block = block[:0]
        while True:
            work = workspace.work.get(self) or workspace.work.setdefault(self, self.work(workspace))
            done, used = self._answer(work, self.layout, self.labels, queries, lengths, block)
            if done or not len(queries):
                return done, workspace.block[:used]
            self.grow(workspace)
            workspace.work.clear()


def new_queries(count: int, starts: Any, goals: Any) -> Array:
    """A table of queries."""
    queries = np.zeros((count, END + 1), np.int64)
    queries[:, START], queries[:, GOAL] = starts, goals
    return queries


class Batch:
    """Queries and their answers. Different methods may answer different ones."""

    def __init__(self, starts: Array, goals: Array, trace: bool) -> None:
        self.queries, self.trace = new_queries(len(starts), starts, goals), trace
        self.lengths = np.empty(len(starts))
        self._blocks = {0: np.empty((0, 2), np.int32)}
        self._spare, self._unanswered, self._lock = self._blocks[0], len(starts), Lock()

    def answer(self, method: Method, workspaces: Workspaces, which: Array | None = None) -> None:
        """Answer all the queries, or those with these numbers."""
        queries, lengths = self.queries, self.lengths
        if which is not None:
            queries, lengths = queries[which], lengths[which]
        total, threads = len(queries), workspaces.threads
        fewest, most = (work // method.effort() + 1 for work in _WORK_A_TASK)
        size = min(max(total // (8 * threads) if threads > 1 else total, fewest), most)

        def task(number: int, workspace: Workspace) -> None:
            first, last = number * size, min((number + 1) * size, total)
            while first < last:
                part = queries[first:last]
                done, block = method.run(workspace, part, lengths[first:last], self.trace)
                if self.trace:
                    part[:done, BLOCK_NUMBER] = self.keep(block, done)
                first += done

        workspaces.share_out(task, -(-total // size))
        if which is not None:
            self.queries[which], self.lengths[which] = queries, lengths

    def keep(self, block: Array, paths: int) -> int:
        """Copy a block that holds so many paths, and return the copy's number.

        Fresh memory can cost more than finding the paths did, unless it comes in huge pages. So
        where much is to come, the copies are cut from large arrays.
        """
        size = len(block)
        with self._lock:
            if len(self._spare) < size:
                to_come = size * max(self._unanswered, paths) // paths
                room = min(to_come, 16 * _HUGE) if to_come > _HUGE else 0
                self._spare = np.empty((max(room, size), 2), np.int32)
            copy, self._spare = self._spare[:size], self._spare[size:]
            self._unanswered -= paths
            number = len(self._blocks)
            self._blocks[number] = copy
        copy[:] = block
        return number

    def paths(self, terrain: Terrain) -> Paths:
        """The finished answer."""
        with_levels = terrain.tiling.with_levels
        blocks = {number: with_levels(block) for number, block in self._blocks.items()}
        return Paths(self.lengths, blocks, self.queries[:, BLOCK_NUMBER:])
