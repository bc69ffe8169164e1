"""Nested dissection (George and Liu): the order in which to eliminate a network's nodes.

    dissect(part):
        separator = one level of a breadth-first search, narrow and near the middle
        for each connected piece of part - separator:
            dissect(piece)
        eliminate the separator

Eliminating a piece links up only the nodes round it, so n nodes of open ground need about
n log n links in all. Here each piece also keeps the levels by which its parent was cut, and is cut
by the better of the two sets. In a room that gives diagonal cuts, the shortest that there are.
"""

from typing import NamedTuple

import numpy as np

from mazekit.kernels import helper, i64, kernel, u32
from mazekit.kernels.arrays import SLICE, Array

_LEAF = 10  # A part no larger is not cut.
_KEPT, _FRESH = 0, 1


class Fronts(NamedTuple):
    """The tree of separators, each before its descendants.

    A front's members are the nodes round its part, and then its pivots: the separator itself.
    """

    parents: Array  #: -1 at a root
    pivots: Array  #: how many each has
    starts: Array  #: where each one's members begin, and where the last one's end
    members: Array


class _Parts(NamedTuple):
    """A dissection under way. A part is a range of `order`."""

    order: Array
    label: Array  #: a number that just the nodes of one part have; for a pivot, ~ its front
    levels: Array  #: nodes × 2: the kept level and the fresh one
    widths: Array  #: scratch, for the number of nodes on each level
    waiting: Array  #: a stack of the parts to cut: the range's two ends, and the parent's front
    parents: Array
    pivots: Array


def dissected(links: Array, nodes: Array) -> Fronts:
    """The fronts of some connected nodes, which link only to each other."""
    size = len(nodes)
    parts = _Parts(
        order=nodes[::-1].astype(np.int32),  # The far end is a good place to search from.
        label=np.zeros(len(links), np.int32),
        levels=np.zeros((len(links), 2), np.int32),
        widths=np.zeros(2 * size + 1, np.int32),
        waiting=np.empty((size, 3), np.int32),
        parents=np.empty(size, np.int32),
        pivots=np.empty(size, np.int32),
    )
    parts.waiting[0] = 0, size, -1
    waiting, found, labels = 1, 0, 0
    while waiting:
        waiting, found, labels = _dissect(links, parts, waiting, found, labels)
    # The first pass counts each front's members, and the second lists them.
    ends = np.zeros(found, np.int64)
    for _ in range(2):
        starts = np.append(0, np.cumsum(ends))
        ends, members = starts[:-1].copy(), np.empty(starts[-1], np.int32)
        latest = np.full(found, -1, np.int32)
        for low in range(0, size, SLICE):
            _enlist(links, parts._replace(order=parts.order[low:][:SLICE]), latest, ends, members)
    return Fronts(parts.parents[:found].copy(), parts.pivots[:found].copy(), starts, members)


@kernel
def _dissect(
    links: Array, parts: _Parts, waiting: int, found: int, labels: int
) -> tuple[int, int, int]:
    """Cut some more parts. Returns how many parts wait, fronts are found and labels are used."""
    order, label, _, _, stack, parents, pivots = parts
    work = 0
    while waiting and work < SLICE:
        waiting -= 1
        low, high = i64(stack[waiting, 0]), i64(stack[waiting, 1])
        parents[found], whole = stack[waiting, 2], label[order[low]]
        # The first separator is one node, since there are no levels yet.
        cut = high if high - low <= _LEAF else _separate(links, parts, low, high) if found else 1
        pivots[found], end = cut - low, cut
        for place in range(low, cut):
            label[order[place]] = ~found
        # Every piece touches the separator. A search from the separator's end runs across it.
        for place in range(low, cut):
            for way in range(links.shape[1]):
                seed = links[order[place], way]
                if seed >= 0 and label[seed] == whole:
                    labels += 1
                    stack[waiting, 0], stack[waiting, 2] = end, found
                    end = stack[waiting, 1] = _search(links, parts, seed, labels, end)
                    waiting += 1
        found += 1
        work += high - low
    return waiting, found, labels


@helper
def _search(links: Array, parts: _Parts, seed: int, new: int, low: int) -> int:
    """Give the seed's piece a new label, fresh levels and a range from `low`. Returns its end."""
    order, label, levels = parts.order, parts.label, parts.levels
    old, high = label[seed], low + 1
    order[low], label[seed], levels[seed, _FRESH] = seed, new, 0
    while low < high:
        node = u32(order[u32(low)])
        low += 1
        for way in range(links.shape[1]):
            beside = links[node, way]
            if beside >= 0 and label[u32(beside)] == old:
                label[u32(beside)], order[u32(high)] = new, beside
                levels[u32(beside), _FRESH] = levels[node, _FRESH] + 1
                high += 1
    return high


@helper
def _separate(links: Array, parts: _Parts, low: int, high: int) -> int:
    """Move a part's separator to the front of its range. Returns where the separator ends."""
    order, label, levels, widths = parts.order, parts.label, parts.levels, parts.widths
    size, least, best_kind, best_level = high - low, 1e30, 0, 0
    for kind in range(2):
        # A part is connected, so no level differs from another by as much as its size.
        offset, lowest = size - levels[order[low], kind], size
        for place in range(low, high):
            level = levels[u32(order[u32(place)]), kind] + offset
            widths[u32(level)] += 1
            lowest = min(lowest, level)
        before, level = 0, lowest
        while before < size:
            width, widths[level] = widths[level], 0
            after = size - before - width
            cost = width / ((before + 1) * (after + 1))
            if cost < least and 5 * max(before, after) <= 4 * size:
                least, best_kind, best_level = cost, kind, level - offset
            before, level = before + width, level + 1
    cut, whole = low, label[order[low]]
    for place in range(low, high):
        node = u32(order[u32(place)])
        if levels[node, best_kind] == best_level:
            separates = False  # unless it leads to a higher level
            for way in range(links.shape[1]):
                beside = links[node, way]
                if beside >= 0 and label[beside] == whole:
                    separates |= levels[beside, best_kind] > best_level
            order[cut] = node
            cut += separates
        levels[node, _KEPT] = levels[node, best_kind]
    return max(cut, low + 1)


@kernel
def _enlist(links: Array, parts: _Parts, latest: Array, ends: Array, members: Array) -> None:
    """Add each node to its own front, and to those between that and each later neighbour's."""
    for node in parts.order:
        own = ~parts.label[node]
        for way in range(-1, links.shape[1]):
            beside = node if way < 0 else links[node, way]
            front = ~parts.label[beside] if beside >= 0 else -1
            while front >= own and latest[front] != node:
                if len(members):
                    members[ends[front]] = node
                latest[front] = node
                ends[front] += 1
                front = parts.parents[front]
