"""Running a Moving AI benchmark: solve each query, and check it against its published length."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple, Never

import numpy as np

from mazekit.core.ends import locate
from mazekit.core.files import PathLike
from mazekit.core.maze import Maze
from mazekit.core.search import path_length
from mazekit.core.tables import check_options, resolve
from mazekit.errors import MazeError, brief, flag, one_of
from mazekit.formats import load
from mazekit.formats.exact.movingai import ALL_BUT_WATER, across_the_shore
from mazekit.formats.exact.scenario import Query, read_scenario
from mazekit.kernels import clock, expect
from mazekit.kernels.lazy import cached_property
from mazekit.solvers import solve
from mazekit.solvers.table import SOLVERS
from mazekit.tilings.square import Position

Progress = Callable[[int, int], object]

MAX_BYTES = 1 << 26


class Run(NamedTuple):
    """One query and its answer."""

    line: int  #: of the scenario file
    bucket: int  #: the file's class of length
    start: Position  #: as (row, col)
    goal: Position  #: likewise
    published: float  #: the length that the file gives
    length: float | None  #: the length found; None if there is no path
    matches: bool  #: whether the two agree, to the digits that the file gives
    steps: int  #: the solver's work
    seconds: float  #: its time, without compiling
    note: str = ""  #: why the query is impossible, if it is: then nothing was searched


@dataclass(frozen=True, repr=False)
class ScenarioReport:
    """The answer of `scenario`. `pandas.DataFrame(report.runs)` makes a table of it."""

    solver: str  #: its name, or "router"
    runs: list[Run]  #: one for each query, in order
    prepare_seconds: float = 0.0  #: spent on indexes, without compiling

    @property
    def mismatches(self) -> list[Run]:
        """The runs whose length is not the published one."""
        return [run for run in self.runs if not run.matches]

    @property
    def impossible(self) -> list[Run]:
        """The runs with an end on a wall or off the map, or with one on water and one on land."""
        return [run for run in self.runs if run.note]

    @property
    def ok(self) -> bool:
        """Whether every length matches."""
        return not self.mismatches

    @property
    def seconds(self) -> float:
        """The time spent solving, without reading the files or compiling."""
        return sum(run.seconds for run in self.runs)

    @property
    def summary(self) -> dict[str, Any]:
        """The counts, and the times in seconds."""
        times = [run.seconds for run in self.runs if not run.note] or [0.0]
        return {
            "solver": self.solver,
            "queries": len(self.runs),
            "matched": len(self.runs) - len(self.mismatches),
            "impossible": len(self.impossible),
            "ok": self.ok,
            "seconds": self.seconds,
            "prepare_seconds": self.prepare_seconds,
            "mean_seconds": self.seconds / len(times),
            "median_seconds": float(np.median(times)),
            "max_seconds": max(times),
        }

    def to_dict(self) -> dict[str, Any]:
        """The report as plain values, as `--json` prints it."""
        lists = {"mismatches": self.mismatches, "runs": self.runs}
        return self.summary | {name: [run._asdict() for run in lists[name]] for name in lists}

    def __repr__(self) -> str:
        return "<ScenarioReport of {solver}: {matched} of {queries} match>".format(**self.summary)


def scenario(
    file: PathLike,
    solver: Literal["shortest", "dijkstra", "astar", "jps", "greedy"] | str = "shortest",
    *,
    map: Maze | PathLike | None = None,
    prepare: bool = False,
    progress: Progress | None = None,
    **unknown: Never,
) -> ScenarioReport:
    """Solve every query of a Moving AI benchmark, and check each published length.

    file: the `.scen` file.
    solver: any that makes diagonal moves.
    map: the map's file, or a `Maze` on squares. By default it is looked for beside the scenario.
    prepare: answer from a prepared `Router`, in place of a solver. The runs then count no steps.
    progress: is called with the queries done and their total.

    A wrong length or an impossible query is reported in its run. Raises `MazeError` for a bad
    file, a missing map, or a map of another size.

    >>> report = scenario("arena.map.scen", "astar")  # doctest: +SKIP
    >>> report.ok, report.mismatches, report.impossible  # doctest: +SKIP
    (True, [], [])
    """
    check_options("scenario", unknown, ("solver", "map", "prepare", "progress"))
    solver = one_of("solver", solver, SOLVERS)
    if "diagonal" not in SOLVERS[solver].options:
        able = ", ".join(name for name, row in SOLVERS.items() if "diagonal" in row.options)
        raise MazeError(f"scenarios need diagonal moves, which {solver} lacks; choose from {able}")
    if flag("prepare", prepare) and solver != "shortest":
        raise MazeError(f"a prepared router chooses its own method, so it cannot run {solver}")
    queries = read_scenario(_contents(file))
    expect(sum(query.length for query in queries) * 100)
    given = None if map is None else _Map(map)
    maps: dict[str, _Map] = {}
    runs, routers = [], _Routers() if prepare else None
    for query in queries:
        if query.map not in maps:
            maps[query.map] = given or _Map(_find_map(Path(file), query))
        runs.append(_run(maps[query.map], query, solver, routers))
        if progress:
            progress(len(runs), len(queries))
    return ScenarioReport(
        "router" if routers else solver, runs, routers.seconds if routers else 0.0
    )


def _contents(file: PathLike) -> bytes:
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, ValueError, TypeError) as error:
        raise MazeError(
            f"cannot read {brief(str(file))}: {getattr(error, 'strerror', error)}"
        ) from None
    if len(data) > MAX_BYTES:
        raise MazeError(f"the scenario is past the limit of {MAX_BYTES >> 20} MiB")
    return data


def _find_map(file: Path, query: Query) -> Path:
    """Published scenarios name folders that seldom exist, so the bare name is tried too."""
    written = PureWindowsPath(query.map)  # It splits at either kind of slash.
    for name in (written.as_posix(), written.name):
        if os.path.isfile(file.parent / name):  # noqa: PTH113 (is_file raises for a long name)
            return file.parent / name
    raise MazeError(
        f"line {query.line}: the map {brief(written.name)} is not beside the scenario;"
        " give it with --map FILE (map=)"
    )


class _Map:
    """A map's land, and its water, which is read only if an end is not on land."""

    def __init__(self, source: Maze | PathLike) -> None:
        self._source = source
        self.land = source if isinstance(source, Maze) else load(source)
        self.land.require_squares("a scenario", "compare runs solvers on any tiling")

    @cached_property
    def water(self) -> Maze | None:
        if isinstance(self._source, Maze):
            return None
        try:
            return load(self._source, format="movingai", wall=ALL_BUT_WATER)
        except MazeError:  # It was read before, so it is a maze of another format.
            return None

    def maze_for(self, query: Query) -> Maze:
        """The maze that holds both ends, with them set. Raises `MazeError` if there is none."""
        start, goal = query.start, query.goal
        maze = self._maze_at(start)
        if self._maze_at(goal) is maze:
            return maze.with_ends(start, goal)
        afloat, ashore = (goal, start) if maze is self.land else (start, goal)
        locate(self.land.walls, "start" if ashore is start else "goal", ashore)
        raise MazeError(across_the_shore(afloat, ashore))

    def _maze_at(self, end: Position) -> Maze:
        (row, col), (rows, cols) = end, self.land.shape
        if 0 <= row < rows and 0 <= col < cols and self.land.walls[end]:
            return self.water if self.water and not self.water.walls[end] else self.land
        return self.land


