"""Contraction (Geisberger and others): take nodes out of a graph, and keep all other distances.

    for each node, the least important first:
        for each two of its neighbours:
            unless a witness, another way between them, is as short: join them by a shortcut
        take the node out

The arcs that a node has when it goes all lead up, to nodes that go later, and some shortest path
between any two nodes climbs such arcs and then descends them. The last nodes would need the most
shortcuts, so they are left in, as the core.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from mazekit.kernels import helper, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.routing.subgoals import Subgoals, leg, most_found, scan
from mazekit.routing.terrain import Terrain
from mazekit.tilings.moves import Layout

BEGIN, DEGREE, ROOM, LEVEL = range(4)  #: the columns of nodes
TO, EDGE = range(2)  #: of arcs
TAIL, HEAD, MOVES, FIRST, SECOND = range(5)  #: of edges. A shortcut stands for two older ones.
NO_EDGE = -1
TIE = 1 + 1e-13  #: lengths within this ratio differ only by rounding

_ARCS, _EDGES, _WORK = range(3)  # what is counted
_DISTANCE, _TO_BEAT = range(2)
_MOST_DEGREE = 256  # A node with more neighbours stays in the core.
_SLICE = 1 << 10  # nodes between looks at Ctrl-C
_WITNESS_WORK = 250  # arcs that a search for witnesses may try, to each neighbour
_LEVEL_WEIGHT = 0.25  # in a node's importance
_STEP = 0.25  # by which the bar of importance rises
_HIGHEST_BAR = 50
_CORE = 3.3  # its most nodes, to each position along a side of the map
_SPARSE = 8  # While the nodes have fewer neighbours than this, a smaller core is quicker.
_MOST_ARCS, _MOST_EDGES = 7.5, 3  # to each position of the map
_BUDGET = 5500  # of arcs tried, to each position of the map


class Graph(NamedTuple):
    """Each edge is two arcs. A node's arcs lie together, and move when they need room."""

    nodes: Array
    arcs: Array
    lengths: Array  #: of each arc
    edges: Array
    counts: Array


class Witnesses(NamedTuple):
    """The working memory of the search for witnesses."""

    known: Array  #: for each node, its `_DISTANCE` and the length `_TO_BEAT`
    queue: Array
    shortcuts: Array  #: the pairs of arcs that have none


def largest_core(terrain: Terrain) -> int:
    """The most nodes that are left in, so that a table of all their pairs grows as the area."""
    return int(_CORE * _area(terrain) ** 0.5)


def _area(terrain: Terrain) -> int:
    return max(len(terrain.grid), 1 << 14)


