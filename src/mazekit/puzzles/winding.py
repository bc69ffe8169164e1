"""A path that winds through as many cells as it can: a Hamiltonian path, where one is found.

It grows at its head. When the head is hemmed in it makes a *backbite* (Pósa's rotation): it joins a
neighbour that is on the path already, and the link after that neighbour is cut, which leaves a new
head. A best-first search finds the bites that bring the head to the nearest free cell, and in the
end to the goal. Among triangles a head has few bites, and in a large maze it gets stuck.

A head can never bite back through a bridge one cell wide, so the parts between such cells are
filled one after another.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse.csgraph import depth_first_order

from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import draws, stream

_STRAIGHT_ON = 0.5  # the chance of keeping a direction, which makes longer corridors
_LOOKS = 400  # heads that a search for bites tries, and as many again for each ten moves to go
_ATTEMPTS = 40  # at a small block; larger ones get fewer
_SWEEPS, _DETOUR = 12, 5  # times that detours are sought at the end, and their most moves
_SETBACK = 12  # the most cells that a trapped head gives back

Neighbours = dict[int, list[int]]


def winding_path(graph: Any, start: int, goal: int, key: int) -> list[int]:
    """The cells from start to goal. `graph` is a sparse matrix, in which they are joined."""
    chances = (each / 2**32 for part in count() for each in draws(stream(key, part), 4096).tolist())
    path = [start]
    for cells, way_out in _blocks(graph, start, goal):
        inside = {*cells, path[-1]}
        neighbours = {
            cell: [each for each in _beside(graph, cell) if each in inside] for cell in inside
        }
        best: list[int] = []
        for _ in range(min(_ATTEMPTS, 1 + 6000 // len(inside))):
            attempt = _Path(neighbours, path[-1], way_out, chances)
            best = max(best, attempt.fill(), key=len)
            if len(best) >= attempt.most:
                break
        path += best[1:]
    return path


def _beside(graph: Any, cell: int) -> list[int]:
    return list(graph.indices[graph.indptr[cell] : graph.indptr[cell + 1]].tolist())


def _blocks(graph: Any, start: int, goal: int) -> list[tuple[list[int], int]]:
    """Tarjan's biconnected parts on the way to the goal, each with the cell that it is left by."""
    order, parent = (each.tolist() for each in depth_first_order(graph, start))
    place = {cell: number for number, cell in enumerate(order)}
    low = {cell: min(place[each] for each in (cell, *_beside(graph, cell))) for cell in order}
    for cell in order[:0:-1]:
        low[parent[cell]] = min(low[parent[cell]], low[cell])
    head: dict[int, int] = {}  # each cell's block, by its first cell
    members: dict[int, list[int]] = {}
    for cell in order[1:]:
        head[cell] = cell if low[cell] >= place[parent[cell]] else head[parent[cell]]
        members.setdefault(head[cell], []).append(cell)
    blocks = []
    while goal != start:
        blocks.append((members[head[goal]], goal))
        goal = parent[head[goal]]
    return blocks[::-1]


def _after(bites: tuple[int, ...], place: int, end: int) -> int:
    """Where a place on the path comes to be, when the path is reversed from each bite on."""
    for at in bites:
        if place >= at:
            place = at + end - place
    return place


