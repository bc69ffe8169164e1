"""The router: many exact paths on one map, which may change between them."""

from __future__ import annotations

import os
from copy import deepcopy
from math import inf
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, Never, get_args
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.maze import Maze, as_maze
from mazekit.core.tables import check_options
from mazekit.core.threads import thread_count
from mazekit.errors import MazeError, flag, one_of, real, whole
from mazekit.kernels import warm_up
from mazekit.kernels.arrays import Array
from mazekit.routing.batch import Batch
from mazekit.routing.field import Field, field_of, load_fields
from mazekit.routing.lines import are_clear, load_lines, pull_taut
from mazekit.routing.nearest import load_nearest, nearest_goals
from mazekit.routing.paths import Paths
from mazekit.routing.places import index_of, indices_of, lone_pair, pairs_of
from mazekit.routing.planner import Planner
from mazekit.routing.snapshot import Snapshot
from mazekit.routing.terrain import Footprint, Terrain
from mazekit.routing.turns import load_turns, with_fewest_turns
from mazekit.routing.world import to_points, to_positions, world_of
from mazekit.solvers import check_tiling

if TYPE_CHECKING:
    from mazekit.solvers.costs import Costs
    from mazekit.tilings.tiling import Tiling

Style = Literal["shortest", "fewest-turns", "taut"]

MAX_POSITIONS = 1 << 26
_routers: WeakSet[Router] = WeakSet()
_NO_GEOMETRY = "there a path is a list of cells"


