"""Of all the shortest paths, one with the fewest turns.

The goal's field tells which moves lie on a shortest path. A breadth-first search over those, in
which one step is a whole straight run, reaches the goal by the fewest runs.
"""

from typing import Any

import numpy as np

from mazekit.core.marks import SEEN
from mazekit.kernels import i64, kernel, u64
from mazekit.kernels.arrays import Array
from mazekit.routing.terrain import Terrain
from mazekit.routing.workspace import Workspace
from mazekit.solvers.best_first import WEIGHTED, legal_ways, price
from mazekit.solvers.fields import Measurement, measure
from mazekit.tilings.moves import WAYS, neighbour

_ROUNDING = 1e-11


def with_fewest_turns(terrain: Terrain, workspace: Workspace, path: Array, length: float) -> Array:
    """A path between the same ends as a shortest one, and as long."""
    tiling, size = terrain.tiling, len(terrain.grid)
    ends = tiling.to_indices(path[[0, -1]])
    measurement = Measurement(
        terrain.moves, tiling.stride, terrain, length * (1 + 1e-9), backward=True
    )
    measure(measurement, workspace, ends[1:], workspace.cost_so_far)
    if "ran" not in workspace.kept:
        workspace.kept["ran"] = np.zeros(size, np.uint8)
    came_from, queue = (workspace.array(name, size, np.int64) for name in ("came_from", "queue"))
    field = workspace.marks, workspace.cost_so_far, terrain.padded
    search = workspace.kept["ran"], came_from, queue
    count = terrain.moves.bind(_turn)(field, tiling.stride, search, *ends.tolist())
    workspace.wipe(terrain.grid)
    corners = tiling.to_positions(queue[:count][::-1])
    runs = np.diff(corners, axis=0)
    moves = np.sign(runs).repeat(np.abs(runs).max(axis=1), axis=0)
    return np.concatenate([corners[:1], moves]).cumsum(axis=0, dtype=np.int32)


def load_turns(terrain: Terrain, workspace: Workspace) -> None:
    """Compile or load the kernel."""
    field = workspace.marks, workspace.cost_so_far, terrain.padded
    search = np.zeros(1, np.uint8), np.zeros(1, np.int64), np.zeros(1, np.int64)
    terrain.moves.bind(_turn)(field, terrain.tiling.stride, search, 0, 0)


@kernel
def _corners(field: Any, stride: int, search: Any, start: int, goal: int) -> int:
    """Leave in the queue the goal, the squares where the path turns and the start. Count them."""
    marks, distance, costs = field
    ran, came_from, queue = search  # `ran` has a bit for each way that a run has entered by.
    queue[0], ran[start] = start, 255
    head, tail = 0, 1
    while head < tail and not ran[goal]:
        corner = i64(queue[head])
        head += 1
        for way in range(WAYS):
            here = corner
            while legal_ways(marks, stride, here) >> way & 1:
                there = neighbour(stride, here, way)
                if not marks[u64(there)] & SEEN or ran[u64(there)] >> way & 1:
                    break
                by_there = price(costs, way, there) + distance[u64(there)]
                if by_there > distance[u64(here)] * (1 + _ROUNDING):
                    break
                if not ran[u64(there)]:
                    came_from[u64(there)], queue[tail] = corner, there
                    tail += 1
                ran[u64(there)] |= 1 << way
                here = there
    for place in range(tail):
        ran[queue[place]] = 0
    queue[0], count = goal, 1
    while queue[count - 1] != start:
        queue[count] = came_from[queue[count - 1]]
        count += 1
    return count


_turn = _corners.bind({WEIGHTED: True})
