"""Elimination of a network's junctions, one dense front at a time (Duff and Reid).

    for each front, its children first:
        weights = its pivots' own links + what its children left
        for each pivot:
            total = the pivot's weights, summed
            for each two other members a and b:
                weights[a, b] += weights[pivot, a] * weights[pivot, b] / total

The leak counts as a link to the ground, which has slot 0 in every front; the members follow.
A front's weights are a matrix's lower triangle, row after row. The last rows are its pivots'.
"""

from typing import Any, NamedTuple

import numpy as np

from mazekit.gas.prediction.dissection import Fronts
from mazekit.kernels import helper, i64, kernel, prefetch, u32, u64
from mazekit.kernels.arrays import SLICE, Array

_PANEL = 32  # pivots eliminated in one pass over a front: their rows stay in the cache
_WORK_A_SLICE = 64 * SLICE
_AHEAD = 2048  # numbers
_GONE = 2**31 - 1  # the slot of a node that has been eliminated


class Weighted(NamedTuple):
    """A network of conductances."""

    links: Array  #: nodes × ways: a neighbour, or -1
    weights: Array
    leak: Array


class Factors(NamedTuple):
    """The pivots' rows, each divided by its total, and then with 1 / total in the ground's slot."""

    rows: Array
    starts: Array  #: where each front's rows begin
    widest: int  #: the most slots in a front


class _Workspace(NamedTuple):
    """The weights of the present front and its ancestors, to which it will pass its own."""

    weights: Array
    starts: Array
    slots: Array  #: each node's slot in the front that last listed it


def factors_of(network: Weighted, fronts: Fronts) -> Factors:
    """Eliminate all the nodes of some fronts."""
    sizes = np.diff(fronts.starts) + 1
    starts = np.append(0, np.cumsum(_row(sizes) - _row(sizes - fronts.pivots)))
    factors = Factors(np.empty(starts[-1]), starts, int(sizes.max()))
    # A front's weights lie just after its parent's. Pointer jumping sums the sizes up to the root.
    ends, above = np.append(_row(sizes), 0), np.append(fronts.parents, -1)
    while above.max() >= 0:
        ends, above = ends + ends[above], above[above]
    slots = np.zeros(len(network.links), np.int32)
    workspace = _Workspace(np.zeros(ends.max()), ends[fronts.parents], slots)
    front, done = len(sizes) - 1, 0
    while front >= 0:
        front, done = _factorise(network, fronts, factors, workspace, front, done)
    return factors


def solve_fronts(fronts: Fronts, factors: Factors, y: Array) -> None:
    """Overwrite the fronts' part of y with the solution."""
    _solve(fronts, factors, y, np.zeros(factors.widest))


@helper
def _row(slot: Any) -> Any:
    """Where a slot's row begins in a triangle."""
    return slot * (slot - 1) >> 1


@kernel
def _factorise(
    network: Weighted, fronts: Fronts, factors: Factors, space: _Workspace, front: int, done: int
) -> tuple[int, int]:
    """Go on from a front of which `done` pivots are eliminated. Returns how far that got."""
    work = 0
    while front >= 0 and work < _WORK_A_SLICE:
        members = fronts.members[fronts.starts[front] : fronts.starts[front + 1]]
        size, weights = len(members) + 1, space.weights[space.starts[front] :]
        rest = size - fronts.pivots[front]
        if not done:
            _number(members, space.slots)
            _add_links(network, members, rest, space.slots, weights)
        high = size - done
        low = max(high - _PANEL, rest)
        _eliminate(weights, factors.rows, factors.starts[front] - _row(rest), low, high)
        work, done = work + _PANEL * high * high, size - low
        if low == rest:
            if front:
                parent = fronts.parents[front]
                above = fronts.members[fronts.starts[parent] : fronts.starts[parent + 1]]
                _number(above, space.slots)
                into = space.weights[space.starts[parent] :]
                _pass_up(weights, members[: rest - 1], space.slots, into)
            for place in range(_row(size)):
                weights[place] = 0
            front, done = front - 1, 0
    return front, done


