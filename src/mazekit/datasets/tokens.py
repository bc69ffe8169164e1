"""Mazes as tokens for sequence models: numbers first, and then their spelling.

maze-dataset knows only a graph of nodes on a lattice, with the ends on nodes. A node is a cell, or
in a maze without cells a square. Searchformer lists the squares that are wall, then A*'s trace.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazekit.datasets.block import Block, unpacked
from mazekit.datasets.header import Header
from mazekit.datasets.paths import DatasetPaths
from mazekit.datasets.runs import Runs, joined_by_row
from mazekit.kernels import i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.kernels.rng import below, stream, word

# In maze-dataset's order. The nodes follow, in reading order.
WORDS = (
    *("<ADJLIST_START>", "<ADJLIST_END>", "<TARGET_START>", "<TARGET_END>"),
    *("<ORIGIN_START>", "<ORIGIN_END>", "<PATH_START>", "<PATH_END>", "<-->", ";", "<PADDING>"),
)
_EDGES, _EDGES_END, _TARGET, _TARGET_END, _ORIGIN, _ORIGIN_END = range(6)
PATH_START, PATH_END, _JOINS, _SEMICOLON, PADDING, FIRST_NODE = range(6, 12)
IN_ORDER = -1  # as a seed: no shuffling

_SEARCH_WORDS = ("create", "close", "start", "goal", "wall", "plan")  # as the kinds of event
_START, _GOAL, _WALL, _PLAN, _FIRST_NUMBER = range(2, 7)
_WIDTH = 16  # bytes that hold any token and a space


class Passages(NamedTuple):
    """For each maze, whether each node is joined to the next one."""

    across: Array
    down: Array


class _Edges(NamedTuple):
    """Each edge that there could be, and which of them some mazes have."""

    ones: Array  #: the token of one of its nodes
    others: Array
    joined: Array  #: uint8, mazes × edges
    order: Array  #: room for one maze's edges, and one more


class Spelling:
    """Turns runs of tokens' numbers into lines of text."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        spaced = np.strings.add(np.array(vocabulary, "S"), b" ").astype(f"S{_WIDTH}")
        self._letters, self._sizes = spaced.view(np.uint8), np.strings.str_len(spaced)

    def lines(self, runs: Runs) -> bytes:
        """A line for each run, none of which is empty."""
        text = np.empty(_WIDTH * (len(runs.values) + 1), np.uint8)
        return text[: _spell(runs.values, runs.offsets, self._letters, self._sizes, text)].tobytes()


class Graph:
    """A set's mazes as maze-dataset's nodes and edges."""

    def __init__(self, header: Header) -> None:
        self.has_cells, self._squares = header.has_cells, header.shape
        self.shape = tuple(side >> self.has_cells for side in header.shape)
        self._may_be_padded = header.version > 2  # A border's opening may lead into padding.

    @cached_property
    def vocabulary(self) -> list[str]:
        """Each number's token."""
        rows, cols = self.shape
        return [*WORDS, *(f"({row},{col})" for row in range(rows) for col in range(cols))]

    @cached_property
    def spelling(self) -> Spelling:
        """Of that vocabulary."""
        return Spelling(self.vocabulary)

    @cached_property
    def _edges(self) -> tuple[Array, Array]:
        """The two nodes of each edge that there could be: those across, and then those down."""
        nodes = FIRST_NODE + np.arange(np.prod(self.shape), dtype=np.int32).reshape(self.shape)
        sides = (nodes[:, :-1], nodes[:-1]), (nodes[:, 1:], nodes[1:])
        return np.concatenate(sides[0], axis=None), np.concatenate(sides[1], axis=None)

    def passages(self, walls: Array) -> Passages:
        """The edges of some mazes."""
        if not self.has_cells:
            return Passages(~(walls[..., 1:] | walls[..., :-1]), ~(walls[:, 1:] | walls[:, :-1]))
        across, down = ~walls[:, 1::2, 2:-1:2], ~walls[:, 2:-1:2, 1::2]
        if self._may_be_padded:
            cells = ~walls[:, 1::2, 1::2]
            across &= cells[..., 1:] & cells[..., :-1]
            down &= cells[:, 1:] & cells[:, :-1]
        return Passages(across, down)

    def routes(self, block: Block) -> Runs:
        """The nodes of each path.

        An opening in the border is no node, so a path from one begins at the cell beside it.
        """
        paths = DatasetPaths(block.starts, block.lengths, block.moves)
        if not self.has_cells:
            return paths
        rows, cols = paths.positions.T
        cells = np.flatnonzero(rows & cols & 1)
        sizes = np.diff(np.searchsorted(cells, paths.offsets))
        return Runs(paths.positions.take(cells, axis=0) >> 1, sizes)

    def tokens(self, block: Block, seed: int, path: bool) -> Runs:
        """Each maze's edges, shuffled by a seed and its number; its ends; and maybe its path."""
        passages, routes = self.passages(unpacked(block.walls, self._squares)), self.routes(block)
        joined = np.hstack([each.reshape(len(each), each[:1].size) for each in passages])
        nodes = FIRST_NODE + routes.values[:, 0] * self.shape[1] + routes.values[:, 1]
        sizes = 4 * np.count_nonzero(joined, axis=1) + 9 + (np.diff(routes.offsets) + 1) * path
        runs = Runs(np.empty(sizes.sum(), np.int32), sizes)
        order, numbers = np.empty(joined.shape[1] + 1, np.int64), block.indices.copy()
        edges = _Edges(*self._edges, joined.view(np.uint8), order)
        _write_graphs(edges, seed, numbers, nodes, routes.offsets, runs.offsets, runs.values)
        return runs