class Router:
    """Owns a map, its working memory and its index. Every answer is exactly shortest.

    walls: a `Maze` on any tiling, or an array in which non-zero means wall. It is copied.
    costs: an array of the map's shape, or a `Costs`: the cost of entering each position. By
        default a maze's own, if it carries any.
    diagonal: allow diagonal moves, of length √2, that cut no corner.
    threads: for a batch; all cores by default.
    size: a unit covers size × size squares, of which its position is the top left.
    radius: a unit is a disc, in squares: it keeps its middle more than this from any wall's.

    Making one compiles or loads its search for paths; `warm_up` does so for all the rest.
    Any thread may call it, and the calls take turns. It pickles, with its index. Raises
    `MazeError` for a bad cost, a map past the limit, or an option that the tiling lacks.

    >>> router = Router([[0, 0, 0], [0, 1, 0]])
    >>> router.lengths([(1, 0), (1, 1)], (1, 2)).tolist()
    [4.0, inf]
    >>> router.update((1, 1), wall=False)
    >>> router.path((1, 0), (1, 2)).tolist()
    [[1, 0], [1, 1], [1, 2]]
    """

    def __init__(
        self,
        walls: Maze | ArrayLike,
        costs: Costs | ArrayLike | None = None,
        diagonal: bool = False,
        threads: int | None = None,
        *,
        size: int = 1,
        radius: float = 0.0,
        **unknown: Never,
    ) -> None:
        check_options("Router", unknown, ("costs", "diagonal", "threads", "size", "radius"))
        _check_size(getattr(walls, "size", 0))  # An array is refused before it is copied.
        maze, diagonal = as_maze(walls), flag("diagonal", diagonal)
        footprint = Footprint(whole("size", size, 1, 4096), real("radius", radius, 0, 4096))
        _check_size(maze.walls.size)
        if footprint.size > 1 and footprint.radius:
            raise MazeError("a unit has a size or a radius, not both")
        check_tiling(maze, "shortest", diagonal)
        if footprint != (1, 0):
            maze.require_squares("a size or a radius", "there a unit takes up one cell")
        thread_count(threads)
        warm_up()
        self._start(Terrain(maze, costs, diagonal, footprint), threads, None)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._terrain, self._threads, self._planner.index

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        warm_up()
        self._start(*state)

    def _start(self, terrain: Terrain, threads: int | None, index: Any) -> None:
        self._terrain, self._threads, self._lock = terrain, threads, Lock()
        self._tiling: Tiling = terrain.tiling
        self._planner = Planner(terrain, thread_count(threads), index)
        _routers.add(self)
        self._planner.load()
        self.lengths(*np.empty((2, 0, len(self.shape)), int))
        workspaces = self._planner.workspaces
        workspaces.share_out(lambda number, workspace: None, min(workspaces.threads, 2))

    def __copy__(self) -> Router:
        """A copy shares nothing, since an update of one must not change the other."""
        return deepcopy(self)

    def warm_up(self) -> Router:
        """Compile or load all the code that any query or update can need. Returns the router.

        Otherwise fields, styles and the like each do so when first used. Call it after `prepare`.
        """
        terrain, planner = self._terrain, self._planner
        with self._lock:
            planner.load(everything=True)
            load_nearest(terrain, planner.regions.labels)
            with planner.workspaces.one() as workspace:
                load_fields(terrain, workspace)
                if terrain.maze.on_squares:
                    load_turns(terrain, workspace)
                    load_lines(terrain)
        return self

    @property
    def shape(self) -> tuple[int, ...]:
        """The map's shape."""
        return self._tiling.shape

    @property
    def walls(self) -> Array:
        """A read-only bool view of the walls, which follows updates."""
        return self._view(self._terrain.walls.view(bool))

    @property
    def blocked(self) -> Array:
        """Like `walls`, where a unit cannot stand: with a size or a radius, more than the walls."""
        return self._view(self._terrain.grid.view(bool))

    @property
    def costs(self) -> Array:
        """Like `walls`, the cost of entering each position."""
        return self._view(self._terrain.padded)

    @property
    def index(self) -> Literal["hierarchy", "landmarks"] | None:
        """The kind of index that `prepare` has built."""
        index = self._planner.index
        return None if not index else "hierarchy" if isinstance(index, Snapshot) else "landmarks"

    def _view(self, padded: Array) -> Array:
        view = self._tiling.unpadded(padded)
        view.flags.writeable = False
        return view

    def prepare(self) -> Router:
        """Build an index for the map as it is now, so that queries are quicker. Returns the router.

        Updates never make its answers wrong. After many, preparing again wins back the speed.
        """
        with self._lock:
            self._planner.prepare()
            self._planner.load()
        return self

    def path(
        self, start: ArrayLike, goal: ArrayLike, *, nearest: bool = False, style: Style = "shortest"
    ) -> Array:
        """One path from `start` to `goal`: int32 positions, or none if there is no way.

        nearest, style: as for `paths`.
        """
        tiling = self._tiling
        first, last = index_of(tiling, "start", start), index_of(tiling, "goal", goal)
        if nearest is not False or style != "shortest" or tiling.levels > 1:
            return self.paths(start, goal, nearest=nearest, style=style)[0]
        with self._lock:
            return self._planner.answer_one(first, last)[0]

    def paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        nearest: bool = False,
        style: Style = "shortest",
    ) -> Paths:
        """A shortest path from each start to its goal.

        starts, goals: n × 2 arrays of positions. One start, or one goal, goes with all the others.
            A query with no way, or with an end that is blocked or outside, gets an empty path and
            a length of infinity.
        nearest: where a goal cannot be reached, go to the `nearest` position that can.
        style: "fewest-turns" chooses, of all the shortest paths, one with the fewest. "taut"
            gives only waypoints, joined by clear lines at any angle, and the length of those.

        >>> Router(np.zeros((3, 5))).paths([(0, 0)], [(2, 4)], style="taut")[0].tolist()
        [[0, 0], [2, 4]]
        """
        if (
            nearest is False
            and style == "shortest"
            and (ends := lone_pair(self._tiling, starts, goals))
        ):
            with self._lock:
                path, lengths = self._planner.answer_one(*ends)
                return Paths(lengths.copy(), {0: path}, [(0, 0, len(path))])
        chosen = style if style == "shortest" else one_of("style", style, get_args(Style))
        if chosen != "shortest":
            self._terrain.maze.require_squares(f"the style {chosen}", _NO_GEOMETRY)
        with self._lock:
            batch = self._answer(starts, goals, nearest, True)
            found = batch.paths(self._terrain)
            return found if chosen == "shortest" else self._restyled(found, chosen)

    def lengths(self, starts: ArrayLike, goals: ArrayLike, *, nearest: bool = False) -> Array:
        """The float64 lengths of `paths`, without the work of writing the paths out.

        starts, goals, nearest: as for `paths`.
        """
        with self._lock:
            return self._answer(starts, goals, nearest, False).lengths

    def _answer(self, starts: Any, goals: Any, nearest: Any, trace: bool) -> Batch:
        first, last = pairs_of(self._tiling, starts, goals)
        if nearest is not False and flag("nearest", nearest):
            last = nearest_goals(self._terrain, self._planner.regions.labels, first, last)
        batch = Batch(first, last, trace)
        self._planner.answer(batch)
        return batch

    def _restyled(self, found: Paths, style: str) -> Paths:
        terrain, paths, lengths = self._terrain, list(found), found.lengths
        with self._planner.workspaces.one() as workspace:
            for number in np.flatnonzero(found.solved).tolist():
                path = paths[number]
                if style == "taut":
                    ground = terrain.grid, terrain.padded, self._tiling.stride
                    count, lengths[number] = pull_taut(*ground, path)
                    paths[number] = path[:count]
                else:
                    paths[number] = with_fewest_turns(
                        terrain, workspace, path, lengths.item(number)
                    )
        return Paths._of(lengths, paths)

    def update(
        self,
        positions: ArrayLike | tuple[slice | int, ...],
        wall: ArrayLike | None = None,
        cost: ArrayLike | None = None,
    ) -> None:
        """Open or close positions, or change their costs. The very next answer is right.

        positions: one position, an n × 2 array of them, a block such as `np.s_[2:5, 8:9]`, or a
            bool array of the map's shape.
        wall: True closes them and False opens them.
        cost: what it costs to enter them. A wall keeps its cost for when it is opened.

        Either may be one value, one for each position, or an array of the map's shape. Raises
        `MazeError`, and changes nothing, for a position outside or an open one with a bad cost.
        """
        if wall is None and cost is None:
            raise MazeError("update needs wall=True, wall=False or a cost=")
        indices = indices_of(self._tiling, "positions", positions)
        if not indices.all():
            size = " x ".join(map(str, self.shape))
            raise MazeError(f"position number {indices.argmin()} is outside the grid of {size}")
        with self._lock:
            self._planner.update(indices, wall, cost)

    def field(
        self, goals: ArrayLike, limit: float | None = None, *, outward: bool = False
    ) -> Field:
        """The way to the nearest goal from everywhere: one search for any number of units.

        goals: one position, an n × 2 array of them, or a bool array of the map's shape. Those
            that are blocked or outside count for nothing.
        limit: what lies farther has no way, and is not searched.
        outward: measure the way from the goals, as for a unit's range of movement. With costs the
            two differ, since a move pays for the position that it enters. Paths and `next` still
            lead to the goals.

        >>> router = Router([[0, 0, 0]], costs=[[1, 5, 2]])
        >>> router.field((0, 0)).distance.tolist()
        [[0.0, 1.0, 6.0]]
        >>> router.field((0, 0), limit=6, outward=True).distance.tolist()
        [[0.0, 5.0, inf]]
        """
        indices = indices_of(self._tiling, "goals", goals)
        farthest = inf if limit is None else real("limit", limit)
        backward = outward is False or not flag("outward", outward)
        with self._lock:
            workspace = self._planner.workspaces.take()
            field = field_of(self._terrain, workspace, indices, farthest, backward)
            self._planner.workspaces.idle.append(workspace)
        return field

    def nearest(self, starts: ArrayLike, goals: ArrayLike) -> Array:
        """For each start, its goal if it can reach it, or else the nearest position that it can.

        starts, goals: as for `paths`.

        Nearness is by the straight line; on a maze of cells, by moves as if there were no walls.
        The answer is an int32 position for each query, or just one for one start and one goal.
        It is -1 for a start that is blocked, or an end outside the map.

        >>> Router([[0, 0, 1, 0]]).nearest((0, 0), (0, 3)).tolist()
        [0, 1]
        """
        first, last = pairs_of(self._tiling, starts, goals)
        with self._lock:
            found = nearest_goals(self._terrain, self._planner.regions.labels, first, last)
        return _shaped(self._tiling.to_positions(found), starts, goals)

    def visible(self, starts: ArrayLike, goals: ArrayLike) -> Array:
        """Line of sight: a bool for each pair, or just one for one start and one goal.

        starts, goals: as for `paths`.

        The line runs from middle to middle, and must touch nothing that is `blocked`, not even at
        a corner. So it is the same both ways.

        >>> Router([[0, 1, 0], [0, 0, 0]]).visible((1, 0), [(1, 2), (0, 2)]).tolist()
        [True, False]
        """
        terrain = self._terrain
        terrain.maze.require_squares("line of sight", _NO_GEOMETRY)
        first, last = pairs_of(self._tiling, starts, goals)
        with self._lock:
            return _shaped(are_clear(terrain, first, last), starts, goals)

    def to_world(self, positions: ArrayLike) -> Array:
        """On a ROS map, the (x, y) in metres of the middle of each of the `positions`."""
        return _shaped(to_points(self._terrain.maze, positions), positions)

    def from_world(self, points: ArrayLike) -> Array:
        """On a ROS map, the position at each of the `points`, which are (x, y) in metres."""
        return _shaped(to_positions(self._terrain.maze, points), points)

    @property
    def resolution(self) -> float:
        """On a ROS map, the metres to a square."""
        return world_of(self._terrain.maze).resolution

    def __repr__(self) -> str:
        return f"<Router on {self._tiling.size_in_words()}, index={self.index}>"


def _check_size(positions: Any) -> None:
    if isinstance(positions, int) and positions > MAX_POSITIONS:
        limit = f"a router's limit of {MAX_POSITIONS:,}"
        raise MazeError(f"a map of {positions:,} positions is past {limit}; use solve")


def _renew_locks() -> None:
    """A forked child would inherit another thread's turn, and no thread to end it."""
    for router in _routers:
        router._lock = Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)


def _shaped(answers: Array, *given: Any) -> Array:
    """The one answer itself, if it is to single positions and not to arrays of them."""
    return (
        answers[0] if len(answers) == 1 and all(np.ndim(each) == 1 for each in given) else answers
    )
