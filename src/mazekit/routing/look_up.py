"""Answering a query from a hierarchy.

Each end joins the graph at the nodes that it can see, and climbs from there. The two climbs meet
on the way, or else each arrives at some nodes of the core, its gates (the "access nodes" of
transit node routing), and the table gives the best pair.

On open ground an end sees dozens of nodes, most of them in the wrong direction. So a guess at
each end's gate gives a length to beat, by which landmarks rule most nodes out.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from mazekit.kernels import helper, i64, u32, u64
from mazekit.kernels.arrays import Array
from mazekit.routing.batch import Method, answer, route
from mazekit.routing.contraction import BEGIN, DEGREE, EDGE, LEVEL, NO_EDGE, TIE, TO
from mazekit.routing.hierarchy import FAR, LANDMARKS, Hierarchy, other_end, relax_row
from mazekit.routing.subgoals import Subgoals, is_clear, leg_length, most_found, scan
from mazekit.routing.unpacking import fetch_ahead, moves_down, write_down, write_edge, write_leg
from mazekit.routing.workspace import Workspace
from mazekit.tilings.moves import ON_CELLS, Layout

_NO_NODE = -1
_FARTHER = 0.99  # Of nodes that look about as good, the far one leaves less to guess.


class Side(NamedTuple):
    """One end's working memory."""

    joined: Array  #: the nodes that it sees
    legs: Array  #: the length to each
    target: Array  #: the other end's distances to the landmarks, as one row
    cost: Array  #: for each node; infinite between climbs
    via: Array  #: for each node: the edge that reached it
    next: Array  #: for each node: the next that waits on its level
    waiting: Array  #: for each level: the first that does
    reached: Array
    gates: Array


@helper
def _route(work: Any, layout: Layout, start: int, goal: int, path: Array) -> tuple[float, int]:
    arrays, our_memory, their_memory = work
    index, ours, theirs = Hierarchy(*arrays), Side(*our_memory), Side(*their_memory)
    straight = 0.0
    if not ON_CELLS:
        straight = leg_length(layout, start, goal)
        if is_clear(Subgoals(*index.subgoals).node, layout, start, goal):
            return straight, write_leg(layout, start, goal, path, 0, 1) + 1 if len(path) else 0
    our_count, their_count = _join(index, layout, start, ours), _join(index, layout, goal, theirs)
    _measure_to_landmarks(index, ours, our_count, theirs.target)
    _measure_to_landmarks(index, theirs, their_count, ours.target)
    our_top, there = _guess_gate(index, ours, our_count)
    their_top, back = _guess_gate(index, theirs, their_count)
    best = there + back
    if best < inf:
        best += index.distance[u64(their_top), u64(our_top)]
    if best > straight * TIE:  # Or else the guess is as short as with no walls.
        limit = best + (len(ours.waiting) + 4) * index.quantum  # Each level rounds a distance.
        our_climb = _climb(index, ours, our_count, limit)
        their_climb = _climb(index, theirs, their_count, limit)
        best, our_top, their_top = _meet(index, ours, our_climb, theirs, their_climb)
    if not len(path):
        return best, 0
    place = moves_down(index, layout, ours.via, our_top, start)
    fetch_ahead(index, our_top, their_top, theirs.via)
    write_down(index, layout, ours.via, our_top, start, path, place, -1)
    while our_top != their_top:
        edge = i64(index.toward[u64(their_top), u64(our_top)])
        place = write_edge(index, layout, edge, our_top, path, place, 1)
        our_top = other_end(index.edges, edge, our_top)
    return best, write_down(index, layout, theirs.via, their_top, goal, path, place, 1) + 1


@helper
def _join(index: Hierarchy, layout: Layout, origin: int, side: Side) -> int:
    side.joined[0], side.legs[0] = Subgoals(*index.subgoals).node[origin], 0.0
    if ON_CELLS or side.joined[0] >= 0:
        return 1
    return scan(index.subgoals, layout, origin, side.joined, side.legs)


@helper
def _measure_to_landmarks(index: Hierarchy, side: Side, count: int, own: Array) -> None:
    for column in range(LANDMARKS):
        own[0, u64(column)] = FAR
    per_length = 1 / index.quantum
    for place in range(count):
        node, away = i64(side.joined[u64(place)]), side.legs[u64(place)] * per_length
        relax_row(own, 0, index.to_landmarks, node, away)


@helper
def _at_least(index: Hierarchy, side: Side, node: int) -> float:
    """A bound on the distance from a node to the other end, by the triangle inequality."""
    most = u32(0)
    for column in range(LANDMARKS):
        one, other = index.to_landmarks[u64(node), u64(column)], side.target[0, u64(column)]
        most = max(most, u32(max(one, other) - min(one, other)))
    return i64(most) * index.quantum


