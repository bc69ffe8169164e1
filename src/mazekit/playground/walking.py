"""A person's own walk through the maze, a key at a time."""

from itertools import chain
from typing import Any

import numpy as np
from scipy.ndimage import binary_dilation

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.search import NOWHERE, path_length
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.playground.board import Board
from mazekit.render.geometry.cells import CellGeometry
from mazekit.render.page_geometry import packed
from mazekit.render.page_tape import tape
from mazekit.render.palette import WALKER
from mazekit.render.race import HEAT_RAMP
from mazekit.render.scene import Scene, bare, tint_counts
from mazekit.solvers import solve
from mazekit.solvers.distances import distances
from mazekit.tilings.tiling import Position

MAX_MOVES = 100_000
_SIGHT = 2  # moves, in the fog
_WIDEST_TURN = np.radians(68)  # from a key's direction to a way that it may take


class Walk:
    """The moves so far. On a lattice one move goes from a cell to the next, over two squares."""

    def __init__(self, board: Board) -> None:
        self.board, self.maze = board, board.maze
        if board.on_lattice:  # Where a room has no posts, a walker still keeps to the cells.
            walls = board.maze.walls.copy()
            walls[::2, ::2] = True
            walls[tuple(np.transpose(board.ends))] = False
            self.maze = Maze(walls, board.maze.start, board.maze.goals)
        self.moves: list[list[Position]] = [board.ends[:1]]  #: the positions that each entered
        self._drift = 1 + 1j  # the last headings across and down, which decide a tie

    @property
    def here(self) -> Position:
        """Where the walker stands."""
        return self.moves[-1][-1]

    @property
    def arrived(self) -> bool:
        """Whether that is a goal."""
        return self.here in self.maze.goals

    def head(self, heading: complex, other: bool = False) -> None:
        """Take the open way nearest to a direction, or the `other` one that is near it."""
        across, down = np.sign([heading.real, heading.imag]).tolist()
        self._drift = complex(across or self._drift.real, down or self._drift.imag)
        aim = heading / (abs(heading) or 1) + self._drift / 100
        widest = np.pi / 4 + 0.1 if self.maze.on_squares else _WIDEST_TURN
        turns = {there: abs(np.angle(way / aim)) for there, way in self._ways().items() if way}
        near = sorted((there for there in turns if turns[there] < widest), key=turns.__getitem__)
        if near:
            self._enter(near[min(other, len(near) - 1)])

    def head_for(self, point: complex) -> None:
        """Take the open way nearest to a point of the drawing."""
        self.head(point - complex(self.board.geometry.centres([self.here])[0]))

    def climb(self, levels: int) -> None:
        """Take the stairs up or down, if there are any here."""
        for there, way in self._ways().items():
            if not way and there[0] == self.here[0] + levels:
                self._enter(there)

    def step_back(self) -> None:
        """Forget the last move."""
        del self.moves[max(len(self.moves) - 1, 1) :]

    def _ways(self) -> dict[Position, complex]:
        """Each neighbour with its direction, which for stairs is 0."""
        geometry, tiling = self.board.geometry, self.maze.tiling
        if isinstance(geometry, CellGeometry):
            index = tiling.to_index(self.here)
            links = self.maze.links(np.array([index]))[0]
            ways = np.flatnonzero(links)
            neighbours = [*map(tiling.to_position, links[ways].tolist())]
            points = geometry.joints(np.full(len(ways), index), ways).gates
        else:
            neighbours = self.maze.neighbours(self.here)
            points = geometry.centres(neighbours)
        return dict(zip(neighbours, (points - geometry.centres([self.here])).tolist(), strict=True))

    def _enter(self, there: Position) -> None:
        if self.arrived or len(self.moves) > MAX_MOVES:
            return
        beyond = tuple(2 * new - old for old, new in zip(self.here, there, strict=True))
        goes_on = not self._is_stop(there) and beyond in self.maze.neighbours(there)
        self.moves.append([there, beyond] if goes_on else [there])

    def _is_stop(self, position: Position) -> bool:
        is_cell = not self.board.on_lattice or all(each % 2 for each in position)
        return is_cell or position in self.maze.goals

    @cached_property
    def _shortest(self) -> Result:
        return solve(self.maze)

    @cached_property
    def _cheapest(self) -> Result:
        return solve(self.maze, costs=self.board.mud) if self.board.costs else self._shortest

    @cached_property
    def _fewest_moves(self) -> int | None:
        stops = map(self._is_stop, map(tuple, self._shortest.path[1:].tolist()))
        return sum(stops) if self._shortest.solved else None

    def described(self, fog: bool, reveal: bool) -> dict[str, Any]:
        """The scene and the counts. Arriving lifts the fog, and reveals the best path."""
        maze, trail = self.maze, np.array([*chain.from_iterable(self.moves)])
        counts, inks = np.zeros(maze.shape, np.int32), bare(self.board.maze)
        np.add.at(counts, tuple(trail.T), 1)
        tint_counts(inks, counts * 2, 16)
        best = self._cheapest.path if reveal or self.arrived else NOWHERE
        scene = Scene(maze, self.board.on_terrain(inks), best, trail[-1:])
        is_muddy = self.board.costs is not None
        return {
            "tape": tape(self.board.maze, [scene]),
            "fog": packed(self._hidden(counts > 0).tobytes()) if fog and not self.arrived else None,
            "key": [{"text": "you", "inks": [WALKER]}, {"text": "your visits", "inks": HEAT_RAMP}],
            "arrived": self.arrived,
            "moves": len(self.moves) - 1,
            "shortest": self._fewest_moves,
            "cost": path_length(trail, costs=self.board.mud) if is_muddy else None,
            "cheapest": self._cheapest.length if is_muddy else None,
        }

    def _hidden(self, trodden: Array) -> Array:
        limit = _SIGHT * (2 if self.maze.on_squares else 1)
        seen = distances(self.maze, trodden, limit=limit) >= 0
        if self.maze.on_squares and not self.board.on_lattice:  # Its walls are squares too.
            seen |= binary_dilation(seen, np.ones((3, 3))) & self.maze.walls
        return np.asarray(~seen)