def contracted(terrain: Terrain, subgoals: Subgoals, indices: Array) -> tuple[Graph, Array] | None:
    """The graph and its core, or None if that would take more than the map's area warrants."""
    area, count, most_core = _area(terrain), len(indices), largest_core(terrain)
    room = min(area, _MOST_DEGREE * count)
    graph = Graph(
        np.zeros((count, 4), np.int32),
        np.empty((int(_MOST_ARCS * room), 2), np.int32),
        np.empty(int(_MOST_ARCS * room)),
        np.empty((_MOST_EDGES * room, 5), np.int32),
        np.zeros(3, np.int64),
    )
    found = np.empty(most_found(terrain), np.int32), np.empty(most_found(terrain))
    join = terrain.moves.bind(_join_subgoals)
    for first in range(0, count, _SLICE):
        if not join(tuple(graph), tuple(subgoals), terrain.maze.layout, indices, first, found):
            return None
    left, growth = np.arange(count), np.zeros(count)
    shortcuts = np.empty((_MOST_DEGREE**2 // 2, 2), np.int32)
    search = np.full((count, 2), (inf, -inf)), np.empty(count + 1, np.int32), shortcuts
    bar = 0.0
    while len(left) > most_core or (
        len(left) > most_core // 8 and graph.nodes[left, DEGREE].mean() < _SPARSE
    ):
        bar += _STEP
        # The last nodes take most of the work, so what overspends early will not finish.
        budget = _BUDGET * area * min(max((most_core / len(left)) ** 0.6, 0.2), 1)
        for first in range(0, len(left), _SLICE):
            fits = _contract(tuple(graph), search, left[first : first + _SLICE], growth, bar)
            if not fits or graph.counts[_WORK] > budget or bar > _HIGHEST_BAR:
                return None
        left = left[growth[left] < inf]
    return graph, left


@kernel
def _join_subgoals(
    arrays: Any, subgoals: Any, layout: Layout, indices: Array, first: int, scanned: Any
) -> bool:
    """Make the edges of a slice of the subgoals. Returns whether they fit."""
    graph, (found, lengths) = Graph(*arrays), scanned
    for tail in range(first, min(first + _SLICE, len(indices))):
        for place in range(scan(subgoals, layout, i64(indices[tail]), found, lengths)):
            head = i64(found[place])
            if tail < head:
                _, swept, _, ran = leg(layout, i64(indices[tail]), i64(indices[head]))
                if not _join(graph, tail, head, lengths[place], swept + ran, NO_EDGE, NO_EDGE):
                    return False
    return True


@kernel
def _contract(arrays: Any, search: Any, candidates: Array, growth: Array, bar: float) -> bool:
    """Take out each node whose importance is under the bar. Returns whether the shortcuts fit.

    Importance is a node's level, so that the hierarchy stays shallow, plus its `growth`: the
    shortcuts that it needs for each edge that it frees, when last counted. That is infinite once
    it is out.
    """
    graph, shortcuts = Graph(*arrays), Witnesses(*search).shortcuts
    nodes, arcs, lengths, edges, counts = graph
    for node in candidates:
        begin, degree, level = nodes[node, BEGIN], nodes[node, DEGREE], nodes[node, LEVEL]
        counts[_WORK] += 1
        if _LEVEL_WEIGHT * level + growth[node] > bar or degree > _MOST_DEGREE:
            continue
        needed = _find_shortcuts(graph, search, node)
        growth[node] = needed / max(degree, 1)
        if _LEVEL_WEIGHT * level + growth[node] > bar:
            continue
        growth[node] = inf
        for arc in range(begin, begin + degree):
            other = i64(arcs[arc, TO])
            nodes[other, LEVEL] = max(nodes[other, LEVEL], level + 1)
            nodes[other, DEGREE] -= 1
            _copy_arc(graph, nodes[other, BEGIN] + nodes[other, DEGREE], _arc(graph, other, node))
        for place in range(needed):
            one, other = shortcuts[place, 0], shortcuts[place, 1]
            first, second = i64(arcs[one, EDGE]), i64(arcs[other, EDGE])
            tail, head = i64(arcs[one, TO]), i64(arcs[other, TO])
            length = lengths[one] + lengths[other]
            moves = edges[first, MOVES] + edges[second, MOVES]
            if not _join(graph, tail, head, length, moves, first, second):
                return False
    return True


@helper
def _find_shortcuts(graph: Graph, search: Any, node: int) -> int:
    """List the pairs of a node's arcs that have no witness, and return how many."""
    nodes, arcs, lengths, _, counts = graph
    known, queue, shortcuts = search
    end, needed = nodes[node, BEGIN] + nodes[node, DEGREE], 0
    most_work = _WITNESS_WORK * nodes[node, DEGREE]
    known[node, _DISTANCE] = -inf  # No witness may pass through it.
    for one in range(nodes[node, BEGIN], end - 1):
        farthest = 0.0
        for other in range(one + 1, end):
            known[arcs[other, TO], _TO_BEAT] = (lengths[one] + lengths[other]) * TIE
            farthest = max(farthest, known[arcs[other, TO], _TO_BEAT])
        queue[0], known[arcs[one, TO], _DISTANCE] = arcs[one, TO], 0.0
        head, tail, unseen, work = 0, 1, end - one - 1, 0
        while head < tail and unseen and work < most_work:  # A missed witness does no harm.
            here = u64(queue[u64(head)])
            head += 1
            so_far, first = known[here, _DISTANCE], i64(nodes[here, BEGIN])
            work += nodes[here, DEGREE] + 4
            for arc in range(first, first + nodes[here, DEGREE]):
                there, length = u64(arcs[u64(arc), TO]), so_far + lengths[u64(arc)]
                old = known[there, _DISTANCE]
                unseen -= (length <= known[there, _TO_BEAT]) & (known[there, _TO_BEAT] < old)
                shorter = (length < old) & (length <= farthest)
                known[there, _DISTANCE], queue[u64(tail)] = length if shorter else old, there
                tail += shorter & (old == inf)
        counts[_WORK] += work
        for other in range(one + 1, end):
            shortcuts[needed, 0], shortcuts[needed, 1] = one, other
            needed += known[arcs[other, TO], _DISTANCE] > known[arcs[other, TO], _TO_BEAT]
            known[arcs[other, TO], _TO_BEAT] = -inf
        for place in range(tail):
            known[u64(queue[u64(place)]), _DISTANCE] = inf
    known[node, _DISTANCE] = inf
    return needed


@helper
def _join(
    graph: Graph, tail: int, head: int, length: float, moves: int, first: int, second: int
) -> bool:
    """Add an edge, in place of any between the same nodes. Returns whether it fits."""
    nodes, arcs, lengths, edges, counts = graph
    edge = counts[_EDGES]
    if edge == len(edges):
        return False
    counts[_EDGES] += 1
    edges[edge, TAIL], edges[edge, HEAD], edges[edge, MOVES] = tail, head, moves
    edges[edge, FIRST], edges[edge, SECOND] = first, second
    for node, other in ((tail, head), (head, tail)):
        arc, degree = _arc(graph, node, other), nodes[node, DEGREE]
        if arc == nodes[node, BEGIN] + degree:
            if degree == nodes[node, ROOM]:
                begin, room = counts[_ARCS], 2 * degree + 4
                if begin + room > len(arcs):
                    return False
                for place in range(degree):
                    _copy_arc(graph, nodes[node, BEGIN] + place, begin + place)
                nodes[node, BEGIN], nodes[node, ROOM], arc = begin, room, begin + degree
                counts[_ARCS] += room
            nodes[node, DEGREE] += 1
        arcs[arc, TO], arcs[arc, EDGE], lengths[arc] = other, edge, length
    return True


@helper
def _arc(graph: Graph, node: int, other: int) -> int:
    """A node's arc to another, or else the place after its last."""
    arc = i64(graph.nodes[node, BEGIN])
    end = arc + graph.nodes[node, DEGREE]
    while arc < end and graph.arcs[u64(arc), TO] != other:
        arc += 1
    return arc


@helper
def _copy_arc(graph: Graph, source: int, target: int) -> None:
    _, arcs, lengths, _, _ = graph
    arcs[target, TO], arcs[target, EDGE] = arcs[source, TO], arcs[source, EDGE]
    lengths[target] = lengths[source]


def edges_of(graph: Graph) -> Array:
    """The edges that have been made."""
    return graph.edges[: graph.counts[_EDGES]]
