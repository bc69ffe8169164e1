"""Keeping the page from waiting for the compiler, which holds the GIL.

A small maze is quick enough uncompiled. For a larger one, all that a solver will need is loaded
at once, whatever is painted on it. Meanwhile a child process fills the cache on disk.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from typing import Any

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.experiments.prediction import predict
from mazekit.generators import generate
from mazekit.generators.table import GENERATORS
from mazekit.kernels import cool_down, engine, warm_up
from mazekit.render.motion import moments
from mazekit.solvers import solve
from mazekit.solvers.distances import distances
from mazekit.solvers.table import SOLVERS

_SHAPES: tuple[dict[str, Any], ...] = (
    {},
    {"tiling": "hex"},
    {"tiling": "triangle"},
    {"tiling": "polar"},
    {"weave": 0.5},
    {"levels": 2},
)
_FIRST = ("gas", "astar", "bfs", "dijkstra", "greedy", "dfs", "shortest")
_STEPS = 20_000
_SMALL = 3000  # positions that a search gets through uncompiled in about 20 ms

_rehearsed: set[tuple[Any, ...]] = set()


def choose_engine(maze: Maze) -> None:
    """Call it before each solver. On a small maze, only one that runs long is then compiled."""
    if _runs_uncompiled(maze):
        cool_down()
    else:
        warm_up()


def prepare_edits(maze: Maze, name: str) -> None:
    """Make sure that one of mazekit's solvers can follow any edit of a maze at once."""
    if not _runs_uncompiled(maze):
        _rehearse(maze, name)


def _runs_uncompiled(maze: Maze) -> bool:
    return maze.walls.size <= _SMALL and engine.mode != "always"


def _rehearse(maze: Maze, name: str) -> None:
    """Run a solver with and without mud, diagonals and a second goal."""
    if (key := (maze.on_squares, maze.tiling.ways, name)) in _rehearsed:
        return
    row, mud = SOLVERS[name], np.ones(maze.shape)
    mud.flat[::2] = 5
    costs = [None, mud] if "costs" in row.options else [None]
    diagonals = [False, True] if "diagonal" in row.options and maze.on_squares else [False]
    places = np.argwhere(~maze.walls)
    goals = [places[-1:], places[-2:]]
    for each, diagonal, goal in product(costs, diagonals, goals):
        options: dict[str, Any] = {"costs": each, "diagonal": diagonal, "goal": goal, "seed": 0}
        warm_up()  # Another thread may have cooled down.
        with suppress(MazeError):  # It is not for this tiling.
            result = solve(maze, name, start=places[0], max_steps=_STEPS, **options)
            layers = ("frontier",) * (result.frontier is not None)
            [*moments(result, [result.steps // 2, result.steps], layers=layers)]
    _rehearsed.add(key)


@contextmanager
def in_the_background() -> Iterator[None]:
    """Have a child compile all else, for as long as this lasts."""
    if engine.mode == "never":
        yield
        return
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as child:
        try:
            yield
        finally:
            child.kill()


def _compile_all() -> None:
    """The likeliest first: the gas, which even a small maze needs compiled."""
    if hasattr(os, "nice"):
        os.nice(19)
    warm_up()
    mazes = [generate(8, algorithm="growing-tree", seed=0, braid=0.5, **it) for it in _SHAPES]
    for maze, shape in zip(mazes, _SHAPES, strict=True):
        for name in _FIRST[:2] if shape else _FIRST:
            _rehearse(maze, name)
    for maze, shape in zip(mazes, _SHAPES, strict=True):
        for name in (*_FIRST, *SOLVERS):
            _rehearse(maze, name)
        with suppress(MazeError):
            distances(maze, limit=2)
            predict(maze).quantile(0.5)
        for algorithm in GENERATORS:
            with suppress(MazeError):
                generate(8, algorithm=algorithm, seed=0, **shape)


if __name__ == "__main__":
    _compile_all()