class _Routers:
    """A prepared router for each maze that is asked about, and the time that preparing took."""

    def __init__(self) -> None:
        self._made: dict[int, Any] = {}
        self.seconds = 0.0

    def answer(self, maze: Maze) -> tuple[float | None, int, float]:
        """The length of the path between a maze's ends, no steps, and the seconds."""
        if id(maze.grid) not in self._made:  # The router keeps the maze, and so its grid, alive.
            router = resolve("routing.router:Router")(maze, diagonal=True, threads=1)
            began = clock()
            self._made[id(maze.grid)] = router.prepare()
            self.seconds += clock() - began
        router, began = self._made[id(maze.grid)], clock()
        path = router.path(maze.start, maze.goal)
        seconds = clock() - began
        return path_length(path, diagonal=True) if len(path) else None, 0, seconds


def _run(map: _Map, query: Query, solver: str, routers: _Routers | None) -> Run:
    if map.land.shape != query.shape:
        sizes = (f"{cols} wide and {rows} high" for rows, cols in (query.shape, map.land.shape))
        cause = "the scenario's map is {}, but the map file is {}".format(*sizes)
        raise MazeError(f"line {query.line}: {cause}")
    asked = query.line, query.bucket, query.start, query.goal, query.length
    says_no_path = query.length <= 0  # No path is that short, so it is how a file says "none".
    try:
        maze = map.maze_for(query)
    except MazeError as impossible:
        return Run(*asked, None, says_no_path, 0, 0.0, str(impossible))
    if routers:
        length, steps, seconds = routers.answer(maze)
    else:
        result = solve(maze, solver, diagonal=True)
        length, steps, seconds = result.length, result.steps, result.seconds
    matches = says_no_path if length is None else abs(length - query.length) <= query.tolerance
    return Run(*asked, length, matches, steps, seconds)