@helper
def _guess_gate(index: Hierarchy, side: Side, count: int) -> tuple[int, float]:
    """Climb by the likeliest arcs alone. Returns the gate and the length to it, if it finds one."""
    least, node, length = inf, 0, inf
    for place in range(count):
        there, onward = i64(side.joined[u64(place)]), side.legs[u64(place)]
        bound = _FARTHER * onward + _at_least(index, side, there)
        if bound < least:
            least, node, length = bound, there, onward
    side.via[u64(node)] = NO_EDGE
    while node >= len(index.distance) and length < inf:
        first, so_far, least, length = i64(index.nodes[u64(node), BEGIN]), length, inf, inf
        for arc in range(first, first + index.nodes[u64(node), DEGREE]):
            there, onward = i64(index.arcs[u64(arc), TO]), index.lengths[u64(arc)]
            bound = _FARTHER * onward + _at_least(index, side, there)
            if bound < least:
                least, node, length = bound, there, so_far + onward
                side.via[u64(node)] = index.arcs[u64(arc), EDGE]
    return node, length


@helper
def _climb(index: Hierarchy, side: Side, joined: int, limit: float) -> tuple[int, int]:
    """Follow the arcs up from the joined nodes, a level at a time, as all lead higher.

    It leaves out what would make a path longer than the limit. Returns the numbers of nodes
    reached, and of gates.
    """
    nodes, arcs, lengths, cost = index.nodes, index.arcs, index.lengths, side.cost
    count = gates = 0
    for place in range(joined):
        node, length = i64(side.joined[u64(place)]), side.legs[u64(place)]
        if length + _at_least(index, side, node) <= limit:
            count = _offer(nodes, side, node, length, NO_EDGE, count)
    for level in range(len(side.waiting)):
        node, side.waiting[u64(level)] = i64(side.waiting[u64(level)]), _NO_NODE
        while node != _NO_NODE:
            so_far, first = cost[u64(node)], i64(nodes[u64(node), BEGIN])
            end = first + nodes[u64(node), DEGREE]
            if so_far + _at_least(index, side, node) <= limit:
                if node < len(index.distance):
                    side.gates[u64(gates)] = node
                    gates += 1
                elif _from_above(index, cost, first, end) * TIE >= so_far:
                    for arc in range(first, end):
                        there, edge = i64(arcs[u64(arc), TO]), i64(arcs[u64(arc), EDGE])
                        count = _offer(nodes, side, there, so_far + lengths[u64(arc)], edge, count)
            node = i64(side.next[u64(node)])
    return count, gates


@helper
def _from_above(index: Hierarchy, cost: Array, first: int, end: int) -> float:
    """The best way down to a node. If that beats the way up, no shortest path climbs through it."""
    least = inf
    for arc in range(first, end):
        least = min(least, cost[u64(index.arcs[u64(arc), TO])] + index.lengths[u64(arc)])
    return least


@helper
def _offer(nodes: Array, side: Side, node: int, length: float, edge: int, count: int) -> int:
    old = side.cost[u64(node)]
    if old == inf:
        level = u64(nodes[u64(node), LEVEL])
        side.next[u64(node)], side.waiting[level] = side.waiting[level], node
        side.reached[u64(count)] = node
        count += 1
    side.via[u64(node)] = edge if length < old else side.via[u64(node)]
    side.cost[u64(node)] = min(old, length)
    return count


@helper
def _meet(
    index: Hierarchy, ours: Side, our_climb: Any, theirs: Side, their_climb: Any
) -> tuple[float, int, int]:
    """The best length, and the top of each climb on that path. The climbs' costs are cleared."""
    (our_count, our_gates), (their_count, their_gates) = our_climb, their_climb
    best, our_top, their_top = inf, 0, 0
    for their_place in range(their_gates):
        gate = i64(theirs.gates[u64(their_place)])
        onward = theirs.cost[u64(gate)]
        for place in range(our_gates):
            node = i64(ours.gates[u64(place)])
            length = ours.cost[u64(node)] + index.distance[u64(gate), u64(node)] + onward
            if length < best:
                best, our_top, their_top = length, node, gate
    for place in range(our_count):
        node = i64(ours.reached[u64(place)])
        length = ours.cost[u64(node)] + theirs.cost[u64(node)]
        if length < best:
            best, our_top, their_top = length, node, node
        ours.cost[u64(node)] = inf
    for place in range(their_count):
        theirs.cost[u64(theirs.reached[u64(place)])] = inf
    return best, our_top, their_top


class LookUp(Method):
    """Answers from a hierarchy, for the map that it was built on."""

    kernel = answer.bind({route: _route})
    packs = True
    index: Hierarchy

    def work(self, workspace: Workspace) -> Any:
        return tuple(self.index), self._new_side(), self._new_side()

    def _new_side(self) -> tuple[Array, ...]:
        nodes, room = self.index.nodes, most_found(self.terrain)
        via, following, reached, gates = np.empty((4, len(nodes)), np.int32)
        waiting = np.full(nodes[:, LEVEL].max(initial=0) + 1, _NO_NODE, np.int32)
        legs = np.empty(room, np.int32), np.empty(room), np.empty((1, LANDMARKS), np.uint16)
        return *legs, np.full(len(nodes), inf), via, following, waiting, reached, gates

    def effort(self) -> int:
        return sum(self.terrain.tiling.shape)