def search_lines(block: Block, header: Header, events: Runs | None) -> bytes:
    """Each maze in Searchformer's words; with its events, also those and the path."""
    walls, first_cost = unpacked(block.walls, header.shape), _FIRST_NUMBER + max(header.shape)
    if header.padded:
        rows, cols = np.indices(header.shape, sparse=True)
        walls &= (rows < block.shapes[:, :1, None]) & (cols < block.shapes[:, 1:, None])

    def listed(kind: int, positions: Array, sizes: Array) -> Runs:
        tokens = np.empty((len(positions), 3), np.int32)
        tokens[:, 0], tokens[:, 1:] = kind, positions + _FIRST_NUMBER
        return Runs(tokens.ravel(), 3 * sizes)

    ones, costs = np.ones(len(block), int), 0
    parts = [listed(_START, block.starts, ones), listed(_GOAL, block.goals, ones)]
    squares = np.argwhere(np.ones(header.shape, bool)).astype(np.int32)
    wall_squares = squares.take(np.flatnonzero(walls) % len(squares), axis=0)
    parts.append(listed(_WALL, wall_squares, np.count_nonzero(walls, axis=(1, 2))))
    if events:
        firsts = np.array([0, _FIRST_NUMBER, _FIRST_NUMBER, first_cost, first_cost], np.int32)
        parts.append(Runs((events.values + firsts).ravel(), 5 * np.diff(events.offsets)))
        positions = DatasetPaths(block.starts, block.lengths, block.moves).positions
        parts.append(listed(_PLAN, positions, block.lengths + 1))
        costs = events.values[:, 3:].max() + 1
    numbers = [*map(str, range(max(header.shape))), *(f"c{cost}" for cost in range(costs))]
    return Spelling([*_SEARCH_WORDS, *numbers]).lines(joined_by_row(parts))


@kernel
def _write_graphs(
    edges: _Edges,
    seed: int,
    numbers: Array,
    nodes: Array,
    routes: Array,
    offsets: Array,
    out: Array,
) -> None:
    ones, others, joined, order = edges
    for maze in range(len(numbers)):
        count, key, at = 0, stream(seed, numbers[maze]), offsets[maze]
        for edge in range(len(ones)):
            order[u64(count)] = edge
            count += joined[u64(maze), u64(edge)]
        out[at] = _EDGES
        for place in range(count):
            edge, flipped = order[u64(place)], 0
            if seed != IN_ORDER:  # Fisher and Yates's shuffle
                bits = word(key, place)
                drawn = u64(place + below(bits, count - place))
                edge, order[drawn], flipped = order[drawn], edge, i64(bits & u64(1))
            out[u64(at + 1 + 2 * flipped)], out[u64(at + 2)] = ones[u64(edge)], _JOINS
            out[u64(at + 3 - 2 * flipped)], out[u64(at + 4)] = others[u64(edge)], _SEMICOLON
            at += 4
        first, last = routes[maze], routes[maze + 1]
        out[at + 1], out[at + 2], out[at + 3] = _EDGES_END, _ORIGIN, nodes[first]
        out[at + 4], out[at + 5], out[at + 6] = _ORIGIN_END, _TARGET, nodes[last - 1]
        out[at + 7], out[at + 8] = _TARGET_END, PATH_START
        if at + 9 < offsets[maze + 1]:
            for place in range(last - first):
                out[u64(at + 9 + place)] = nodes[u64(first + place)]
            out[at + 9 + last - first] = PATH_END


@kernel
def _spell(tokens: Array, offsets: Array, letters: Array, sizes: Array, text: Array) -> int:
    """Each token is copied at full width, which is quicker, and the next overwrites the excess."""
    at = 0
    for run in range(len(offsets) - 1):
        for place in range(offsets[run], offsets[run + 1]):
            token = i64(tokens[u64(place)])
            for letter in range(_WIDTH):
                text[u64(at + letter)] = letters[u64(token * _WIDTH + letter)]
            at += sizes[u64(token)]
        text[at - 1] = 10  # a line's end
    return at
