"""A contraction hierarchy of the subgoal graph, with a table of the distances within its core.

This builds it. `look_up.py` finds a query's edges in it, and `unpacking.py` writes them out.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from mazekit.kernels import helper, i64, kernel, loading, u32, u64
from mazekit.kernels.arrays import Array
from mazekit.routing import contraction
from mazekit.routing.contraction import (
    BEGIN,
    DEGREE,
    EDGE,
    FIRST,
    HEAD,
    LEVEL,
    MOVES,
    NO_EDGE,
    SECOND,
    TAIL,
    TO,
    Graph,
)
from mazekit.routing.landmarks import aligned
from mazekit.routing.subgoals import find_subgoals, leg
from mazekit.routing.terrain import Terrain
from mazekit.tilings.moves import Layout, neighbour, way_back

INDEX = 2  # A node's columns are BEGIN, DEGREE, this and LEVEL, which is highest in the core.
OFFSET = 3  # An edge's are TAIL, HEAD, MOVES and where those begin.
LANDMARKS, FAR = 32, 2**16 - 1  #: a node's distances to them fill one cache line
_MOST_MOVES = 64  # kept, to each position of the map
_ROWS = 128  # of the table, between looks at Ctrl-C


class Hierarchy(NamedTuple):
    """The index. The core's nodes come first."""

    subgoals: Any
    nodes: Array
    arcs: Array  #: those that lead up
    lengths: Array  #: of each arc
    edges: Array
    moves: Array  #: the ways that each edge goes, from its tail
    distance: Array  #: core × core
    toward: Array  #: core × core: at [a, b], the first edge from b to a
    to_landmarks: Array  #: uint16: each node's distance to some landmarks, in quanta, at most FAR
    quantum: float


def build_hierarchy(terrain: Terrain, only_if_small: bool) -> Hierarchy | None:
    """The index of a map with no costs, or None if the map is of a kind that contracts badly."""
    subgoals, indices = find_subgoals(terrain)
    if only_if_small and len(indices) > 2 * contraction.largest_core(terrain):
        return None
    if not (found := contraction.contracted(terrain, subgoals, indices)):
        return None
    graph, core = found
    order = np.concatenate([core, np.setdiff1d(np.arange(len(indices)), core, assume_unique=True)])
    number = np.argsort(order).astype(np.int32)
    nodes, arcs, lengths = _packed(graph, order, number)
    nodes[:, INDEX] = indices[order]
    subgoals.node[indices] = number

    edges = contraction.edges_of(graph)
    del found, graph
    ends = np.cumsum(edges[:, MOVES], dtype=np.int64)
    total = int(ends.max(initial=0))
    if total > min(_MOST_MOVES * len(terrain.grid) + 2**20, 2**31 - 1):
        return None
    packed = np.empty((len(edges), 4), np.int32)
    packed[:, :MOVES], packed[:, MOVES] = number[edges[:, :MOVES]], edges[:, MOVES]
    packed[:, OFFSET], moves = ends - edges[:, MOVES], np.empty(total, np.uint8)
    terrain.moves.bind(_write_moves)(terrain.maze.layout, nodes, edges, packed, moves)
    del edges, ends

    distance, toward = _all_pairs(nodes[: len(core)], arcs, lengths)
    nodes[: len(core), LEVEL] = nodes[len(core) :, LEVEL].max(initial=-1) + 1
    to_landmarks = _landmark_distances(nodes, arcs, lengths, distance)
    return Hierarchy(
        tuple(subgoals), nodes, arcs, lengths, packed, moves, distance, toward, *to_landmarks
    )


def _packed(graph: Graph, order: Array, number: Array) -> tuple[Array, Array, Array]:
    """The nodes in a new order, and their arcs and those's lengths with no gaps between."""
    nodes = graph.nodes[order]
    degrees = nodes[:, DEGREE]
    begins = (np.cumsum(degrees) - degrees).astype(np.int32)
    old = np.repeat(nodes[:, BEGIN] - begins, degrees)
    old += np.arange(len(old), dtype=np.int32)
    arcs, nodes[:, BEGIN] = graph.arcs[old], begins
    arcs[:, TO] = number[arcs[:, TO]]
    return nodes, arcs, graph.lengths[old]


