"""Solving (L + diag(leak)) x = y, where L is the Laplacian of a network.

In a large maze the leak is 10⁻¹² of the diagonal, and a library's solver would round it away.
So nodes are eliminated here, keeping the leak apart and never subtracting (the method of
Grassmann, Taksar and Heyman). Dead ends and corridors go first, which solves a maze without loops
outright. The junctions that remain, the core, go by `dissection.py` and `multifrontal.py`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mazekit.gas.prediction.dissection import Fronts, dissected
from mazekit.gas.prediction.multifrontal import Weighted, factors_of, solve_fronts
from mazekit.kernels import helper, kernel, u32
from mazekit.kernels.arrays import Array

_NODES_A_SLICE = 1 << 20

Solve = Callable[[Array], Array]  #: from y to x. It may overwrite y.


class _Steps(NamedTuple):
    """For each node eliminated, x[node] = y[node] / pivot + the sum of share * x[neighbour]."""

    nodes: Array  #: the node, and the two neighbours that it had left
    shares: Array
    pivots: Array


class Laplacian:
    """That of a connected network whose links all have weight 1."""

    def __init__(self, links: Array) -> None:
        self.links = links
        self._fronts: Fronts | None = None  # They serve for any leak.

    def factorised(self, leak: Array) -> Solve:
        """The function that solves the system with this leak."""
        size = len(leak)
        network = Weighted(self.links.copy(), np.ones(self.links.shape), leak.copy())
        steps = _Steps(np.empty((size, 3), np.int32), np.empty((size, 2)), np.empty(size))
        done = 0
        for end in range(size, 0, -_NODES_A_SLICE):
            done = _eliminate(network, steps, done, max(end - _NODES_A_SLICE, 0), end)
        steps = _Steps(*(column[:done] for column in steps))
        if done < size and self._fronts is None:
            in_core = np.ones(size, bool)
            in_core[steps.nodes[:, 0]] = False
            self._fronts = dissected(network.links, np.flatnonzero(in_core))
        core = self._fronts and (self._fronts, factors_of(network, self._fronts))

        def solve(y: Array) -> Array:
            _pass_on(steps, y)
            if core:
                solve_fronts(*core, y)
            _substitute(steps, y)
            return y

        return solve


@kernel
def _eliminate(network: Weighted, steps: _Steps, done: int, low: int, high: int) -> int:
    """Remove each node that has at most two links left, the last first. Returns the steps done."""
    links, weights, leak = network
    for node in range(high - 1, low - 1, -1):
        ways, one, two, to_one, to_two = 0, node, node, 0.0, 0.0
        for slot in range(links.shape[1]):
            if links[node, slot] >= 0:
                ways += 1
                two, to_two = one, to_one
                one, to_one = links[node, slot], weights[node, slot]
        if ways > 2:
            continue
        own = leak[node]
        pivot = steps.pivots[done] = own + to_one + to_two
        steps.nodes[done, 0], steps.nodes[done, 1], steps.nodes[done, 2] = node, one, two
        steps.shares[done, 0], steps.shares[done, 1] = to_one / pivot, to_two / pivot
        done += 1
        leak[one] += own * to_one / pivot
        leak[two] += own * to_two / pivot
        if ways == 2 and one != two:
            _relink(links, weights, one, node, two, to_one * to_two / pivot)
            _relink(links, weights, two, node, one, to_one * to_two / pivot)
        else:
            for _ in range(ways):
                links[one, _slot(links, one, node)] = -1
    return done


@helper
def _slot(links: Array, node: int, neighbour: int) -> int:
    for slot in range(links.shape[1]):
        if links[node, slot] == neighbour:
            return slot
    return -1


@helper
def _relink(links: Array, weights: Array, node: int, old: int, new: int, weight: float) -> None:
    freed, parallel = _slot(links, node, old), _slot(links, node, new)
    if parallel < 0:
        links[node, freed], weights[node, freed] = new, weight
    else:
        links[node, freed] = -1
        weights[node, parallel] += weight


@kernel
def _pass_on(steps: _Steps, y: Array) -> None:
    nodes, shares, _ = steps
    for step in range(len(nodes)):
        own = y[u32(nodes[step, 0])]
        y[u32(nodes[step, 1])] += shares[step, 0] * own
        y[u32(nodes[step, 2])] += shares[step, 1] * own


@kernel
def _substitute(steps: _Steps, y: Array) -> None:
    nodes, shares, pivots = steps
    for back in range(len(nodes)):
        step = u32(len(nodes) - 1 - back)
        node, one, two = u32(nodes[step, 0]), y[u32(nodes[step, 1])], y[u32(nodes[step, 2])]
        y[node] = y[node] / pivots[step] + shares[step, 0] * one + shares[step, 1] * two
