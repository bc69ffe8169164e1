"""The positions that a particle can stand on before it exits, as a network.

A particle draws one of a node's `choices`. So one tick multiplies its distribution by
Q = I - M D⁻¹, where D has the choices and M is the network's Laplacian plus its exits.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.gas.dynamics import Dynamics
from mazekit.gas.prediction.elimination import Laplacian
from mazekit.gas.rule import Ground, choices
from mazekit.kernels import i64, kernel, u64
from mazekit.kernels.arrays import SLICE, Array, copied
from mazekit.kernels.lazy import cached_property
from mazekit.solvers.distances import flood
from mazekit.tilings.moves import WAYS, neighbour
from mazekit.tilings.ways import count_of

MAX_OPEN_POSITIONS = 20_000_000
MAX_LOOPS = 10_000_000  # Open ground has one for each square.
MAX_LOOPS_UNSYMMETRIC = 2_500_000

FIRST_GOAL = -2  #: In place of a node's number, the goals count down from this.


class System(NamedTuple):
    """A walk's matrix is I - (L + diag(leak)) / choices, where L is a Laplacian."""

    laplacian: Laplacian
    leak: Array
    exits: Array  #: each node's weight in the chance of leaving
    choices: Array


@dataclass
class Network:
    """Nodes are numbered by distance from the start, which is node 0. Goals are not nodes."""

    links: Array  #: nodes × ways: the neighbour by each way, or -1 at a wall or goal
    exits: Array  #: how many of each node's ways lead to goals, as floats
    choices: Array  #: among how many ways a particle draws, as floats
    distance: Array  #: moves from the start
    indices: Array  #: where each node is in the padded grid
    numbers: Array  #: each index's node or goal, or -1
    dynamics: Dynamics

    def within(self, moves: Any) -> Any:
        """How many nodes lie this near the start."""
        return np.searchsorted(self.distance, np.int32(np.minimum(moves, 2**31 - 1)), side="right")

    @cached_property
    def system(self) -> System:
        """The one whose walk is Q."""
        return System(Laplacian(self.links), self.exits, self.exits, self.choices)

    def solve(self, y: Array) -> Array:
        """M⁻¹ y."""
        return self.system.laplacian.factorised(self.exits)(y.copy())

    @cached_property
    def walls(self) -> Array:
        """How many of each node's choices are walls."""
        return self.choices - np.count_nonzero(self.links >= 0, axis=1) - self.exits  # type: ignore[no-any-return]

    @cached_property
    def has_rooms(self) -> bool:
        """Whether two neighbours both have no wall to draw. If not, parity is soon forgotten."""
        free = np.append(self.walls == 0, False)
        return bool(free[self.links[free[:-1]]].any())

    def mirrored(self) -> System:
        """The system whose walk is -Q. Its exits have signs.

        With the sign of one colour of a chessboard turned, -Q is a walk that leaks at walls.
        A network with odd loops has no such colours, but its bipartite double cover has.
        """
        leak, colours = self.exits + 2 * self.walls, 1 - 2 * (self.distance % 2)
        if not (np.append(colours, 0)[self.links] == colours[:, None]).any():
            return self.system._replace(leak=leak, exits=self.exits * colours)
        links = np.maximum(2 * self.links[:, None] + np.array([[1], [0]], np.int32), -1)
        exits = np.outer(self.exits, [1, -1]).ravel()
        cover = Laplacian(links.reshape(len(exits), -1))
        return System(cover, leak.repeat(2), exits, self.choices.repeat(2))


def adjacency(links: Array) -> Any:
    """The sparse matrix with a 1 in each row at each of its links that is not negative."""
    from scipy.sparse import csr_array

    real = links >= 0
    firsts = np.r_[0, np.cumsum(np.count_nonzero(real, axis=1))].astype(np.int32)
    return csr_array((np.ones(firsts[-1]), links[real], firsts), shape=(len(links), len(links)))


def check_limits(maze: Maze, symmetric: bool = True) -> None:
    """Refuse a maze whose prediction would need minutes and many gigabytes."""

    def check(count: int, limit: int, what: str) -> None:
        if count > limit:
            raise MazeError(f"{count:,} {what} is past the prediction's limit of {limit:,}")

    positions = int(maze.grid.size - np.count_nonzero(maze.grid))
    check(positions, MAX_OPEN_POSITIONS, f"open {maze.tiling.unit}s")
    if maze.passages is None:
        walls = maze.grid.view(bool)
        links = sum(
            len(walls) - step - int(np.count_nonzero(walls[step:] | walls[:-step]))
            for step in (1, maze.stride)
        )
    else:
        links = int(np.bitwise_count(maze.passages).sum()) // 2
    check(links - positions + 1, MAX_LOOPS if symmetric else MAX_LOOPS_UNSYMMETRIC, "loops")


def network_of(dynamics: Dynamics, start: int) -> Network:
    """The network round a start that is no goal."""
    maze = dynamics.maze
    grid = copied(maze.grid)
    grid[dynamics.goals] = 1
    distance, indices = flood(maze.with_grid(grid), [start])
    nodes = len(indices)
    numbers = np.full(grid.size, -1, np.int32)
    numbers[indices] = np.arange(nodes, dtype=np.int32)
    numbers[dynamics.goals] = FIRST_GOAL - np.arange(len(dynamics.goals))
    columns = np.empty((nodes, maze.tiling.ways), np.int32), np.zeros(nodes), np.empty(nodes)
    for low in range(0, nodes, SLICE):
        part = tuple(column[low : low + SLICE] for column in (indices, *columns))
        dynamics.bind(_link)(dynamics.ground, numbers, *part)
    return Network(*columns, distance.take(indices), indices, numbers, dynamics)


@kernel
def _link(
    ground: Ground, numbers: Array, indices: Array, links: Array, exits: Array, counts: Array
) -> None:
    for node in range(len(indices)):
        here = i64(indices[node])
        counts[node] = count_of(choices(ground, here, 0))
        for way in range(WAYS):
            beside = numbers[u64(neighbour(ground.layout, here, way))]
            links[node, way] = max(beside, -1)
            exits[node] += beside <= FIRST_GOAL