@helper
def _number(members: Array, slots: Array) -> None:
    for place in range(len(members)):
        slots[u32(members[place])] = place + 1


@helper
def _add_links(network: Weighted, members: Array, rest: int, slots: Array, weights: Array) -> None:
    """Add each pivot's leak, and its links to the nodes that will outlast it."""
    for slot in range(len(members), rest - 1, -1):
        node = members[slot - 1]
        weights[_row(slot)] += network.leak[node]
        slots[node] = _GONE
        for way in range(network.links.shape[1]):
            beside = network.links[node, way]
            if beside >= 0 and slots[beside] != _GONE:
                weights[_row(slot) + slots[beside]] += network.weights[node, way]


@helper
def _pass_up(weights: Array, members: Array, slots: Array, into: Array) -> None:
    """Add the weights among some members to those of the parent, in which they have `slots`."""
    for place in range(len(members)):
        row, there = _row(place + 1), _row(i64(slots[u32(members[place])]))
        into[u64(there)] += weights[u64(row)]
        for other in range(place):
            into[u64(there + slots[u32(members[other])])] += weights[u64(row + other + 1)]


@helper
def _eliminate(weights: Array, rows: Array, offset: int, low: int, high: int) -> None:
    """Eliminate the slots from `low` to `high`, and keep their rows, moved by an offset."""
    last = _row(high - 1)
    for slot in range(high - 1, 0, -1):
        row = _row(slot)
        # Four pivots at a time, to spare loads and stores. Any past the last count for nothing.
        for pivot in range(max(slot + 1, low), high, 4):
            a, b = _row(pivot), min(_row(pivot + 1), last)
            c, d = min(_row(pivot + 2), last), min(_row(pivot + 3), last)
            to_a, to_b = weights[u64(a + slot)], weights[u64(b + slot)] * (b > a)
            to_c, to_d = weights[u64(c + slot)] * (c > b), weights[u64(d + slot)] * (d > c)
            for other in range(slot):
                at = offset + other
                one = to_a * rows[u64(at + a)] + to_b * rows[u64(at + b)]
                two = to_c * rows[u64(at + c)] + to_d * rows[u64(at + d)]
                weights[u64(row + other)] += one + two
        if slot >= low:
            total = 0.0
            for place in range(row, row + slot):
                total += weights[u64(place)]
            for place in range(row, row + slot):
                rows[u64(offset + place)] = weights[u64(place)] * (1 / total)
            weights[row] = 1 / total
    for slot in range(low, high):
        rows[offset + _row(slot)] = weights[_row(slot)]


@kernel
def _solve(fronts: Fronts, factors: Factors, y: Array, x: Array) -> None:
    """Pass each pivot's y on, up the tree, and then substitute down it. `x` is scratch."""
    rows, row = factors.rows, len(factors.rows)
    for front in range(len(fronts.pivots) - 1, -1, -1):
        members = fronts.members[fronts.starts[u64(front)] : fronts.starts[u64(front + 1)]]
        _gather(members, y, x)
        for slot in range(len(members), len(members) - fronts.pivots[u64(front)], -1):
            own, row = x[u64(slot)], row - slot
            for other in range(0, slot, 8):  # The processor does not foresee a walk backwards.
                prefetch(rows, row + other - _AHEAD)
            for other in range(slot):
                x[u64(other)] += own * rows[u64(row + other)]
        for place in range(len(members)):
            y[u32(members[place])] = x[place + 1]
    for front in range(len(fronts.pivots)):
        members = fronts.members[fronts.starts[u64(front)] : fronts.starts[u64(front + 1)]]
        _gather(members, y, x)
        for slot in range(len(members) + 1 - fronts.pivots[front], len(members) + 1):
            x[0], total = x[u64(slot)], 0.0
            for other in range(slot):
                total += x[u64(other)] * rows[u64(row + other)]
            y[u32(members[u64(slot - 1)])] = x[u64(slot)] = total
            row += slot


@helper
def _gather(members: Array, y: Array, x: Array) -> None:
    for place in range(len(members)):
        x[place + 1] = y[u32(members[place])]
