"""Lengthening a path among triangles, by simulated annealing.

    for each sweep, and each ring of six cells round a corner:
        if the path goes part of the way round, and the rest of the ring is free:
            go round the other way: always if that is longer, and otherwise by chance

The chance of a shorter way falls from sweep to sweep. The path stays one path, with its ends.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order

from mazekit.kernels import expect, i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import stream, word

_SWEEPS = 3000
_FIRST_CHANCE, _LAST_CHANCE = 10_000, 500  # out of 2¹⁶, of taking a way that is two cells shorter

# For each set of a ring's links, how many they are if they follow one another, or else 0.
_ARCS = np.zeros(64, np.int64)
for _links in range(1, 6):
    _ARCS[[(((1 << _links) - 1) * 65 >> turn) & 63 for turn in range(6)]] = _links


def annealed(graph: Any, path: list[int], key: int) -> list[int]:
    """A longer path with the same ends. `graph` is a sparse matrix of which cells are joined."""
    rings, size = _rings_of_six(graph), graph.shape[0]
    following = np.roll(rings, -1, axis=1)
    codes = [_codes(rings, following, size).ravel(), _codes(path[:-1], path[1:], size)]
    pairs, links = np.unique(np.concatenate(codes), return_inverse=True)
    is_linked, is_used = np.zeros(len(pairs), np.uint8), np.zeros(size, np.uint8)
    is_linked[links[rings.size :]] = is_used[path] = 1
    ring_links = links[: rings.size].reshape(rings.shape)
    expect(_SWEEPS * rings.size)
    for sweep in range(_SWEEPS):
        chance = _FIRST_CHANCE + (_LAST_CHANCE - _FIRST_CHANCE) * sweep // _SWEEPS
        _sweep(rings, ring_links, is_linked, is_used, stream(key, sweep), chance)
    ends = np.divmod(pairs[is_linked > 0], size)
    chain = csr_array((np.ones(len(ends[0])), ends), shape=graph.shape)
    return list(depth_first_order(chain, path[0], False, False).tolist())


def _codes(cells: Any, others: Any, size: int) -> Array:
    """One number for each link, whichever way it is taken."""
    return np.asarray(np.minimum(cells, others) * size + np.maximum(cells, others))


def _rings_of_six(graph: Any) -> Array:
    """A row of cells for each, from its lowest: walks of six moves that come back to it."""
    walks = np.arange(graph.shape[0])[:, None]
    for _ in range(5):
        which, onward = graph[walks[:, -1]].nonzero()
        walks = np.column_stack([walks[which], onward])
        walks = walks[(onward > walks[:, 0]) & (walks[:, 1:-1] != onward[:, None]).all(axis=1)]
    which, onward = graph[walks[:, -1]].nonzero()
    walks = walks[which[onward == walks[which, 0]]]
    return np.asarray(walks[walks[:, 1] < walks[:, -1]])  # Each was walked in both directions.


@kernel
def _sweep(
    rings: Array, ring_links: Array, is_linked: Array, is_used: Array, key: int, chance: int
) -> None:
    for ring in range(len(rings)):
        arc = used = 0
        for side in range(6):
            arc |= i64(is_linked[u64(ring_links[ring, side])]) << side
            used += i64(is_used[u64(rings[ring, side])])
        links = i64(_ARCS[arc])
        if not links or used > links + 1:
            continue
        odds = 1 << 16 if links < 3 else 1 << 15 if links == 3 else chance
        if i64(word(key, ring) >> 48) < (odds if links < 5 else odds * odds >> 16):
            for side in range(6):
                is_linked[u64(ring_links[ring, side])] ^= 1
                was_passed = arc >> side & (arc * 65 >> 5) >> side & 1  # by the links on both sides
                is_used[u64(rings[ring, side])] = 1 - was_passed