def _all_pairs(core: Array, arcs: Array, lengths: Array) -> tuple[Array, Array]:
    with loading():
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra
    size, count = len(core), int(core[:, DEGREE].sum())
    links = arcs[:count, TO].copy(), np.append(core[:, BEGIN], count).astype(np.int32)
    graph = csr_array((lengths[:count].copy(), *links), (size, size))
    edges = csr_array((arcs[:count, EDGE].copy(), *(each.copy() for each in links)), (size, size))
    edges.sort_indices()
    distance, toward = np.empty((size, size)), np.empty((size, size), np.int32)
    for first in range(0, size, _ROWS):
        rows = np.arange(first, min(first + _ROWS, size))
        distance[rows], before = dijkstra(graph, indices=rows, return_predecessors=True)
        nodes = np.tile(np.arange(size), len(rows))
        toward[rows] = edges[nodes, before.clip(0).ravel()].reshape(before.shape)
    return distance, toward


def _landmark_distances(
    nodes: Array, arcs: Array, lengths: Array, distance: Array
) -> tuple[Array, float]:
    """The distances to landmarks in the core, each as far as can be from those before it."""
    to_landmarks, core = aligned(len(nodes), LANDMARKS, np.uint16), len(distance)
    to_landmarks[:], quantum = FAR, 1.0
    if core:
        sample = distance[:: core // 16 + 1]
        apart = sample[np.isfinite(sample).sum(axis=1).argmax()]  # It is in the largest region.
        apart = np.where(apart < inf, apart, -1)
        quantum = 2.5 * max(float(apart.max()), 1.0) / FAR
        for column in range(LANDMARKS):
            from_landmark = distance[apart.argmax()]
            to_landmarks[:core, column] = np.rint(np.minimum(from_landmark / quantum, FAR))
            apart = np.minimum(apart, from_landmark)
    downward = np.argsort(-nodes[core:, LEVEL], kind="stable") + core
    _hand_down(nodes, arcs, lengths, downward, to_landmarks, quantum)
    return to_landmarks, quantum


@kernel
def _hand_down(
    nodes: Array, arcs: Array, lengths: Array, downward: Array, to_landmarks: Array, quantum: float
) -> None:
    """A shortest way from any node to the core begins with an arc that leads up."""
    for node in downward:
        for arc in range(nodes[node, BEGIN], nodes[node, BEGIN] + nodes[node, DEGREE]):
            relax_row(to_landmarks, node, to_landmarks, i64(arcs[arc, TO]), lengths[arc] / quantum)


@helper
def relax_row(own: Array, row: int, to_landmarks: Array, node: int, away: float) -> None:
    """Lower a row of distances to what they are by way of a node that is so many quanta away."""
    quanta = u32(int(min(away + 0.5, FAR)))
    for column in range(own.shape[1]):  # With a constant here, LLVM would not vectorize it.
        by_node = u32(to_landmarks[u64(node), u64(column)] + quanta)
        own[u64(row), u64(column)] = min(u32(own[u64(row), u64(column)]), by_node)


@kernel
def _write_moves(layout: Layout, nodes: Array, made: Array, edges: Array, moves: Array) -> None:
    """Write each edge's moves: a leg's, or those of the two older edges that it stands for."""
    for edge in range(len(edges)):
        node, place = edges[edge, TAIL], i64(edges[edge, OFFSET])
        if made[edge, FIRST] == NO_EDGE:
            origin, end = i64(nodes[node, INDEX]), i64(nodes[edges[edge, HEAD], INDEX])
            sweep, swept, run, ran = leg(layout, origin, end)
            for move in range(swept + ran):
                moves[place + move] = sweep if move < swept else run
            continue
        for part in (made[edge, FIRST], made[edge, SECOND]):
            count, first = i64(edges[part, MOVES]), i64(edges[part, OFFSET])
            here, forward = i64(nodes[edges[part, TAIL], INDEX]), edges[part, TAIL] == node
            for move in range(count):
                way = i64(moves[u64(first + move)])
                if forward:
                    moves[u64(place + move)] = way
                else:
                    moves[u64(place + count - 1 - move)] = way_back(layout, here, way)
                    here = neighbour(layout, here, way)
            node, place = other_end(edges, part, node), place + count


@helper
def other_end(edges: Array, edge: int, node: int) -> int:
    """The node that an edge leads to from this one."""
    return i64(edges[u64(edge), TAIL] ^ edges[u64(edge), HEAD]) ^ node