class _Path:
    """The path through one block."""

    def __init__(self, neighbours: Neighbours, first: int, last: int, chances: Iterator[float]):
        names = sorted(neighbours)
        number = {cell: place for place, cell in enumerate(names)}
        self.names, self.last, self.chances = names, number[last], chances
        self.neighbours = [[number[each] for each in neighbours[cell]] for cell in names]
        self.path, self.length = np.empty(len(names), np.intp), 0
        self.place = np.full(len(names), -1)  #: where each cell is on the path
        self.free = set(range(len(names))) - {self.last}
        self._grow(number[first])
        # Where the cells can be coloured as a chessboard, bites never change the head's colour.
        self.colour = {cell: far % 2 for cell, far in self._by_distance(number[first])}
        self.chequered = all(
            self.colour[cell] != self.colour[each]
            for cell, beside in enumerate(self.neighbours)
            for each in beside
        )
        #: no path is longer
        self.most = len(names)
        if self.chequered:
            odd, apart = sum(self.colour.values()), self.colour[self.last]
            self.most = 2 * min(len(names) - odd - 1 + apart, odd) + 1 - apart

    @property
    def head(self) -> int:
        return int(self.path[self.length - 1])

    def fill(self) -> list[int]:
        """Take in every cell that can be had, and end at the last."""
        given_up: set[int] = set()
        tail: list[int] = []
        failures, goal = 0, self.last
        # A neighbour of the last cell that has only one other must come just before it.
        while narrow := [each for each in self._ahead(goal) if len(self.neighbours[each]) == 2]:
            tail, goal = [goal, *tail], narrow[0]
            self.free.discard(goal)
        while failures < 20 + len(self.names) // 20:
            while ahead := self._ahead(self.head):
                self._grow(self._chosen(ahead))
            near = (cell for cell, _ in self._by_distance(self.head) if cell in self.free)
            suited = (each for each in near if each not in given_up and self._suits(each))
            if not self.free or (hole := next(suited, None)) is None:
                break
            if (tried := self._steer(hole, self.free)) >= 0:
                failures += 1
                if tried < _LOOKS:  # It is trapped.
                    self._cut(max(self.length - 1 - int(next(self.chances) * _SETBACK), 1))
                else:
                    given_up.add(hole)
        for _ in range(4 * _SETBACK):
            if self._suits(goal) and self._steer(goal, {goal}) < 0:
                break
            self._cut(max(self.length - 1, 1))
        self.free = set(np.flatnonzero(self.place < 0).tolist()).difference(tail)
        path = self._finished(goal) + tail
        for _ in range(_SWEEPS):
            if len(path) < self.most:
                path = self._with_detours(path)
        return [self.names[cell] for cell in path]

    def _with_detours(self, old: list[int]) -> list[int]:
        """Each stretch gives way to any longer one through free cells, and maybe to one as long."""
        place, new, at = {cell: number for number, cell in enumerate(old)}, [], 0
        free = set(range(len(self.names))).difference(old)
        while at < len(old):
            new.append(old[at])
            best: tuple[float, list[int], int] = 0.5, [], at + 1
            routes = [[old[at]]]
            for route in routes:
                for each in self.neighbours[route[-1]]:
                    if each in free and each not in route and len(route) < _DETOUR:
                        routes.append([*route, each])
                    elif each not in free and len(route) > 1 and place.get(each, 0) > at:
                        gain = len(route) - (place[each] - at) + next(self.chances)
                        best = max(best, (gain, route[1:], place[each]))
            _, detour, onward = best
            free.update(old[at + 1 : onward])
            free.difference_update(detour)
            for cell in old[at + 1 : onward]:
                del place[cell]
            new += detour
            at = onward
        return new

    def _ahead(self, cell: int) -> list[int]:
        return [each for each in self.neighbours[cell] if each in self.free]

    def _chosen(self, ahead: list[int]) -> int:
        if len(self.neighbours[self.head]) < 4:  # Among triangles, a cell is soon a dead end.
            ahead = [each for each in ahead if len(self._ahead(each)) == 1] or ahead
        if self.length > 1 and next(self.chances) < _STRAIGHT_ON:
            straight = 2 * self.names[self.head] - self.names[self.path[self.length - 2]]
            ahead = [each for each in ahead if self.names[each] == straight] or ahead
        return ahead[int(next(self.chances) * len(ahead))]

    def _suits(self, cell: int) -> bool:
        return not self.chequered or self.colour[cell] != self.colour[self.head]

    def _steer(self, target: int, wanted: set[int]) -> int:
        """Bite until the head is beside a wanted cell, and return -1; or else the heads tried."""
        away, reach, head, end = {}, len(self.names), self.head, self.length - 1
        for cell, far in self._by_distance(target):
            if far > reach:
                break
            away[cell], reach = far, far + 5 if cell == head else reach
        queue: list[tuple[float, int, tuple[int, ...]]] = [(0, head, ())]
        seen: set[tuple[int, int]] = set()
        while queue and len(seen) < _LOOKS * (1 + away[self.head] // 10):
            _, head, bites = heappop(queue)
            if not wanted.isdisjoint(self.neighbours[head]):
                for at in bites:
                    self._bite(at)
                return -1
            for each in self.neighbours[head]:
                at = _after(bites, int(self.place[each]), end) + 1
                if 0 < at < end:
                    new = int(self.path[_after(bites[::-1], at, end)])
                    if (each, new) not in seen:
                        seen.add((each, new))
                        nearness = away.get(new, reach) + len(bites) / 4 + next(self.chances)
                        heappush(queue, (nearness, new, (*bites, at)))
        return len(seen)

    def _finished(self, goal: int) -> list[int]:
        """The path on to the goal, from the latest place at which free cells lead there."""
        onward, queue = {goal: -1}, [goal]
        for cell in queue:
            for each in self.neighbours[cell]:
                if each not in onward:
                    onward[each] = cell
                    queue += [each] * (each in self.free)
        cell = max(onward, key=self.place.__getitem__)
        path: list[int] = self.path[: self.place[cell] + 1].tolist()
        while (cell := onward[cell]) >= 0:
            path.append(cell)
        return path

    def _grow(self, cell: int) -> None:
        self.path[self.length], self.place[cell] = cell, self.length
        self.length += 1
        self.free.discard(cell)

    def _cut(self, length: int) -> None:
        lost: Array = self.path[length : self.length]
        self.free.update(lost.tolist())
        self.place[lost], self.length = -1, length

    def _bite(self, at: int) -> None:
        """Reverse the path from this place on."""
        tail = self.path[at : self.length]
        tail[:] = tail[::-1].copy()
        self.place[tail] = np.arange(at, self.length)

    def _by_distance(self, origin: int) -> Iterator[tuple[int, int]]:
        """Each cell with its distance, nearest first."""
        seen, queue = {origin}, [(origin, 0)]
        for cell, far in queue:
            yield cell, far
            for each in self.neighbours[cell]:
                if each not in seen:
                    seen.add(each)
                    queue.append((each, far + 1))
