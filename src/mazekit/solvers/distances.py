"""The distance to every position: breadth-first search with no goal, or with costs a field."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, Never

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.ends import Ends, locate
from mazekit.core.marks import WALL
from mazekit.core.maze import Maze, as_maze
from mazekit.core.scratch import Scratch, is_full, make_room, new_queue
from mazekit.core.tables import check_options
from mazekit.errors import MazeError, flag, real
from mazekit.kernels import Kernel
from mazekit.kernels.arrays import Array, copied, filled
from mazekit.solvers import check_tiling
from mazekit.solvers.breadth_first import MEASURING, Wave, first_wave, spread_unmarked
from mazekit.tilings.moves import Layout

if TYPE_CHECKING:
    from mazekit.solvers.costs import Costs

_SLICE = 1 << 21  # positions flooded between looks at Ctrl-C
_spread_measuring = spread_unmarked.bind({MEASURING: True})


def distances(
    maze: Maze | ArrayLike,
    sources: Ends | None = None,
    *,
    costs: Costs | ArrayLike | None = None,
    diagonal: bool = False,
    limit: float | None = None,
    **unknown: Never,
) -> Array:
    """The length of the shortest way from the start to every position.

    maze: a `Maze`, or an array in which non-zero means wall.
    sources: replaces the start. A position, a place such as "centre", a list of them or
        a bool array of the maze's shape. Each distance is then from the nearest.
    costs: an array of the maze's shape, or a `Costs`: the cost of entering each position. By
        default the maze's own. The way leads from a source; `Router.field` measures the way to one.
    diagonal: allow diagonal moves, of length √2, that cut no corner.
    limit: what lies farther counts as having no way.

    Returns an array of the maze's shape: moves as int32, with -1 where there is no way; or with
    `costs` or `diagonal` float64, with infinity there. Raises `MazeError` for a source on a wall.

    >>> distances([[0, 0, 1, 0]], (0, 0)).tolist()
    [[0, 1, -1, -1]]
    >>> distances([[0, 0, 0]], (0, 0), costs=[[1, 5, 2]], limit=6).tolist()
    [[0.0, 5.0, inf]]
    """
    check_options("distances", unknown, ("sources", "costs", "diagonal", "limit"))
    maze = as_maze(maze)
    costs = maze.costs if costs is None else costs
    indices = _indices(maze, sources)
    farthest = inf if limit is None else real("limit", limit)
    if flag("diagonal", diagonal) or costs is not None:
        return maze.tiling.unpadded(_weigh(maze, indices, costs, bool(diagonal), farthest))
    distance, _ = _measure(maze, indices, new_queue(maze.grid.size, len(indices)), farthest)
    if limit is not None:
        np.putmask(distance, distance > farthest, -1)
    return maze.tiling.unpadded(distance)


def flood(maze: Maze, sources: list[int]) -> tuple[Array, Array]:
    """Padded int32 distances (-1 where not reached), and the reached indices, nearest first."""
    return _measure(maze, sources, np.empty(maze.grid.size + len(sources) + 8, np.uint32))


def _indices(maze: Maze, source: Any) -> Array:
    if source is None and maze.start is None:
        raise MazeError("the maze has no start: give one, or sources=")
    if getattr(source, "dtype", None) == np.bool_:
        if source.shape != maze.shape:
            raise MazeError(f"a mask must have the maze's shape, {maze.shape}, not {source.shape}")
        return np.flatnonzero(maze.tiling.padded(source & ~maze.walls, 0))
    found = locate(maze.walls, "source", maze.start if source is None else source, maze.tiling)
    return np.array([*map(maze.tiling.to_index, found)], np.int64)


def _measure(maze: Maze, sources: Any, queue: Array, limit: float = inf) -> tuple[Array, Array]:
    marks = copied(maze.grid)
    distance = filled(marks.size, -1, np.int32)
    marks[sources] = WALL
    queue[: len(sources)] = sources
    spread = maze.tiling.moves.bind(_spread_measuring)
    return distance, count_moves(spread, marks, maze.layout, queue, len(sources), distance, limit)


def count_moves(
    spread: Kernel[..., Any],
    marks: Array,
    layout: Layout,
    queue: Array,
    sources: int,
    distance: Array,
    limit: float = inf,
) -> Array:
    """Flood from the queue's first positions, at least up to the limit. Returns the used queue."""
    wave, steps = Wave(*first_wave(sources, 0)), _SLICE if limit == inf else 256
    while wave.head < wave.tail and wave.moves <= limit:
        if is_full(queue, wave.tail):
            queue, wave = make_room(queue, wave.head, wave.tail), wave.rewound()
        after, _, _ = spread(marks, layout, queue, tuple(wave), steps, distance)
        wave, steps = Wave(*after), min(2 * steps, _SLICE)
    return queue[: wave.tail]


def _weigh(maze: Maze, sources: Array, costs: Any, diagonal: bool, limit: float) -> Array:
    from mazekit.solvers.costs import Prices, as_costs
    from mazekit.solvers.fields import Measurement, measure, within

    check_tiling(maze, "shortest", diagonal)
    prices = Prices(np.empty(0), 1.0, 1.0, 1.0) if costs is None else as_costs(maze, costs)
    moves = maze.tiling.all_moves if diagonal else maze.tiling.moves
    distance = filled(maze.grid.size, inf, float)
    if len(sources):
        measure(
            Measurement(moves, maze.layout, prices, limit), Scratch(maze.grid), sources, distance
        )
    return within(distance, limit)
