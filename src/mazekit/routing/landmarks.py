"""Landmarks (Goldberg and Harrelson's ALT): a heuristic for A* that knows the terrain.

For any landmark, the triangle inequality gives two bounds on the way from here to the goal:

    distance(landmark, goal) - distance(landmark, here)
    distance(here, landmark) - distance(goal, landmark)

So each position keeps a row of distances, and the heuristic is the greatest difference between two
rows. Distances are whole numbers of a small quantum, and those to a landmark are counted down from
`_FAR`, so that one short vector loop does it all. A row is one cache line: the distances from eight
landmarks on one side of the map, and to eight on the other side. A sheet of such rows thus serves
queries that run one way, and each query reads only the two sheets that suit it best.

All that A* needs is that no column rises along a move by more than the move costs. A new wall or
a higher cost cannot spoil that. Where an opening or a lower cost does, `repair` mends the rows.
"""

from math import inf, tau
from typing import Any, NamedTuple

import numpy as np

from mazekit.kernels import helper, i64, kernel, prefetch, trailing_zeros, u32, u64
from mazekit.kernels.arrays import Array
from mazekit.routing.terrain import Terrain
from mazekit.routing.workspace import Workspace, Workspaces
from mazekit.solvers.best_first import WEIGHTED, legal_ways, price, to_one_square
from mazekit.solvers.costs import Prices
from mazekit.solvers.fields import Measurement, measure
from mazekit.tilings.heuristic import aim_at, heuristic, targets_for
from mazekit.tilings.moves import ON_CELLS, Layout, neighbour, row_and_col

_FAR = 2**30 - 1  # the most quanta; it stands for anything farther too
_LINE = 16  # columns to a cache line
_HALF = _LINE // 2
_MOST_SHEETS = 4
_LARGEST_TABLE = 1 << 26  # in elements, unless it has only one sheet
_MOST_REGIONS = 16
# Each of these, times √2, is less than 3 parts in 10¹⁰ above a whole number. With so many quanta to
# a unit of cost, equally short paths still tie, so A* crosses even ground without flooding it.
_PELL = 1_136_689, 195_025, 33_461
_TIE_BREAK = 1 + 5e-10  # makes up for those parts


@helper
def _best_sheets(table: Array, start: int, goal: int) -> tuple[int, int]:
    """The two sheets that give the greatest bounds between a query's ends."""
    first = second = 0
    most = next_most = -1
    for sheet in range(len(table)):
        its = _bound(table, (sheet, sheet), start, goal)
        if its > most:
            first, most, second, next_most = sheet, its, first, most
        elif its > next_most:
            second, next_most = sheet, its
    return first, second


@helper
def _bound(table: Array, sheets: tuple[int, int], here: int, goal: int) -> int:
    """The fewest quanta that the way to the goal can take, by two sheets."""
    most, (first, second) = u32(_FAR), sheets
    for column in range(_LINE):
        one = table[u64(first), u64(goal), column] - table[u64(first), u64(here), column]
        other = table[u64(second), u64(goal), column] - table[u64(second), u64(here), column]
        most = max(most, max(u32(one + _FAR), u32(other + _FAR)))
    return i64(most) - _FAR


class Guide(NamedTuple):
    """What `by_landmarks` works from."""

    targets: Any  #: of the usual heuristic
    table: Array
    quantum: float
    sheets: tuple[int, int]
    goal: int


def guide_for(terrain: Terrain, index: Any) -> tuple[Array, Array, float]:
    """The part of a `Guide` that serves every query. Without landmarks, its table is empty."""
    targets = targets_for(terrain.tiling, (terrain.tiling.shape,))
    if isinstance(index, Landmarks):
        return targets, index.table, index.quantum
    return targets, np.empty((0, 0, _LINE), np.uint32), 0.0


@helper
def guide_to(layout: Layout, common: Any, start: int, goal: int) -> Guide:
    """One query's guide."""
    targets, table, quantum = common
    sheets = _best_sheets(table, start, goal)
    if ON_CELLS:
        aim_at(layout, targets, goal)
        return Guide(targets, table, quantum, sheets, goal)
    return Guide(row_and_col(layout, goal), table, quantum, sheets, goal)


