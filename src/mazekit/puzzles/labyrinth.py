"""A labyrinth: a maze that is one winding path, with no junction."""

from typing import Any

import numpy as np
from scipy.sparse import block_diag, diags_array

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import stream
from mazekit.puzzles.bridges import adjacency
from mazekit.puzzles.winding import winding_path
from mazekit.tilings.cells import Cells
from mazekit.tilings.square import new_grid, unpadded

MAX_CELLS = 2**16

_STREAM = -7  # of the seed; `cell_building` has those above it


class Labyrinths:
    """Those that fill a mask, which is rows × cols and the same on every level."""

    def __init__(self, tiling: Cells, mask: Array) -> None:
        if mask.sum() * tiling.levels > MAX_CELLS:
            raise MazeError(f"a labyrinth has at most {MAX_CELLS:,} cells")
        self.tiling, self.level_size = tiling, mask.size
        kept = diags_array(mask.ravel().astype(float))
        floor = Cells(tiling.name, tiling.rows, tiling.cols, wrap=tiling.wrap)
        self.level = kept @ adjacency(floor) @ kept  #: which of a level's cells share a side
        self.level.eliminate_zeros()

    def between_ends_of(self, maze: Maze, seed: int) -> Maze:
        """The labyrinth that has a maze's start and goal."""
        tiling = self.tiling
        if not self.level.nnz and tiling.levels == 1:  # One cell is a labyrinth already.
            return maze
        start, goal = (
            int(np.ravel_multi_index(np.array(end) // (1 + maze.on_squares), tiling.shape))
            for end in (maze.start, maze.goal)
        )
        graph = self._with_stairs([start % self.level_size, goal % self.level_size])
        numbers = winding_path(graph, start, goal, stream(seed, _STREAM))
        path = np.column_stack(np.unravel_index(numbers, tiling.shape))
        if maze.on_squares:
            grid, squares = new_grid(*maze.shape), 2 * path + 1
            for each in (squares, (squares[1:] + squares[:-1]) // 2):
                unpadded(grid, maze.shape)[tuple(each.T)] = 0
            return Maze.from_grid(grid, maze.shape, maze.start, maze.goal, seed)
        cells, grid, passages = tiling.to_indices(path), *np.zeros((2, tiling.size), np.uint8)
        grid[:], grid[cells] = 1, 0
        for here, there in ((cells[:-1], cells[1:]), (cells[1:], cells[:-1])):
            ways = (tiling.beyond(here) == there[:, None]).argmax(axis=1)
            passages[here] |= (1 << ways).astype(np.uint8)
        return Maze.from_cells(tiling, grid, passages, maze.start, maze.goal, seed)

    def _with_stairs(self, ends: list[int]) -> Any:
        """The graph of all the levels, with one stair from each to the next."""
        graph, size = block_diag([self.level] * self.tiling.levels, format="lil"), self.level_size
        for level in range(self.tiling.levels - 1):
            stair = level * size + self._stair(ends, level)
            graph[stair, stair + size] = graph[stair + size, stair] = 1
        return graph.tocsr().sorted_indices()

    def _stair(self, ends: list[int], level: int) -> int:
        """The cell that leads up from a level: by turns one at the bottom and one at the top."""
        degrees = np.diff(self.level.tocsr().indptr)
        inner = np.setdiff1d(np.flatnonzero(degrees >= np.clip(degrees.max(), 1, 3)), ends)
        # On squares, a stair on the other colour from the last lets the path take in every cell.
        colours = np.add(*np.divmod(inner, self.tiling.cols)) % 2
        first = sum(divmod(ends[0], self.tiling.cols)) + (level + 1) * (self.level_size + 1)
        suited = inner[colours == first % 2] if len(set(colours)) > 1 else inner
        return int(suited[level % 2 - 1]) if len(suited) else ends[-1]
