"""Solving (L + diag(leak)) x = y, where L is the Laplacian of a network with four links a node.

In a large maze the leak is 10⁻¹² of the diagonal, and a library's solver would round it away.
So dead ends and corridors are eliminated here, keeping the leak apart and never subtracting
(the method of Grassmann, Taksar and Heyman). That solves a maze without loops outright. The
junctions that remain, the core, go to SuperLU.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.grid import Array
from mazekit.core.kernel import helper, kernel, u32
from mazekit.gas.prediction.network import CannotVouch

MAX_CORE = 2_500_000
_NODES_A_SLICE = 1 << 20
_QUICK_UNKNOWNS = 20_000  # SuperLU is back from this many before Ctrl-C feels slow.


class _Steps(NamedTuple):
    """x[node] = y[node] / pivot[node] + the sum over its two heirs of share * x[heir]."""

    heirs: Array
    shares: Array
    pivot: Array


class Elimination:
    """One matrix, factorised. `drift` is the measured relative error of its solutions."""

    def __init__(self, links: Array, leak: Array) -> None:
        nodes = len(links)
        links, weights, kept = links.copy(), np.ones(links.shape), leak.copy()
        self.steps = _Steps(np.empty((nodes, 2), np.int32), np.zeros((nodes, 2)), np.ones(nodes))
        in_core = np.zeros(nodes, np.uint8)
        for end in range(nodes, 0, -_NODES_A_SLICE):
            _eliminate(links, weights, kept, in_core, self.steps, max(end - _NODES_A_SLICE, 0), end)
        self.core = np.flatnonzero(in_core)
        if len(self.core):
            self.solve_core = _factorise_core(self.core, links, weights, kept)
        # L times a constant is zero, so the exact solution for the leak itself is all ones.
        self.drift = float(np.abs(self.solve(leak.copy()) - 1).max())

    def solve(self, y: Array) -> Array:
        """Overwrite `y` with the solution, and return it."""
        _pass_on(self.steps, y)
        if len(self.core):
            y[self.core] = self.solve_core(y[self.core])
        _substitute(self.steps, y)
        return y


def factorise(matrix: Any, **options: Any) -> Callable[[Array], Array]:
    """The function that solves a sparse system, by SuperLU, without holding up Ctrl-C."""
    from scipy.sparse.linalg import splu

    unknowns = matrix.shape[0]
    if unknowns > MAX_CORE:
        raise CannotVouch(
            f"{unknowns:,} junctions on loops is past the prediction's limit of {MAX_CORE:,}"
        )
    options |= {"panel_size": 4, "relax": 2}  # Narrow panels suit the small blocks of a flat maze.
    if unknowns <= _QUICK_UNKNOWNS:
        return splu(matrix.tocsc(), **options).solve  # type: ignore[no-any-return]
    factors = _aside(lambda: splu(matrix.tocsc(), **options))
    return lambda y: _aside(lambda: factors.solve(y))


def _factorise_core(
    core: Array, links: Array, weights: Array, leak: Array
) -> Callable[[Array], Array]:
    from scipy.sparse import coo_array, diags_array

    rows, slots = np.nonzero(links[core] >= 0)
    columns = np.searchsorted(core, links[core[rows], slots])
    between = coo_array((weights[core[rows], slots], (rows, columns)), shape=(len(core),) * 2)
    matrix = diags_array(between.sum(axis=1) + leak[core]) - between
    symmetric = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    return factorise(matrix, permc_spec="MMD_AT_PLUS_A", **symmetric)


def _aside(work: Callable[[], Any]) -> Any:
    """Wait for work on a thread that, unlike a pool's, the process need not wait for at exit."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future.result()


@kernel
def _eliminate(
    links: Array, weights: Array, leak: Array, in_core: Array, steps: _Steps, low: int, high: int
) -> None:
    """Remove each node that has at most two links left, farthest from the start first."""
    for node in range(high - 1, low - 1, -1):
        ways, one, two, to_one, to_two = 0, node, node, 0.0, 0.0
        for slot in range(4):
            if links[node, slot] >= 0:
                ways += 1
                two, to_two = one, to_one
                one, to_one = links[node, slot], weights[node, slot]
        steps.heirs[node, 0], steps.heirs[node, 1] = one, two
        if ways > 2:
            in_core[node] = 1
            continue
        own = leak[node]
        pivot = steps.pivot[node] = own + to_one + to_two
        steps.shares[node, 0], steps.shares[node, 1] = to_one / pivot, to_two / pivot
        leak[one] += own * to_one / pivot
        leak[two] += own * to_two / pivot
        if ways == 2:
            _relink(links, weights, one, node, two, to_one * to_two / pivot)
            _relink(links, weights, two, node, one, to_one * to_two / pivot)
        elif ways == 1:
            links[one, _slot(links, one, node)] = -1


@helper
def _slot(links: Array, node: int, neighbour: int) -> int:
    for slot in range(4):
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
    heirs, shares, _ = steps
    for back in range(len(y)):
        node = u32(len(y) - 1 - back)
        own = y[node]
        y[u32(heirs[node, 0])] += shares[node, 0] * own
        y[u32(heirs[node, 1])] += shares[node, 1] * own


@kernel
def _substitute(steps: _Steps, y: Array) -> None:
    heirs, shares, pivot = steps
    for node in range(len(y)):
        one, two = y[u32(heirs[node, 0])], y[u32(heirs[node, 1])]
        y[node] = y[node] / pivot[node] + shares[node, 0] * one + shares[node, 1] * two