@helper
def by_landmarks(layout: Layout, guide: Guide, least_cost: float, here: int) -> float:
    """An `estimate`: the better of the landmarks' bound and the usual heuristic."""
    targets, table, quantum, sheets, goal = guide
    if ON_CELLS:
        usual = least_cost * heuristic(layout, targets, here)
    else:
        usual = to_one_square(layout, targets, least_cost, here)
    if not len(table):
        return usual
    return max(usual, float(_bound(table, sheets, here, goal) * quantum * _TIE_BREAK))


@helper
def fetch_landmarks(layout: Layout, guide: Guide, here: int) -> None:
    """A `look_ahead`: waiting for the table is much of a search, so ask for all rows at once."""
    table, (first, second) = guide.table, guide.sheets
    if len(table):
        prefetch(table, (first * table.shape[1] + here) * _LINE)
        prefetch(table, (second * table.shape[1] + here) * _LINE)


class Landmarks:
    """The table of distances: uint32, sheets × indices × columns."""

    def __init__(self, table: Array, quantum: float, ties: bool) -> None:
        self.table, self.quantum = table, quantum
        self.ties = ties  #: whether the costs are such that many paths are equally short

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.table = aligned(self.table.size // _LINE, _LINE, np.uint32).reshape(self.table.shape)
        self.table[:] = state["table"]

    @classmethod
    def build(cls, terrain: Terrain, labels: Array, workspaces: Workspaces) -> "Landmarks":
        """Choose landmarks, and measure a field for each."""
        size = len(labels)
        sheets = min(max(_LARGEST_TABLE // (_LINE * size), 1), _MOST_SHEETS)
        columns = sheets * _LINE
        chosen = _on_the_rim(terrain, labels, columns)

        def field(workspace: Workspace, costs: Any, sources: Array, backward: bool) -> Array:
            distance = np.full(size, inf)
            measurement = Measurement(terrain.moves, terrain.maze.layout, costs, inf, backward)
            measure(measurement, workspace, sources, distance)
            workspace.marks[:] = terrain.grid
            return distance

        with workspaces.one() as workspace:
            reach = field(workspace, terrain, chosen[0], False)[:-1]
        scale, exact = _scale(terrain, 3 * float(np.quantile(reach[reach < inf], 0.9)))
        costs = _in_quanta(terrain, scale, exact)
        table = aligned(sheets * size, _LINE, np.uint32).reshape(sheets, size, _LINE)

        def fill(number: int, workspace: Workspace) -> None:
            backward = bool(number & 1)  # The two kinds take turns round the rim.
            quanta = field(workspace, costs, chosen[number], backward)
            quanta[-1] = inf
            np.rint(np.minimum(quanta, _FAR, out=quanta), out=quanta)
            sheet, column = divmod((number + backward * columns // 2) % columns // 2, _HALF)
            table[sheet, :, column + backward * _HALF] = _FAR - quanta if backward else quanta

        workspaces.share_out(fill, columns, most=2)  # Each thread takes memory.
        even = np.count_nonzero((terrain.padded[1:] == terrain.padded[:-1]) & (labels[1:] != 0))
        return cls(table, 1 / scale, exact or bool(2 * even > np.count_nonzero(labels)))

    def repair(self, terrain: Terrain, workspaces: Workspaces, eased: Array) -> bool:
        """Mend the table where positions have opened or got cheaper. False if it gave up."""
        near, workspace = terrain.around(eased), workspaces.take()
        near = near[terrain.grid[near] == 0]
        ground, repair = (terrain.padded, 1 / self.quantum), terrain.moves.bind(_repair)
        mended = all(
            repair(workspace.marks, terrain.maze.layout, ground, sheet, workspace.trail, near)
            for sheet in self.table
        )
        if not mended:
            workspace.marks[:] = terrain.grid
        workspaces.idle.append(workspace)
        return bool(mended)


def _on_the_rim(terrain: Terrain, labels: Array, count: int) -> list[Array]:
    """For each of so many directions, the outermost position of each large region."""
    sizes = np.bincount(labels)[1:]
    largest = np.argsort(-sizes, kind="stable")[:_MOST_REGIONS]
    chosen = []
    for label in largest[sizes[largest] * 64 > sizes.max()] + 1:
        indices = np.flatnonzero(labels == label)
        indices = indices[:: len(indices) >> 16 | 1]
        places = terrain.tiling.to_positions(indices)[:, -2:]
        down, right = ((places - places.mean(axis=0)) / (places.std(axis=0) + 1)).T
        sector = (np.arctan2(down, right) / tau % 1 * count).astype(int)
        order = np.lexsort((-np.hypot(down, right), sector))
        chosen.append(indices[order[np.searchsorted(sector[order], np.arange(count)) % len(order)]])
    return list(np.transpose(chosen).copy())


def _scale(terrain: Terrain, farthest: float) -> tuple[float, bool]:
    """The quanta to a unit of cost, and whether every move is then all but a whole number."""
    scale, costs = _FAR / max(farthest, terrain.lowest), terrain.padded[terrain.grid == 0]
    for unit in (terrain.lowest, 1.0, 0.25):
        fitting = [pell / unit for pell in _PELL if pell / unit <= scale]
        if fitting and not np.modf(costs / unit)[0].any():
            return fitting[0], True
    return scale, False


def _in_quanta(terrain: Terrain, scale: float, exact: bool) -> Prices:
    """Unless exact, each cost is a quantum less, which leaves room to round the sums."""

    def convert(cost: Any) -> Any:
        return np.clip(cost * scale - (not exact), 0, _FAR)

    with np.errstate(over="ignore"):  # Walls may cost anything.
        figures = convert(np.array([terrain.lowest, terrain.highest, terrain.middling]))
        return Prices(convert(terrain.padded), *figures.tolist())


def aligned(rows: int, columns: int, dtype: Any) -> Array:
    """A table whose rows begin where cache lines do."""
    memory = np.empty(rows * columns + 64, dtype)
    skip = -memory.ctypes.data % 64 // memory.itemsize
    return memory[skip : skip + rows * columns].reshape(rows, columns)


_WAITING = 2
_PATIENCE = 6  # visits to each position, by when measuring afresh would have been quicker


@kernel
def _bellman_ford(
    marks: Array, layout: Layout, ground: Any, table: Array, queue: Array, near: Array
) -> bool:
    """Bellman and Ford's algorithm, on all columns at once, from the positions in the queue."""
    costs, scale = ground
    head, tail = 0, len(near)
    for place in range(tail):
        queue[place], marks[near[place]] = near[place], _WAITING
    while head < min(tail, _PATIENCE * len(marks)):
        here = i64(queue[head % len(queue)])
        head += 1
        marks[here] = 0
        ways = legal_ways(marks, layout, here)
        while ways:
            way = trailing_zeros(ways)
            ways &= ways - 1
            there = neighbour(layout, here, way)
            out = u32(int(min(price(costs, way, there) * scale + 1e-6, _FAR)))
            back = u32(int(min(price(costs, way, here) * scale + 1e-6, _FAR)))
            if _relax(table, here, there, out, back) and not marks[there]:
                marks[there], queue[tail % len(queue)] = _WAITING, there
                tail += 1
    return head == tail


@helper
def _relax(table: Array, here: int, there: int, out: int, back: int) -> bool:
    """Give `there` any shorter ways that lead through `here`, and say whether there were any."""
    gains = u32(0)
    for column in range(_HALF):
        old, new = table[u64(there), u64(column)], u32(table[u64(here), u64(column)] + out)
        gains = u32(gains | (new < old))
    for column in range(_HALF, _LINE):
        old, new = u32(table[u64(there), u64(column)] + back), table[u64(here), u64(column)]
        gains = u32(gains | (new > old))
    if gains:
        for column in range(_HALF):
            nearer = u32(table[u64(here), u64(column)] + out)
            table[u64(there), u64(column)] = min(table[u64(there), u64(column)], nearer)
        for column in range(_HALF, _LINE):
            nearer = u32(max(table[u64(here), u64(column)], back) - back)
            table[u64(there), u64(column)] = max(table[u64(there), u64(column)], nearer)
    return bool(gains)


_repair = _bellman_ford.bind({WEIGHTED: True})
